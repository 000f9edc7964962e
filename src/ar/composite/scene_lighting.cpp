#include "ar/composite/scene_lighting.h"

#include "base/fail.h"
#include "base/geometry.h"
#include "base/parallel.h"
#include "render/shading/environment.h"
#include "render/shading/studio.h"

namespace epipole::ar {
namespace {

constexpr double hard_radius = 4;

glm::vec3 direction_at(const HdrImage& map, int x, int y) {
  return lat_long_direction((glm::vec2(x, y) + 0.5F) / glm::vec2(map.size()));
}

// Returns the radiance of level white paint under the map.
glm::dvec3 level_white_of(const HdrImage& map) {
  glm::dvec3 sum(0);
  for (int y = 0; y < map.height() / 2; ++y) {
    const double weight = std::pow(std::sin(pi * (y + 1) / map.height()), 2) -
                          std::pow(std::sin(pi * y / map.height()), 2);
    for (int x = 0; x < map.width(); ++x) sum += glm::dvec3(map.at(x, y)) * (weight / map.width());
  }
  return sum;
}

void add(HdrImage& map, const HdrImage& more, glm::vec3 scale = glm::vec3(1)) {
  for (std::size_t i = 0; i < map.pixels().size(); ++i) map.pixels()[i] += more.pixels()[i] * scale;
}

Light light_of(const MapLight& part, bool has_highlights) {
  return {.colour = part.energy / pi,
          .specular = glm::vec3(has_highlights ? 1 : 0),
          .direction = -part.towards};
}

// Keeps the upper or the lower half of a map, and makes the other half black.
HdrImage half_of(HdrImage map, bool lower) {
  const std::size_t upper = static_cast<std::size_t>(map.width()) * (map.height() / 2);
  std::ranges::fill(lower ? map.pixels().first(upper) : map.pixels().subspan(upper), glm::vec3(0));
  return map;
}

HdrImage standing_on(HdrImage map, glm::vec3 ground) {
  const glm::vec3 white = level_white_of(map);
  if (luminance_of(white) <= 0) fail("the map has no light above its horizon");
  // The floor limits the gain of a channel that the map all but lacks.
  const glm::vec3 scale = 1.0F / glm::max(white, 0.05F * luminance_of(white));
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x)
      map.at(x, y) = y < map.height() / 2 ? map.at(x, y) * scale : ground;
  }
  return map;
}

}  // namespace

HdrImage turned(const HdrImage& map, double degrees) {
  HdrImage result(map.size());
  const auto shift = std::lround((degrees / 360 - std::floor(degrees / 360)) * map.width());
  for (int y = 0; y < map.height(); ++y)
    std::rotate_copy(map.row(y), map.row(y) + shift, map.row(y) + map.width(), result.row(y));
  return result;
}

HdrImage room_with(const Lamp& lamp) {
  const glm::dvec3 studio_key = -studio_key_light().direction;
  const HdrImage studio =
      turned(studio_environment().map,
             lamp.azimuth - glm::degrees(std::atan2(studio_key.x, studio_key.z)));
  const double elevation = glm::radians(lamp.elevation);
  const glm::dvec3 towards =
      turn_about_y(lamp.azimuth) * glm::dvec3(0, std::sin(elevation), std::cos(elevation));
  HdrImage room({1024, 512});
  HdrImage disc(room.size());
  // The lamp must be no smaller than a texel.
  const double radius = glm::radians(std::max(lamp.softness, 0.3));
  // A lamp that was measured stands for all that casts a shadow, so its room is nearly even.
  const glm::vec3 even = level_white_of(studio);
  const float evenness = lamp.share ? 0.75F : 0;
  parallel_rows(room.height(), [&](int y) {
    for (int x = 0; x < room.width(); ++x) {
      const glm::ivec2 texel = glm::ivec2(x, y) * studio.size() / room.size();
      room.at(x, y) = glm::mix(studio.at(texel.x, texel.y), even, evenness);
      disc.at(x, y) = glm::vec3(
          1 - glm::smoothstep(0.8 * radius, 1.2 * radius,
                              glm::distance(glm::dvec3(direction_at(room, x, y)), towards)));
    }
  });
  // By default, the lamp gives a surface that faces it a little more light than the room gives a
  // table.
  const glm::vec3 strength = lamp.share ? *lamp.share / (1.0F - *lamp.share) * even /
                                              static_cast<float>(std::sin(elevation))
                                        : glm::vec3(1.1F * luminance_of(even));
  add(room, disc, strength * static_cast<float>(pi / median_cut(disc, 1)[0].energy.x));
  return room;
}

SceneLighting scene_lighting_of(const HdrImage& map, glm::vec3 ground, int light_count,
                                bool reflections) {
  HdrImage rest = standing_on(cleaned(map, 1024), ground);
  std::vector<HdrImage> lamps = take_lamps(rest, std::clamp(light_count / 2, 1, 4));
  SceneLighting result;
  HdrImage mirrored = rest;
  for (const HdrImage& lamp : lamps) {
    const MapLight whole = median_cut(lamp, 1)[0];
    const bool is_hard = whole.radius_degrees < hard_radius;
    // A wide lamp's highlight is its reflection, which a light without size would shrink to a dot.
    if (!is_hard || light_count == 1) add(mirrored, lamp);
    result.lights.push_back(light_of(whole, is_hard || !reflections));
    result.lamps.push_back({whole, median_cut(lamp, is_hard ? 64 : 256)});
  }
  // The halves are cut separately, since a light that straddled the horizon would make the ground
  // cast shadows.
  rest = cleaned(rest, 256);
  result.others = median_cut(half_of(rest, true), 128);
  std::ranges::copy(median_cut(half_of(rest, false), 768), std::back_inserter(result.others));
  if (light_count == 1) {
    rest = mirrored;
    result.lights.clear();
  }
  for (const MapLight& part :
       median_cut(rest, light_count - static_cast<int>(result.lights.size())))
    result.lights.push_back(light_of(part, !reflections));
  if (reflections) result.environment = std::make_shared<Environment>(std::move(mirrored));
  return result;
}

}  // namespace epipole::ar
