#include "display/display_model.h"
#include "base/fail.h"
#include "epipole/limits.h"

namespace epipole {
namespace {

double widest_step(const std::vector<float>& values) {
  double widest = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    widest = std::max<double>(widest, std::abs(values[i] - values[i - 1]));
  }
  return widest;
}

}  // namespace

void check_limits(const DisplayModel& display) {
  const std::size_t pixels = display.drawn_part().area();
  check_limit(pixels, limits::banded_pixels, "pixels in the picture");
  if (display.volume) {
    check_limit(pixels * display.volume->slices, limits::picture_pixels, "pixels in all slices");
  } else if (std::holds_alternative<SeparatePacking>(display.packing)) {
    check_limit(pixels * display.view_count(), limits::picture_pixels, "pixels in all views");
  } else if (display.resamples_views()) {
    check_limit(display.pixels_in_views(), limits::picture_pixels, "pixels in all views");
  }
}

bool DisplayModel::resamples_views() const {
  return std::holds_alternative<LenticularPacking>(packing) ||
         std::holds_alternative<MixPacking>(packing) ||
         std::holds_alternative<PrintPacking>(packing) ||
         std::holds_alternative<TablePacking>(packing);
}

bool DisplayModel::needs_exact_pixels() const {
  return std::holds_alternative<TablePacking>(packing) ||
         std::holds_alternative<LenticularPacking>(packing) ||
         std::holds_alternative<PrintPacking>(packing) ||
         std::holds_alternative<AlternatePacking>(packing) ||
         std::holds_alternative<HogelPacking>(packing);
}

Rig DisplayModel::rig(const FocalPlane& focal_plane, double depth) const {
  const auto scale = static_cast<float>(depth);
  ViewLine line{focal_plane, 0, slopes};
  for (float& slope : line.slopes) slope *= scale;
  Rig result{view_size};
  for (const float rise : rises) {
    line.rise = rise * scale;
    result.lines.push_back(line);
  }
  return result;
}

double DisplayModel::step_pixels() const {
  return std::max(widest_step(slopes) * view_size.x / aspect, widest_step(rises) * view_size.y) / 2;
}

}  // namespace epipole
