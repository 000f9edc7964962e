#pragma once

#include "base/geometry.h"
#include "render/common/renderer.h"

namespace epipole {

/// Holds a draw's mesh, cut finely enough to carry ambient occlusion at its vertices.
struct OccludedMesh {
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const SkyVisibility> sky_visibility;
};

/// Bakes the sky visibility of each receiver, from depth pictures of the occluders in 216
/// directions. Meshes are cut finest where it changes fastest. The occluders must lie within
/// `bounds`. Unless `blocks_from_behind` is set, the sky shows through the backs of one-sided
/// faces.
std::vector<OccludedMesh> bake_occlusion(const std::vector<Draw>& receivers, const Frame& occluders,
                                         const Box& bounds, Renderer& renderer,
                                         bool blocks_from_behind = true);

}  // namespace epipole
