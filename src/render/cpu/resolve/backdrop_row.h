#pragma once

#include "render/cpu/resolve/row_buffer.h"

namespace epipole::cpu {

/// Paints a style's backdrop into a row buffer, before any fragment is added.
class BackdropRow {
 public:
  /// Starts on row `y` of a line. `view` is any of its views, as they differ only along the row.
  void begin(const Style& style, const BackdropView& view, glm::ivec2 view_size, int y);

  /// Paints the wanted pixels of the view with this number in its line. Returns those that may now
  /// differ from the plain background.
  Extent paint(const BackdropView& view, int number, Extent wanted, RowBuffer& row_buffer) const;

  /// Holds what the kernel needs of the row.
  struct Inputs {
    const Style* style = nullptr;
    glm::ivec2 view_size{0};
    int y = 0;
    /// This is the picture between its two nearest rows, with its last texel repeated.
    std::vector<glm::vec4> picture;
  };

 private:
  Inputs inputs_;
};

}  // namespace epipole::cpu
