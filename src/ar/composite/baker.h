#pragma once

#include "ar/composite/embree.h"
#include "ar/composite/ground_shadow.h"
#include "epipole/ar.h"

namespace epipole::ar {

/// Traces rays from the ground, and from a model that stands on it, to the lights round them. Glass
/// lets them pass, and cut-outs do not.
class Baker {
 public:
  /// `bounds` must contain all of the frame.
  Baker(const Frame& frame, const Box& bounds);

  /// Returns, for each texel, the radiance that level white paint would have had from the lights
  /// that the model hides.
  [[nodiscard]] HdrImage lost_on_ground(const std::vector<MapLight>& lights, const GroundGrid& grid,
                                        int side) const;

  /// Holds the light that reaches one vertex.
  struct VertexLight {
    /// The radiance that white paint would have at the vertex.
    glm::vec3 received{0};
    /// The received luminance, divided by what it would be with nothing in the way.
    float openness = 1;
  };
  /// Returns the light on each vertex of a draw. Light from below is dimmed by the shadow that it
  /// comes from. Only one light in `step` is tried.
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
