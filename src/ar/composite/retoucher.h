#pragma once

#include <map>

#include "base/derived_cache.h"
#include "epipole/ar.h"

namespace epipole::ar {

/// Gives `texture` the histograms of hue, saturation and value that `reference` has. Pixels that
/// are mostly transparent count in neither.
void match_histograms(Image& texture, const Image& reference);

/// Changes a frame's meshes and materials, each only once.
class Retoucher {
 public:
  /// Throws OptionError, or Error for a bad picture.
  Retoucher(const Retouching& options, Warn warn);

  Frame apply(Frame frame);

 private:
  using BySurface = std::map<std::shared_ptr<const Surface>, Draw>;

  void simplify(Frame& frame);
  std::shared_ptr<const Surface> retouched(const Surface& surface);

  Retouching options_;
  Warn warn_;
  Image reference_;
  DerivedCache<Mesh, BySurface> simplified_;
  DerivedCache<Surface, std::shared_ptr<const Surface>> surfaces_;
  DerivedCache<Texture, std::shared_ptr<const Texture>> textures_;
  bool is_first_ = true;
};

}  // namespace epipole::ar
