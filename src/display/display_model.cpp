#include "display/display_model.h"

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

bool DisplayModel::needs_exact_pixels() const {
  return std::holds_alternative<LenticularPacking>(packing) ||
         std::holds_alternative<PrintPacking>(packing) ||
         std::holds_alternative<AlternatePacking>(packing) ||
         std::holds_alternative<HogelPacking>(packing);
}

Rig DisplayModel::rig(const Window& window, double depth) const {
  const auto scale = static_cast<float>(depth);
  ViewLine line{window, 0, slopes};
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
