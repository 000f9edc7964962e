#pragma once

#include <glm/glm.hpp>
#include <memory>

#include "ar/composite/embree.h"
#include "epipole/rig.h"
#include "epipole/scene.h"

namespace epipole::reference {

struct Ray {
  glm::dvec3 origin;
  glm::dvec3 direction;
};

/// The ray through the middle of a pixel, from the definition of a view line and not from the
/// renderer's projection. It starts at the near plane, or `reach` in front of a parallel focal
/// plane.
Ray pixel_ray(const ViewLine& line, int view, glm::ivec2 size, glm::dvec2 pixel, double reach);

/// A frame in Embree, which shares no code with the slice renderer.
class RayCaster {
 public:
  /// With `cull`, rays pass through the backs of one-sided faces.
  explicit RayCaster(const Frame& frame, bool cull = true);

  struct Hit {
    int draw = -1;
    glm::dvec3 position{0};
  };

  [[nodiscard]] Hit cast(Ray ray) const;
  [[nodiscard]] RTCScene scene() const { return scene_.get(); }

 private:
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_;
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_;
  /// For each draw: 1 or -1 for the side of Embree's normal that is the front, or 0 for both.
  std::vector<double> fronts_;
};

}  // namespace epipole::reference
