#pragma once

#include <utility>

#include "display/stencil.h"
#include "epipole/limits.h"
#include "render/cpu/balls.h"
#include "render/cpu/binning.h"
#include "render/cpu/layers.h"

namespace epipole::cpu {

/// One line of a rig, staged and binned.
struct LineJob {
  const Stage& stage;
  const ViewLine& views;
  Line line;
  int index;
  int first_view;
  int band_shift;
  const Bins& bins;
  const BallBins& ball_bins;
  const LineStencil& stencil;
  /// Whether the stencil wants every pixel.
  bool whole;
  ViewSink& sink;
};

/// One thread's scratch memory, and the steps from a band's triangles to its finished rows.
class BandRenderer {
 public:
  void draw(const LineJob& job, int band);
  /// Those that it has drawn since the last call.
  std::size_t take_pixel_count() { return std::exchange(pixel_count_, 0); }

 private:
  void reserve(const LineJob& job);
  void draw_row(const LineJob& job, int y);
  /// `runs` are of one view. Returns the pixels whose sums it may have added to.
  Extent draw_view(const LineJob& job, std::span<const Run> runs, int y);
  void deliver(const LineJob& job, int y);

  Resolver resolver_;
  Layers layers_;
  Band band_;
  BallSlicer balls_;
  /// For each pass, and each row of samples within the pixels.
  std::array<std::array<Segments, limits::anti_aliasing>, pass_count> segments_;
  Segments spare_segments_;
  Spans spans_;
  Buffer<Key> keys_;
  std::vector<Run> runs_;
  std::vector<Extent> summed_;
  std::vector<float> depth_;
  std::size_t pixel_count_ = 0;
};

}  // namespace epipole::cpu
