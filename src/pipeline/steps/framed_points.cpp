#include "pipeline/steps/framed_points.h"

#include <algorithm>

#include "base/fail.h"
#include "scene/geometry/bounds.h"

namespace epipole {

// This is flattened, because calls would take most of a large cloud's time.
template <class Visit>
[[gnu::flatten]] void FramedPoints::for_each_vertex(const glm::dmat4& target_from_world,
                                                    Visit visit) const {
  for (const glm::dvec3& point : margins_.points) visit(transform_point(target_from_world, point));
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

// Returns rings about the upright axis, as wide as the scene is at each height.
std::vector<glm::dvec3> FramedPoints::sweep() const {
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

FramedPoints::FramedPoints(const Frame& frame, bool turning, bool holds_outliers, Margins margins)
    : frame_(frame), margins_(std::move(margins)) {
  const auto measure = [&] {
    bounds_ = {};
    for_each_vertex(glm::dmat4(1), [&](const glm::dvec3& point) { bounds_.add(point); });
  };
  measure();
  if (!holds_outliers && margins_.points.empty()) outliers_ = find_outliers(frame, bounds_);
  if (outliers_) measure();
  if (bounds_.empty()) bounds_.add(glm::dvec3(0));
  if (turning) swept_ = sweep();
}

template <class Visit>
void FramedPoints::for_each_point(const FocalPlane& focal_plane, Visit visit) const {
  const glm::dmat4 focal_from_world = focal_plane.focal_from_world();
  if (swept_.empty()) for_each_vertex(focal_from_world, visit);
  for (const glm::dvec3& point : swept_) visit(transform_point(focal_from_world, point));
}

FocalPlane FramedPoints::fit(FocalPlane focal_plane, glm::dvec2 spread, double fill) const {
  // A point is within the right edge of every view if x + z * lean + |z| * spread is at most the
  // focal plane's half width, so each edge is found by one maximum.
  const glm::dvec2 whole(focal_plane.aspect, 1);
  const glm::dvec4& sides = margins_.sides;
  const glm::dvec2 shape = whole * (fill - glm::dvec2(sides.x + sides.z, sides.w + sides.y));
  const glm::dvec2 middle = whole * glm::dvec2(sides.x - sides.z, sides.w - sides.y);
  const glm::dvec2 lean = shape * focal_plane.perspective;
  glm::dvec2 high(-infinity);
  glm::dvec2 low(infinity);
  double nearest = 0;
  for_each_point(focal_plane, [&](const glm::dvec3& point) {
    const glm::dvec2 reach = lean * point.z + spread * std::abs(point.z);
    const glm::dvec2 place = glm::dvec2(point) + middle * (focal_plane.perspective * point.z);
    high = glm::max(high, place + reach);
    low = glm::min(low, place - reach);
    nearest = std::max(nearest, point.z);
  });
  const glm::dvec2 needed = (high - low) / (2.0 * shape);
  // The last term keeps the eyes clear of a long thing that points at them.
  const double scale = std::max({needed.x, needed.y, 1.25 * nearest * focal_plane.perspective});
  if (!(scale > 0)) return focal_plane;
  const auto shift = [&](glm::dvec2 by) {
    focal_plane.centre += focal_plane.axes * glm::dvec3(by, 0) * focal_plane.half_height;
  };
  shift((high + low) / 2.0 - middle * scale);
  focal_plane.half_height *= scale;

  // Along the side with room to spare, centre what the middle view shows.
  const glm::dvec2 slack = shape * (1.0 - needed / scale);
  Box seen;
  for_each_point(focal_plane, [&](const glm::dvec3& point) {
    seen.add(point * focal_plane.magnification(point.z));
  });
  shift(glm::clamp(glm::dvec2(seen.centre()) - middle, -slack, slack));
  return focal_plane;
}

FocalPlane FramedPoints::fit_volume(FocalPlane focal_plane, const Volume& volume) const {
  Box box;
  for_each_point(focal_plane, [&](const glm::dvec3& point) { box.add(point); });
  if (box.empty()) return focal_plane;
  focal_plane.centre += focal_plane.axes * box.centre() * focal_plane.half_height;
  const glm::dvec3 half = box.size() / 2.0;
  double scale = std::max({half.x / focal_plane.aspect, half.y, half.z / volume.depth});
  if (volume.rotates) {
    for_each_point(focal_plane, [&](const glm::dvec3& point) {
      scale = std::max(scale, std::hypot(point.x, point.z) / focal_plane.aspect);
    });
  }
  if (scale > 0) focal_plane.half_height *= scale / usual_fill;
  return focal_plane;
}

DepthRange FramedPoints::depth_range(const FocalPlane& focal_plane) const {
  DepthRange range{-infinity, infinity};
  for_each_point(focal_plane, [&](const glm::dvec3& point) {
    range = {std::max(range.near, point.z), std::min(range.far, point.z)};
  });
  if (range.near < range.far) return {};
  const double limit = focal_plane.perspective > 0 ? 0.8 / focal_plane.perspective : infinity;
  return {std::min(range.near, limit), std::min(range.far, limit)};
}

void warn_of_outliers(const Frame& frame, const FramedPoints& framed, const Warn& warn) {
  if (!framed.outliers() || framed.outliers()->count == 0) return;
  const std::size_t count = framed.outliers()->count;
  report(warn, "{} {}{} far from the rest, and may lie outside the picture", count,
         frame.triangle_count() == 0 ? "point"
         : frame.point_count() == 0  ? "triangle"
                                     : "primitive",
         count == 1 ? " is" : "s are");
}

}  // namespace epipole
