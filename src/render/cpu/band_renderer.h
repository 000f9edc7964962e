#pragma once

#include <utility>

#include "epipole/limits.h"
#include "render/cpu/line_job.h"
#include "render/cpu/resolve/backdrop_row.h"
#include "render/cpu/resolve/cut_outs.h"
#include "render/cpu/resolve/layers.h"
#include "render/cpu/reuse/cut_out_trimmer.h"

namespace epipole::cpu {

/// Turns a band's triangles into finished rows of pixels. Each thread has its own, because it holds
/// the scratch memory for every step.
class BandRenderer {
 public:
  void draw(const LineJob& job, int band);
  /// Returns how many pixels it has drawn since the last call.
  std::size_t take_pixel_count() { return std::exchange(pixel_count_, 0); }

 private:
  static constexpr std::size_t max_views_at_once = 16;

  /// Holds the wanted part of one view's row.
  struct Wanted {
    std::span<const Run> runs;
    /// These cover the runs, in samples. Spans are tested against every extent, so there are few,
    /// and several runs may share one.
    std::array<Extent, 12> extents;
  };

  /// Holds what one row of samples cuts.
  struct Cut {
    Segments opaque;
    Segments masked;
    /// These are the parts of masked segments that have passed their test for all views.
    Segments trimmed;
    Segments see_through;
    Segments balls;
    Dots dots;
  };

  class Row;

  void reserve(const LineJob& job);
  void paint_backdrop(const LineJob& job, int y);
  /// Slices row `row` of the samples within pixel row `y`. Returns the number of segments and dots.
  std::size_t slice_row(const LineJob& job, int y, int row);
  void draw_row(const LineJob& job, int y);
  /// Moves the next few views from `runs` to `wanted_` and `shifts_`. Returns how many it moved.
  std::size_t take_views(const LineJob& job, int y, std::span<const Run>& runs);
  void draw_views(const LineJob& job, int y, std::size_t count);
  void draw_layers(const KeyRows& rows, std::span<const Run> runs, ViewShift& seen);
  void deliver(const LineJob& job, int y);

  Queues queues_;
  CutOuts cut_outs_;
  Layers layers_;
  BackdropRow backdrop_;
  Band band_;
  BallSlicer balls_;
  CutOutTrimmer trimmer_;
  /// There is a cut for each row of samples within the pixels.
  std::array<Cut, limits::anti_aliasing> cuts_;
  Segments spare_segments_;
  Spans spans_;
  Buffer<Key> keys_;
  /// These are the wanted runs of the current row.
  std::vector<Run> runs_;
  std::size_t views_at_once_ = 1;
  std::array<Wanted, max_views_at_once> wanted_;
  std::array<ViewShift, max_views_at_once> shifts_;
  std::vector<KeyedPixels> parts_;
  /// Each view has an extent that holds the pixels of this row that may show a draw, and one for
  /// those that may show the backdrop.
  std::vector<Extent> covered_;
  std::vector<Extent> painted_;
  /// These hold both, for the sink.
  std::vector<Run> drawn_;
  /// Between rows, this many of the row buffer's colours are known to be blank.
  std::size_t blank_pixels_ = 0;
  /// Between rows, this is all no_depth.
  std::vector<float> depth_;
  std::size_t pixel_count_ = 0;
};

}  // namespace epipole::cpu
