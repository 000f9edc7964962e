#pragma once

// These functions convert between directions and octahedral maps, as formulas.h does.

#include <algorithm>
#include <glm/glm.hpp>

namespace epipole::octahedron {

inline glm::vec2 signs(glm::vec2 v) { return {v.x < 0 ? -1 : 1, v.y < 0 ? -1 : 1}; }
inline glm::vec2 fold(glm::vec2 v) { return (1.0F - glm::abs(glm::vec2(v.y, v.x))) * signs(v); }

/// Returns the point on the unit octahedron for a place from (0, 0) to (1, 1).
inline glm::vec3 point_at(glm::vec2 place) {
  const glm::vec2 flat = place * 2.0F - 1.0F;
  const float z = 1 - std::abs(flat.x) - std::abs(flat.y);
  return {z < 0 ? fold(flat) : flat, z};
}

inline glm::vec2 place_of(glm::vec3 direction) {
  const glm::vec3 size = glm::abs(direction);
  const glm::vec2 flat = glm::vec2(direction) / (size.x + size.y + size.z);
  return (direction.z < 0 ? fold(flat) : flat) * 0.5F + 0.5F;
}

inline glm::vec2 centre_of(int x, int y, int side) {
  return (glm::vec2(x, y) + 0.5F) / static_cast<float>(side);
}

inline glm::vec3 direction_at(int x, int y, int side) {
  return glm::normalize(point_at(centre_of(x, y, side)));
}

/// Returns a texel's solid angle, divided by its area in a map that runs from -1 to 1.
inline float solid_angle(int x, int y, int side) {
  const float distance = glm::length(point_at(centre_of(x, y, side)));
  return 1 / (distance * distance * distance);
}

/// Wraps a texel just outside the map back into it. Each edge meets itself, mirrored.
inline glm::ivec2 wrapped(glm::ivec2 at, int side) {
  const int last = side - 1;
  if (at.x < 0 || at.x > last) at = {std::clamp(at.x, 0, last), last - at.y};
  if (at.y < 0 || at.y > last) at = {last - at.x, std::clamp(at.y, 0, last)};
  return at;
}

}  // namespace epipole::octahedron
