#pragma once

#include "base/geometry.h"
#include "render/renderer.h"

namespace epipole {

/// A draw's mesh, cut finely enough to carry ambient occlusion at its vertices.
struct OccludedMesh {
  std::shared_ptr<const Mesh> mesh;
  /// The cosine-weighted part of each vertex's sky that no occluder hides.
  std::vector<float> open_sky;
};

/// For each receiver, from depth pictures of the occluders in 150 directions.
/// The occluders lie within `bounds`.
std::vector<OccludedMesh> bake_occlusion(const std::vector<Draw>& receivers, const Frame& occluders,
                                         const Box& bounds, Renderer& renderer);

}  // namespace epipole
