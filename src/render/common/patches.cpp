#include "render/common/patches.h"

#include "base/disjoint_sets.h"
#include "base/geometry.h"

namespace epipole::staging {
namespace {

constexpr std::uint32_t cells_per_side = 3;
constexpr std::uint32_t direction_cells = 6 * cells_per_side * cells_per_side;

// Returns a direction's cell in a cube map. Two directions in one cell are at most 50 degrees
// apart.
std::uint32_t direction_cell(const glm::dvec3& direction) {
  if (direction == glm::dvec3(0)) return 0;  // Simplifying may leave a triangle with no area.
  const glm::dvec3 size = glm::abs(direction);
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
  std::uint32_t cell = 2 * axis + (direction[axis] < 0 ? 1 : 0);
  for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
    const double across = (direction[other] / size[axis] + 1) * 0.4999;
    cell = cell * cells_per_side + static_cast<std::uint32_t>(across * cells_per_side);
  }
  return cell;
}

// Returns the way that a triangle faces. Where only normals vary the shade, they decide, because a
// scan's faces are noisier and would separate samples that look alike.
glm::dvec3 facing_of(const Mesh& mesh, const std::uint32_t* corners) {
  if (!mesh.normals.empty() && mesh.uvs[0].empty() && mesh.colours.empty())
    return mesh.normals[corners[0]] + mesh.normals[corners[1]] + mesh.normals[corners[2]];
  return area_vector(mesh.positions[corners[0]], mesh.positions[corners[1]],
                     mesh.positions[corners[2]]);
}

}  // namespace

std::vector<std::uint8_t> find_patches(const Mesh& mesh) {
  // Seams split vertices, so a piece that is held together by shared vertices contains no seam.
  DisjointSets pieces(mesh.positions.size());
  const auto& indices = mesh.indices;
  for (std::size_t i = 0; i < indices.size(); ++i) pieces.join(indices[i], indices[i - i % 3]);

  std::vector<std::uint8_t> patches(indices.size() / 3);
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const std::uint32_t* const corners = &indices[3 * i];
    patches[i] = static_cast<std::uint8_t>(pieces.root(corners[0]) * (direction_cells + 1) +
                                           direction_cell(facing_of(mesh, corners)));
  }
  return patches;
}

}  // namespace epipole::staging
