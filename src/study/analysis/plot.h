#pragma once

#include "epipole/study.h"

namespace epipole::study {

/// Describes one bar of a plot.
struct Bar {
  std::string name{};
  std::optional<double> value{};
  std::optional<Interval> interval{};
  /// Each point is drawn as a dot.
  std::vector<double> points{};
  /// The threshold is drawn as a dashed line across the bar.
  std::optional<double> threshold{};
  bool stands_out = false;
};

/// Describes a bar chart.
struct Plot {
  std::string axis{};
  std::vector<Bar> bars{};
  /// The axis reaches at least this far.
  double min_top = 0;
  /// The width is in CSS pixels.
  double width = 640;
  /// This text is written across the plot, unless it is empty.
  std::string stamp{};
};

/// Returns an SVG element that carries its own styles, so that it can be saved by itself.
std::string as_svg(const Plot& plot);

}  // namespace epipole::study
