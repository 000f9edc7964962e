#pragma once

#include "cues/analysis.h"
#include "cues/priorities.h"

namespace epipole::cues {

/// Lists the methods to draw. The code in this folder only decides, and draws nothing.
struct Plan {
  MethodSet methods;
  PerMethod<Setting> settings{};

  /// Returns a method's strength, or 0 if it is off.
  [[nodiscard]] float strength(Method method) const {
    return has(methods, method) ? static_cast<float>(settings[method].strength) : 0;
  }
  /// Returns a method's strength on one object, or 0 if it is off or leaves that object alone.
  [[nodiscard]] float strength(Method method, std::size_t object) const;
};

/// Makes a plan for a scene in a situation.
class Planner {
 public:
  /// Reads and checks the options. Throws OptionError, or Error for a bad file.
  explicit Planner(const CueOptions& options);

  /// Gives the milliseconds that a frame takes under a plan.
  using Measure = std::function<double(const Plan&)>;

  /// The frame must have at least one draw. `measure` is called only if the options set a frame
  /// rate.
  std::pair<Plan, Advice> plan(const Frame& frame, const Objects& objects,
                               const Situation& situation, const Measure& measure,
                               const Warn& warn) const;

 private:
  [[nodiscard]] PerMethod<Setting> settings_for(const Request& request, const Analysis& analysis,
                                                std::size_t object_count) const;

  CueOptions options_;
  Request request_;
  MethodTable table_;
  CueRules rules_;
};

}  // namespace epipole::cues
