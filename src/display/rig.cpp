#include "epipole/rig.h"
#include "base/fail.h"

namespace epipole {

glm::dmat4 FocalPlane::focal_from_world() const {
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

ViewLine view_through(FocalPlane screen, const glm::dvec3& eye) {
  const glm::dvec3 place = screen.focal_from_world() * glm::dvec4(eye, 1);
  if (!(place.z > 0)) fail<OptionError>("the eye is not in front of the screen");
  screen.perspective = 1 / place.z;
  return {screen, static_cast<float>(place.y / place.z), {static_cast<float>(place.x / place.z)}};
}

ViewLine view_of(const Eye& eye, double focal_distance, double near_distance) {
  const auto spans = [](double from, double to) { return -90 < from && from < to && to < 90; };
  if (!spans(eye.left, eye.right) || !spans(eye.down, eye.up))
    fail<OptionError>("an eye needs -90 < left < right < 90 degrees, and the same of down and up");
  if (!(near_distance > 0 && near_distance <= focal_distance))
    fail<OptionError>("the near distance must be above 0, and at most the focal distance");
  const glm::dvec4 edges =
      glm::tan(glm::radians(glm::dvec4(eye.left, eye.down, eye.right, eye.up)));
  const glm::dvec2 middle = glm::dvec2(edges.x + edges.z, edges.y + edges.w) / 2.0;
  const glm::dvec2 half = glm::dvec2(edges.z, edges.w) - middle;
  const glm::dmat3 axes = glm::mat3_cast(eye.pose.orientation);
  return {{eye.pose.position + axes * glm::dvec3(middle, -1) * focal_distance, axes,
           half.y * focal_distance, half.x / half.y, half.y, near_distance / focal_distance},
          static_cast<float>(-middle.y),
          {static_cast<float>(-middle.x)}};
}

}  // namespace epipole
