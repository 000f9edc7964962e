#pragma once

#include <span>

#include "epipole/study.h"

namespace epipole::study {

/// Of at least one value.
double mean_of(std::span<const double> values);
/// That of a sample. Nothing for fewer than two, and 0 where they differ only by rounding.
std::optional<double> variance_of(std::span<const double> values);
/// Of their mean, by Student's t. Nothing without variance.
std::optional<Interval> interval_of(std::span<const double> values);

struct TTest {
  double t = 0;
  /// Two-sided.
  double p = 1;
};

/// Of whether their mean is 0. Nothing without variance.
std::optional<TTest> t_test(std::span<const double> differences);

/// Holm's step-down correction, in the same order.
std::vector<double> holm(const std::vector<double>& p);

/// The chance of `count` or more in `total`.
double binomial_tail(std::size_t count, std::size_t total, double chance);
/// The least count whose tail is under `alpha`, if any is: Eq. 2 of Borg and others.
std::optional<std::size_t> critical_count(std::size_t total, double chance, double alpha);
/// Of the share, by Clopper and Pearson. `total` is not 0.
Interval share_interval(std::size_t count, std::size_t total);

}  // namespace epipole::study
