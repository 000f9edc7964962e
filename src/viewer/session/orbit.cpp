#include "viewer/session/orbit.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "base/geometry.h"

namespace epipole::viewer {

Viewpoint levelled(Viewpoint camera) {
  const glm::dmat3 axes = axes_facing(camera.position - camera.target, camera.up);
  if (std::abs(axes[0].y) < 1e-6 && axes[1].y > 1e-3) camera.up = {0, 1, 0};
  return camera;
}

Viewpoint orbited(Viewpoint camera, glm::dvec2 degrees) {
  const glm::dvec3 up = glm::normalize(camera.up);
  const glm::dvec3 back = camera.position - camera.target;
  const glm::dmat3 axes = axes_facing(back, up);
  const double elevation = glm::degrees(std::asin(std::clamp(glm::dot(axes[2], up), -1.0, 1.0)));
  const double rise = std::clamp(elevation + degrees.y, -89.0, 89.0) - elevation;
  camera.position = camera.target + glm::angleAxis(glm::radians(degrees.x), up) *
                                        (glm::angleAxis(glm::radians(-rise), axes[0]) * back);
  return camera;
}

Viewpoint panned(Viewpoint camera, glm::dvec2 heights) {
  const glm::dvec3 back = camera.position - camera.target;
  const glm::dvec3 step = axes_facing(back, camera.up) * glm::dvec3(heights, 0) *
                          (2 * glm::length(back) * tan_of_half(camera.view_angle));
  camera.position += step;
  camera.target += step;
  return camera;
}

Viewpoint zoomed(Viewpoint camera, double factor, double usual_distance) {
  const glm::dvec3 back = camera.position - camera.target;
  camera.position =
      camera.target + glm::normalize(back) * std::clamp(glm::length(back) / factor,
                                                        usual_distance / 1e4, usual_distance * 1e2);
  return camera;
}

Viewpoint with_view_angle(Viewpoint camera, double degrees, double growth) {
  camera.position =
      camera.target + (camera.position - camera.target) *
                          (growth * tan_of_half(camera.view_angle) / tan_of_half(degrees));
  camera.view_angle = degrees;
  return camera;
}

}  // namespace epipole::viewer
