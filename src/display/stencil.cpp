#include "display/stencil.h"

#include <algorithm>

namespace epipole {
namespace {

// Of a pixel: more than rounding moves a corner on its way through the renderer's floats.
constexpr double slack = 0.125;

// The least and the most of a * b, each within its range.
glm::dvec2 product(double a_low, double a_high, double b_low, double b_high) {
  const auto [least, most] =
      std::minmax({a_low * b_low, a_low * b_high, a_high * b_low, a_high * b_high});
  return {least, most};
}

glm::dvec2 pixel_size(const Window& window, glm::ivec2 view_size) {
  return glm::dvec2(window.aspect, 1) * 2.0 / glm::dvec2(view_size);
}

// Sorts and joins the runs from `first` on, which are of one view.
void merge(std::vector<Run>& runs, std::size_t first) {
  if (runs.size() < first + 2) return;
  std::ranges::sort(std::span(runs).subspan(first), {}, &Run::first);
  std::size_t last = first;
  for (std::size_t i = first + 1; i < runs.size(); ++i) {
    if (runs[i].first > runs[last].end) runs[++last] = runs[i];
    runs[last].end = std::max(runs[last].end, runs[i].end);
  }
  runs.resize(last + 1);
}

}  // namespace

Footprint footprint_of(const Box& box, const Window& window) {
  const double nearest =
      window.perspective > 0 ? (1 - window.near_fraction * 0.99) / window.perspective : infinity;
  Footprint result;
  if (box.empty() || box.low.z > nearest) return result;
  for (const double z : {box.low.z, std::min(box.high.z, nearest)}) {
    for (const glm::dvec3& corner : {box.low, box.high}) {
      result.add(glm::dvec3(glm::dvec2(corner) * window.magnification(z), window.parallax(z)));
    }
  }
  // A float's error grows with its size.
  const glm::dvec3 doubt = glm::max(glm::abs(result.low), glm::abs(result.high)) * 1e-5;
  return {result.low - doubt, result.high + doubt};
}

bool may_overlap(const Footprint& a, const Footprint& b, const Spread& spread) {
  if (a.empty() || b.empty()) return false;
  const glm::dvec3 low = a.low - b.high;
  const glm::dvec3 high = a.high - b.low;
  for (int k = 0; k < 2; ++k) {
    const glm::dvec2 shift = product(spread.low[k], spread.high[k], low.z, high.z);
    if (low[k] + shift.x > 0 || high[k] + shift.y < 0) return false;
  }
  return true;
}

Rect pixels_of(const Footprint& footprint, const Window& window, glm::dvec2 slope_and_rise,
               glm::ivec2 view_size) {
  if (footprint.empty()) return {};
  const glm::dvec2 near = slope_and_rise * footprint.low.z;
  const glm::dvec2 far = slope_and_rise * footprint.high.z;
  const glm::dvec2 low = glm::dvec2(footprint.low) + glm::min(near, far);
  const glm::dvec2 high = glm::dvec2(footprint.high) + glm::max(near, far);
  const glm::dvec2 size = view_size;
  const glm::dvec2 scale = 1.0 / pixel_size(window, view_size);
  const glm::dvec2 first = glm::dvec2(low.x, -high.y) * scale + size / 2.0 - slack;
  const glm::dvec2 end = glm::dvec2(high.x, -low.y) * scale + size / 2.0 + (1 + slack);
  if (glm::any(glm::isnan(first + end))) return {{0, 0}, view_size};
  return {glm::clamp(first, glm::dvec2(0), size), glm::clamp(end, glm::dvec2(0), size)};
}

Sight sight_of(std::span<const ViewLine> lines, int first_view, glm::ivec2 view_size,
               const Stencil& stencil) {
  Sight sight;
  Rect hull;
  for (const ViewLine& line : lines) {
    for (const float slope : line.slopes) {
      const Rect crop = stencil.crop(first_view++, view_size);
      if (!crop.empty()) sight.spread.add(slope, line.rise);
      hull = hull.with(crop);
    }
  }
  if (hull.empty()) return sight;

  // A wanted pixel reaches up to a whole pixel past the blot that touches it.
  const glm::dvec2 pixel = pixel_size(lines.front().window, view_size);
  const glm::dvec3 margin(pixel * (1 + 2 * slack), 0);
  for (const glm::dvec2 corner : {hull.low, hull.high}) {
    sight.frame.add(
        glm::dvec3((corner - glm::dvec2(view_size) / 2.0) * pixel * glm::dvec2(1, -1), 0));
  }
  sight.frame = {sight.frame.low - margin, sight.frame.high + margin};
  if (!stencil.blots) return sight;
  sight.blots.emplace();
  for (const Footprint& blot : *stencil.blots) {
    if (may_overlap(blot, sight.frame, sight.spread))
      sight.blots->push_back({blot.low - margin, blot.high + margin});
  }
  return sight;
}

LineStencil::LineStencil(const ViewLine& line, int first_view, glm::ivec2 view_size,
                         const Stencil& stencil)
    : line_(line),
      first_view_(first_view),
      view_size_(view_size),
      stencil_(stencil),
      rows_(view_size.y) {
  Rect hull;
  for (int view = 0; view < std::ssize(line.slopes); ++view)
    hull = hull.with(stencil.crop(first_view + view, view_size));
  if (hull.empty()) return;
  const auto want = [&](const Rect& rect) {
    if (rect.low.y < rect.high.y)
      std::fill(rows_.begin() + rect.low.y, rows_.begin() + rect.high.y, true);
  };
  if (!stencil.blots) {
    want(hull);
    return;
  }
  for (const Footprint& blot : *stencil.blots) {
    blot_pixels_.push_back(pixels_of(blot, line.window, {line.slopes[0], line.rise}, view_size));
    want(blot_pixels_.back().within(hull));
  }
}

void LineStencil::find_runs(int y, std::vector<Run>& runs) const {
  runs.clear();
  std::vector<const Footprint*> blots;
  for (std::size_t i = 0; i < blot_pixels_.size(); ++i) {
    if (blot_pixels_[i].has_row(y)) blots.push_back(&(*stencil_.blots)[i]);
  }
  for (int view = 0; view < std::ssize(line_.slopes); ++view) {
    const Rect crop = stencil_.crop(first_view_ + view, view_size_);
    if (crop.empty() || !crop.has_row(y)) continue;
    if (!stencil_.blots) runs.push_back({view, crop.low.x, crop.high.x});
    const std::size_t first = runs.size();
    for (const Footprint* blot : blots) {
      const Rect part =
          pixels_of(*blot, line_.window, {line_.slopes[view], line_.rise}, view_size_).within(crop);
      if (!part.empty()) runs.push_back({view, part.low.x, part.high.x});
    }
    merge(runs, first);
  }
}

}  // namespace epipole
