#include "scene/geometry/fans.h"

#include <meshoptimizer.h>

#include <numeric>

namespace epipole {

Places::Places(const Mesh& mesh) : of_vertex(mesh.positions.size()) {
  std::vector<glm::vec3> positions = mesh.positions;
  // This turns -0 into 0, as bytes are compared.
  for (glm::vec3& position : positions) position += 0.0F;
  count = meshopt_generateVertexRemap(of_vertex.data(), nullptr, positions.size(), positions.data(),
                                      positions.size(), sizeof(glm::vec3));
}

Fans::Fans(const Mesh& mesh, const Places& places)
    : starts_(places.count + 1), corners_(mesh.indices.size()) {
  for (const std::uint32_t index : mesh.indices) ++starts_[places.of_vertex[index]];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (auto corner = static_cast<std::uint32_t>(corners_.size()); corner-- > 0;)
    corners_[--starts_[places.of_vertex[mesh.indices[corner]]]] = corner;
}

}  // namespace epipole
