#pragma once

#include "ar/capture/noise.h"
#include "ar/composite/baked_model.h"
#include "ar/composite/blank_sheet.h"
#include "ar/composite/exposure.h"

namespace epipole::ar {

/// A scene's y is out of the sheet, and its -z is up it.
inline const glm::dmat3 board_from_world(1, 0, 0, 0, 0, 1, 0, -1, 0);

/// What is known of one frame of footage.
struct Moment {
  vision::BoardPose pose;
  /// That of the frame before, for motion blur.
  std::optional<vision::BoardPose> last_pose{};
  Exposure exposure{};
};

/// Draws an exhibit into footage, as the footage's own camera would have seen it.
class Compositor {
 public:
  /// `renderer` must outlive it.
  Compositor(const vision::Lens& lens, const Imitation& imitation, const NoiseModel& noise,
             Renderer& renderer);

  /// Pixels away from the exhibit, its shadow and the sheet keep their very bytes. Either may be
  /// null.
  /// Returns whether the exhibit covers any pixel.
  bool draw(const BakedModel* baked_model, const BlankSheet* sheet, const Moment& moment,
            Image& frame);

 private:
  /// The exhibit through a pinhole, in linear light, premultiplied by its coverage.
  struct Layer {
    Raster<glm::vec4> pixels;
    /// The ray through the middle of its first pixel.
    glm::vec2 first_ray{0};
    /// From a ray to that of the same point of the exhibit in the frame before.
    glm::mat3 last_from_now{1};
    float shutter = 0;
    /// No ray outside these can show any of it, even as it moves.
    glm::vec2 min_ray{0};
    glm::vec2 max_ray{0};

    [[nodiscard]] bool may_show(glm::vec2 ray) const {
      return ray.x > min_ray.x && ray.x < max_ray.x && ray.y > min_ray.y && ray.y < max_ray.y;
    }
  };

  /// The rays that can show the exhibit, within the picture's.
  [[nodiscard]] Box rays_to(const BakedModel& baked_model, const vision::BoardPose& pose) const;
  void draw_layer(const BakedModel& baked_model, const Moment& moment);
  [[nodiscard]] glm::vec4 layer_along(glm::vec2 ray) const;

  Imitation imitation_;
  Renderer& renderer_;
  /// Of the layer, in pixels.
  float focal_;
  /// For each pixel of the footage.
  Raster<glm::vec2> rays_;
  Box field_;
  Grain grain_;
  Layer layer_;
};

}  // namespace epipole::ar
