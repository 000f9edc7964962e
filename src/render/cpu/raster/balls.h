#pragma once

// Points are drawn as balls. A row cuts each ball in a circle, which becomes a few segments like a
// triangle's.

#include "render/cpu/raster/binning.h"
#include "render/cpu/raster/dots.h"
#include "render/cpu/raster/round_balls.h"

namespace epipole::cpu {

/// Lists the balls that a line's views may see, by band of rows.
struct BallBins {
  /// Holds the bins for one thread's share of the balls.
  struct Chunk : Bins::Chunk {
    BallRange range{};
  };

  /// Bins the stage's balls in parallel. A band has 2^band_shift rows of pixels.
  void fill(const Stage& stage, const Line& line, int band_shift);

  std::vector<Chunk> chunks;
};

/// Cuts the balls of one band into segments and dots. Each thread has its own.
class BallSlicer {
 public:
  /// Appends the band's balls to its triangles. If there are more than ids can name, which takes
  /// hundreds for each pixel, an even share of them is left out.
  void collect(const Stage& stage, const Line& line, const BallBins& bins, int band,
               std::vector<Triangle>& triangles);

  void slice(const Stage& stage, const Line& line, int sample_row, Segments& segments, Dots& dots);

 private:
  /// Describes a small ball, which is drawn as a square or a disc that faces the focal plane.
  /// Lengths are in samples.
  struct Flat {
    float x;
    float parallax;
    float nearness;
    TriangleId id;
    float row;
    /// This is half of the height. It is negated for a square.
    float reach;
  };

  void slice_flat(const SampleGrid& grid, float row, Segments& segments, Dots& dots);

  std::vector<Flat> flat_;
  /// Each flat ball covers the sample rows from x up to y of its entry here.
  std::vector<glm::vec2> flat_rows_;
  std::vector<RoundBall> round_;
  Circles circles_;
  std::vector<std::uint32_t> cut_;
};

}  // namespace epipole::cpu
