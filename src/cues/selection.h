#pragma once

#include <functional>

#include "cues/method_table.h"
#include "cues/request.h"
#include "epipole/cues.h"

namespace epipole::cues {

/// Says what stands against a method in this scene and on this display.
struct Objection {
  std::string reason;  ///< The reason is empty if there is no objection.
  /// If this is false, the method is only unwise. Automatic choice then leaves it out, but a user
  /// or another strategy may take it.
  bool impossible = false;
};

/// Holds all that the choice of methods depends on.
struct Problem {
  const MethodTable& table;
  const Request& request;
  PerMethod<double> profits{};
  PerMethod<Objection> objections{};
  std::uint32_t seed = 0;
  /// A frame may take this many milliseconds. At 0 there is no budget.
  double target = 0;
  /// Gives the milliseconds that a frame takes with these methods. It is not called without a
  /// budget.
  std::function<double(const MethodSet&)> measure{};
};

/// Holds the chosen methods, and the verdict on every method.
struct Selection {
  MethodSet taken;
  /// The strengths and objects in these are not yet filled in.
  std::vector<MethodAdvice> methods;
  std::optional<PlannedTimes> budget;
};

/// Applies Eq. 3.10 to the cues that reach the table's threshold.
PerMethod<double> profits_of(const MethodTable& table, const std::vector<CueAdvice>& cues);

/// Chooses methods by the thesis's Algorithm 1, or by another strategy that the request names.
Selection select_methods(const Problem& problem);

}  // namespace epipole::cues
