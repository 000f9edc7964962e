#pragma once

#include "ar/composite/blank_sheet.h"
#include "ar/composite/flicker.h"
#include "ar/composite/model_layer.h"
#include "ar/composite/model_shadow.h"
#include "ar/composite/occluder_files.h"

namespace epipole::ar {

/// Holds the parts of a composite. In linear light, it is footage * shadow * (1 - matte) + model.
struct Passes {
  /// Sets them to those of a frame that shows no model.
  void clear(glm::ivec2 size);

  /// These two are sRGB, and the matte is not.
  Image model;
  Image shadow;
  Image matte;
};

/// Sets a drawn model and its shadow into footage, as the footage's own camera would have seen
/// them.
class Compositor {
 public:
  /// `sheet` is the board to paint out, or null.
  Compositor(const CompositeJob& job, const vision::Lens& lens, Flicker flicker,
             const vision::Board* sheet);

  ModelLayer& model() { return model_; }

  /// Draws into `frame`, once the model's layer is finished or is known to be empty. Pixels away
  /// from the model, its shadow and the blank sheet are left exactly as they were. `passes` may be
  /// null, and must otherwise be clear.
  void draw(const Box& bounds, const ModelShadow& shadow, const OccluderFiles& files,
            const Moment& moment, Image& frame, Passes* passes);

 private:
  /// Holds what all pixels of one frame share.
  struct Inputs;
  /// Holds what one pixel gets.
  struct Parts;

  void draw_stand_in(const Frame& stand_in, const Moment& moment);
  [[nodiscard]] Rect pixels_of(const Box& rays) const;
  [[nodiscard]] double lowest_row_behind(const Box& bounds, const vision::BoardPose& pose) const;
  /// Lets the real things at a pixel hide the parts, and catch the shadow.
  void hide(const Inputs& inputs, glm::ivec2 pixel, Parts& parts) const;
  void draw_row(const Inputs& inputs, int y);

  vision::Lens lens_;
  /// This holds the undistorted ray through each pixel of the footage.
  Raster<glm::vec2> rays_;
  Box field_;
  ModelLayer model_;
  std::unique_ptr<Renderer> renderer_;
  PinholeLayer stand_in_;
  std::optional<BlankSheet> sheet_;
  Flicker flicker_;
};

}  // namespace epipole::ar
