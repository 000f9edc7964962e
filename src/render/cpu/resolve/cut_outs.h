#pragma once

#include "render/cpu/resolve/resolve.h"

namespace epipole::cpu {

/// Surfaces that hide what lies behind them only where their alpha passes a cutoff.
class CutOuts {
 public:
  /// Takes the samples of `spans` that lie in front of the keys of one row.
  void add(const ShadingContext& context, const Spans& spans, const KeyRows& rows, int row);
  /// Gives those that are still waiting their keys, wherever their alpha passes.
  void flush(const ShadingContext& context, const KeyRows& rows);

 private:
  /// Their places are among the rows' keys.
  Fragments fragments_;
  Fragments::Field<Key> keys_{};
  Shades shades_;
};

}  // namespace epipole::cpu
