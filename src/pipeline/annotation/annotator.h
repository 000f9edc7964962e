#pragma once

#include "display/display_model.h"
#include "epipole/scene.h"
#include "pipeline/annotation/canvas.h"

namespace epipole {

/// Says what framing must leave room for, beside the draws.
struct Margins {
  /// The parts of a view that stay free: to the left, above, to the right and below.
  glm::dvec4 sides{0};
  /// The corners of any axes.
  std::vector<glm::dvec3> points{};
};

/// Lays a frame's annotations out for a display's views.
class Annotator {
 public:
  explicit Annotator(const Warn& warn) : warn_(warn), typesetter_(warn) {}

  Margins margins_of(const Frame& frame, const DisplayModel& display, const glm::vec4& background);

  /// Returns null if nothing shows, and the same pointer for as long as nothing changes. A rig that
  /// `is_tracked` has no fixed edges, and so gets only labels and axes.
  std::shared_ptr<const Overlay> overlay_of(const Frame& frame, const DisplayModel& display,
                                            const Rig& rig, bool is_tracked,
                                            const glm::vec4& background);

 private:
  Warn warn_;
  Typesetter typesetter_;
  /// The overlay was made for this frame's annotations, this rig and this background.
  Frame annotated_;
  Rig rig_;
  glm::vec4 background_{0};
  std::shared_ptr<const Overlay> overlay_;
};

}  // namespace epipole
