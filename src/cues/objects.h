#pragma once

#include "base/geometry.h"
#include "epipole/scene.h"
#include "scene/geometry/outliers.h"

namespace epipole::cues {

/// What a viewer would take for one thing: draws whose boxes touch.
struct Object {
  Box bounds;
  /// Its lowest vertex.
  glm::dvec3 foot{infinity};
  /// Whether it has a texture, vertex colours, a hue, or a look other than opaque and non-metallic.
  bool authored = false;
  bool has_colour_map = false;
  bool has_normal_map = false;
};

struct Objects {
  /// In the order of their first draws.
  std::vector<Object> list;
  std::vector<std::size_t> of_draw;
  Box bounds;
  /// Of the draws that are mostly clear.
  Box glass;
  /// Of the draws in the background layer, and of the others.
  Box background;
  Box foreground;
};

/// Finds the objects of one frame after another, and measures only the draws that have changed.
class ObjectFinder {
 public:
  /// Outliers count as if they lay on the bounds of the rest, so that props and shadows fit those.
  explicit ObjectFinder(const std::optional<Outliers>& outliers = {}) : outliers_(outliers) {}

  Objects find(const Frame& frame);

 private:
  struct Measured {
    std::shared_ptr<const Mesh> mesh{};
    glm::dmat4 world_from_mesh{1};
    Box box{};
    glm::dvec3 foot{infinity};
  };

  std::optional<Outliers> outliers_;
  std::vector<Measured> draws_;
};

inline Objects find_objects(const Frame& frame) { return ObjectFinder().find(frame); }

}  // namespace epipole::cues
