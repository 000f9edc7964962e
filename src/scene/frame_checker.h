#pragma once

#include "base/derived_cache.h"
#include "epipole/scene.h"

namespace epipole {

/// Checks the frames that a program hands in, as it may have edited what its Scene gave.
class FrameChecker {
 public:
  /// Throws Error if drawing the frame would read past an array. Each mesh is searched only once.
  void check(const Frame& frame);

 private:
  void check(const Draw& draw);

  DerivedCache<Mesh, bool> meshes_;
};

}  // namespace epipole
