#pragma once

// Judges from a shape alone whether y or z is its upward axis. The rules are in
// docs/using/models.md.

#include <glm/mat4x4.hpp>
#include <span>

#include "epipole/resources.h"

namespace epipole {

/// Refers to the surfaces and points that make one shape. They need not be finite, but the meshes'
/// indices must be in range.
struct Shape {
  /// Places a mesh in the shape. Only triangles count.
  struct Part {
    const Mesh* mesh = nullptr;
    glm::dmat4 shape_from_mesh{1};
  };

  std::vector<Part> parts{};
  std::vector<std::span<const glm::dvec3>> clouds{};
};

/// Says how far a shape speaks for z up and against y up.
struct UpEvidence {
  /// This is roughly the natural logarithm of the odds on z.
  double log_odds = 0;
  /// This is false for a shape such as a ball, a box, a washer or a flat patch. Only its place can
  /// then give evidence.
  bool has_top = false;
  /// This is true for a solid that is thin along z. It may as well hang on a wall with y up, as a
  /// picture does, as lie on a printer's bed.
  bool is_slab = false;
};

/// Weighs a fixed sample of the shape, so the time is linear in its size and the answer repeats.
UpEvidence weigh_up_axes(const Shape& shape);

}  // namespace epipole
