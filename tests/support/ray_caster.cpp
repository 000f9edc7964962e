#include "support/ray_caster.h"

#include <algorithm>
#include <limits>

namespace epipole::reference {

Ray pixel_ray(const ViewLine& line, int view, glm::ivec2 size, glm::dvec2 pixel, double reach) {
  const FocalPlane& focal_plane = line.focal_plane;
  const glm::dvec2 across = (pixel + 0.5) / glm::dvec2(size) * 2.0 - 1.0;
  const glm::dvec3 on_glass =
      focal_plane.centre + focal_plane.axes *
                               glm::dvec3(across.x * focal_plane.aspect, -across.y, 0) *
                               focal_plane.half_height;
  const glm::dvec3 to_eye = focal_plane.axes * glm::dvec3(line.slopes[view], line.rise, 1);
  if (focal_plane.perspective == 0) return {on_glass + to_eye * reach, -to_eye};
  const glm::dvec3 eye =
      focal_plane.centre + to_eye * (focal_plane.half_height / focal_plane.perspective);
  return {glm::mix(eye, on_glass, focal_plane.near_fraction), on_glass - eye};
}

RayCaster::RayCaster(const Frame& frame, bool cull)
    : device_(rtcNewDevice(nullptr), rtcReleaseDevice),
      scene_(rtcNewScene(device_.get()), rtcReleaseScene) {
  if (cull) rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
  for (const Draw& draw : frame.draws) {
    const Mesh& mesh = *draw.mesh;
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* positions = static_cast<glm::vec3*>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, mesh.positions.size()));
    std::ranges::transform(mesh.positions, positions, [&](glm::vec3 position) {
      return glm::vec3(draw.world_from_mesh * glm::dvec4(position, 1));
    });
    std::ranges::copy(mesh.indices, static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(
                                        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12,
                                        mesh.indices.size() / 3)));
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
    const bool both = !cull || draw.surface->material.two_sided;
    fronts_.push_back(both ? 0 : glm::sign(glm::determinant(draw.world_from_mesh)));
  }
  rtcCommitScene(scene_.get());
}

RayCaster::Hit RayCaster::cast(Ray ray) const {
  const glm::vec3 origin = ray.origin;
  const glm::vec3 direction = ray.direction;
  for (float start = 0;;) {
    RTCRayHit query{{origin.x, origin.y, origin.z, start, direction.x, direction.y, direction.z, 0,
                     std::numeric_limits<float>::infinity(), ~0U, 0, 0},
                    {}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    embree::intersect(scene_.get(), query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    const glm::dvec3 normal(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z);
    if (glm::dot(normal, ray.direction) * fronts_[query.hit.geomID] <= 0) {
      return {static_cast<int>(query.hit.geomID),
              ray.origin + ray.direction * double{query.ray.tfar}};
    }
    start = std::max(query.ray.tfar * 1.000001F, 1e-30F);
  }
}

}  // namespace epipole::reference
