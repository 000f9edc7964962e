#pragma once

#include <optional>

#include "render/cpu/canvas.h"
#include "render/cpu/loans.h"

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

  /// Whether the views now being drawn are lenders.
  bool lends = false;
  /// Set while they lie between two. All surfaces that lend then wait in `borrowers`.
  std::optional<std::array<Loans::Lender, 2>> lenders;
  Loans loans;
  Fragments borrowers;

  /// The ids around the last fragment's that have one queue, and that queue.
  Band::Run run{};
  Fragments* queue = queues.data();

  /// Gives a pixel one fragment for each smooth patch that it shows.
  void resolve(std::span<const KeyedPixels> parts);
  void enter_run(TriangleId id);

  /// Shades a full queue into the canvas, but keeps what would not fill a vector.
  void flush_batch(Fragments& fragments);
  /// Before `lenders` changes.
  void flush_borrowers();
  /// Before `lends` or the band changes, and before a row is delivered.
  void flush_all();

 private:
  Fragments& queue_of(const StagedSurface& surface);
  void flush(Fragments& fragments);
  /// Moves the refused borrowers to their surfaces' queues.
  void requeue(const Loans::Refusals& refusals);
};

}  // namespace epipole::cpu
