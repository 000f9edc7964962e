#pragma once

#include <utility>

#include "epipole/limits.h"
#include "render/cpu/line_job.h"
#include "render/cpu/resolve/cut_outs.h"
#include "render/cpu/resolve/layers.h"

namespace epipole::cpu {

/// One thread's scratch memory, and the steps from a band's triangles to its finished rows.
class BandRenderer {
 public:
  void draw(const LineJob& job, int band);
  /// Those that it has drawn since the last call.
  std::size_t take_pixel_count() { return std::exchange(pixel_count_, 0); }

 private:
  static constexpr std::size_t max_views_at_once = 16;

  struct Wanted {
    std::span<const Run> runs;
    /// In samples. Spans are tried against each of these, so many runs share one.
    std::array<Extent, 12> extents;
  };

  class Row;

  void reserve(const LineJob& job);
  /// One row of the samples of the pixels in row `y`. Returns how many segments and dots it has.
  std::size_t slice_row(const LineJob& job, int y, int row);
  void draw_row(const LineJob& job, int y);
  /// Moves the next few views from `runs` to `wanted_` and `shifts_`. Returns how many.
  std::size_t take_views(const LineJob& job, int y, std::span<const Run>& runs);
  void draw_views(const LineJob& job, int y, std::size_t count);
  void draw_layers(const KeyRows& rows, std::span<const Run> runs, ViewShift& seen);
  void deliver(const LineJob& job, int y);

  /// Whether the sink wants colour.
  bool shading_ = true;
  Queues queues_;
  CutOuts cut_outs_;
  Layers layers_;
  Band band_;
  BallSlicer balls_;
  /// For each pass, and each row of samples within the pixels.
  std::array<std::array<Segments, limits::anti_aliasing>, pass_count> segments_;
  std::array<Dots, limits::anti_aliasing> dots_;
  Segments spare_segments_;
  Spans spans_;
  Buffer<Key> keys_;
  /// Those that are wanted of this row.
  std::vector<Run> runs_;
  std::size_t views_at_once_ = 1;
  std::array<Wanted, max_views_at_once> wanted_;
  std::array<ViewShift, max_views_at_once> shifts_;
  std::vector<KeyedPixels> parts_;
  /// For each view, the pixels of this row that may show more than background.
  std::vector<Extent> covered_;
  /// Between rows, so many of the canvas's colours are blank.
  std::size_t blank_pixels_ = 0;
  std::vector<float> depth_;
  std::size_t pixel_count_ = 0;
};

}  // namespace epipole::cpu
