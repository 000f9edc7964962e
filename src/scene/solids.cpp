#include "scene/solids.h"

#include <bit>
#include <glm/ext/matrix_transform.hpp>

#include "base/fail.h"
#include "epipole/limits.h"
#include "epipole/shapes.h"
#include "scene/bounds.h"
#include "scene/marks.h"
#include "scene/mesh_repair.h"
#include "scene/outliers.h"

namespace epipole {
namespace {

// Lengths leave room within a float for their sums.
constexpr double largest = 1e30;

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
  for (const Draw& draw : frame.draws) {
    // A rod's radius is not stretched with its length.
    const Box own = draw.mesh->primitive == Primitive::lines ? finite_bounds(draw.mesh->positions)
                                                             : bounds_of(*draw.mesh);
    box.add(own.transformed(draw.world_from_mesh));
  }
  const std::optional<Outliers> outliers = find_outliers(frame, box);
  return glm::length((outliers ? outliers->bounds : box).size());
}

Mesh solids_of(const Mesh& marks, double least_radius) {
  return marks.primitive == Primitive::lines
             ? rods_of(marks, std::max<double>(marks.radius, least_radius))
             : balls_of(marks, least_radius);
}

// Whether what is round stays so, within a few percent.
bool is_even(const glm::dmat3& linear) {
  const glm::dmat3 squares = glm::transpose(linear) * linear;
  const glm::dmat3 unevenness = squares - glm::dmat3(squares[0][0]);
  return glm::length(unevenness[0]) + glm::length(unevenness[1]) + glm::length(unevenness[2]) <=
         0.05 * squares[0][0];
}

Mesh scaled(Mesh marks, const glm::dmat3& linear) {
  for (glm::vec3& position : marks.positions)
    position = glm::clamp(linear * glm::dvec3(position), -largest, largest);
  const auto grow = [scale = radius_scale(linear)](float& radius) {
    radius = static_cast<float>(std::min(radius * scale, largest));
  };
  grow(marks.radius);
  std::ranges::for_each(marks.radii, grow);
  // Flattening may leave a line no length.
  repair(marks);
  return marks;
}

std::shared_ptr<const Surface> without_textures(const Surface& surface) {
  Material material = surface.material;
  material.maps = {};
  return std::make_shared<Surface>(Surface{material});
}

}  // namespace

Frame Solids::apply(const Frame& frame, int rows, bool with_points) {
  auto stretched = std::exchange(stretched_, {});
  if (std::exchange(rows_, rows) != rows) {
    meshes_ = {};
    stretched.clear();
  }
  with_lines_ = frame.line_count() > 0 ? frame.draws : std::vector<Draw>();
  meshes_.sweep();
  Frame result = frame;
  std::optional<double> pixel;
  const auto make = [&](const Mesh& marks, double scale) {
    if (!pixel) pixel = size_of(frame) / rows;
    return std::make_shared<const Mesh>(
        solids_of(marks, scale > 0 ? std::min(0.5 * *pixel / scale, largest) : 0));
  };
  for (Draw& draw : result.draws) {
    const Primitive primitive = draw.mesh->primitive;
    if (primitive == Primitive::triangles || (primitive == Primitive::points && !with_points))
      continue;
    if (draw.surface->textures != Surface{}.textures)
      draw.surface = without_textures(*draw.surface);
    const glm::dmat3 linear = draw.world_from_mesh;
    if (is_even(linear)) {
      draw.mesh = meshes_.get(draw.mesh,
                              [&](const Mesh& marks) { return make(marks, radius_scale(linear)); });
      continue;
    }
    const Stretch key{draw.mesh, std::bit_cast<Stretch::second_type>(linear)};
    std::shared_ptr<const Mesh>& solids = stretched[key];
    if (!solids) solids = make(scaled(*draw.mesh, linear), 1);
    draw.mesh = stretched_[key] = solids;
    draw.world_from_mesh = glm::translate(glm::dmat4(1), glm::dvec3(draw.world_from_mesh[3]));
  }
  return result;
}

bool Solids::had_paths() const {
  Box surfaces;
  double length = 0;
  for (const Draw& draw : with_lines_) {
    length += length_of_lines(*draw.mesh, draw.world_from_mesh);
    if (draw.mesh->primitive == Primitive::triangles)
      surfaces.add(bounds_of(*draw.mesh).transformed(draw.world_from_mesh));
  }
  return length > (surfaces.empty() ? 0 : glm::length(surfaces.size()));
}

}  // namespace epipole
