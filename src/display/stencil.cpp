#include "display/stencil.h"

#include <algorithm>

namespace epipole {
namespace {

// Of a pixel: more than rounding moves a corner on its way through the renderer's floats.
constexpr double slack = 1.0 / 32;

// The least and the most of a * b, each within its range.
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
  const double scale = 1 / pixel_size(line.window, view_size).x;
  for (const Footprint& blot : *stencil.blots) {
    const Rect rows = pixels_of(blot, line.window, {line.slopes[0], line.rise}, view_size);
    want(rows.within(hull));
    blots_.push_back({rows,
                      glm::dvec2(blot.low.x, blot.high.x) * scale + view_size.x / 2.0 +
                          glm::dvec2(-slack, 1 + slack),
                      glm::dvec2(blot.low.z, blot.high.z) * scale});
  }
  std::ranges::sort(blots_, {}, [](const Blot& blot) { return blot.columns[0]; });
}

void LineStencil::find_runs(int y, std::vector<Run>& runs) const {
  if (stencil_.whole()) {
    runs.resize(line_.slopes.size());
    for (int view = 0; view < std::ssize(runs); ++view) runs[view] = {view, 0, view_size_.x};
    return;
  }
  runs.clear();
  std::vector<Blot> blots;
  std::ranges::copy_if(blots_, std::back_inserter(blots),
                       [&](const Blot& blot) { return blot.rows.has_row(y); });
  for (int view = 0; view < std::ssize(line_.slopes); ++view) {
    const Rect crop = stencil_.crop(first_view_ + view, view_size_);
    if (crop.empty() || !crop.has_row(y)) continue;
    if (!stencil_.blots) runs.push_back({view, crop.low.x, crop.high.x});
    const std::size_t first = runs.size();
    const double slope = line_.slopes[view];
    const auto column = [&](double x) {
      return static_cast<int>(std::clamp<double>(x, crop.low.x, crop.high.x));
    };
    for (const Blot& blot : blots) {
      const glm::dvec2 shifts = blot.parallax * slope;
      const Run run{view, column(blot.columns[0] + std::min(shifts[0], shifts[1])),
                    column(blot.columns[1] + std::max(shifts[0], shifts[1]))};
      if (run.first < run.end) insert(runs, first, run);
    }
  }
}

}  // namespace epipole
