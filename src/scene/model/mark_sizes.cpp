#include "scene/model/mark_sizes.h"

#include <algorithm>

#include "scene/geometry/marks.h"
#include "scene/geometry/outliers.h"
#include "scene/geometry/primitives.h"

namespace epipole {

void size_marks(ModelData& data) {
  const auto is_marks = [](const Mesh& mesh) { return geometry_of(mesh).wire.is_marks; };
  if (data.parts.size() < 2 || std::ranges::none_of(data.meshes, is_marks)) return;
  std::vector<std::pair<Box, double>> extents;
  extents.reserve(data.meshes.size());
  for (const Mesh& mesh : data.meshes)
    extents.emplace_back(inlier_bounds(mesh.positions), length_of_lines(mesh));
  Box whole;
  double length = 0;
  for (const ModelData::Part& part : data.parts) {
    const auto& [box, own_length] = extents[part.mesh];
    whole.add(box.transformed(part.model_from_mesh));
    length += own_length * radius_scale(part.model_from_mesh);
  }
  const double diagonal = glm::length(whole.size());
  for (const ModelData::Part& part : data.parts) {
    Mesh& mesh = data.meshes[part.mesh];
    const Box& box = extents[part.mesh].first;
    const bool is_lone = mesh.primitive == Primitive::points && box.low == box.high;
    if (!is_lone && mesh.primitive != Primitive::lines) continue;
    const double radius =
        (is_lone ? largest_point_share * diagonal : usual_line_radius(diagonal, length)) /
        radius_scale(part.model_from_mesh);
    // A mesh that is placed several times takes the radius that suits its largest instance.
    if (radius > 1e-30 && radius < (mesh.radius > 0 ? mesh.radius : 1e30))
      mesh.radius = static_cast<float>(radius);
  }
}

}  // namespace epipole
