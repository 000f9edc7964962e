#pragma once

#include <span>

#include "render/cpu/raster/sample_line.h"

namespace epipole::cpu {

/// Lists the triangles that a line's views may see, by band of rows.
class Bins {
 public:
  /// Bins the stage's triangles in parallel. A band has 2^band_shift rows of pixels.
  void fill(const Stage& stage, const Line& line, int band_shift);

  /// Replaces `triangles` by the band's own, in the stage's order.
  void collect(const Stage& stage, int band, std::vector<Triangle>& triangles) const;

  /// Holds the bins for one thread's share of the stage's triangles.
  struct Chunk {
    std::vector<std::uint32_t> band_ends;
    /// These indices count from the chunk's first triangle.
    std::vector<std::uint16_t> members;

    /// Lists each of `kept` in the bands from its first to its last.
    void sort(std::span<const std::int32_t> kept, const std::int32_t* first_bands,
              const std::int32_t* last_bands, int band_count);
    [[nodiscard]] std::span<const std::uint16_t> in_band(int band) const {
      return {members.data() + (band == 0 ? 0 : band_ends[band - 1]),
              members.data() + band_ends[band]};
    }
  };

 private:
  std::vector<Chunk> chunks_;
};

}  // namespace epipole::cpu
