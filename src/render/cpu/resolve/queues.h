#pragma once

#include "render/cpu/resolve/row_buffer.h"
#include "render/cpu/reuse/view_sharing.h"

namespace epipole::cpu {

/// Holds fragments by surface until they fill a batch, and then shades them into the row buffer.
struct Queues {
  /// A surface takes the queue at its index modulo this, and flushes any other that it finds there.
  static constexpr std::size_t queue_count = 16;

  ShadingContext context;
  RowBuffer row_buffer;
  std::array<Fragments, queue_count> by_surface;
  Shades shades;

  ViewSharing sharing;
  /// The fragments of all surfaces that are being reprojected wait in this one queue.
  Fragments reprojected;

  /// `run` holds the ids around the last fragment's that share a queue, and `queue` is that queue.
  Band::Run run{};
  Fragments* queue = by_surface.data();

  void enter_run(TriangleId id);

  /// Shades one batch of a full queue into the row buffer, and keeps the fragments beyond it.
  void flush_batch(Fragments& fragments);
  /// These two implement the RowSteps functions of the same names.
  void flush_reprojected();
  void flush_all();

 private:
  Fragments& queue_of(const StagedSurface& surface);
  void flush(Fragments& fragments);
  /// Moves the fragments that could not be reprojected to their surfaces' queues. `weights` is
  /// indexed as they are.
  void requeue(std::span<const std::int32_t> missed, const Fragments::Field<float>& weights);
};

}  // namespace epipole::cpu
