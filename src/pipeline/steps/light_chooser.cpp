#include "pipeline/steps/light_chooser.h"

#include <algorithm>

#include "render/bake/shadow_map.h"
#include "render/shading/environment.h"
#include "render/shading/studio.h"

namespace epipole {
namespace {

// Returns the most that a light can give a white surface in the middle of the scene.
double strength_of(const Light& light, const Box& bounds) {
  const double distance = light.kind == LightKind::directional
                              ? 1
                              : std::max(glm::distance(light.position, bounds.centre()),
                                         glm::length(bounds.size()) / 4);
  const glm::dvec3 colour = glm::dvec3(light.colour) * (light.intensity / (distance * distance)) +
                            glm::dvec3(light.ambient);
  return std::max({colour.r, colour.g, colour.b});
}

double brightest_light(const Frame& frame, const Box& bounds) {
  double brightest = 0;
  const std::vector<Light>* last = nullptr;
  for (const Draw& draw : frame.draws) {
    if (draw.lights.get() == last) continue;
    last = draw.lights.get();
    double sum = 0;
    for (const Light& light : *last) sum += strength_of(light, bounds);
    brightest = std::max(brightest, sum);
  }
  return brightest;
}

// Squaring favours a sun or a lamp over a wide sky. The result is at least 20 degrees high.
glm::dvec3 brightest_side(const Environment& environment) {
  const HdrImage& map = environment.map;
  glm::dvec3 sum(0, 1e-30, 0);
  for (int y = 0; y < (map.height() + 1) / 2; ++y) {
    for (int x = 0; x < map.width(); ++x) {
      const glm::dvec3 direction =
          lat_long_direction((glm::vec2(x, y) + 0.5F) / glm::vec2(map.size()));
      const double radiance = std::isfinite(map.at(x, y).g) ? map.at(x, y).g : 0;
      sum += direction * (radiance * radiance * std::sqrt(1 - direction.y * direction.y));
    }
  }
  constexpr double min_slope = 0.364;  // This is the tangent of 20 degrees.
  return {sum.x, std::max(sum.y, min_slope * std::hypot(sum.x, sum.z)), sum.z};
}

double heading_of(const FocalPlane& focal_plane) {
  return glm::degrees(std::atan2(-focal_plane.axes[0].z, focal_plane.axes[0].x));
}

}  // namespace

void LightChooser::apply(Lighting lighting, const Frame& frame, const Box& bounds,
                         const FocalPlane& focal_plane, double turn, Style& style) {
  // glTF's lux and candela often come to thousands, meant for a camera that adapts.
  constexpr double max_light = 1.5;
  const double own = lighting == Lighting::studio ? 0 : brightest_light(frame, bounds);
  const double scale = lighting == Lighting::scene ? 1 : max_light / std::max(own, max_light);
  style.scene_light_scale = own > 0 ? static_cast<float>(scale) : 0;
  style.environment = frame.environment;
  style.environment_turn = -turn;
  const bool in_studio =
      lighting == Lighting::studio || (lighting == Lighting::automatic && !frame.environment);
  if (in_studio) {
    // The studio's full light would wash out the shadows of lamps that light the scene by
    // themselves.
    const bool is_dim =
        own >= 0.7 && std::ranges::any_of(*frame.draws.front().lights, [](const Light& light) {
          return light.kind != LightKind::directional;
        });
    if (!studio_ || is_dim_ != is_dim) {
      Environment studio = studio_environment();
      studio.intensity *= is_dim ? 0.4F : 1;
      studio_ = std::make_shared<Environment>(std::move(studio));
      is_dim_ = is_dim;
    }
    style.environment = studio_;
    style.environment_turn = heading_of(focal_plane);
  }
  choose_key(frame, bounds, focal_plane, style);
  style.lights.assign(in_studio && own == 0 ? 1 : 0, style.key);
}

void LightChooser::choose_key(const Frame& frame, const Box& bounds, const FocalPlane& focal_plane,
                              Style& style) {
  style.key = studio_key_light();
  style.key.direction = turn_about_y(heading_of(focal_plane)) * style.key.direction;
  if (style.environment && style.environment != studio_) {
    brightest_sides_.sweep();
    style.key.direction = turn_about_y(style.environment->rotation + style.environment_turn) *
                          -brightest_sides_.get(style.environment, brightest_side);
  }
  if (style.scene_light_scale == 0) return;
  double strongest = 0;
  for (const Light& light : *frame.draws.front().lights) {
    if (!can_cast_shadows(light, bounds) || strength_of(light, bounds) <= strongest) continue;
    strongest = strength_of(light, bounds);
    style.key = light;
  }
}

}  // namespace epipole
