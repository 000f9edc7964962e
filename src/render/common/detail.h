#pragma once

#include <map>

#include "base/derived_cache.h"
#include "base/geometry.h"
#include "render/common/renderer.h"

namespace epipole {

/// Swaps each mesh for the simplest whose error stays under a small part of a pixel.
class LevelsOfDetail {
 public:
  /// A level is made when it is first needed, which takes about a second for a million triangles.
  /// Unless `eager`, a mesh gets none in its first frame, as it may never come again.
  void apply(const FocalPlane& focal_plane, glm::ivec2 view_size, bool eager, Frame& frame,
             Style& style);

 private:
  /// Holds one simplified mesh, which is null if simplifying saves too little.
  struct Level {
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const SkyVisibility> sky_visibility;
  };
  /// Holds the levels that have been made of one mesh.
  struct Levels {
    Box bounds;
    std::size_t first_frame = 0;
    /// The key is the power of two of the level's error.
    std::map<int, Level> made{};
  };

  static Level simplify(const Mesh& mesh, const std::vector<glm::vec2>* sky_visibility,
                        double error);

  DerivedCache<Mesh, Levels> meshes_;
  /// Baked occlusion belongs to one draw of one mesh, so its levels do too.
  DerivedCache<SkyVisibility, Levels> occluded_;
  std::size_t frames_ = 0;
};

}  // namespace epipole
