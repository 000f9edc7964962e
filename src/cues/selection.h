#pragma once

#include <functional>

#include "cues/method_table.h"
#include "cues/request.h"
#include "epipole/cues.h"

namespace epipole::cues {

/// What stands against a method in this scene and on this display.
struct Objection {
  std::string reason;  ///< Empty if nothing does.
  /// If not, it is only unwise: automatic choice leaves it, but a user or a rival may take it.
  bool impossible = false;
};

struct Problem {
  const MethodTable& table;
  const Request& request;
  PerMethod<double> profits{};
  PerMethod<Objection> objections{};
  bool choose_basics = false;
  std::uint32_t seed = 0;
  /// Milliseconds a frame, or 0 for no budget.
  double target = 0;
  /// The milliseconds that a frame takes with these methods. Not called without a budget.
  std::function<double(const MethodSet&)> measure{};
};

struct Selection {
  MethodSet taken;
  /// Without strengths and objects.
  std::vector<MethodAdvice> methods;
  std::optional<PlannedTimes> budget;
};

/// Eq. 3.10, over the cues that reach the table's threshold.
PerMethod<double> profits_of(const MethodTable& table, const std::vector<CueAdvice>& cues);

/// Algorithm 1, or one of its rivals.
Selection select_methods(const Problem& problem);

}  // namespace epipole::cues
