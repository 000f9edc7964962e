#include "pipeline/steps/viewing.h"

#include <glm/gtc/quaternion.hpp>

namespace epipole {

Rig HeadOffset::applied_to(Rig rig, double strength) const {
  if (*this == HeadOffset{.swings = swings}) return rig;
  const glm::dvec2 side = lean * strength;
  const double away = std::pow(distance, strength);
  // A head seldom goes past 20 degrees, so its angles are doubled to let it look round a corner.
  const glm::dvec2 angles = 2.0 * glm::atan(side);
  for (ViewLine& line : rig.lines) {
    FocalPlane& focal_plane = line.focal_plane;
    if (swings) {
      focal_plane.axes *= glm::mat3_cast(glm::angleAxis(angles.x, glm::dvec3(0, 1, 0)) *
                                         glm::angleAxis(-angles.y, glm::dvec3(1, 0, 0)));
      focal_plane.half_height *= away;
      continue;
    }
    focal_plane.perspective /= away;
    line.rise = static_cast<float>(line.rise / away + side.y);
    for (float& slope : line.slopes) slope = static_cast<float>(slope / away + side.x);
  }
  return rig;
}

Viewing viewing_of(const FittedCamera& camera, const DisplayModel& display, const Frame& frame,
                   const cues::Plan& plan, double turn, const HeadOffset& head) {
  const FocalPlane focal_plane = camera.focal_plane(frame, turn);
  const double spread = display.view_count() > 1 ? plan.strength(cues::Method::multi_view) : 1;
  Framing framing = camera.describe(focal_plane);
  framing.depth *= spread;
  framing.parallax *= spread;
  return {focal_plane, turn, framing,
          head.applied_to(display.rig(focal_plane, framing.depth),
                          plan.strength(cues::Method::face_tracking))};
}

float depth_seen(const Frame& frame, const ViewLine& line, std::size_t view, glm::dvec2 place,
                 Renderer& renderer) {
  const glm::ivec2 size(512, 512);
  const glm::ivec2 pixel = glm::clamp(glm::ivec2(place * glm::dvec2(size)), {0, 0}, size - 1);
  // A click just beside something thin means that thing.
  const Rect around = Rect{pixel, pixel + 1}.grown({2, 2}).within({{0, 0}, size});
  ViewImages seen(size, 1, ViewImages::Keeps::depth);
  renderer.draw(frame, {size, {{line.focal_plane, line.rise, {line.slopes[view]}}}},
                {.scene_light_scale = 0}, seen, {{around}});
  float z = seen.depths[0].at(pixel.x, pixel.y);
  for (int y = around.low.y; y < around.high.y && z == no_depth; ++y)
    z = *std::max_element(seen.depths[0].row(y) + around.low.x,
                          seen.depths[0].row(y) + around.high.x);
  return z;
}

}  // namespace epipole
