// Lines are drawn as rods of triangles. A repaired mesh has indices, a radius and no normals.

#include <algorithm>
#include <numbers>

#include "epipole/limits.h"
#include "scene/geometry/marks.h"
#include "scene/geometry/mesh_repair.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

bool is_sound_line(const Mesh& mesh, std::size_t first) {
  const glm::vec3 from = corner_at(mesh, first);
  const glm::vec3 to = corner_at(mesh, first + 1);
  return is_finite(from) && is_finite(to) && from != to;
}

std::size_t repair_lines(Mesh& mesh) {
  const std::size_t given = corner_count(mesh);
  std::vector<std::uint32_t> kept;
  for (std::uint32_t i = 0; i < given; i += 2) {
    if (!is_sound_line(mesh, i)) continue;
    for (const std::uint32_t k : {i, i + 1})
      kept.push_back(mesh.indices.empty() ? k : mesh.indices[k]);
  }
  mesh.indices = std::move(kept);
  mesh.normals.clear();
  if (mesh.indices.empty()) {
    mesh = Mesh{};
    return given / 2;
  }
  // Positions that are not finite are unused by now, but would spoil the bounds.
  std::ranges::replace_if(
      mesh.positions, [](glm::vec3 p) { return !is_finite(p); },
      glm::vec3(mesh.positions[mesh.indices[0]]));
  if (mesh.radius == 0) {
    mesh.radius = static_cast<float>(std::clamp(
        usual_line_radius(diagonal_of(mesh.positions), length_of_lines(mesh)), 1e-30, 1e30));
  }
  repair_mark_attributes(mesh);
  return (given - mesh.indices.size()) / 2;
}

// Makes a rod for each line. Its ends are open, and reach on a little to close the bends of a path.
Mesh rods_with(const Mesh& lines, double radius, std::uint32_t sides) {
  const std::size_t count = count_of(Primitive::lines, lines);
  Mesh mesh;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t* const ends = &lines.indices[2 * i];
    const glm::dmat3 axes = axes_facing(
        glm::dvec3(lines.positions[ends[1]]) - glm::dvec3(lines.positions[ends[0]]), {0, 1, 0});
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (std::uint32_t side = 0; side < sides; ++side) {
      const double angle = 2 * pi * side / sides;
      const glm::dvec3 normal = axes[0] * std::cos(angle) + axes[1] * std::sin(angle);
      for (int end = 0; end < 2; ++end) {
        mesh.positions.emplace_back(glm::dvec3(lines.positions[ends[end]]) +
                                    (normal + axes[2] * (0.6 * end - 0.3)) * radius);
        mesh.normals.emplace_back(normal);
        if (!lines.colours.empty()) mesh.colours.push_back(lines.colours[ends[end]]);
      }
      const std::uint32_t here = first + 2 * side;
      const std::uint32_t next = first + 2 * ((side + 1) % sides);
      mesh.indices.insert(mesh.indices.end(), {here, next, next + 1, here, next + 1, here + 1});
    }
  }
  return mesh;
}

Mesh rods_of(const Mesh& lines, double min_radius) {
  const std::size_t count = count_of(Primitive::lines, lines);
  return rods_with(lines, std::max<double>(lines.radius, min_radius),
                   count < 20'000    ? 10
                   : count < 300'000 ? 5
                                     : 3);
}

}  // namespace

constinit const Geometry line_geometry{
    .primitive = Primitive::lines,
    .plural = "lines",
    .corners = 2,
    .limit = limits::lines,
    .wire = {.is_marks = true, .are_lines = true},
    .depth_pass = DepthPass::none,
    .validate = refuse_radii,
    .is_sound = is_sound_line,
    .repair = repair_lines,
    .is_repaired = [](const Mesh& mesh) { return !mesh.indices.empty(); },
    .bounds = bounds_of_marks,
    .as_triangles = rods_of};

std::optional<Mesh> sparse_rods_of(const Mesh& lines, double min_radius, double max_radius) {
  constexpr double fewest = 5'000;
  const std::size_t count = count_of(Primitive::lines, lines);
  const double radius = std::max<double>(lines.radius, min_radius);
  const double thinning = std::min(max_radius / radius, static_cast<double>(count) / fewest);
  if (!(thinning >= 2)) return std::nullopt;
  // A rod of three sides is on average this much narrower than one of many.
  constexpr double narrowing = 0.86;
  const double thick = radius * thinning / narrowing;
  Mesh kept;
  kept.primitive = Primitive::lines;
  for (std::size_t i = 0; i < count; ++i) {
    // Steps of the golden ratio pick evenly, and fall in with no period of the lines' order.
    if (glm::fract(static_cast<double>(i) * std::numbers::phi) * thinning >= 1) continue;
    const glm::dvec3 from = corner_at(lines, 2 * i);
    const glm::dvec3 to = corner_at(lines, 2 * i + 1);
    // A thick rod stops short of its ends, or it would bury the other lines that meet there.
    const double cut = std::min(3 * thick / glm::distance(from, to), 0.1);
    for (const double part : {cut, 1 - cut}) {
      kept.indices.push_back(static_cast<std::uint32_t>(kept.positions.size()));
      kept.positions.emplace_back(glm::mix(from, to, part));
    }
  }
  // The thickness also makes up for what was cut off.
  return rods_with(kept, radius * length_of_lines(lines) / length_of_lines(kept) / narrowing, 3);
}

double usual_line_radius(double diagonal, double length) {
  return diagonal * std::min(0.003, 0.02 * diagonal / length);
}

double length_of_lines(const Mesh& mesh, const glm::dmat3& linear) {
  double length = 0;
  for (std::size_t i = 0; i < 2 * count_of(Primitive::lines, mesh); i += 2) {
    if (is_sound_line(mesh, i))
      length += glm::length(linear *
                            (glm::dvec3(corner_at(mesh, i + 1)) - glm::dvec3(corner_at(mesh, i))));
  }
  return length;
}

}  // namespace epipole
