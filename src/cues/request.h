#pragma once

#include <optional>

#include "cues/names.h"

namespace epipole::cues {

enum class Strategy : std::uint8_t { automatic, none, all, random, random_within_budget };

/// How one method is drawn.
struct Setting {
  double strength = 1;
  /// Sorted, or empty for all.
  std::vector<std::size_t> objects{};
};

/// CueOptions::methods, parsed.
struct Request {
  Strategy strategy = Strategy::none;
  PerMethod<std::optional<Setting>> added;
  MethodSet removed;
};

/// Throws OptionError.
Request parse_request(std::string_view list);

/// The shortest list that gives the request.
std::string list_of(const Request& request);

/// Methods that act on the whole picture cannot be held to some objects.
bool acts_on_objects(Method method);

}  // namespace epipole::cues
