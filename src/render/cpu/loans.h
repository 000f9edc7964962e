#pragma once

#include <cstring>
#include <utility>

#include "render/cpu/fragments.h"
#include "render/cpu/spans.h"

namespace epipole::cpu {

/// The colours that the lenders (lenders.h) have found in one row of pixels, and where in depth.
///
/// A fragment of another view is moved by its parallax into the lenders on either side, and takes
/// the colour of the two pixels around it in each, of those that show its own patch at about its
/// depth. So every view keeps its own outlines, and only what is seen within them is resampled.
struct Loans {
  /// Linear light, out of 65,535. All zeros lend nothing.
  struct Pixel {
    std::uint16_t red;
    std::uint16_t blue;
    std::uint16_t green;
    /// Its depth and its patch.
    std::uint16_t tag;
  };

  struct Lender {
    float slope;
    /// Of its first pixel in the canvas.
    int place;
  };

  /// Some fragments of a batch, from the first on.
  struct Refusals {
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
  void reserve(std::size_t canvas_pixels) {
    if (std::cmp_less(plane, canvas_pixels)) {
      pixels = {};
      pixels.reserve(2 * canvas_pixels + 1);
      plane = static_cast<int>(canvas_pixels);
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
void lend(const SampleGrid& grid, const Fragments& fragments, const Shades& shades, Loans& loans);

/// Shades fragments of any surfaces that lend, in the views between two lenders. One is refused if
/// the lenders see too little of it, or if mixing their pixels would blur it.
void borrow(const SampleGrid& grid, const Loans& loans, const std::array<Loans::Lender, 2>& lenders,
            const Fragments& fragments, Shades& shades, Loans::Refusals& refusals);

}  // namespace epipole::cpu
