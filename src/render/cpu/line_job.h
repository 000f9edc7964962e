#pragma once

#include <optional>

#include "display/pixel_mask.h"
#include "render/cpu/raster/balls.h"
#include "render/cpu/raster/binning.h"
#include "render/cpu/reuse/key_views.h"

namespace epipole::cpu {

struct LineBins {
  Bins triangles;
  BallBins balls;
};

/// One line of a rig, with all that its bands have in common.
struct LineJob {
  /// Fills `room`. All arguments must outlive it, and `own_views` must have a view.
  LineJob(const Stage& staged, const ViewLine& own_views, int index_in_rig, int first_view_in_rig,
          const PixelMask& wanted, bool reprojects, LineBins& room, ViewSink& receiver);

  const Stage& stage;
  const ViewLine& views;
  Line line;
  int index;
  int first_view;
  /// A band has 2^band_shift rows of pixels.
  int band_shift;
  /// Those with a wanted pixel, from the top. Without any, the bins are not filled.
  std::vector<int> bands;
  const LineBins& bins;
  LineMask pixel_mask;
  /// Whether the pixel mask wants every pixel.
  bool whole;
  ViewSink& sink;
  /// None if no view borrows.
  std::optional<KeyViews> key_views;
};

}  // namespace epipole::cpu
