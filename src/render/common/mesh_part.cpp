#include <cassert>

#include "render/common/staging.h"
#include "scene/geometry/primitives.h"

namespace epipole::staging {

void find_part(const std::shared_ptr<const Mesh>& mesh, const glm::dmat4& focal_from_mesh,
               const FocalPlane& focal_plane, const CullVolume* cull_volume, ResourceCache& cache,
               MeshPart& part) {
  assert(geometry_of(*mesh).depth_pass != DepthPass::none && "Solids makes those triangles");
  constexpr std::uint32_t worth_a_tree = 1024;
  const auto vertices = static_cast<std::uint32_t>(mesh->positions.size());
  if (is_drawn_as_balls(*mesh)) {
    // Balls may show outside their box, as none is drawn smaller than a pixel, so all are kept.
    part = {.vertices = {{0, vertices}}};
    return;
  }
  const auto triangles = static_cast<std::uint32_t>(count_of(Primitive::triangles, *mesh));
  const Box box = cache.bounds(mesh).transformed(focal_from_mesh);
  const Seen seen = cull_volume == nullptr
                        ? Seen::wholly
                        : look_at(parallax_box_of(box, focal_plane), *cull_volume);
  if (seen == Seen::partly && triangles >= worth_a_tree &&
      cache.tree(mesh).cull(focal_from_mesh, focal_plane, *cull_volume, part))
    return;
  const std::size_t count = seen == Seen::not_at_all || triangles == 0 ? 0 : 1;
  part.triangles.assign(count, {0, triangles});
  part.vertices.assign(count, {0, vertices});
}

}  // namespace epipole::staging
