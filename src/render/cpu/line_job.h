#pragma once

#include <optional>

#include "display/pixel_mask.h"
#include "render/cpu/raster/balls.h"
#include "render/cpu/raster/binning.h"
#include "render/cpu/raster/slabs.h"
#include "render/cpu/reuse/key_views.h"

namespace epipole::cpu {

/// Holds the memory for one line's bins, so that later lines and frames can reuse it.
struct LineBins {
  Bins triangles;
  BallBins balls;
};

/// Holds one line of a rig, and all that its bands have in common.
struct LineJob {
  /// Fills the bins in `room`. All arguments must outlive the job, and `own_views` must not be
  /// empty. Only the bands within `rows` are drawn.
  LineJob(const Stage& staged, const ViewLine& own_views, int index_in_rig, int first_view_in_rig,
          const PixelMask& wanted, Extent rows, bool reprojects, LineBins& room,
          ViewSink& receiver);

  const Stage& stage;
  const ViewLine& views;
  Line line;
  int index;
  int first_view;
  /// A band has 2^band_shift rows of pixels.
  int band_shift;
  /// These are the bands with a wanted pixel, from the top. If there are none, the bins are not
  /// filled.
  std::vector<int> bands;
  const LineBins& bins;
  LineMask pixel_mask;
  /// This is true if the pixel mask wants every pixel.
  bool whole;
  ViewSink& sink;
  /// This is empty if no view is reprojected.
  std::optional<KeyViews> key_views;
  /// This has an entry for each view, or is empty if no backdrop is painted.
  std::vector<BackdropView> backdrop_views;
};

}  // namespace epipole::cpu
