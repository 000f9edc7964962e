#pragma once

#include "epipole/resources.h"

namespace epipole {

/// After welding, the values are averaged with their neighbours this many times.
inline constexpr int smoothing_passes = 3;

/// Smooths the sky visibility at the vertices of a triangle mesh, which hides the steps between
/// directions and the noise of rays. Even slopes stay as they are, whatever the shapes of the
/// triangles. Vertices in one place get one value, unless a sharp crease parts them.
void smooth_over_triangles(const Mesh& mesh, std::vector<glm::vec2>& values);

/// Holds the same smoothing as a sparse matrix, for the GPU. Each row makes one value from several.
struct SmoothingRows {
  /// Names a vertex, and says how much it counts.
  struct Link {
    std::uint32_t vertex;
    float weight;
  };

  /// For each vertex, x and y bound its links in the pass that welds, and z and w in the others.
  std::vector<glm::uvec4> rows;
  std::vector<Link> links;
};

SmoothingRows smoothing_rows_of(const Mesh& mesh);

}  // namespace epipole
