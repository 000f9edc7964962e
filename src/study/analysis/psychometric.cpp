#include "study/analysis/psychometric.h"

#include <algorithm>
#include <array>
#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/roots.hpp>
#include <map>
#include <numbers>

#include "base/geometry.h"

namespace epipole::study {
namespace {

// Without an allowance for slips, one wrong answer to an easy trial would ruin the fit.
constexpr double lapse_rate = 0.02;
// A staircase says little about the spread, so it is held within what people show.
constexpr double min_spread = 0.2;
constexpr double max_spread = 2;
// A 95% interval holds the values whose log-likelihood is within this of the best.
constexpr double likelihood_drop = 1.9207294;

double rising(double z) {
  return 0.5 + (0.5 - lapse_rate) * std::erfc(-z / std::numbers::sqrt2) / 2;
}

// Returns the place and the value of a function's minimum. A grid finds the right valley first.
template <class Function>
std::pair<double, double> minimum_of(Function function, double low, double high, int steps) {
  const double step = (high - low) / steps;
  std::pair best(low, function(low));
  for (int i = 1; i <= steps; ++i) {
    if (const double value = function(low + i * step); value < best.second)
      best = {low + i * step, value};
  }
  constexpr int bits = 16;
  const auto refined = boost::math::tools::brent_find_minima(
      function, std::max(best.first - step, low), std::min(best.first + step, high), bits);
  return refined.second < best.second ? refined : best;
}

/// Says how unlikely some choices are under a psychometric function.
class Likelihood {
 public:
  explicit Likelihood(std::span<const Choice> choices) {
    for (const Choice& choice : choices) ++counts_[std::log(choice.level)][choice.is_right ? 1 : 0];
  }

  [[nodiscard]] double lowest() const { return counts_.begin()->first; }
  [[nodiscard]] double highest() const { return counts_.rbegin()->first; }

  /// Returns the best spread for the logarithm of a threshold, and minus their log-likelihood.
  [[nodiscard]] std::pair<double, double> profile(double middle) const {
    const auto cost = [&](double spread) {
      double sum = 0;
      for (const auto& [level, count] : counts_) {
        const double chance = rising((level - middle) / spread);
        sum -= count[0] * std::log(1 - chance) + count[1] * std::log(chance);
      }
      return sum;
    };
    return minimum_of(cost, min_spread, max_spread, 6);
  }

 private:
  /// This has the wrong and the right answers at each level's logarithm.
  std::map<double, std::array<double, 2>> counts_;
};

}  // namespace

double chance_of_right(double level, double threshold, double spread) {
  return rising(std::log(level / threshold) / spread);
}

PsychometricFit fit_psychometric(std::span<const Choice> choices, bool with_interval) {
  const Likelihood likelihood(choices);
  const auto cost = [&](double middle) { return likelihood.profile(middle).second; };
  // A threshold is believed up to this far outside the logarithms of the levels, and is looked for
  // twice as far.
  constexpr double reach = 1;
  const double low = likelihood.lowest() - 2 * reach;
  const double high = likelihood.highest() + 2 * reach;
  const std::pair<double, double> best = minimum_of(cost, low, high, 24);
  PsychometricFit fit{.trials = choices.size(),
                      .interval = {0, infinity},
                      .spread = likelihood.profile(best.first).first};
  const bool is_all_right = std::ranges::all_of(choices, &Choice::is_right);
  if (best.first < low + reach || best.first > high - reach || is_all_right) return fit;
  fit.threshold = std::exp(best.first);
  if (!with_interval) return fit;
  const auto excess = [&](double middle) { return cost(middle) - best.second - likelihood_drop; };
  const auto bound_between = [&](double from, double to) {
    return std::exp(boost::math::tools::bisect(excess, from, to, [](double a, double b) {
                      return b - a < 1e-5;
                    }).first);
  };
  if (excess(low) > 0) fit.interval.low = bound_between(low, best.first);
  if (excess(high) > 0) fit.interval.high = bound_between(best.first, high);
  return fit;
}

}  // namespace epipole::study
