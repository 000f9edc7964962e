#pragma once

#include <opencv2/core.hpp>

#include "epipole/image.h"
#include "vision/markers/board.h"
#include "vision/markers/lens.h"

namespace epipole::ar {

/// Estimates how a board would look with nothing printed on it, so that markers can be painted out.
class BlankSheet {
 public:
  explicit BlankSheet(const vision::Board& board);

  /// Learns the paper's colours from where it is bare.
  void update(const Image& frame, const vision::BoardPose& pose, const vision::Lens& lens);
  /// Returns the linear colour at a place on the board. Alpha is how much of the footage it
  /// replaces.
  [[nodiscard]] glm::vec4 at(glm::vec2 place) const;

 private:
  [[nodiscard]] glm::vec2 texel_of(glm::vec2 place, glm::ivec2 size) const {
    return (place / extent_ + 0.5F) * glm::vec2(size) - 0.5F;
  }

  /// The size of the covered area in metres. It is centred on the board's middle.
  glm::vec2 extent_;
  Raster<float> cover_;
  /// This is 1 for the texels of `paper_` that are clear of all print.
  cv::Mat1f is_bare_;
  HdrImage paper_;
};

}  // namespace epipole::ar
