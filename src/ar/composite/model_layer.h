#pragma once

#include "ar/composite/layer.h"
#include "ar/observe/observer.h"

namespace epipole::ar {

/// Holds the drawn model with the camera's exposure, blur and motion blur.
class ModelLayer {
 public:
  /// `field` bounds the rays of the footage, whose focal length is `focal` pixels.
  ModelLayer(Imitation imitation, const Box& field, double focal, bool wants_distances);

  /// Forgets the last picture. Returns the rig for a model within `bounds`, or null if it cannot be
  /// seen. The rig lasts until the next call.
  const Rig* aim(const Box& bounds, const Moment& moment);
  /// Returns the sink that the rig is to be drawn into.
  ViewSink& sink() { return layer_; }
  /// Gives what was drawn the camera's look. Returns whether the model covers any pixel.
  bool finish(const Moment& moment);

  /// Returns the bounds of the rays that may show the model, even as it moves.
  [[nodiscard]] const Box& shown() const { return shown_; }
  /// Returns the colour along a ray within those, multiplied by its coverage.
  [[nodiscard]] glm::vec4 colour_along(glm::vec2 ray) const;
  [[nodiscard]] float distance_along(glm::vec2 ray) const {
    return layer_.distance_at(layer_.place_of(ray));
  }

 private:
  [[nodiscard]] Box rays_to(const Box& bounds, const vision::BoardPose& pose) const;
  [[nodiscard]] double blur_of(const Moment& moment) const;

  Imitation imitation_;
  Box field_;
  double focal_;
  PinholeLayer layer_;
  /// These are the rays and the depth of the model itself.
  Box rays_;
  double depth_ = 1;
  Box shown_;
  /// Maps a ray to the ray that showed the same point of the model in the frame before.
  glm::mat3 last_from_now_{1};
  /// This is 0 if the model moves too little to be blurred.
  float shutter_ = 0;
};

}  // namespace epipole::ar
