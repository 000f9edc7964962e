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

/// Some pixels of one view, which hold all of its keys within their vectors.
struct KeyedPixels {
  KeyRows rows;
  Extent pixels;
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

  /// The run that the last fragment was in, and its queue. A new band must empty `run`.
  Band::Run run{};
  Fragments* queue = queues.data();

  /// Gives a pixel one fragment for each smooth patch that it shows.
  void resolve(std::span<const KeyedPixels> parts);
  void enter_run(TriangleId id);

  /// Shades a queue's fragments into the canvas.
  void flush(Fragments& fragments);
  /// The same for a full queue, which keeps what would not fill a vector.
  void flush_batch(Fragments& fragments);
};

}  // namespace epipole::cpu
