#include "pipeline/handling.h"

#include <glm/gtc/quaternion.hpp>

namespace epipole {

Rig Sway::applied_to(Rig rig, double strength) const {
  if (*this == Sway{.swings = swings}) return rig;
  const glm::dvec2 side = lean * strength;
  const double away = std::pow(distance, strength);
  // A head seldom goes past 20 degrees, which should be enough to look round a corner.
  const glm::dvec2 angles = 2.0 * glm::atan(side);
  for (ViewLine& line : rig.lines) {
    Window& window = line.window;
    if (swings) {
      window.axes *= glm::mat3_cast(glm::angleAxis(angles.x, glm::dvec3(0, 1, 0)) *
                                    glm::angleAxis(-angles.y, glm::dvec3(1, 0, 0)));
      window.half_height *= away;
      continue;
    }
    window.perspective /= away;
    line.rise = static_cast<float>(line.rise / away + side.y);
    for (float& slope : line.slopes) slope = static_cast<float>(slope / away + side.x);
  }
  return rig;
}

}  // namespace epipole
