#include "pipeline/fitting.h"

#include <algorithm>

#include "base/fail.h"
#include "scene/bounds.h"

namespace epipole {
namespace {

constexpr double fill = 0.92;

}  // namespace

// Calls would take most of a large cloud's time.
template <class Visit>
[[gnu::flatten]] void Subject::for_each_vertex(const glm::dmat4& target_from_world,
                                               Visit visit) const {
  for (const Draw& draw : frame_.draws) {
    const glm::dmat4 matrix = target_from_world * draw.world_from_mesh;
    if (!outliers_) {
      for_each_extreme(*draw.mesh, matrix, visit);
      continue;
    }
    for_each_extreme(*draw.mesh, matrix, visit, [&](const glm::vec3& position) {
      return outliers_->fence.contains(transform_point(draw.world_from_mesh, position));
    });
  }
}

// Rings about the upright axis, as wide as the scene is at each height.
std::vector<glm::dvec3> Subject::sweep() const {
  constexpr int layers = 64;
  constexpr int spokes = 64;
  const glm::dvec3 axis = bounds_.centre();
  const double layer_height = bounds_.size().y / layers;
  std::vector<double> radii(layers, 0);
  for_each_vertex(glm::dmat4(1), [&](const glm::dvec3& point) {
    const double layer = layer_height > 0 ? (point.y - bounds_.low.y) / layer_height : 0;
    double& radius = radii[std::clamp(static_cast<int>(layer), 0, layers - 1)];
    radius = std::max(radius, glm::length(glm::dvec2(point.x - axis.x, point.z - axis.z)));
  });
  std::vector<glm::dvec3> points;
  for (int edge = 0; edge <= layers; ++edge) {
    const double radius = std::max(radii[std::max(edge - 1, 0)], radii[std::min(edge, layers - 1)]);
    for (int spoke = 0; spoke < spokes; ++spoke) {
      points.push_back(glm::dvec3(axis.x, bounds_.low.y + edge * layer_height, axis.z) +
                       turn_about_y(360.0 * spoke / spokes)[0] * radius);
    }
  }
  return points;
}

Subject::Subject(const Frame& frame, bool turning, bool holds_outliers) : frame_(frame) {
  const auto measure = [&] {
    bounds_ = {};
    for_each_vertex(glm::dmat4(1), [&](const glm::dvec3& point) { bounds_.add(point); });
  };
  measure();
  if (!holds_outliers) outliers_ = find_outliers(frame, bounds_);
  if (outliers_) measure();
  if (bounds_.empty()) bounds_.add(glm::dvec3(0));
  if (turning) swept_ = sweep();
}

template <class Visit>
void Subject::for_each_point(const Window& window, Visit visit) const {
  const glm::dmat4 window_from_world = window.window_from_world();
  if (swept_.empty()) for_each_vertex(window_from_world, visit);
  for (const glm::dvec3& point : swept_) visit(transform_point(window_from_world, point));
}

Window Subject::fit(Window window, glm::dvec2 spread) const {
  // A point is within the right edge of every view if x + z * lean + |z| * spread is at most the
  // window's half width, so each edge is found by one maximum.
  const glm::dvec2 shape = glm::dvec2(window.aspect, 1) * fill;
  const glm::dvec2 lean = shape * window.perspective;
  glm::dvec2 high(-infinity);
  glm::dvec2 low(infinity);
  double nearest = 0;
  for_each_point(window, [&](const glm::dvec3& point) {
    const glm::dvec2 reach = lean * point.z + spread * std::abs(point.z);
    high = glm::max(high, glm::dvec2(point) + reach);
    low = glm::min(low, glm::dvec2(point) - reach);
    nearest = std::max(nearest, point.z);
  });
  const glm::dvec2 needed = (high - low) / (2.0 * shape);
  // The last term keeps the eyes clear of a long thing that points at them.
  const double scale = std::max({needed.x, needed.y, 1.25 * nearest * window.perspective});
  if (!(scale > 0)) return window;
  const auto shift = [&](glm::dvec2 by) {
    window.centre += window.axes * glm::dvec3(by, 0) * window.half_height;
  };
  shift((high + low) / 2.0);
  window.half_height *= scale;

  // Along the side with room to spare, centre what the middle view shows.
  const glm::dvec2 slack = shape * (1.0 - needed / scale);
  Box seen;
  for_each_point(window,
                 [&](const glm::dvec3& point) { seen.add(point * window.magnification(point.z)); });
  shift(glm::clamp(glm::dvec2(seen.centre()), -slack, slack));
  return window;
}

Window Subject::fit_volume(Window window, const Volume& volume) const {
  Box box;
  for_each_point(window, [&](const glm::dvec3& point) { box.add(point); });
  if (box.empty()) return window;
  window.centre += window.axes * box.centre() * window.half_height;
  const glm::dvec3 half = box.size() / 2.0;
  double scale = std::max({half.x / window.aspect, half.y, half.z / volume.depth});
  if (volume.rotates) {
    for_each_point(window, [&](const glm::dvec3& point) {
      scale = std::max(scale, std::hypot(point.x, point.z) / window.aspect);
    });
  }
  if (scale > 0) window.half_height *= scale / fill;
  return window;
}

DepthRange Subject::depth_range(const Window& window) const {
  DepthRange range{-infinity, infinity};
  for_each_point(window, [&](const glm::dvec3& point) {
    range = {std::max(range.near, point.z), std::min(range.far, point.z)};
  });
  if (range.near < range.far) return {};
  const double limit = window.perspective > 0 ? 0.8 / window.perspective : infinity;
  return {std::min(range.near, limit), std::min(range.far, limit)};
}

void warn_of_outliers(const Frame& frame, const Subject& subject, const Warn& warn) {
  if (!subject.outliers()) return;
  const std::size_t count = subject.outliers()->count;
  report(warn, "{} {}{} far from the rest, and may lie outside the picture", count,
         frame.triangle_count() == 0 ? "point"
         : frame.point_count() == 0  ? "triangle"
                                     : "primitive",
         count == 1 ? " is" : "s are");
}

}  // namespace epipole
