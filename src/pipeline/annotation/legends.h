#pragma once

#include "epipole/annotations.h"
#include "pipeline/annotation/canvas.h"

namespace epipole {

/// Lays legends out on the focal plane: down the right side of a wide view, and along the top of
/// any other.
class LegendBlock {
 public:
  LegendBlock(const std::vector<Legend>& legends, const Canvas& canvas);

  /// Returns the room that they take: to the left, above, to the right and below.
  [[nodiscard]] glm::vec4 room() const;
  void draw(Canvas& canvas) const;

 private:
  /// Places a picture within the block.
  struct Piece {
    Picture picture;
    glm::vec2 corner;
  };

  void add(const Picture& picture, glm::vec2 corner);
  void add_categories(const Legend& legend, const Canvas& canvas);
  void add_colour_bar(const Legend& legend, const Canvas& canvas);

  bool is_at_side_;
  float gap_;
  /// Text is wrapped to the width that the block may have.
  TextStyle style_;
  std::vector<Piece> pieces_;
  glm::vec2 size_{0};
};

}  // namespace epipole
