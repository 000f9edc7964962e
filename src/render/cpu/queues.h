#pragma once

#include <optional>

#include "render/cpu/canvas.h"
#include "render/cpu/loans.h"

namespace epipole::cpu {

/// Holds fragments by surface until they fill a batch, and then shades them into the canvas.
struct Queues {
  /// A surface takes the queue at its index modulo this, and flushes any other that it finds there.
  static constexpr std::size_t queue_count = 16;

  ShadingContext context;
  Canvas canvas;
  std::array<Fragments, queue_count> by_surface;
  Shades shades;

  /// Whether the views now being drawn are lenders.
  bool lends = false;
  /// Set while they lie between two. All surfaces that lend then wait in `borrowers`.
  std::optional<std::array<Loans::Lender, 2>> lenders;
  Loans loans;
  Fragments borrowers;

  /// The ids around the last fragment's that have one queue, and that queue.
  Band::Run run{};
  Fragments* queue = by_surface.data();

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
  /// Moves the refused borrowers to their surfaces' queues. `weights` is indexed as they are.
  void requeue(std::span<const std::int32_t> refused, const Fragments::Field<float>& weights);
};

}  // namespace epipole::cpu
