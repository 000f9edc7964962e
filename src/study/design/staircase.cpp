#include "study/design/staircase.h"

#include <algorithm>
#include <cmath>

namespace epipole::study {
namespace {

/// Follows Levitt's transformed up-down rule.
class Staircase {
 public:
  explicit Staircase(const Protocol& protocol)
      : protocol_(protocol), level_(protocol.levels.start) {}

  [[nodiscard]] double level() const { return level_; }

  void take(bool is_right) {
    // Until the first mistake each answer makes a step, which soon gets near the threshold.
    run_ = is_right ? run_ + 1 : 0;
    has_erred_ |= !is_right;
    if (is_right && has_erred_ && run_ < protocol_.levels.down) return;
    run_ = 0;
    level_ = std::clamp(level_ * std::pow(protocol_.levels.step, is_right ? -1 : 1),
                        min_level * protocol_.range, protocol_.range);
  }

 private:
  const Protocol& protocol_;
  double level_;
  int run_ = 0;
  bool has_erred_ = false;
};

}  // namespace

Trial with_level(const Protocol& protocol, const std::vector<Trial>& trials, std::size_t index,
                 const Outcomes& outcomes) {
  Trial trial = trials[index];
  if (protocol.kind != Kind::threshold) return trial;
  const std::vector<double>& constant = protocol.levels.constant;
  if (!constant.empty()) {
    trial.level =
        trial.is_practice ? std::ranges::max(constant) : constant[trial.stratum % constant.size()];
    return trial;
  }
  Staircase staircase(protocol);
  for (const auto& [number, is_right] : outcomes) {
    if (number > index) break;
    if (!trials[number - 1].is_practice && trials[number - 1].condition == trial.condition)
      staircase.take(is_right);
  }
  trial.level = staircase.level();
  return trial;
}

}  // namespace epipole::study
