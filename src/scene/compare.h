#pragma once

#include <algorithm>

#include "epipole/scene.h"

namespace epipole {

template <class Value>
bool same_value(const std::shared_ptr<const Value>& a, const std::shared_ptr<const Value>& b) {
  return a == b || *a == *b;
}

/// Returns whether two draws show the same thing, wherever it stands and whatever lights it.
inline bool same_thing(const Draw& a, const Draw& b) {
  return a.mesh == b.mesh && a.priority == b.priority && a.layer == b.layer &&
         same_value(a.surface, b.surface);
}

inline bool same_thing_and_place(const Draw& a, const Draw& b) {
  return a.world_from_mesh == b.world_from_mesh && same_thing(a, b);
}

inline bool same_draw(const Draw& a, const Draw& b) {
  return same_thing_and_place(a, b) && same_value(a.lights, b.lights);
}

inline bool same_annotations(const Frame& a, const Frame& b) {
  return a.annotations && b.annotations ? same_value(a.annotations, b.annotations)
                                        : a.annotations == b.annotations;
}

inline bool same_frame(const Frame& a, const Frame& b) {
  return a.environment == b.environment && a.viewpoint == b.viewpoint &&
         a.view_volume == b.view_volume && a.photo_aspect == b.photo_aspect && a.eyes == b.eyes &&
         same_annotations(a, b) && std::ranges::equal(a.draws, b.draws, same_draw);
}

}  // namespace epipole
