#pragma once

#include "ar/capture/noise.h"
#include "ar/composite/baked_model.h"
#include "ar/composite/blank_sheet.h"
#include "ar/composite/exposure.h"

namespace epipole::ar {

/// A scene's y axis points out of the printed sheet, and its -z axis points up the sheet.
inline const glm::dmat3 board_from_world(1, 0, 0, 0, 0, 1, 0, -1, 0);

/// Holds what is known of one frame of footage.
struct Moment {
  vision::BoardPose pose;
  /// The board's pose in the frame before, which gives the motion blur.
  std::optional<vision::BoardPose> last_pose{};
  Exposure exposure{};
};

/// Draws a baked model into footage, as the footage's own camera would have seen it.
class Compositor {
 public:
  /// `renderer` must outlive the compositor.
  Compositor(const vision::Lens& lens, const Imitation& imitation, const NoiseModel& noise,
             Renderer& renderer);

  /// Draws into `frame`, and returns whether the model covers any pixel. Pixels away from the
  /// model, its shadow and the blank sheet are left exactly as they were. Either pointer may be
  /// null.
  bool draw(const BakedModel* baked_model, const BlankSheet* sheet, const Moment& moment,
            Image& frame);

 private:
  /// Holds the model as a pinhole camera sees it, in linear light, premultiplied by its coverage.
  struct Layer {
    Raster<glm::vec4> pixels;
    /// The ray through the middle of the layer's first pixel.
    glm::vec2 first_ray{0};
    /// Maps a ray to the ray that showed the same point of the model in the frame before.
    glm::mat3 last_from_now{1};
    float shutter = 0;
    /// No ray outside these bounds can show any of the model, even as it moves.
    glm::vec2 min_ray{0};
    glm::vec2 max_ray{0};

    [[nodiscard]] bool may_show(glm::vec2 ray) const {
      return ray.x > min_ray.x && ray.x < max_ray.x && ray.y > min_ray.y && ray.y < max_ray.y;
    }
  };

  /// Returns the bounds of the rays that can show the model, within those of the picture.
  [[nodiscard]] Box rays_to(const BakedModel& baked_model, const vision::BoardPose& pose) const;
  void draw_layer(const BakedModel& baked_model, const Moment& moment);
  [[nodiscard]] glm::vec4 layer_along(glm::vec2 ray) const;

  Imitation imitation_;
  Renderer& renderer_;
  /// The layer's focal length, in pixels.
  float focal_;
  /// This holds the undistorted ray through each pixel of the footage.
  Raster<glm::vec2> rays_;
  Box field_;
  Grain grain_;
  Layer layer_;
};

}  // namespace epipole::ar
