#pragma once

#include <span>

#include "epipole/study.h"

namespace epipole::study {

/// Returns the mean. There must be at least one value.
double mean_of(std::span<const double> values);
/// Returns the sample variance, or nothing for fewer than two values. It is 0 if they differ only
/// by rounding.
std::optional<double> variance_of(std::span<const double> values);
/// Returns the mean's confidence interval by Student's t, or nothing if the values have no
/// variance.
std::optional<Interval> interval_of(std::span<const double> values);

/// Holds the result of a t-test.
struct TTest {
  double t = 0;
  /// The p-value is two-sided.
  double p = 1;
};

/// Tests whether the mean of the differences is 0. Returns nothing if they have no variance.
std::optional<TTest> t_test(std::span<const double> differences);

/// Returns the p-values after Holm's step-down correction, in the same order.
std::vector<double> holm(const std::vector<double>& p);

/// Returns how many standard errors a confidence interval reaches, by Student's t.
double t_bound(double degrees_of_freedom);

/// Returns the chance of `count` or more successes in `total` trials. Neither need be whole.
double binomial_tail(double count, double total, double chance);
/// Returns the smallest count whose tail is under `alpha`, if any is. This is Eq. 2 of Borg and
/// others. Each trial counts as `worth` independent ones.
std::optional<std::size_t> critical_count(std::size_t total, double chance, double alpha,
                                          double worth = 1);
/// Returns Clopper and Pearson's confidence interval for a share. `total` must not be 0.
Interval share_interval(double count, double total);

}  // namespace epipole::study
