#pragma once

#include "render/cpu/canvas.h"

namespace epipole::cpu {

/// One view's keys for one row of pixels.
struct KeyRows {
  int view = 0;
  float slope = 0;
  int y = 0;  ///< In pixels.
  /// As many rows as a pixel has samples along its side. Cleared by Resolver::resolve().
  Key* keys = nullptr;
  std::ptrdiff_t stride = 0;

  [[nodiscard]] Key* row(int index) const { return keys + index * stride; }
};

/// Turns keys into fragments, and holds those by surface until they fill a batch.
struct Resolver {
  /// A surface takes the queue at its index modulo this, and flushes any other that it finds there.
  static constexpr std::size_t queue_count = 16;

  ShadingContext context;
  /// Off leaves only the nearness.
  bool shading = true;
  Canvas canvas;
  std::array<Fragments, queue_count> queues;
  Shades shades;

  /// Gives one fragment to a pixel inside a smooth patch, and one to each sample of other pixels.
  /// `pixels` holds all that have keys.
  void resolve(const KeyRows& rows, const Extent& pixels);

  /// Shades a queue's fragments into the canvas.
  void flush(Fragments& queue);
};

}  // namespace epipole::cpu
