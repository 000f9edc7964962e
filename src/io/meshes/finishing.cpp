#include "io/meshes/finishing.h"

#include <algorithm>

#include "base/colour.h"
#include "base/parallel.h"
#include "scene/geometry/mesh_repair.h"
#include "scene/geometry/normals.h"
#include "scene/model/mark_sizes.h"
#include "scene/validate.h"

namespace epipole {

void finish_meshes(ModelData& data) {
  for (const Mesh& mesh : data.meshes) validate(mesh);
  parallel_for(data.meshes.size(), [&](std::size_t i) {
    Mesh& mesh = data.meshes[i];
    if (mesh.primitive == Primitive::triangles) weld(mesh);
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

void settle_normals(ModelData& data, std::optional<float> crease_angle) {
  std::vector<Mesh*> meshes;
  for (Mesh& mesh : data.meshes) {
    if (mesh.primitive == Primitive::triangles) meshes.push_back(&mesh);
  }
  const bool are_in_one_space =
      meshes.size() > 1 && std::ranges::all_of(data.parts, [&](const ModelData::Part& part) {
        return part.model_from_mesh == data.parts[0].model_from_mesh;
      });
  const bool drops_all = crease_angle || (are_in_one_space && share_a_placeholder_normal(meshes));
  for (Mesh* const& mesh : meshes) {
    if (drops_all || share_a_placeholder_normal({&mesh, 1})) mesh->normals = {};
    mesh->crease_angle = crease_angle.value_or(mesh->crease_angle);
  }
  // Otherwise the normals are made when the meshes are cached.
  if (are_in_one_space) complete_normals_together(meshes);
}

}  // namespace epipole
