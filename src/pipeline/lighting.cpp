#include "pipeline/lighting.h"

#include <algorithm>

#include "render/shading/studio.h"

namespace epipole {
namespace {

// The most that any draw's lights can give a white surface in the middle of the scene.
double brightest_light(const Frame& frame, const Box& bounds) {
  const double radius = glm::length(bounds.size()) / 2;
  double brightest = 0;
  const std::vector<Light>* last = nullptr;
  for (const Draw& draw : frame.draws) {
    if (draw.lights.get() == last) continue;
    last = draw.lights.get();
    double sum = 0;
    for (const Light& light : *last) {
      const double distance =
          light.kind == LightKind::directional
              ? 1
              : std::max(glm::distance(light.position, bounds.centre()), radius / 2);
      const glm::dvec3 colour =
          glm::dvec3(light.colour) * (light.intensity / (distance * distance)) +
          glm::dvec3(light.ambient);
      sum += std::max({colour.r, colour.g, colour.b});
    }
    brightest = std::max(brightest, sum);
  }
  return brightest;
}

}  // namespace

void LightingDesk::apply(Lighting lighting, const Frame& frame, const Box& bounds,
                         const Window& window, double turn, Style& style) {
  style.lights.clear();
  style.scene_light_scale = 1;
  style.environment = frame.environment;
  style.environment_turn = -turn;
  if (lighting == Lighting::scene) return;

  // glTF's lux and candela often come to thousands, meant for a camera that adapts.
  constexpr double most_light = 1.5;
  const double own = lighting == Lighting::studio ? 0 : brightest_light(frame, bounds);
  style.scene_light_scale = own > 0 ? static_cast<float>(std::min(most_light / own, 1.0)) : 0;
  if (lighting == Lighting::automatic && frame.environment) return;

  if (!studio_) studio_ = std::make_shared<Environment>(studio_environment());
  style.environment = studio_;
  style.environment_turn = glm::degrees(std::atan2(-window.axes[0].z, window.axes[0].x));
  if (own > 0) return;
  Light& key = style.lights.emplace_back(studio_key_light());
  key.direction = turn_about_y(style.environment_turn) * key.direction;
}

}  // namespace epipole
