// Points are opaque balls. A repaired mesh has no indices, and its radius is the largest of any
// radii.

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/fail.h"
#include "base/parallel.h"
#include "epipole/limits.h"
#include "epipole/shapes.h"
#include "scene/geometry/marks.h"
#include "scene/geometry/mesh_repair.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

constexpr std::size_t nearest_count = 16;

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// Returns the squared distances to the nearest other points, in units of `unit`, in rising order.
std::array<float, nearest_count> nearest_to(glm::vec3 probe, const std::vector<glm::vec3>& points,
                                            std::size_t stride, float unit) {
  std::array<float, nearest_count> nearest{};
  nearest.fill(1);
  const float scale = 1 / unit;
  for (std::size_t i = 0; i < points.size(); i += stride) {
    const glm::vec3 offset = (points[i] - probe) * scale;
    const float square = glm::dot(offset, offset);
    if (square >= nearest.back() || square == 0) continue;
    nearest.back() = square;
    std::rotate(std::ranges::upper_bound(nearest.begin(), nearest.end() - 1, square),
                nearest.end() - 1, nearest.end());
  }
  return nearest;
}

void validate_points(const Mesh& mesh) {
  for (const float radius : mesh.radii) check_range(radius, 0, 1e30, "a point's radius");
}

bool is_sound_point(const Mesh& mesh, std::size_t corner) {
  return is_finite(corner_at(mesh, corner));
}

std::size_t repair_points(Mesh& mesh) {
  const std::size_t given = corner_count(mesh);
  if (!mesh.indices.empty() || !all_finite(mesh.positions)) {
    std::vector<std::uint32_t> kept = std::exchange(mesh.indices, {});
    if (kept.empty()) {
      kept.resize(given);
      std::iota(kept.begin(), kept.end(), 0);
    }
    std::erase_if(kept, [&](std::uint32_t i) { return !is_finite(mesh.positions[i]); });
    const auto gather = [&]<class Value>(std::vector<Value>& values) {
      std::vector<Value> picked(values.empty() ? 0 : kept.size());
      for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = values[kept[i]];
      values = std::move(picked);
    };
    gather(mesh.positions);
    gather(mesh.normals);
    gather(mesh.colours);
    gather(mesh.radii);
  }
  if (!mesh.radii.empty()) mesh.radius = std::ranges::max(mesh.radii);
  if (mesh.radius == 0 && !mesh.positions.empty()) {
    mesh.radii.clear();
    mesh.radius = usual_point_radius(mesh.positions);
  }
  repair_mark_attributes(mesh);
  return given - mesh.positions.size();
}

Mesh balls_of(const Mesh& points, double min_radius) {
  const std::size_t count = points.positions.size();
  Mesh ball = shapes::sphere(1, count < 2000 ? 16 : count < 20'000 ? 8 : 4);
  ball.uvs = {};
  repair(ball);
  weld(ball);
  check_limit(count * ball.indices.size() / 3, limits::triangles / 5,
              "triangles that stand for points");
  Mesh mesh;
  for (std::size_t i = 0; i < count; ++i) {
    for (const std::uint32_t index : ball.indices)
      mesh.indices.push_back(static_cast<std::uint32_t>(mesh.positions.size()) + index);
    const float radius = std::max(radius_of(points, i), static_cast<float>(min_radius));
    for (const glm::vec3& corner : ball.positions) {
      mesh.positions.push_back(points.positions[i] + corner * radius);
      mesh.normals.push_back(corner);
      if (!points.colours.empty()) mesh.colours.push_back(points.colours[i]);
    }
  }
  return mesh;
}

}  // namespace

constinit const Geometry point_geometry{
    .primitive = Primitive::points,
    .plural = "points",
    .corners = 1,
    .limit = limits::vertices,
    .wire = {.is_marks = true},
    .depth_pass = DepthPass::balls,
    .validate = validate_points,
    .is_sound = is_sound_point,
    .repair = repair_points,
    .is_repaired = [](const Mesh& mesh) { return mesh.indices.empty(); },
    .bounds = bounds_of_marks,
    .as_triangles = balls_of};

float usual_point_radius(const std::vector<glm::vec3>& points) {
  const double diagonal = std::min(diagonal_of(points), 1e30);
  if (diagonal < 1e-30) return 1;
  const std::size_t probes = std::min<std::size_t>(points.size(), 64);
  // The stride is odd, so that it does not keep to one column of a grid.
  const std::size_t stride = points.size() / 1'000'000 | 1U;
  std::vector<double> spacings(probes);
  std::vector<double> growths(probes);
  parallel_for(probes, [&](std::size_t i) {
    const double place = std::fmod(0.618034 * static_cast<double>(i + 1), 1.0);
    const auto nearest =
        nearest_to(points[static_cast<std::size_t>(place * static_cast<double>(points.size()))],
                   points, stride, static_cast<float>(diagonal));
    spacings[i] = std::sqrt(nearest[3]);
    growths[i] = nearest[15] / nearest[3];
  });
  // Four times the neighbours lie within 2 times the distance on a surface, and 1.6 times in a
  // volume.
  const double dimension = std::log(16.0) / std::log(std::max(median(growths), 2.0));
  const double spacing =
      median(spacings) / std::pow(static_cast<double>(stride), 1 / std::clamp(dimension, 2.0, 3.0));
  const double share = glm::mix(0.75, 0.2, glm::smoothstep(2.4, 2.8, dimension));
  return static_cast<float>(diagonal * std::min(share * spacing, largest_point_share));
}

}  // namespace epipole
