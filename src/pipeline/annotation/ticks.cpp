#include "pipeline/annotation/ticks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace epipole {
namespace {

int exponent_of(double number) { return static_cast<int>(std::floor(std::log10(number) + 1e-9)); }

// Writes a multiple of `step` with no more digits than that needs.
Tick tick_at(double value, double step, double largest) {
  const int last = exponent_of(step);
  std::string text =
      value == 0 ? "0"
      : largest < 1e7 && last > -6
          ? fmt::format("{:.{}f}", value, std::max(-last, 0))
          : fmt::format("{:.{}g}", value, std::clamp(exponent_of(largest) - last + 1, 1, 17));
  if (text[0] == '-') text.replace(0, 1, "\u2212");
  return {value, text};
}

std::vector<Tick> logarithmic_ticks(double low, double high, double most) {
  const double decades = std::log10(high) - std::log10(low);
  const auto stride = static_cast<int>(std::ceil(decades / most));
  std::vector<Tick> ticks;
  for (int power = exponent_of(low); power <= exponent_of(high); ++power) {
    for (const int digit : {1, 2, 5}) {
      const double value = digit * std::pow(10, power);
      if ((digit == 1 ? power % stride == 0 : 3 * decades <= most + 1) && value >= low &&
          value <= high)
        ticks.push_back(tick_at(value, value, value));
    }
  }
  return ticks;
}

}  // namespace

Tick round_length(double length) {
  const double power = std::pow(10, exponent_of(length));
  const double value = power * (length >= 5 * power ? 5 : length >= 2 * power ? 2 : 1);
  return tick_at(value, value, value);
}

std::vector<Tick> ticks_of(const Scale& scale, double most) {
  const auto [low, high] = std::minmax(scale.range.x, scale.range.y);
  const double largest = std::max(-low, high);
  if (!(high - low > 1e-13 * largest + 1e-290)) return {{low, fmt::format("{:g}", low)}};
  most = std::clamp(most, 2.0, 12.0);
  std::vector<Tick> ticks;
  if (scale.is_logarithmic) ticks = logarithmic_ticks(low, high, most);
  if (ticks.size() > (high < 10 * low ? 2 : 1)) return ticks;
  ticks.clear();
  double step = round_length((high - low) / most).value;
  while (std::floor(high / step) - std::ceil(low / step) + 1 > most &&
         std::floor(high / (2.5 * step)) > std::ceil(low / (2.5 * step)))
    step = round_length(2.6 * step).value;
  const auto last = std::llround(std::floor(high / step + 1e-9));
  for (auto i = std::llround(std::ceil(low / step - 1e-9)); i <= last; ++i)
    ticks.push_back(tick_at(static_cast<double>(i) * step, step, largest));
  return ticks;
}

}  // namespace epipole
