#pragma once

#include <cstring>
#include <utility>

#include "render/cpu/raster/spans.h"
#include "render/cpu/shade/fragments.h"

namespace epipole::cpu {

/// The colours that the key views (key_views.h) have found in one row of pixels, and where in
/// depth.
///
/// A fragment of another view is moved by its parallax into the key views on either side, and takes
/// the colour of the two pixels around it in each, of those that show its own patch at about its
/// depth. So every view keeps its own outlines, and only what is seen within them is resampled.
struct ReprojectionCache {
  /// Linear light, out of 65,535. All zeros lend nothing.
  struct Pixel {
    std::uint16_t red;
    std::uint16_t blue;
    std::uint16_t green;
    /// Its depth and its patch.
    std::uint16_t tag;
  };

  struct KeyView {
    float slope;
    /// Of its first pixel in the canvas.
    int place;
  };

  /// Some fragments of a batch, from the first on.
  struct Misses {
    Fragments::Field<std::int32_t> indices;
    std::size_t count;

    [[nodiscard]] std::span<const std::int32_t> view() const { return {indices.data(), count}; }
  };

  /// By their places in the canvas. With anti-aliasing they are those of each pixel's first sample,
  /// and a second plane has those of its last.
  Buffer<Pixel> pixels;
  /// The size of each.
  int plane = 0;

  /// Between rows.
  void reserve(std::size_t row_pixels) {
    if (std::cmp_less(plane, row_pixels)) {
      pixels = {};
      pixels.reserve(2 * row_pixels + 1);
      plane = static_cast<int>(row_pixels);
    }
  }

  /// Of places in the canvas.
  void clear(const Extent& places, const SampleGrid& grid) {
    for (int k = 0; k < grid.samples; ++k)
      std::memset(&pixels[k * plane + places.first], 0,
                  (places.end - places.first) * sizeof(Pixel));
  }
};

/// Keeps what is matt enough of some shaded fragments.
void store_key_pixels(const SampleGrid& grid, const Fragments& fragments, const Shades& shades,
                      ReprojectionCache& reprojection);

/// Shades fragments of any surfaces that lend, in the views between two key views. One is refused
/// if the key views see too little of it, or if mixing their pixels would blur it.
void reproject(const SampleGrid& grid, const ReprojectionCache& reprojection,
               const std::array<ReprojectionCache::KeyView, 2>& key_views,
               const Fragments& fragments, Shades& shades, ReprojectionCache::Misses& misses);

}  // namespace epipole::cpu
