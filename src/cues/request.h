#pragma once

#include <optional>

#include "cues/names.h"

namespace epipole::cues {

enum class Strategy : std::uint8_t { automatic, none, all, random, random_within_budget };

/// Says how one method is drawn.
struct Setting {
  double strength = 1;
  /// The method acts on these objects, which are sorted. An empty list means all of them.
  std::vector<std::size_t> objects{};
};

/// Holds CueOptions::methods in parsed form.
struct Request {
  Strategy strategy = Strategy::none;
  PerMethod<std::optional<Setting>> added;
  MethodSet removed;
};

/// Parses a list of methods. Throws OptionError for a bad one.
Request parse_request(std::string_view list);

/// Returns the shortest list that gives the request.
std::string list_of(const Request& request);

/// Returns false for methods that act on the whole picture, and so cannot be limited to some
/// objects.
bool acts_on_objects(Method method);

}  // namespace epipole::cues
