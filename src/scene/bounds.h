#pragma once

#include "base/geometry.h"
#include "epipole/resources.h"

namespace epipole {

inline Box bounds_of(const Mesh& mesh) {
  Box box;
  for (const glm::vec3& position : mesh.positions) box.add(position);
  return box;
}

}  // namespace epipole
