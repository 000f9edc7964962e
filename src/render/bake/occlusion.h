#pragma once

#include "render/bake/sky_maps.h"

namespace epipole {

/// Holds a draw's mesh, cut finely enough to carry ambient occlusion at its vertices.
struct OccludedMesh {
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const SkyVisibility> sky_visibility;
};

/// Bakes the sky visibility of each receiver. Meshes are cut finest where it changes fastest.
std::vector<OccludedMesh> bake_occlusion(const std::vector<Draw>& receivers, const SkyMaps& maps);

}  // namespace epipole
