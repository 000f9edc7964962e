#include "io/meshes/finishing.h"

#include <algorithm>

#include "base/colour.h"
#include "base/parallel.h"
#include "scene/marks.h"
#include "scene/mesh_repair.h"
#include "scene/validate.h"

namespace epipole {

void finish_meshes(ModelData& data) {
  for (const Mesh& mesh : data.meshes) validate(mesh);
  parallel_for(data.meshes.size(), [&](std::size_t i) {
    Mesh& mesh = data.meshes[i];
    if (mesh.primitive == Primitive::triangles) {
      if (has_placeholder_normals(mesh)) mesh.normals = {};
      weld(mesh);
    }
    const float white = std::ranges::any_of(mesh.colours, is_in_bytes) ? 255 : 1;
    for (glm::vec4& colour : mesh.colours)
      colour = {linear_from_srgb(glm::vec3(colour) / white), 1};
  });
  // Vertex colours stand in for the default clay's own.
  const std::size_t white = data.materials.size();
  for (ModelData::Part& part : data.parts) {
    if (data.meshes[part.mesh].colours.empty() ||
        data.materials[part.material].colour != Material{}.colour)
      continue;
    data.materials.resize(white + 1, {.colour = glm::vec4(1), .two_sided = true});
    part.material = white;
  }
  size_marks(data);
}

}  // namespace epipole
