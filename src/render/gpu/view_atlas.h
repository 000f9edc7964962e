#pragma once

#include <optional>

#include "epipole/rig.h"
#include "render/gpu/gl/context.h"
#include "render/gpu/gl/program.h"

namespace epipole::gpu {

/// Says where parts of a rig's views lie in one texture. They are cells of one size, in reading
/// order.
struct Layout {
  /// Says which part of which view a cell shows.
  struct Cell {
    int view = 0;
    int line = 0;
    float slope = 0;
    /// This pixel of the view lies at the cell's top left.
    glm::ivec2 origin{0};
  };

  std::vector<Cell> cells;
  glm::ivec2 cell_size{0};
  int columns = 1;
  glm::ivec2 size{0};
  /// This counts a hogel's rays if they are drawn by double frusta, and is otherwise 0.
  glm::ivec2 rays{0};
  /// This is the size of the texture that the samples are drawn into.
  glm::ivec2 sample_size{0};

  [[nodiscard]] glm::ivec2 corner_of(int cell) const {
    return glm::ivec2(cell % columns, cell / columns) * cell_size;
  }
  void describe_to(Program& program) const {
    program.set("cell_size", cell_size);
    program.set("columns", columns);
  }
};

/// Lays out a cell for each crop that is not empty. Returns nothing if that is too much for the
/// device at once.
std::optional<Layout> lay_out(const Rig& rig, std::vector<Rect> crops, int samples,
                              bool double_frustum, const Context& context);

/// Lays out all views whole, with one sample a pixel, whatever limits a context sets on tiles.
Layout lay_out_whole(const Rig& rig, int columns);

/// Holds finished views on the device.
struct ViewAtlas {
  Layout layout;
  /// These are as in ViewRow, except that the background's depth is the no_depth of common.glsl.
  Texture2d colours{GL_RGBA8};
  Texture2d depths{GL_R32F};
  /// For a linear style, this takes the place of `colours`.
  Texture2d radiances{GL_RGBA32F};
};

/// Halves a tile across its longer side. Throws Error for a single pixel.
std::array<Rect, 2> halves_of(const Rect& tile);

}  // namespace epipole::gpu
