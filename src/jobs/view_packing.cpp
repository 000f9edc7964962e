#include "jobs/view_packing.h"

#include <stb_image_resize.h>

#include "base/parallel.h"
#include "display/packing/packer.h"

namespace epipole {
namespace {

// Fits a view to the display's views, with black bars if their shapes differ.
Image fitted_view(const Image& view, double aspect, const DisplayModel& display) {
  const double widening = aspect / display.aspect;
  const glm::ivec2 size = glm::max(
      glm::round(glm::dvec2(display.view_size) * glm::min(glm::dvec2(widening, 1 / widening), 1.0)),
      1.0);
  if (size == view.size() && size == display.view_size) return view;
  Image result(display.view_size);
  const glm::ivec2 corner = (display.view_size - size) / 2;
  if (stbir_resize_uint8_srgb(&view.row(0)->r, view.width(), view.height(), 0,
                              &result.at(corner.x, corner.y).r, size.x, size.y, 4 * result.width(),
                              4, 3, 0) == 0)
    throw std::bad_alloc();
  return result;
}

// Picks the input view for one of the display's views. A display with many views spreads them over
// the whole row. A pair or a wiggle takes the views at its own angles.
std::size_t source_of(std::size_t view, const DisplayModel& display, std::size_t count,
                      double cone) {
  const auto last = static_cast<double>(count - 1);
  const std::size_t views = display.slopes.size();
  if (views == 1) return count / 2;
  double part = static_cast<double>(view) / static_cast<double>(views - 1) - 0.5;
  if (views == 2 || display.wiggles)
    part *= std::clamp(2 * glm::degrees(std::atan(double{display.slopes.back()})) / cone,
                       std::min(1.01 / last, 1.0), 1.0);
  return static_cast<std::size_t>(std::lround((part + 0.5) * last));
}

}  // namespace

std::vector<Image> packed(const ViewRowSource& row, const DisplayModel& display, double cone,
                          bool is_reversed) {
  Packer packer(display);
  std::vector<Image> views(display.slopes.size());
  parallel_for(views.size(), [&](std::size_t i) {
    const std::size_t source = source_of(i, display, row.count, cone);
    views[i] =
        fitted_view(row.view(is_reversed ? row.count - 1 - source : source), row.aspect, display);
  });
  const int width = display.view_size.x;
  parallel_rows(display.view_size.y, [&](int y) {
    std::vector<Rgba8> pixels;
    for (const Image& view : views) pixels.insert(pixels.end(), view.row(y), view.row(y) + width);
    packer.take(
        {.view_count = display.view_count(), .y = y, .stride = width, .colour = pixels.data()});
  });
  return packer.finish();
}

}  // namespace epipole
