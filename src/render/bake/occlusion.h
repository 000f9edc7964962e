#pragma once

#include "base/geometry.h"
#include "render/common/renderer.h"

namespace epipole {

/// Holds a draw's mesh, cut finely enough to carry ambient occlusion at its vertices.
struct OccludedMesh {
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const SkyVisibility> sky_visibility;
};

/// Returns whether a draw blocks light, which glass does not.
bool blocks_light(const Draw& draw);
/// Returns an edge length for tessellate() that is short enough to carry occlusion in a scene of
/// this radius, or a longer one if that would add too many triangles.
double edge_limit(const std::vector<Draw>& receivers, double radius);
/// Averages over the triangles at each vertex, which hides the steps between directions.
void smooth_over_triangles(const Mesh& mesh, std::vector<float>& values);

/// Bakes the sky visibility of each receiver, from depth pictures of the occluders in 150
/// directions. The occluders must lie within `bounds`.
std::vector<OccludedMesh> bake_occlusion(const std::vector<Draw>& receivers, const Frame& occluders,
                                         const Box& bounds, Renderer& renderer);

}  // namespace epipole
