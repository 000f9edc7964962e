#pragma once

#include "render/cpu/raster/band.h"

namespace epipole::cpu {

/// Describes which samples of its pixel a fragment stands for, as one integer to which samples are
/// added. From the low end, it holds their count, the sum of their columns, the sum of their rows,
/// two flags, and the pixel's number among up to `max_pixels`.
struct SampleSet {
  static constexpr int bits = 8;
  static constexpr int count_mask = (1 << bits) - 1;
  static constexpr int has_first = 1 << 3 * bits;
  static constexpr int has_last = 2 << 3 * bits;
  static constexpr int pixel_shift = 3 * bits + 2;
  static constexpr int max_pixels = 1 << (32 - pixel_shift);

  /// Returns what one sample adds. `index` counts along the rows of a pixel `side` samples wide.
  static constexpr int of_sample(int index, int side) {
    return 1 + (index % side << bits) + (index / side << 2 * bits) + (index == 0 ? has_first : 0) +
           (index == side * side - 1 ? has_last : 0);
  }
};

/// Holds rays that are known to hit given triangles of one surface. They are gathered from any
/// views of a row, so that shading runs on full vectors.
struct Fragments {
  /// Large batches keep span filling and shading from evicting each other from the L1 cache.
  static constexpr std::size_t batch = 1024;
  template <class Value>
  using Field = std::array<Value, batch + 2 * max_lanes>;

  alignas(64) Field<TriangleId> ids{};
  Field<float> x{};  ///< x and y are in samples.
  Field<float> y{};
  Field<float> slope{};   ///< This is the slope of the fragment's view.
  Field<float> weight{};  ///< This is the part of a pixel that the fragment covers.
  // The shader reads none of these four.
  Field<std::int32_t> place{};  ///< The result goes to this index.
  Field<float> nearness{};
  Field<std::int32_t> sample_set{};  ///< This is set only with anti-aliasing.
  Field<std::int32_t> slot{};        ///< This is set only for the layers of a stack.
  std::size_t count = 0;
  const StagedSurface* surface = nullptr;
  /// This is true if the rays may pass well outside their triangles, and so reach another part of a
  /// texture.
  bool may_stray = false;
};

/// Holds the results for a batch of fragments. They are linear, tone mapped if the style asks for
/// that, and no brighter than the style's ceiling.
struct Shades {
  /// The colour is premultiplied by alpha.
  alignas(64) std::array<Fragments::Field<float>, 3> colour{};
  /// This much light passes from behind. It is set only for Pass::see_through.
  std::array<Fragments::Field<float>, 3> through{};
  /// Alpha is set only for Pass::see_through, and by test_alpha().
  Fragments::Field<float> alpha{};
  /// This is negative where a fragment may not be reprojected. It is set only for a reprojected
  /// surface with StagedSurface::has_unsharable_spots().
  Fragments::Field<float> mattness{};
};

class MaterialCache;

/// Points to what shading reads besides the fragments.
struct ShadingContext {
  const Stage* stage = nullptr;
  const Band* band = nullptr;
  float rise = 0;
  /// This is null if each view reads the surface for itself.
  MaterialCache* cells = nullptr;
};

/// shade() lights the fragments, and test_alpha() only finds by how much their alpha exceeds the
/// least at which they have a depth. Both may write to the fragments' padding.
void shade(const ShadingContext& context, Fragments& fragments, Shades& shades);
void test_alpha(const ShadingContext& context, Fragments& fragments, Shades& shades);

}  // namespace epipole::cpu
