#include "display/pixel_mask.h"

#include <algorithm>

namespace epipole {
namespace {

// This part of a pixel is more than rounding moves a corner on its way through the renderer's
// floats.
constexpr double slack = 1.0 / 32;

// Returns the smallest and the largest a * b, with each factor within its range.
glm::dvec2 product(double a_low, double a_high, double b_low, double b_high) {
  const auto [least, most] =
      std::minmax({a_low * b_low, a_low * b_high, a_high * b_low, a_high * b_high});
  return {least, most};
}

// Keeps the runs from `first` on, which are of one view, sorted and apart. Most come in order.
void insert(std::vector<Run>& runs, std::size_t first, Run run) {
  std::size_t end = runs.size();
  while (end > first && runs[end - 1].first > run.end) --end;
  std::size_t begin = end;
  for (; begin > first && runs[begin - 1].end >= run.first; --begin)
    run = {run.view, std::min(run.first, runs[begin - 1].first),
           std::max(run.end, runs[begin - 1].end)};
  const auto at = runs.begin() + static_cast<std::ptrdiff_t>(begin);
  if (begin == end) {
    runs.insert(at, run);
  } else {
    *at = run;
    runs.erase(at + 1, at + static_cast<std::ptrdiff_t>(end - begin));
  }
}

}  // namespace

ParallaxBox parallax_box_of(const Box& box, const FocalPlane& focal_plane) {
  const double nearest = focal_plane.perspective > 0
                             ? (1 - focal_plane.near_fraction * 0.99) / focal_plane.perspective
                             : infinity;
  ParallaxBox result;
  if (box.empty() || box.low.z > nearest) return result;
  for (const double z : {box.low.z, std::min(box.high.z, nearest)}) {
    for (const glm::dvec3& corner : {box.low, box.high}) {
      result.add(
          glm::dvec3(glm::dvec2(corner) * focal_plane.magnification(z), focal_plane.parallax(z)));
    }
  }
  // A float's error grows with its size.
  const glm::dvec3 doubt = glm::max(glm::abs(result.low), glm::abs(result.high)) * 1e-5;
  return {result.low - doubt, result.high + doubt};
}

bool may_overlap(const ParallaxBox& a, const ParallaxBox& b, const Spread& spread) {
  if (a.empty() || b.empty()) return false;
  const glm::dvec3 low = a.low - b.high;
  const glm::dvec3 high = a.high - b.low;
  for (int k = 0; k < 2; ++k) {
    const glm::dvec2 shift = product(spread.low[k], spread.high[k], low.z, high.z);
    if (low[k] + shift.x > 0 || high[k] + shift.y < 0) return false;
  }
  return true;
}

Rect pixels_of(const ParallaxBox& parallax_box, const FocalPlane& focal_plane,
               glm::dvec2 slope_and_rise, glm::ivec2 view_size) {
  if (parallax_box.empty()) return {};
  const glm::dvec2 near = slope_and_rise * parallax_box.low.z;
  const glm::dvec2 far = slope_and_rise * parallax_box.high.z;
  const glm::dvec2 low = glm::dvec2(parallax_box.low) + glm::min(near, far);
  const glm::dvec2 high = glm::dvec2(parallax_box.high) + glm::max(near, far);
  const glm::dvec2 size = view_size;
  const glm::dvec2 scale = 1.0 / pixel_size(focal_plane, view_size);
  const glm::dvec2 first = glm::dvec2(low.x, -high.y) * scale + size / 2.0 - slack;
  const glm::dvec2 end = glm::dvec2(high.x, -low.y) * scale + size / 2.0 + (1 + slack);
  if (glm::any(glm::isnan(first + end))) return {{0, 0}, view_size};
  return {glm::clamp(first, glm::dvec2(0), size), glm::clamp(end, glm::dvec2(0), size)};
}

CullVolume cull_volume_of(std::span<const ViewLine> lines, int first_view, glm::ivec2 view_size,
                          const PixelMask& pixel_mask) {
  CullVolume cull_volume;
  Rect hull;
  for (const ViewLine& line : lines) {
    for (const float slope : line.slopes) {
      const Rect crop = pixel_mask.crop(first_view++, view_size);
      if (!crop.empty()) cull_volume.spread.add(slope, line.rise);
      hull = hull.with(crop);
    }
  }
  if (hull.empty()) return cull_volume;

  // A wanted pixel reaches up to a whole pixel past the dirty box that touches it.
  const glm::dvec2 pixel = pixel_size(lines.front().focal_plane, view_size);
  const glm::dvec3 margin(pixel * (1 + 2 * slack), 0);
  for (const glm::dvec2 corner : {hull.low, hull.high}) {
    cull_volume.frame.add(
        glm::dvec3((corner - glm::dvec2(view_size) / 2.0) * pixel * glm::dvec2(1, -1), 0));
  }
  cull_volume.frame = {cull_volume.frame.low - margin, cull_volume.frame.high + margin};
  if (!pixel_mask.dirty_boxes) return cull_volume;
  cull_volume.dirty_boxes.emplace();
  for (const ParallaxBox& dirty_box : *pixel_mask.dirty_boxes) {
    if (may_overlap(dirty_box, cull_volume.frame, cull_volume.spread))
      cull_volume.dirty_boxes->push_back({dirty_box.low - margin, dirty_box.high + margin});
  }
  return cull_volume;
}

LineMask::LineMask(const ViewLine& line, int first_view, glm::ivec2 view_size,
                   const PixelMask& pixel_mask)
    : line_(line),
      first_view_(first_view),
      view_size_(view_size),
      pixel_mask_(pixel_mask),
      rows_(view_size.y) {
  Rect hull;
  for (int view = 0; view < std::ssize(line.slopes); ++view)
    hull = hull.with(pixel_mask.crop(first_view + view, view_size));
  if (hull.empty()) return;
  const auto want = [&](const Rect& rect) {
    if (rect.low.y < rect.high.y)
      std::fill(rows_.begin() + rect.low.y, rows_.begin() + rect.high.y, true);
  };
  if (!pixel_mask.dirty_boxes) {
    want(hull);
    return;
  }
  const double scale = 1 / pixel_size(line.focal_plane, view_size).x;
  for (const ParallaxBox& dirty_box : *pixel_mask.dirty_boxes) {
    const Rect rows =
        pixels_of(dirty_box, line.focal_plane, {line.slopes[0], line.rise}, view_size);
    want(rows.within(hull));
    dirty_boxes_.push_back({rows,
                            glm::dvec2(dirty_box.low.x, dirty_box.high.x) * scale +
                                view_size.x / 2.0 + glm::dvec2(-slack, 1 + slack),
                            glm::dvec2(dirty_box.low.z, dirty_box.high.z) * scale});
  }
  std::ranges::sort(dirty_boxes_, {},
                    [](const DirtyBox& dirty_box) { return dirty_box.columns[0]; });
}

void LineMask::find_runs(int y, std::vector<Run>& runs) const {
  if (pixel_mask_.whole()) {
    runs.resize(line_.slopes.size());
    for (int view = 0; view < std::ssize(runs); ++view) runs[view] = {view, 0, view_size_.x};
    return;
  }
  runs.clear();
  std::vector<DirtyBox> dirty_boxes;
  std::ranges::copy_if(dirty_boxes_, std::back_inserter(dirty_boxes),
                       [&](const DirtyBox& dirty_box) { return dirty_box.rows.has_row(y); });
  for (int view = 0; view < std::ssize(line_.slopes); ++view) {
    const Rect crop = pixel_mask_.crop(first_view_ + view, view_size_);
    if (crop.empty() || !crop.has_row(y)) continue;
    if (!pixel_mask_.dirty_boxes) runs.push_back({view, crop.low.x, crop.high.x});
    const std::size_t first = runs.size();
    const double slope = line_.slopes[view];
    const auto column = [&](double x) {
      return static_cast<int>(std::clamp<double>(x, crop.low.x, crop.high.x));
    };
    for (const DirtyBox& dirty_box : dirty_boxes) {
      const glm::dvec2 shifts = dirty_box.parallax * slope;
      const Run run{view, column(dirty_box.columns[0] + std::min(shifts[0], shifts[1])),
                    column(dirty_box.columns[1] + std::max(shifts[0], shifts[1]))};
      if (run.first < run.end) insert(runs, first, run);
    }
  }
}

}  // namespace epipole
