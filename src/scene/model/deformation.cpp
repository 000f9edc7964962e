#include "scene/model/deformation.h"

#include "base/fail.h"
#include "base/geometry.h"

namespace epipole {
namespace {

template <class Value>
void displace(std::vector<Value>& values, const std::vector<glm::vec3>& offsets, float weight) {
  for (std::size_t i = 0; i < std::min(offsets.size(), values.size()); ++i) {
    for (int k = 0; k < 3; ++k) values[i][k] += weight * offsets[i][k];
  }
}

glm::dmat4 blend_at(std::size_t vertex, const Deformable& by, std::span<const glm::dmat4> joints) {
  glm::dmat4 blend(0);
  for (const Deformable::Influences& set : by.influences) {
    for (int k = 0; k < 4; ++k) {
      const double joint = set.joints[vertex][k];
      if (set.weights[vertex][k] == 0) continue;
      if (!(joint >= 0 && joint < static_cast<double>(joints.size())))
        fail("joint {} is out of range; there are {}", joint, joints.size());
      blend += joints[static_cast<std::size_t>(joint)] * double{set.weights[vertex][k]};
    }
  }
  return blend;
}

}  // namespace

Mesh deformed(Mesh mesh, const Deformable& by, std::span<const double> morph_weights,
              std::span<const glm::dmat4> joints) {
  for (std::size_t t = 0; t < std::min(by.targets.size(), morph_weights.size()); ++t) {
    const auto weight = static_cast<float>(morph_weights[t]);
    if (weight == 0) continue;
    displace(mesh.positions, by.targets[t].positions, weight);
    displace(mesh.normals, by.targets[t].normals, weight);
    displace(mesh.tangents, by.targets[t].tangents, weight);
  }
  for (std::size_t i = 0; i < mesh.positions.size() && !joints.empty(); ++i) {
    const glm::dmat4 blend = blend_at(i, by, joints);
    if (blend[3][3] == 0) continue;
    const glm::dmat4 matrix = blend / blend[3][3];
    mesh.positions[i] = transform_point(matrix, mesh.positions[i]);
    if (!mesh.normals.empty()) mesh.normals[i] = normal_matrix(matrix) * mesh.normals[i];
    if (mesh.tangents.empty()) continue;
    mesh.tangents[i] = {glm::mat3(matrix) * glm::vec3(mesh.tangents[i]), mesh.tangents[i].w};
  }
  return mesh;
}

}  // namespace epipole
