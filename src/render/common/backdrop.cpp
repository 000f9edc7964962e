#include "render/common/backdrop.h"

namespace epipole {
namespace {

// Returns the homography that takes a point of the focal plane to the ground's texel behind it.
glm::dmat3 ground_from_focal(const GroundShadow& ground, const ViewLine& line, float slope) {
  const FocalPlane& plane = line.focal_plane;
  // These count from the ground's centre, in the focal plane's units. The eye is homogeneous, as it
  // may be infinitely far away.
  const glm::dvec3 centre = (plane.centre - ground.centre) / plane.half_height;
  const glm::dvec3 eye = plane.axes * glm::dvec3(slope, line.rise, 1) + centre * plane.perspective;
  if (eye.y <= 0) return glm::dmat3(0);

  const glm::dvec2 size = ground.size();
  const glm::dvec2 scale = size * plane.half_height / (2.0 * ground.half_size);
  // The line from the eye through a point meets the ground at eye.y * point - point.y * eye.
  const auto column = [&](const glm::dvec3& point, double w) {
    const glm::dvec3 hit = eye.y * point - point.y * eye;
    const double weight = eye.y * w - point.y * plane.perspective;
    return glm::dvec3(glm::dvec2(hit.x, hit.z) * scale + (size - 1.0) / 2.0 * weight, weight);
  };
  return {column(plane.axes[0], 0), column(plane.axes[1], 0), column(centre, 1)};
}

}  // namespace

BackdropView view_of_backdrop(const Backdrop& backdrop, const ViewLine& line, int index,
                              float slope, glm::ivec2 view_size) {
  const glm::dvec2 corner(-line.focal_plane.aspect, 1);
  const glm::dvec2 step = -2.0 * corner / glm::dvec2(view_size);
  const glm::dvec2 first = corner + step / 2.0;
  BackdropView view;
  if (backdrop.picture) {
    const PicturePlacement& placement = backdrop.placements[index];
    view.picture_origin =
        placement.origin + placement.scale * first + glm::dvec2(placement.per_slope * slope, 0);
    view.picture_step = placement.scale * step;
  }
  if (backdrop.ground) {
    view.ground_from_pixel = ground_from_focal(*backdrop.ground, line, slope) *
                             glm::dmat3(step.x, 0, 0, 0, step.y, 0, first.x, first.y, 1);
  }
  return view;
}

}  // namespace epipole
