#pragma once

#include "ar/composite/embree.h"
#include "ar/composite/ground_shadow.h"
#include "epipole/ar.h"

namespace epipole::ar {

/// Traces rays from the ground, and from a model that stands on it, to the lights round them. Glass
/// lets them pass, and cut-outs do not.
class Baker {
 public:
  /// `bounds` holds the frame.
  Baker(const Frame& frame, const Box& bounds);

  /// For each texel, the radiance that level white paint would have had from the lights that are
  /// hidden.
  [[nodiscard]] HdrImage lost_on_ground(const std::vector<MapLight>& lights, const GroundGrid& grid,
                                        int side) const;

  struct VertexLight {
    /// The radiance of white paint there.
    glm::vec3 received{0};
    /// Its luminance, over what that would be with nothing in the way.
    float openness = 1;
  };
  /// Light from below is dimmed by the shadow that it comes from. Only one light in `step` is
  /// tried.
  [[nodiscard]] std::vector<VertexLight> light_on(const Draw& draw,
                                                  const std::vector<MapLight>& lights,
                                                  const GroundShadow& ground,
                                                  std::size_t step) const;

 private:
  Box bounds_;
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_{rtcNewDevice(nullptr),
                                                                    rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{rtcNewScene(device_.get()),
                                                                 rtcReleaseScene};
};

}  // namespace epipole::ar
