#pragma once

#include "render/cpu/resolve/row_buffer.h"

namespace epipole::cpu {

/// Paints a style's backdrop into a row buffer, before any fragment is added.
class BackdropRow {
 public:
  /// Starts on row `y` of a line's views.
  void begin(const Style& style, std::span<const BackdropView> views, glm::ivec2 view_size, int y,
             Rgba8 blank);

  /// Paints the wanted pixels of the view with this number in its line. Returns those that may now
  /// differ from the plain background.
  Extent paint(int number, Extent wanted, RowBuffer& row_buffer) const;

  /// Holds what the kernel needs of the row.
  struct Inputs {
    const Style* style = nullptr;
    glm::ivec2 view_size{0};
    int y = 0;
    Rgba8 blank{};
    /// This is the picture between its two nearest rows, with its last texel repeated.
    std::vector<glm::vec4> picture;
  };

 private:
  void mix_picture_rows(const Raster<glm::vec4>& picture);
  /// Fills `strips_` and `shifts_` if the views see one line of the ground, each with its own
  /// shift.
  void paint_strips();

  Inputs inputs_;
  std::span<const BackdropView> views_;
  /// These hold the ground along the whole row, at whole pixels and halfway between them.
  std::array<Buffer<Rgba8>, 2> strips_;
  /// Each view's first pixel lies this many half pixels into the strips. It is empty without
  /// strips.
  std::vector<int> shifts_;
};

}  // namespace epipole::cpu
