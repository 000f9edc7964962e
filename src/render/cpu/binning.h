#pragma once

#include "render/cpu/stage.h"

namespace epipole::cpu {

/// The triangles that a line's views may see, listed by band of rows.
class Bins {
 public:
  /// A band has 2^band_shift rows of pixels.
  void fill(const Stage& stage, const Line& line, int band_shift);

  /// Replaces `triangles` by the band's own, in the stage's order.
  void collect(const Stage& stage, int band, std::vector<Triangle>& triangles) const;

  /// One thread's share of the stage's triangles.
  struct Chunk {
    std::vector<std::uint32_t> band_ends;
    /// Counted from the chunk's first triangle.
    std::vector<std::uint16_t> members;
  };

 private:
  std::vector<Chunk> chunks_;
};

}  // namespace epipole::cpu
