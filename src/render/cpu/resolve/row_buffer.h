#pragma once

#include "display/views.h"
#include "render/cpu/raster/spans.h"
#include "render/cpu/shade/fragments.h"

namespace epipole::cpu {

/// One row of all views of a line, while shaded samples are added into it.
/// Pixel x of view v is at v * stride + x.
struct RowBuffer {
  /// A whole pixel's worth. Most counts of samples divide it, and rounding cannot pass 16 bits.
  static constexpr float unit = 57'600;

  int stride = 0;
  /// Linear red, green, blue and coverage, 16 bits each from the low end, so that one addition
  /// adds a sample. encode() clears them.
  Buffer<std::uint64_t> sums;
  Buffer<Rgba8> colour;
  /// For linear colour, which may pass 1, samples are summed here instead. Otherwise it is empty.
  std::vector<glm::vec4> radiances;
  /// Linear. Alpha is 0 or 1.
  glm::vec4 background{0};
  Rgba8 blank{};  ///< The same as a pixel.
  /// Null, or the nearness of each pixel's nearest sample, with 0 for none.
  float* nearness = nullptr;

  /// Where the fewest vectors begin that hold `pixels`, and stay within a view.
  [[nodiscard]] int first_of_fewest(const Extent& pixels, int lanes) const {
    return std::min(pixels.first, stride + ((pixels.first - pixels.end) & -lanes));
  }

  /// `share` is RGB and coverage, from 0 to 1.
  void add(std::size_t pixel, const glm::vec4& share) {
    const glm::u64vec4 parts(glm::ivec4(share * unit + 0.5F));
    sums[pixel] += parts.r | parts.g << 16U | parts.b << 32U | parts.a << 48U;
  }
};

/// Gives the background to the whole vectors that hold each view's extent.
void clear(RowBuffer& row_buffer, std::span<const Extent> extents);

/// Adds opaque fragments to the radiances at their places.
void accumulate_radiance(const Fragments& fragments, const Shades& shades, RowBuffer& row_buffer);

/// Adds opaque fragments to the sums at their places.
void accumulate(const Fragments& fragments, const Shades& shades, RowBuffer& row_buffer);

/// In place of that, for fragments that each fill a pixel: they go straight to its colour.
void store_pixels(const Fragments& fragments, const Shades& shades, RowBuffer& row_buffer);

/// Turns the sums that are not zero into sRGB over the background. Each view's extent holds all of
/// its own.
void encode(RowBuffer& row_buffer, std::span<const Extent> extents);

/// Replaces the nearness of a run's pixels by their z.
void find_depths(RowBuffer& row_buffer, const Run& run, const SampleGrid& grid);

}  // namespace epipole::cpu
