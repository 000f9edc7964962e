#pragma once

#include "ar/capture/sampling.h"
#include "base/geometry.h"
#include "epipole/views.h"
#include "vision/markers/lens.h"

namespace epipole::ar {

/// Takes a part of what a pinhole camera sees, in linear light. The footage's own lens then looks
/// into it ray by ray.
class PinholeLayer final : public ViewSink {
 public:
  /// Lays the layer over a box of rays, with `margin` more pixels on each side, and returns its
  /// rig. `focal` is in pixels, and `depth` is about how far away the things are.
  const Rig& aim(const Box& rays, double margin, double focal, double depth,
                 const vision::BoardPose& pose);

  [[nodiscard]] bool wants_linear() const override { return true; }
  [[nodiscard]] bool wants_depth() const override { return wants_distances; }
  void take(const ViewRow& row) override;

  /// Returns the place of a ray, where pixels lie at whole coordinates.
  [[nodiscard]] glm::vec2 place_of(glm::vec2 ray) const { return ray * focal_ - first_pixel_; }
  /// Returns the distance of the pixel that is nearest to a place.
  [[nodiscard]] float distance_at(glm::vec2 place) const {
    const glm::ivec2 pixel =
        glm::clamp(place + 0.5F, glm::vec2(0), glm::vec2(distances.size() - 1));
    return distances.at(pixel.x, pixel.y);
  }

  bool wants_distances = false;
  /// The colours are multiplied by alpha. The distances are metres along the camera's axis.
  Raster<glm::vec4> colours;
  Raster<float> distances;

 private:
  Rig rig_;
  float focal_ = 1;
  glm::vec2 first_pixel_{0};
};

}  // namespace epipole::ar
