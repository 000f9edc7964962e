#pragma once

#include "base/colour.h"
#include "display/views.h"
#include "render/cpu/raster/spans.h"
#include "render/cpu/shade/fragments.h"

namespace epipole::cpu {

/// Holds one row of all views of a line, while shaded samples are added into it. Pixel x of view v
/// is at index v * stride + x.
struct RowBuffer {
  /// A whole pixel sums to this. Most sample counts divide it, and rounding cannot overflow 16
  /// bits.
  static constexpr float unit = 57'600;

  int stride = 0;
  /// Each sum holds linear red, green, blue and coverage, in 16 bits each from the low end, so that
  /// one addition adds a sample. encode() clears them.
  Buffer<std::uint64_t> sums;
  Buffer<Rgba8> colour;
  /// Linear output may exceed 1, so its samples are summed here instead. Otherwise this is empty.
  std::vector<glm::vec4> radiances;
  /// The background is in linear light, and its alpha is 0 or 1.
  glm::vec4 background{0};
  Rgba8 blank{};  ///< This is the background as a pixel.
  /// If this is true, samples go over the backdrop that `colour` holds, and not over `background`.
  bool has_backdrop = false;
  /// With linear output, this holds what lies behind each pixel. Otherwise it is empty.
  std::vector<glm::vec4> linear_backdrop;
  /// Unless it is null, this holds the nearness of each pixel's nearest sample, or else no_depth.
  float* nearness = nullptr;

  /// Returns the column from which the fewest vectors hold `pixels` without leaving the view.
  [[nodiscard]] int first_of_fewest(const Extent& pixels, int lanes) const {
    return std::min(pixels.first, stride + ((pixels.first - pixels.end) & -lanes));
  }

  /// Returns what lies behind a pixel that is not finished yet, multiplied by its alpha.
  [[nodiscard]] glm::vec4 behind(std::size_t pixel) const {
    if (!has_backdrop) return background;
    if (!linear_backdrop.empty()) return linear_backdrop[pixel];
    const Rgba8 painted = colour.data()[pixel];
    return glm::vec4(SrgbTables::get().decode(painted), 1) * (static_cast<float>(painted.a) / 255);
  }
};

/// Gives the background to the whole vectors that hold each view's extent.
void clear(RowBuffer& row_buffer, std::span<const Extent> extents);

/// Adds opaque fragments to the radiances at their places.
void accumulate_radiance(const Fragments& fragments, const Shades& shades, RowBuffer& row_buffer);

/// Adds opaque fragments to the sums at their places.
void accumulate(const Fragments& fragments, const Shades& shades, RowBuffer& row_buffer);

/// Writes fragments that each fill a pixel straight to its colour, in place of accumulate().
void store_pixels(const Fragments& fragments, const Shades& shades, RowBuffer& row_buffer);

/// Turns the sums that are not zero into sRGB over the background. Each view's extent must hold all
/// of that view's sums.
void encode(RowBuffer& row_buffer, std::span<const Extent> extents);

/// Replaces the nearness of the pixels in each view's extent by their z.
void find_depths(RowBuffer& row_buffer, std::span<const Extent> extents, const SampleGrid& grid);

}  // namespace epipole::cpu
