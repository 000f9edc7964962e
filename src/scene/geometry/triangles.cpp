// A repaired mesh of triangles has indices and unit normals, no unused vertex, and no degenerate
// triangle.

#include <numeric>

#include "epipole/limits.h"
#include "scene/geometry/mesh_repair.h"
#include "scene/geometry/normals.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

std::size_t drop_bad_triangles(Mesh& mesh) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    if (!is_sound(mesh, i)) continue;
    for (std::size_t k = 0; k < 3; ++k) mesh.indices[kept++] = mesh.indices[i + k];
  }
  const std::size_t dropped = (mesh.indices.size() - kept) / 3;
  mesh.indices.resize(kept);
  return dropped;
}

std::size_t repair_triangles(Mesh& mesh) {
  if (mesh.indices.empty()) {
    mesh.indices.resize(mesh.positions.size());
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    weld(mesh);
  }
  const std::size_t dropped = drop_bad_triangles(mesh);
  if (mesh.indices.empty()) {
    mesh = Mesh{};
    return dropped;
  }
  drop_unused_vertices(mesh);
  complete_normals(mesh);
  for_each_attribute(mesh, [](auto& values) {
    for (auto& value : values) {
      if (!is_finite(value)) value = {};
    }
  });
  return dropped;
}

Box bounds_of_positions(const Mesh& mesh) {
  Box box;
  for (const glm::vec3& position : mesh.positions) box.add(position);
  return box;
}

}  // namespace

bool is_sound(const Mesh& mesh, std::size_t first_corner) {
  const glm::dvec3 area = area_at(mesh, first_corner);
  return is_finite(area) && area != glm::dvec3(0);
}

constinit const Geometry triangle_geometry{
    .primitive = Primitive::triangles,
    .plural = "triangles",
    .corners = 3,
    .limit = limits::triangles,
    .wire = {},
    .depth_pass = DepthPass::triangles,
    .validate = refuse_radii,
    .is_sound = is_sound,
    .repair = repair_triangles,
    .is_repaired = [](const Mesh& mesh) { return !mesh.indices.empty() && !mesh.normals.empty(); },
    .bounds = bounds_of_positions,
    .as_triangles = nullptr};

}  // namespace epipole
