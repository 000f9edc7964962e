#pragma once

#include "base/geometry.h"
#include "epipole/scene.h"

namespace epipole {

/// Throws Error for annotations that are not finite, or are past the limits.
void validate(const Annotations& annotations);

/// Moves labels and axes. The unit is forgotten if the matrix changes lengths.
void transform(const glm::dmat4& matrix, Annotations& annotations);

/// Adds one part's annotations to those of the whole. Equal axes and legends are kept once.
void merge(const Annotations& part, Annotations& whole);

/// Returns axes round a box of values, with a small margin on each side that is not flat.
Axes axes_around(const Box& values, const std::array<std::string, 3>& titles);

inline bool shows_annotations(const Frame& frame) {
  return frame.annotations && frame.annotations->show();
}

}  // namespace epipole
