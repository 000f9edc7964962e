#pragma once

// Points are balls. A row cuts each in a circle, which becomes a few segments like a triangle's.

#include "render/cpu/raster/binning.h"
#include "render/cpu/raster/dots.h"
#include "render/cpu/raster/round_balls.h"

namespace epipole::cpu {

/// The balls that a line's views may see, listed by band of rows.
struct BallBins {
  struct Chunk : Bins::Chunk {
    BallRange range{};
  };

  /// A band has 2^band_shift rows of pixels.
  void fill(const Stage& stage, const Line& line, int band_shift);

  std::vector<Chunk> chunks;
};

/// One thread's balls of one band.
class BallSlicer {
 public:
  /// Adds the band's balls to its triangles. Where there are too many for their ids, which is
  /// hundreds for each pixel, an even share is left out.
  void collect(const Stage& stage, const Line& line, const BallBins& bins, int band,
               std::vector<Triangle>& triangles);

  void slice(const Stage& stage, const Line& line, int sample_row, Segments& segments, Dots& dots);

 private:
  /// One that is drawn as a square or a disc that faces the focal plane. Lengths are samples.
  struct Flat {
    float x;
    float parallax;
    float nearness;
    TriangleId id;
    float row;
    /// Half of its height. It is negative for a square.
    float reach;
  };

  void slice_flat(const SampleGrid& grid, float row, Segments& segments, Dots& dots);

  std::vector<Flat> flat_;
  /// For each of those, the rows from x up to y.
  std::vector<glm::vec2> flat_rows_;
  std::vector<RoundBall> round_;
  std::vector<std::uint32_t> cut_;
};

}  // namespace epipole::cpu
