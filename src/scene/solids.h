#pragma once

#include <map>

#include "base/derived_cache.h"
#include "epipole/scene.h"

namespace epipole {

/// Makes rods of triangles out of lines, and on request balls of triangles out of points. Each is
/// kept for as long as its mesh lives.
class Solids {
 public:
  /// Converts a frame, so that nothing is thinner than a pixel where the scene is about `rows`
  /// pixels high. Throws Error past the limits.
  Frame apply(const Frame& frame, int rows, bool with_points);
  /// Returns whether the last frame had lines that are, all together, longer than its surfaces are
  /// wide. The few loose edges that modellers leave in a mesh are not.
  [[nodiscard]] bool had_paths() const;
  /// Given many thin rods that apply() has made, returns fewer and thicker ones that hide about as
  /// much. Any other mesh is returned as it is.
  [[nodiscard]] std::shared_ptr<const Mesh> sparse(const std::shared_ptr<const Mesh>& mesh) const;

 private:
  /// A stretch pairs a mesh with the linear part of its draw's matrix.
  using Stretch = std::pair<std::shared_ptr<const Mesh>, std::array<double, 9>>;

  DerivedCache<Mesh, std::shared_ptr<const Mesh>> meshes_;
  DerivedCache<Mesh, std::shared_ptr<const Mesh>> sparse_;
  /// These meshes of the last frame are scaled unevenly, so their triangles are made after scaling.
  std::map<Stretch, std::shared_ptr<const Mesh>> stretched_;
  /// These are the last frame's draws, if it had lines.
  std::vector<Draw> with_lines_;
  int rows_ = 0;
};

}  // namespace epipole
