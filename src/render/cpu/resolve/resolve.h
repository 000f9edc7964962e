#pragma once

#include "render/cpu/resolve/queues.h"

namespace epipole::cpu {

/// One view's keys for one row of pixels.
struct KeyRows {
  int view = 0;
  float slope = 0;
  int y = 0;  ///< In pixels.
  /// As many rows as a pixel has samples along its side. Cleared by resolve().
  Key* keys = nullptr;
  std::ptrdiff_t stride = 0;

  [[nodiscard]] Key* row(int index) const { return keys + index * stride; }
};

/// Some pixels of one view, which hold all of its keys within their vectors.
struct KeyedPixels {
  KeyRows rows;
  Extent pixels;
};

/// Queues one fragment for each smooth patch that a pixel shows. Without `shading`, it only gives
/// the canvas its nearness.
void resolve(std::span<const KeyedPixels> parts, bool shading, Queues& queues);

}  // namespace epipole::cpu
