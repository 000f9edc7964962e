#pragma once

// This header describes a display as data: its views, and the packing that says which view feeds
// each of its pixels. It is provisional: it may change in a later release. See
// docs/programming/own-displays.md.

#include <algorithm>
#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <memory>
#include <variant>
#include <vector>

#include "epipole/image.h"

namespace epipole {

/// Copies each view whole into a tile. The tiles fill a grid, in any order.
struct TilePacking {
  std::vector<glm::ivec2> corners;  ///< The top left pixel of each view's tile.
};

/// Makes each view a picture of its own.
struct SeparatePacking {};

/// Sums two views in linear light, each through a colour matrix.
struct MixPacking {
  std::array<glm::mat3, 2> matrices;
};

/// Interleaves two views: pixel (x, row) shows view (x * step.x + row * step.y + first) mod 2.
struct AlternatePacking {
  glm::ivec2 step;
  int first;
};

/// Puts one view beside its depth, which is grey, white where nearest, and linear in 1 / distance.
struct DepthPacking {
  glm::ivec2 colour_corner;
  glm::ivec2 depth_corner;
  bool inverted;
};

/// Groups the views' pixels into hogels: pixel (x, row) of view m of line n goes to (x * rays.x +
/// m, row * rays.y + n).
struct HogelPacking {
  glm::ivec2 rays;
};

/// Interleaves views for a panel under slanted lenses. Here y counts rows from the bottom.
struct LenticularPacking {
  /// The lens periods that one pixel's step in x and in y crosses.
  glm::dvec2 gradient{0};
  /// Each type of cell has an entry, with the phases of red, green and blue of a pixel at (0, 0).
  std::vector<glm::dvec3> cell_phases{};
  /// Pixel (x, y) has the cell type [y mod 4][x mod 2].
  std::array<std::array<std::uint8_t, 2>, 4> cell_types{};
  /// The view that each equal part of a lens period shows, as position() runs from 0 to 1.
  std::vector<int> view_of_part{};

  /// Returns true if the panel's cone runs the other way, so that the views descend across a lens.
  [[nodiscard]] bool is_reversed() const { return view_of_part.front() > view_of_part.back(); }

  /// Returns where in the viewing cone a subpixel is seen, from just above 0 at the left to 1 at
  /// the right.
  [[nodiscard]] double position(int x, int y, int channel) const {
    const double phase =
        gradient.x * x + gradient.y * y + cell_phases[cell_types[y & 3][x & 1]][channel];
    return 1 - (phase - std::floor(phase));
  }

  [[nodiscard]] int view(int x, int y, int channel) const {
    const std::size_t parts = view_of_part.size();
    const auto part =
        static_cast<std::size_t>(position(x, y, channel) * static_cast<double>(parts));
    return view_of_part[std::min(part, parts - 1)];
  }
};

/// Interleaves views for a print under upright lenses, with the middle of one lens at the picture's
/// middle. Each view has an equal strip under every lens, the rightmost view first.
struct PrintPacking {
  double lenses_in_pixel = 0;
};

/// Gives each subpixel of the picture a view, and a pixel of that view, from a look-up table. This
/// is the general packing, for optics that no other describes.
struct TablePacking {
  /// Says where one subpixel takes its value from.
  struct Entry {
    /// The view's number. With -1 the subpixel stays dark.
    std::int32_t view = -1;
    /// The pixel of that view, from its top left.
    std::uint16_t x = 0;
    std::uint16_t y = 0;
  };
  /// The table has three entries for each pixel of the picture: red, green and blue.
  using Table = Raster<std::array<Entry, 3>>;

  std::shared_ptr<const Table> table;
};

using Packing =
    std::variant<TilePacking, SeparatePacking, MixPacking, AlternatePacking, DepthPacking,
                 HogelPacking, LenticularPacking, PrintPacking, TablePacking>;

/// Limits how many pixels a point may move from one view to the next.
struct ParallaxLimit {
  double in_front = 4;
  double behind = 4;
};

/// Describes a display that no preset or display file does. Make a Display of it.
struct DisplayDescription {
  glm::ivec2 view_size{0};
  /// The width of a view over its height, as it is seen. With 0, its pixels are square.
  double aspect = 0;
  /// The degrees from a view's bottom to its top, where the scene has no viewpoint. With 0, each
  /// view's rays are parallel.
  double view_angle = 30;
  /// The slopes of the views in each line, and the rise of each line, as in ViewLine. They hold at
  /// the display's true depth; framing narrows them to keep within `budget`.
  std::vector<float> slopes{0};
  std::vector<float> rises{0};
  ParallaxLimit budget{};
  /// The metres from the viewer to the screen, and the height of one view on it. They bear only on
  /// the choice of depth cues.
  double viewing_distance = 0.6;
  double picture_height = 0.3;

  glm::ivec2 picture_size{0};
  Packing packing{};
};

}  // namespace epipole
