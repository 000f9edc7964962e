#pragma once

#include "base/geometry.h"
#include "epipole/scene.h"
#include "scene/geometry/outliers.h"

namespace epipole::cues {

/// An object is a set of draws whose boxes touch, which a viewer would take for one thing.
struct Object {
  Box bounds;
  /// This is the object's lowest vertex.
  glm::dvec3 foot{infinity};
  /// This is true if it has a texture, vertex colours, a hue, or a look other than opaque and
  /// non-metallic.
  bool authored = false;
  bool has_colour_map = false;
  bool has_normal_map = false;
};

/// Holds the objects of one frame.
struct Objects {
  /// The objects are in the order of their first draws.
  std::vector<Object> list;
  std::vector<std::size_t> of_draw;
  Box bounds;
  /// These are the bounds of the draws that are mostly clear.
  Box glass;
  /// These are the bounds of the draws in the background layer, and of the others.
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
  /// Remembers where one draw stood in the last frame.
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
