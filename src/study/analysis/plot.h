#pragma once

#include "epipole/study.h"

namespace epipole::study {

struct Bar {
  std::string name{};
  std::optional<double> value{};
  std::optional<Interval> interval{};
  /// Each is drawn as a dot.
  std::vector<double> points{};
  /// Drawn as a dashed line across the bar.
  std::optional<double> threshold{};
  bool stands_out = false;
};

struct Plot {
  std::string axis{};
  std::vector<Bar> bars{};
  /// The axis reaches at least this far.
  double min_top = 0;
  /// In CSS pixels.
  double width = 640;
  /// Written across it, if not empty.
  std::string stamp{};
};

/// An SVG element that carries its own styles, so that it can be saved by itself.
std::string as_svg(const Plot& plot);

}  // namespace epipole::study
