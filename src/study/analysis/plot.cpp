#include "study/analysis/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/html.h"

namespace epipole::study {
namespace {

constexpr double left = 56;
constexpr double top = 12;
constexpr double height = 200;
constexpr double letter_width = 6.4;
constexpr std::size_t longest_name = 40;

// Lays out a plot's axis, in steps of 1, 2 or 5 times a power of ten.
struct Axis {
  explicit Axis(const Plot& plot) {
    double least = 0;
    double most = plot.min_top;
    const auto hold = [&](double value) {
      least = std::min(least, value);
      most = std::max(most, value);
    };
    for (const Bar& bar : plot.bars) {
      hold(bar.value.value_or(0));
      hold(bar.threshold.value_or(0));
      hold(bar.interval.value_or(Interval{}).high);
      std::ranges::for_each(bar.points, hold);
    }
    const double rough = (most > least ? most - least : 1) / 6;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
    first = static_cast<int>(std::floor(least / step));
    last = std::max(static_cast<int>(std::ceil(most / step - 1e-9)), first + 1);
  }

  [[nodiscard]] double y(double value) const {
    return top + height * std::clamp((last - value / step) / (last - first), 0.0, 1.0);
  }

  double step;
  int first;
  int last;
};

std::string line(double x1, double y1, double x2, double y2, std::string_view look) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" {}/>)", x1, y1, x2, y2, look);
}

std::string label(double x, double y, std::string_view text, std::string_view anchor,
                  int turn = 0) {
  return fmt::format(
      R"svg(<text transform="translate({:.1f} {:.1f}) rotate({})" text-anchor="{}">{}</text>)svg",
      x, y, turn, anchor, escaped(text));
}

std::string shortened(const std::string& name) {
  if (name.size() <= longest_name) return name;
  std::size_t end = longest_name;
  while (end > 0 && (name[end] & 0xC0) == 0x80) --end;
  return name.substr(0, end) + "\u2026";
}

std::string draw_bar(const Bar& bar, const Axis& axis, double middle, double half) {
  if (!bar.value) return label(middle, axis.y(0) - 6, "n/a", "middle");
  std::string out = fmt::format(
      R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}" stroke="#222" stroke-width=".6"/>)",
      middle - half, axis.y(std::max(*bar.value, 0.0)), 2 * half,
      std::abs(axis.y(*bar.value) - axis.y(0)), bar.stands_out ? "#6f9bcf" : "#d5d9df");
  for (std::size_t i = 0; i < bar.points.size(); ++i) {
    // The golden ratio spreads any number of dots evenly.
    const double aside = 0.2 + 0.65 * std::fmod(0.618 * static_cast<double>(i), 1.0);
    out += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="1.8" fill-opacity=".45"/>)",
                       middle + (i % 2 == 0 ? half : -half) * aside, axis.y(bar.points[i]));
  }
  if (bar.interval) {
    constexpr std::string_view look = R"(stroke="#000" stroke-width="1.3")";
    const double low = axis.y(bar.interval->low);
    const double high = axis.y(bar.interval->high);
    out += line(middle, low, middle, high, look) + line(middle - 5, low, middle + 5, low, look) +
           line(middle - 5, high, middle + 5, high, look);
  }
  if (bar.threshold) {
    out += line(middle - 1.3 * half, axis.y(*bar.threshold), middle + 1.3 * half,
                axis.y(*bar.threshold),
                R"(stroke="#b3261e" stroke-width="1.4" stroke-dasharray="4 2")");
  }
  return out;
}

}  // namespace

std::string as_svg(const Plot& plot) {
  const Axis axis(plot);
  const double slot = (plot.width - left - 8) / static_cast<double>(plot.bars.size());
  double longest = 0;
  for (const Bar& bar : plot.bars)
    longest = std::max(longest, letter_width * static_cast<double>(shortened(bar.name).size()));
  const bool slants = longest > slot - 4;
  const double bottom = top + height;
  const double whole = bottom + (slants ? 22 + 0.6 * longest : 26);

  std::string out = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:.0f} {1:.0f}" width="{0:.0f}" overflow="visible" role="img" aria-label="{2}" font-family="Helvetica, Arial, sans-serif" font-size="12">)",
      plot.width, whole, escaped(plot.axis));
  for (int tick = axis.first; tick <= axis.last; ++tick) {
    const double y = axis.y(tick * axis.step);
    out += line(left - 4, y, plot.width - 8, y,
                tick == 0 ? R"(stroke="#000")" : R"(stroke="#e6e6e6")") +
           label(left - 8, y + 4, fmt::format("{:.6g}", tick * axis.step), "end");
  }
  out += line(left, top, left, bottom, R"(stroke="#000")") +
         label(12, top + height / 2, plot.axis, "middle", -90);
  for (std::size_t i = 0; i < plot.bars.size(); ++i) {
    const double middle = left + slot * (static_cast<double>(i) + 0.5);
    const std::string name = shortened(plot.bars[i].name);
    out += '\n' + draw_bar(plot.bars[i], axis, middle, std::min(0.33 * slot, 36.0));
    out += slants ? label(middle + 4, bottom + 14, name, "end", -35)
                  : label(middle, bottom + 18, name, "middle");
  }
  if (!plot.stamp.empty()) {
    out += R"(<g font-size="30" font-weight="bold" fill="#b3261e" fill-opacity=".25">)" +
           label((left + plot.width) / 2, top + 60, plot.stamp, "middle", -12) + "</g>";
  }
  return out + "</svg>";
}

}  // namespace epipole::study
