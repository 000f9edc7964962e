#pragma once

// These are the inner loops of draw_photo_rows(). A pixel is held as its colour with its nearness
// in place of alpha. That is the highest byte, so the larger of two numbers is the nearer pixel.

#include <glm/glm.hpp>
#include <limits>

#include "epipole/resources.h"

namespace epipole::cpu {

/// Holds one draw of a photo as the middle view sees it.
struct PhotoLayer {
  const Mesh* mesh = nullptr;
  const Image* image = nullptr;
  /// Each vertex has its place in pixels, and then the pixels that it moves by for a slope of 1.
  std::vector<glm::vec3> vertices{};
  glm::vec3 low{std::numeric_limits<float>::infinity()};
  glm::vec3 high = -low;
  /// The texel at a pixel's place is `first_texel` + `texel_step` times that.
  glm::vec2 first_texel{0};
  glm::vec2 texel_step{1};
};

/// Describes a straight piece of a row's cut. Both ends have their x and their parallax.
struct PhotoPiece {
  glm::vec2 left;
  glm::vec2 right;
};

/// Holds one row of a layer, ready for any view.
struct PhotoRow {
  std::span<const PhotoPiece> pieces{};
  /// There are this many of `pixels` in each pixel of the middle view, from this x on.
  float places = 1;
  float origin = 0;
  std::vector<std::uint32_t> pixels{};
  /// This is room for running sums along the texture's row.
  std::vector<glm::vec4> sums{};
};

/// Gives the row's pieces their pixels. Parallax from `range.x` to `range.y` is spread over the
/// steps of nearness.
void fill_photo_row(const PhotoLayer& layer, int y, glm::vec2 range, PhotoRow& row);

/// Draws one row of one view as RGBA. The first two layers hide each other by depth, and the others
/// only fill what is left empty. `out` must be followed by room for two vectors.
void draw_photo_view(std::span<const PhotoRow> layers, float slope, Rgba8 blank,
                     std::span<std::uint32_t> out);

}  // namespace epipole::cpu
