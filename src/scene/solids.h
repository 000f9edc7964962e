#pragma once

#include "base/derived_cache.h"
#include "epipole/scene.h"

namespace epipole {

/// Makes rods of triangles out of lines, and on request balls of triangles out of points. Each is
/// kept for as long as its mesh lives.
class Solids {
 public:
  /// Nothing is thinner than a pixel where the scene is about `rows` pixels high. Throws Error past
  /// the limits.
  Frame apply(const Frame& frame, int rows, bool with_points);
  /// Of the last frame.
  [[nodiscard]] bool had_lines() const { return had_lines_; }

 private:
  DerivedCache<Mesh, std::shared_ptr<const Mesh>> meshes_;
  int rows_ = 0;
  bool had_lines_ = false;
};

}  // namespace epipole
