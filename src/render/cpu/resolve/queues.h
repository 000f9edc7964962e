#pragma once

#include "render/cpu/resolve/row_buffer.h"
#include "render/cpu/reuse/view_sharing.h"

namespace epipole::cpu {

/// Holds fragments by surface until they fill a batch, and then shades them into the canvas.
struct Queues {
  /// A surface takes the queue at its index modulo this, and flushes any other that it finds there.
  static constexpr std::size_t queue_count = 16;

  ShadingContext context;
  RowBuffer row_buffer;
  std::array<Fragments, queue_count> by_surface;
  Shades shades;

  ViewSharing sharing;
  /// The fragments of all surfaces that are now reprojected wait here, in one queue.
  Fragments reprojected;

  /// The ids around the last fragment's that have one queue, and that queue.
  Band::Run run{};
  Fragments* queue = by_surface.data();

  void enter_run(TriangleId id);

  /// Shades a full queue into the canvas, but keeps what would not fill a vector.
  void flush_batch(Fragments& fragments);
  /// These two are the steps of RowSteps that have their names.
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
