#include "display/rig.h"

namespace epipole {

glm::dmat4 Window::window_from_world() const {
  const glm::dmat3 linear = glm::transpose(axes) / half_height;
  glm::dmat4 matrix(linear);
  matrix[3] = glm::dvec4(-(linear * centre), 1);
  return matrix;
}

int Rig::view_count() const {
  std::size_t count = 0;
  for (const ViewLine& line : lines) count += line.slopes.size();
  return static_cast<int>(count);
}

std::vector<int> Rig::first_views() const {
  std::vector<int> firsts{0};
  for (const ViewLine& line : lines)
    firsts.push_back(firsts.back() + static_cast<int>(line.slopes.size()));
  return firsts;
}

}  // namespace epipole
