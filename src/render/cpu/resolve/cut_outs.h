#pragma once

#include "render/cpu/resolve/resolve.h"

namespace epipole::cpu {

/// Draws cut-outs, which hide what lies behind them only where their alpha passes a cutoff.
class CutOuts {
 public:
  /// Queues the samples of `spans` that lie in front of the keys of one row.
  void add(const ShadingContext& context, const Spans& spans, const KeyRows& rows, int row);
  /// Reads the alpha of the queued samples, and raises their keys wherever it passes.
  void flush(const ShadingContext& context, const KeyRows& rows);

 private:
  /// Each fragment's place is an index into the rows' keys.
  Fragments fragments_;
  Fragments::Field<Key> keys_{};
  Shades shades_;
};

}  // namespace epipole::cpu
