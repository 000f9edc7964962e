#include "study/analysis/detection.h"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <numbers>
#include <set>

#include "base/geometry.h"
#include "study/analysis/statistics.h"

namespace epipole::study {
namespace {

bool is_extreme(const Tally::Count& count) {
  return count.real == 0 || count.real > count.total - 1e-6;
}

/// Holds a share of answers on the probit scale.
struct Probit {
  double z = 0;
  /// This says how far each participant's answers move z. The squares sum to its robust variance.
  std::map<std::size_t, double> influences{};
  /// This is the variance of z where participants cannot give it.
  double variance = 0;
};

Probit probit_of(const Tally& tally) {
  const auto [real, total] = tally.all;
  // A share of 0 or 1 has no z, so half an answer is moved.
  const double share = std::clamp(real, 0.5, total - 0.5) / total;
  Probit probit{quantile(boost::math::normal(), share)};
  const double density = pdf(boost::math::normal(), probit.z);
  if (tally.by_participant.empty() || is_extreme(tally.all)) {
    probit.variance = share * (1 - share) / (total * density * density);
    return probit;
  }
  for (const auto& [participant, own] : tally.by_participant)
    probit.influences[participant] = (own.real - share * own.total) / (total * density);
  return probit;
}

// Returns the standard error of first.z + sign * second.z, for so many participants or 0.
double error_of_sum(const Probit& first, const Probit& second, double sign, double people) {
  std::map<std::size_t, double> sums = first.influences;
  for (const auto& [participant, influence] : second.influences)
    sums[participant] += sign * influence;
  double squares = 0;
  for (const auto& [participant, sum] : sums) squares += sum * sum;
  return std::sqrt((people > 0 ? squares * people / (people - 1) : 0) + first.variance +
                   second.variance);
}

}  // namespace

void Tally::add(std::size_t participant, double real, double total) {
  for (Count* const count : {&all, &by_participant[participant]})
    *count = {count->real + real, count->total + total};
}

double effective_total(const Tally& tally) {
  const auto [real, total] = tally.all;
  const auto people = static_cast<double>(tally.by_participant.size());
  if (people == 0 || people == total) return total;
  if (people == 1 || is_extreme(tally.all)) return people;
  const double share = real / total;
  double squares = 0;
  for (const auto& [participant, own] : tally.by_participant)
    squares += std::pow((own.real - share * own.total) / total, 2);
  const double variance = std::max(squares * people / (people - 1), 1e-300);
  // A variance from few participants is itself uncertain.
  const double doubt = std::pow(t_bound(total - 1) / t_bound(people - 1), 2);
  return std::clamp(share * (1 - share) / variance * doubt, 1.0, total);
}

BinomialTest binomial_test(const Tally& given, const TestOptions& options) {
  // Someone who answered more often than the others must not outvote them.
  Tally tally = given.by_participant.empty() ? given : Tally{};
  const double each = given.all.total / static_cast<double>(given.by_participant.size());
  for (const auto& [participant, own] : given.by_participant)
    tally.add(participant, own.real * each / own.total, each);
  tally.all = {std::min(tally.all.real, given.all.total), given.all.total};
  const double worth = effective_total(tally) / tally.all.total;
  const auto critical = critical_count(static_cast<std::size_t>(tally.all.total),
                                       options.null_probability, options.alpha, worth);
  return {binomial_tail(tally.all.real * worth, tally.all.total * worth, options.null_probability),
          critical, critical && tally.all.real + 1e-6 >= static_cast<double>(*critical)};
}

std::optional<Discrimination> discriminate(const Tally& tally, const Tally* control,
                                           double margin) {
  std::set<std::size_t> everyone;
  for (const Tally* const one : {&tally, control == nullptr ? &tally : control}) {
    if (one->by_participant.size() == 1) return std::nullopt;
    for (const auto& entry : one->by_participant) everyone.insert(entry.first);
  }
  const auto people = static_cast<double>(everyone.size());
  // Without participants, the t distribution becomes the normal one.
  const double freedom = people > 0 ? people - 1 : infinity;
  const Probit own = probit_of(tally);
  const Probit real = control == nullptr ? Probit{} : probit_of(*control);
  const auto error_with = [&](double sign) {
    const double error = error_of_sum(real, own, sign, people);
    // Participants who all answer alike show no variance, which does not make the result certain.
    if (error > 1e-9) return error;
    return error_of_sum(control == nullptr ? Probit{} : probit_of({control->all}),
                        probit_of({tally.all}), sign, 0);
  };

  // Choosing between two things gives the square root of two times the z of one judgement.
  const double scale = control == nullptr ? std::numbers::sqrt2 : 1;
  const double error = scale * error_with(-1);
  const auto around = [&](double value, double deviation) {
    return Interval{value - deviation * t_bound(freedom), value + deviation * t_bound(freedom)};
  };
  const auto tail = [&](double t) { return cdf(complement(boost::math::students_t(freedom), t)); };
  Discrimination result{.d_prime = scale * (real.z - own.z)};
  result.interval = around(result.d_prime, error);
  result.p = 2 * tail(std::abs(result.d_prime) / error);
  result.equivalence_p = tail((margin - std::abs(result.d_prime)) / error);
  if (control != nullptr) {
    result.criterion = -(real.z + own.z) / 2;
    result.criterion_interval = around(*result.criterion, error_with(1) / 2);
  }
  return result;
}

void judge(const std::vector<Discrimination*>& block, double alpha) {
  std::vector<double> p(block.size());
  std::ranges::transform(block, p.begin(), &Discrimination::p);
  const std::vector<double> corrected = holm(p);
  for (std::size_t i = 0; i < block.size(); ++i) {
    using enum Discrimination::Verdict;
    block[i]->corrected_p = corrected[i];
    block[i]->verdict = corrected[i] < alpha              ? told_apart
                        : block[i]->equivalence_p < alpha ? equivalent
                                                          : undecided;
  }
}

}  // namespace epipole::study
