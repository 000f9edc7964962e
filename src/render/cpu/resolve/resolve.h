#pragma once

#include "render/cpu/resolve/queues.h"

namespace epipole::cpu {

/// Points to one view's keys for one row of pixels.
struct KeyRows {
  int view = 0;
  float slope = 0;
  int y = 0;  ///< This is the row of pixels.
  /// There is one row of keys for each row of samples in a pixel. resolve() clears them.
  Key* keys = nullptr;
  std::ptrdiff_t stride = 0;

  [[nodiscard]] Key* row(int index) const { return keys + index * stride; }
};

/// Names some pixels of one view. resolve() takes whole vectors, so the keys of unwanted pixels
/// beside them must be zero.
struct KeyedPixels {
  KeyRows rows;
  Extent pixels;
};

/// Queues one fragment for each smooth patch that a pixel shows. Without `shading`, it only writes
/// the nearness to the row buffer.
void resolve(std::span<const KeyedPixels> parts, bool shading, Queues& queues);

}  // namespace epipole::cpu
