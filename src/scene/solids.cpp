#include "scene/solids.h"

#include <bit>
#include <glm/ext/matrix_transform.hpp>

#include "base/fail.h"
#include "epipole/limits.h"
#include "epipole/shapes.h"
#include "scene/geometry/bounds.h"
#include "scene/geometry/marks.h"
#include "scene/geometry/mesh_repair.h"
#include "scene/geometry/outliers.h"

namespace epipole {
namespace {

// This limit on lengths leaves room within a float for their sums.
constexpr double largest = 1e30;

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

// Returns whether a matrix keeps round things round, within a few percent.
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
  sparse_.sweep();
  Frame result = frame;
  std::optional<double> pixel;
  const auto make = [&](const Mesh& marks, double scale) {
    if (!pixel) pixel = size_of(frame) / rows;
    const double min_radius = scale > 0 ? std::min(0.5 * *pixel / scale, largest) : 0;
    const auto solids =
        std::make_shared<const Mesh>(geometry_of(marks).as_triangles(marks, min_radius));
    if (marks.primitive != Primitive::lines) return solids;
    // A sparse rod is about as wide as a texel of the maps from which occlusion is baked.
    if (auto sparse = sparse_rods_of(marks, min_radius, min_radius * rows / 200))
      sparse_.get(solids, [&](const Mesh&) { return std::make_shared<Mesh>(std::move(*sparse)); });
    return solids;
  };
  for (Draw& draw : result.draws) {
    const DepthPass pass = geometry_of(*draw.mesh).depth_pass;
    if (pass == DepthPass::triangles || pass == DepthPass::media ||
        (pass == DepthPass::balls && !with_points))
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

std::shared_ptr<const Mesh> Solids::sparse(const std::shared_ptr<const Mesh>& mesh) const {
  const auto* const found = sparse_.find(mesh);
  return found != nullptr ? *found : mesh;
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
