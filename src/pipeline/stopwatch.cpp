#include "pipeline/stopwatch.h"

#include <algorithm>

namespace epipole {

double Stopwatch::measure(const cues::Plan& plan) {
  time(plan);
  // Quick frames are timed more often, being noisier and cheap to repeat.
  constexpr double enough_milliseconds = 400;
  std::vector<double> samples;
  double spent = 0;
  while (samples.size() < 3 || (spent < enough_milliseconds && samples.size() < 9)) {
    const double own = time(plan);
    const double reference = first_ ? time(*first_) : 0;
    samples.push_back(first_ ? first_time_ * own / reference : own);
    spent += own + reference;
  }
  std::ranges::sort(samples);
  const double median = samples[samples.size() / 2];
  if (!first_) {
    first_ = plan;
    first_time_ = median;
  }
  return median;
}

}  // namespace epipole
