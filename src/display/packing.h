#pragma once

// How a display's pixels are fed from its views. These are descriptions; Packer runs them.

#include <algorithm>
#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <variant>
#include <vector>

namespace epipole {

/// Each view is copied whole.
struct TilePacking {
  std::vector<glm::ivec2> corners;  ///< Top left, for each view.
};

/// Each view is a picture of its own.
struct SeparatePacking {};

/// Two views are summed in linear light, each through a colour matrix.
struct MixPacking {
  std::array<glm::mat3, 2> matrices;
};

/// Two views alternate: pixel (x, row) shows view (x * step.x + row * step.y + first) mod 2.
struct AlternatePacking {
  glm::ivec2 step;
  int first;
};

/// One view and its depth as grey, white nearest and linear in 1 / distance.
struct DepthPacking {
  glm::ivec2 colour_corner;
  glm::ivec2 depth_corner;
  bool inverted;
};

/// Pixel (x, row) of view m of line n goes to (x * rays.x + m, row * rays.y + n).
struct HogelPacking {
  glm::ivec2 rays;
};

/// Slanted lenses over a panel. Here y counts rows from the bottom.
struct LenticularPacking {
  /// Lens periods for each step in x and in y.
  glm::dvec2 gradient{0};
  /// For each type of cell, the phases of red, green and blue of a pixel at (0, 0).
  std::vector<glm::dvec3> cell_phases{};
  /// Pixel (x, y) has the cell type [y mod 4][x mod 2].
  std::array<std::array<std::uint8_t, 2>, 4> cell_types{};
  /// The view that each equal part of a lens period shows, as position() runs from 0 to 1.
  std::vector<int> view_of_part{};

  /// Whether the panel's cone runs the other way.
  [[nodiscard]] bool is_reversed() const { return view_of_part.front() > view_of_part.back(); }

  /// Where in the viewing cone a subpixel is seen: above 0 at the left, to 1 at the right.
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

/// Upright lenses over a print, with the middle of one at the picture's middle. Each view has an
/// equal strip under every lens, the rightmost view first.
struct PrintPacking {
  double lenses_in_pixel = 0;
};

using Packing = std::variant<TilePacking, SeparatePacking, MixPacking, AlternatePacking,
                             DepthPacking, HogelPacking, LenticularPacking, PrintPacking>;

/// Whether a pixel needs several views, which are then held whole.
inline bool resamples_views(const Packing& packing) {
  return std::holds_alternative<LenticularPacking>(packing) ||
         std::holds_alternative<MixPacking>(packing) ||
         std::holds_alternative<PrintPacking>(packing);
}

}  // namespace epipole
