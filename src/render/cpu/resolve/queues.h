#pragma once

#include "render/cpu/resolve/row_buffer.h"
#include "render/cpu/reuse/view_sharing.h"

namespace epipole::cpu {

/// Holds what shading finds for layers, at their slots. The fields mean the same as in Shades.
struct LayerShades {
  std::array<Buffer<float>, 3> colour;
  std::array<Buffer<float>, 3> through;

  void reserve(std::size_t slots) {
    for (std::size_t k = 0; k < 3; ++k) {
      colour[k].reserve(slots);
      through[k].reserve(slots);
    }
  }
};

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
  /// Flushes all queues, and sends later fragments to their slots in `layers`. With null they go to
  /// the row buffer again.
  void send_to(LayerShades* layers);

 private:
  void put(const Fragments& fragments);
  void put_layers(const Fragments& fragments);
  Fragments& queue_of(const StagedSurface& surface);
  void flush(Fragments& fragments);
  /// Moves the fragments that could not be reprojected to their surfaces' queues. `weights` is
  /// indexed as they are.
  void requeue(std::span<const std::int32_t> missed, const Fragments::Field<float>& weights);

  LayerShades* layers_ = nullptr;
};

}  // namespace epipole::cpu
