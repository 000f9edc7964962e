#include "scene/geometry/marks.h"

#include <algorithm>

#include "scene/geometry/normals.h"
#include "scene/geometry/outliers.h"

namespace epipole {

Box bounds_of_marks(const Mesh& mesh) {
  const Box box = triangle_geometry.bounds(mesh);
  return box.empty() ? box : Box{box.low - double{mesh.radius}, box.high + double{mesh.radius}};
}

void repair_mark_attributes(Mesh& mesh) {
  mesh.uvs = {};
  mesh.tangents = {};
  if (mesh.positions.empty()) mesh = Mesh{};
  normalise(mesh.normals);
  if (std::ranges::all_of(mesh.normals, [](glm::vec3 n) { return n == glm::vec3(0); }))
    mesh.normals = {};
  std::ranges::replace(mesh.normals, glm::vec3(0), glm::vec3(0, 1, 0));
  if (!all_finite(mesh.colours)) {
    std::ranges::replace_if(
        mesh.colours, [](glm::vec4 c) { return !is_finite(c); }, glm::vec4(0));
  }
}

double diagonal_of(const std::vector<glm::vec3>& points) {
  return glm::length(inlier_bounds(points).size());
}

}  // namespace epipole
