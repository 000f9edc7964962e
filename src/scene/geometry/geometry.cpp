#include "scene/geometry/geometry.h"

#include <array>

#include "base/fail.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

// These are in the order of Primitive.
constexpr std::array geometries{&triangle_geometry, &point_geometry, &line_geometry,
                                &voxel_geometry, &splat_geometry};

}  // namespace

const Geometry& geometry_of(Primitive primitive) {
  const auto index = static_cast<std::size_t>(primitive);
  if (index >= geometries.size())
    fail("a mesh is not of triangles, points, lines, voxels or splats");
  return *geometries[index];
}

const Geometry& geometry_of(const WireCoding& wire) {
  for (const Geometry* geometry : geometries) {
    if (geometry->wire == wire) return *geometry;
  }
  fail("a mesh has a geometry of no known kind");
}

bool has_sound_primitive(const Mesh& mesh) {
  const Geometry& geometry = geometry_of(mesh);
  if (geometry.depth_pass == DepthPass::media) return true;
  for (std::size_t i = 0; i < corner_count(mesh); i += geometry.corners) {
    if (geometry.is_sound(mesh, i)) return true;
  }
  return false;
}

}  // namespace epipole
