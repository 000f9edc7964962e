#pragma once

#include "base/derived_cache.h"
#include "scene/model/transfer_functions.h"
#include "viewer/session/session.h"

namespace epipole::viewer {

/// Shows the histogram of the scene's first volume, and lets the user move its window.
class VolumeSection {
 public:
  /// Draws nothing if there is no volume, or only one of labels.
  void draw(Session& session);

 private:
  /// Holds the logarithms of a grid's counts, between two values.
  struct Bars {
    std::vector<float> heights;
    glm::dvec2 range;
  };

  static Bars bars_of(const VoxelGrid& grid);

  DerivedCache<VoxelGrid, Bars> bars_;
};

}  // namespace epipole::viewer
