#include "study/analysis/statistics.h"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <numeric>

namespace epipole::study {
namespace {

namespace math = boost::math;

constexpr double each_tail = 0.025;

std::optional<double> standard_error(std::span<const double> values) {
  const double variance = variance_of(values).value_or(0);
  if (variance == 0) return std::nullopt;
  return std::sqrt(variance / static_cast<double>(values.size()));
}

math::students_t distribution_for(std::span<const double> values) {
  return {static_cast<double>(values.size() - 1)};
}

}  // namespace

double t_bound(double degrees_of_freedom) {
  return quantile(complement(math::students_t(degrees_of_freedom), each_tail));
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::optional<double> variance_of(std::span<const double> values) {
  if (values.size() < 2) return std::nullopt;
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  const double variance = sum / static_cast<double>(values.size() - 1);
  return std::sqrt(variance) > 1e-11 * std::max(std::abs(mean), 1e-2) ? variance : 0;
}

std::optional<Interval> interval_of(std::span<const double> values) {
  const auto error = standard_error(values);
  if (!error) return std::nullopt;
  const double reach = *error * t_bound(static_cast<double>(values.size() - 1));
  return Interval{mean_of(values) - reach, mean_of(values) + reach};
}

std::optional<TTest> t_test(std::span<const double> differences) {
  const auto error = standard_error(differences);
  if (!error) return std::nullopt;
  const double t = mean_of(differences) / *error;
  return TTest{t, 2 * cdf(complement(distribution_for(differences), std::abs(t)))};
}

std::vector<double> holm(const std::vector<double>& p) {
  std::vector<std::size_t> order(p.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return p[i]; });
  std::vector<double> corrected(p.size());
  double highest = 0;
  for (std::size_t rank = 0; rank < p.size(); ++rank) {
    highest = std::max(highest, p[order[rank]] * static_cast<double>(p.size() - rank));
    corrected[order[rank]] = std::min(highest, 1.0);
  }
  return corrected;
}

double binomial_tail(double count, double total, double chance) {
  return count == 0 ? 1 : math::ibeta(count, total - count + 1, chance);
}

std::optional<std::size_t> critical_count(std::size_t total, double chance, double alpha,
                                          double worth) {
  std::size_t low = 0;
  std::size_t high = total + 1;
  while (high - low > 1) {
    const std::size_t middle = std::midpoint(low, high);
    const double p = binomial_tail(static_cast<double>(middle) * worth,
                                   static_cast<double>(total) * worth, chance);
    (p < alpha ? high : low) = middle;
  }
  return high <= total ? std::optional(high) : std::nullopt;
}

Interval share_interval(double count, double total) {
  return {math::binomial::find_lower_bound_on_p(total, count, each_tail),
          math::binomial::find_upper_bound_on_p(total, count, each_tail)};
}

}  // namespace epipole::study
