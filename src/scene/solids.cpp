#include "scene/solids.h"

#include "base/fail.h"
#include "epipole/limits.h"
#include "epipole/shapes.h"
#include "scene/bounds.h"
#include "scene/mesh_repair.h"

namespace epipole {
namespace {

// Their ends are open, and reach on a little to close the bends of a path.
Mesh rods_of(const Mesh& lines, double radius) {
  const std::size_t count = count_of(Primitive::lines, lines);
  const std::uint32_t sides = count < 20'000 ? 10 : count < 300'000 ? 5 : 3;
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

Mesh balls_of(const Mesh& points, double least_radius) {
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
    const float radius = std::max(radius_of(points, i), static_cast<float>(least_radius));
    for (const glm::vec3& corner : ball.positions) {
      mesh.positions.push_back(points.positions[i] + corner * radius);
      mesh.normals.push_back(corner);
      if (!points.colours.empty()) mesh.colours.push_back(points.colours[i]);
    }
  }
  return mesh;
}

double size_of(const Frame& frame) {
  Box box;
  for (const Draw& draw : frame.draws)
    box.add(bounds_of(*draw.mesh).transformed(draw.world_from_mesh));
  return glm::length(box.size());
}

}  // namespace

Frame Solids::apply(const Frame& frame, int rows, bool with_points) {
  if (std::exchange(rows_, rows) != rows) meshes_ = {};
  meshes_.sweep();
  had_lines_ = false;
  Frame result = frame;
  std::optional<double> pixel;
  for (Draw& draw : result.draws) {
    const Primitive primitive = draw.mesh->primitive;
    if (primitive == Primitive::triangles || (primitive == Primitive::points && !with_points))
      continue;
    had_lines_ |= primitive == Primitive::lines;
    draw.mesh = meshes_.get(draw.mesh, [&](const Mesh& marks) {
      if (!pixel) pixel = size_of(frame) / rows;
      const double scale = radius_scale(draw.world_from_mesh);
      const double least = scale > 0 ? std::min(0.5 * *pixel / scale, 1e30) : 0;
      return std::make_shared<const Mesh>(
          primitive == Primitive::lines ? rods_of(marks, std::max<double>(marks.radius, least))
                                        : balls_of(marks, least));
    });
  }
  return result;
}

}  // namespace epipole
