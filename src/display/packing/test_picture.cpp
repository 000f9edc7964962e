#include "display/packing/test_picture.h"

#include "base/parallel.h"
#include "display/packing/digits.h"
#include "display/packing/packer.h"

namespace epipole {
namespace {

Rgba8 colour_at(double place) {
  const glm::dvec3 hue = glm::clamp(
      glm::abs(glm::fract(0.8 * place + glm::dvec3(3, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
  const glm::u8vec3 colour = hue * 120.0 + 20.0;
  return {colour.r, colour.g, colour.b};
}

}  // namespace

void paint_numbered_row(const DisplayModel& display, int view, int y, std::span<Rgba8> row) {
  const auto across = static_cast<int>(display.slopes.size());
  const double place = (view % across + 0.5) / across;
  std::ranges::fill(row, colour_at(place));
  const std::string digits = std::to_string(view);
  const double widest = 4.0 * static_cast<double>(std::to_string(display.view_count() - 1).size());
  // The square's size is in heights of the view.
  const double square = std::min(0.11, 0.8 * display.aspect / widest);
  const double down = (y + 0.5) / display.view_size.y;
  const auto line = static_cast<int>(std::floor((down - 0.45) / square + 2.5));
  for (std::size_t x = 0; x < row.size(); ++x) {
    const double along = (static_cast<double>(x) + 0.5) / static_cast<double>(row.size());
    const auto column = static_cast<int>(std::floor(
        (along - 0.5) * display.aspect / square + 2.0 * static_cast<double>(digits.size()) - 0.5));
    const bool in_digit = is_inked(digits, {column, line});
    const bool in_mark = down > 0.86 && down < 0.94 && std::abs(along - place) < 0.5 / across;
    if (in_digit || in_mark) row[x] = {255, 255, 255};
  }
}

Image test_picture(const DisplayModel& display) {
  Packer packer(display);
  packer.set_depth_range({}, {});
  const auto across = static_cast<int>(display.slopes.size());
  const std::size_t width = display.view_size.x;
  const std::vector<float> depths(width, 0);
  for (int line = 0; line < std::ssize(display.rises); ++line) {
    parallel_rows(display.view_size.y, [&](int y) {
      std::vector<Rgba8> rows(width * across);
      for (int i = 0; i < across; ++i)
        paint_numbered_row(display, line * across + i, y, {&rows[i * width], width});
      packer.take(
          {line, line * across, across, y, display.view_size.x, rows.data(), depths.data()});
    });
  }
  return packer.finish().front();
}

}  // namespace epipole
