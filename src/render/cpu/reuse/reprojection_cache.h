#pragma once

#include <cstring>
#include <utility>

#include "render/cpu/raster/spans.h"
#include "render/cpu/shade/fragments.h"

namespace epipole::cpu {

/// Holds the colours and depths that the key views (key_views.h) have found in one row of pixels.
///
/// A fragment of another view is moved by its parallax into the key views on either side. In each,
/// it mixes the two nearest pixels, if they show its own patch at about its depth. So every view
/// keeps its own outlines, and only what lies within them is resampled.
struct ReprojectionCache {
  /// Holds linear light, out of 65,535. A pixel of all zeros is empty and matches no fragment.
  struct Pixel {
    std::uint16_t red;
    std::uint16_t blue;
    std::uint16_t green;
    /// The tag packs the pixel's depth and patch.
    std::uint16_t tag;
  };

  /// Says where a key view looks from, and where its pixels are.
  struct KeyView {
    float slope;
    /// This is the index of its first pixel in the row buffer.
    int place;
  };

  /// Lists the fragments of a batch that could not be reprojected, in increasing order.
  struct Misses {
    Fragments::Field<std::int32_t> indices;
    std::size_t count;

    [[nodiscard]] std::span<const std::int32_t> view() const { return {indices.data(), count}; }
  };

  /// The pixels are indexed as in the row buffer. With anti-aliasing, the first plane holds each
  /// pixel's first sample, and a second plane holds its last.
  Buffer<Pixel> pixels;
  /// Each plane has this many pixels.
  int plane = 0;

  /// Makes room for a row. Growing loses the contents, so call it only between rows.
  void reserve(std::size_t row_pixels) {
    if (std::cmp_less(plane, row_pixels)) {
      pixels = {};
      pixels.reserve(2 * row_pixels + 1);
      plane = static_cast<int>(row_pixels);
    }
  }

  /// Empties a range of pixels, which are indexed as in the row buffer.
  void clear(const Extent& places, const SampleGrid& grid) {
    for (int k = 0; k < grid.samples; ++k)
      std::memset(&pixels[k * plane + places.first], 0,
                  (places.end - places.first) * sizeof(Pixel));
  }
};

/// Stores a key view's shaded fragments, and marks those that may not be reprojected.
void store_key_pixels(const SampleGrid& grid, const Fragments& fragments, const Shades& shades,
                      ReprojectionCache& reprojection);

/// Colours fragments of any reprojected surfaces, in the views between two key views. A fragment is
/// a miss if the key views see too little of it, or if mixing their pixels would blur it.
void reproject(const SampleGrid& grid, const ReprojectionCache& reprojection,
               const std::array<ReprojectionCache::KeyView, 2>& key_views,
               const Fragments& fragments, Shades& shades, ReprojectionCache::Misses& misses);

}  // namespace epipole::cpu
