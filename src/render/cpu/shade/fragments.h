#pragma once

#include "render/cpu/raster/band.h"

namespace epipole::cpu {

/// Which samples of its pixel a fragment stands for, as one sum: their count, above that the sums
/// of their columns and of their rows, two flags, and the pixel's place among a few.
struct SampleSet {
  static constexpr int bits = 8;
  static constexpr int count_mask = (1 << bits) - 1;
  static constexpr int has_first = 1 << 3 * bits;
  static constexpr int has_last = 2 << 3 * bits;
  static constexpr int pixel_shift = 3 * bits + 2;
  static constexpr int max_pixels = 1 << (32 - pixel_shift);

  /// `index` counts along the rows of a pixel that has `side` samples in each.
  static constexpr int of_sample(int index, int side) {
    return 1 + (index % side << bits) + (index / side << 2 * bits) + (index == 0 ? has_first : 0) +
           (index == side * side - 1 ? has_last : 0);
  }
};

/// Rays that are known to hit given triangles of one surface, gathered from any views of a row so
/// that shading runs on full vectors.
struct Fragments {
  /// Long turns keep spans and shading from taking the first cache from each other.
  static constexpr std::size_t batch = 1024;
  template <class Value>
  using Field = std::array<Value, batch + 2 * max_lanes>;

  alignas(64) Field<TriangleId> ids{};
  Field<float> x{};  ///< Sample coordinates.
  Field<float> y{};
  Field<float> slope{};   ///< The view's.
  Field<float> weight{};  ///< The part of a pixel that it stands for.
  // The shader reads none of these three.
  Field<std::int32_t> place{};  ///< Where the result goes.
  Field<float> nearness{};
  Field<std::int32_t> sample_set{};  ///< Only with anti-aliasing.
  std::size_t count = 0;
  const StagedSurface* surface = nullptr;
  /// Whether they may lie well outside their triangles, and so in another part of a texture.
  bool may_stray = false;
};

/// The results for a batch of fragments. They are linear, tone mapped unless the style says not,
/// and at most its ceiling.
struct Shades {
  /// Already multiplied by alpha.
  alignas(64) std::array<Fragments::Field<float>, 3> colour{};
  /// How much passes from behind. Only for Pass::see_through.
  std::array<Fragments::Field<float>, 3> through{};
  /// Only for Pass::see_through, and from find_alpha().
  Fragments::Field<float> alpha{};
  /// The roughness above the MattLimit. Only for a surface that lends, and has a gloss map.
  Fragments::Field<float> mattness{};
};

class MaterialCache;

/// What shading reads besides the fragments.
struct ShadingContext {
  const Stage* stage = nullptr;
  const Band* band = nullptr;
  float rise = 0;
  /// Null if each view reads the surface for itself.
  MaterialCache* cells = nullptr;
};

/// Both may write to the fragments' padding.
void shade(const ShadingContext& context, Fragments& fragments, Shades& shades);
void find_alpha(const ShadingContext& context, Fragments& fragments, Shades& shades);

}  // namespace epipole::cpu
