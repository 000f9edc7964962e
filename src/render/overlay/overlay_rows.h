#pragma once

#include <span>

#include "epipole/views.h"

namespace epipole {

/// Holds the part of a segment that lies within reach of one image row. Each vec2 has a value for
/// the slope 0, and what a slope of 1 adds to it.
struct Crossing {
  glm::vec2 from_x;
  glm::vec2 way_x;
  /// The columns of that part's two ends.
  glm::vec2 first_x;
  glm::vec2 last_x;
  /// This counts from the middle of the row.
  float from_y;
  float way_y;
  /// Pixels whose middles are this far from the segment get none of it.
  float reach;
  float depth_bias;
  Rgba8 colour;
};

/// Points to the part of one row of a sprite that is not clear. A whole vector of clear pixels lies
/// on each side of it.
struct Strip {
  const Rgba8* pixels;
  int count;
  float left;
  float shift;
};

/// Says what to blend over one image row of a line's views.
struct OverlayRow {
  std::span<const Crossing> crossings;
  std::span<const Strip> strips;
  /// This is true if every pixel under it has an alpha of 255.
  bool is_opaque;
  /// A surface at z has the shift -z / (1 - z * perspective) * pixels_in_unit.
  float perspective;
  float pixels_in_unit;
};

/// Points to one row of one view.
struct RowUnder {
  float slope;
  const Rgba8* colours;
  /// This is null if no segment needs it.
  const float* depths;
  /// Pixels outside this run are `blank` and have no depth. They are not read, as they are seldom
  /// in the cache.
  Run drawn;
  Rgba8 blank;
};

/// Writes a run of the view to `out`, with the overlay over it. Returns `drawn`, widened by what
/// the overlay may have changed. `out` is a whole row, and is padded by a vector.
Run blend(const OverlayRow& row, const RowUnder& under, const Run& run, Rgba8* out);

}  // namespace epipole
