#include "scene/model/demo.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/noise.hpp>

#include "base/geometry.h"
#include "base/text.h"
#include "epipole/shapes.h"

namespace epipole {
namespace {

// Tips an object's top towards +z, turns it about y, and moves it.
glm::dmat4 placed(const glm::dvec3& position, double turn = 0, double tip = 0) {
  return glm::rotate(glm::translate(glm::dmat4(1), position) * glm::dmat4(turn_about_y(turn)),
                     glm::radians(tip), glm::dvec3(1, 0, 0));
}

ModelData shapes_scene() {
  ModelData data;
  data.add(shapes::gear(18, 0.8F, 0.2F),
           {.colour = {0.8F, 0.5F, 0.16F, 1}, .metallic = 1, .roughness = 0.3F},
           placed({-0.7, 1.8, -0.6}, 22, 66));
  data.add(shapes::torus(0.42F, 0.16F),
           {.colour = {0.75F, 0.04F, 0.05F, 1}, .roughness = 0.45F, .clearcoat = 1},
           placed({1.0, 1.7, -0.3}, -5, 55));
  data.add(shapes::cube(0.7F), {.colour = {0.04F, 0.22F, 0.72F, 1}, .roughness = 0.35F},
           placed({-0.85, 0.35, 0.15}, -12));
  data.add(shapes::pyramid(4, 0.6F, 1), {.colour = {0.9F, 0.36F, 0.04F, 1}, .roughness = 0.5F},
           placed({0.3, 0.5, -0.75}, -10));
  data.add(shapes::prism(6, 0.3F, 0.85F), {.colour = {0.05F, 0.5F, 0.3F, 1}, .roughness = 0.3F},
           placed({1.15, 0.425, 0.2}, 5));
  data.add(shapes::sphere(0.38F),
           {.colour = {0.92F, 0.93F, 0.95F, 1}, .metallic = 1, .roughness = 0.08F},
           placed({0.25, 0.38, 0.7}));
  return data;
}

// Returns the height in metres above the sea, for a place from -1 to 1.
float island_height(glm::vec2 place) {
  float ridges = 0;
  float weight = 0.5F;
  glm::vec2 at = place * 1.25F + glm::vec2(7.3F, 2.1F);
  for (int octave = 0; octave < 6; ++octave) {
    const float ridge = 1 - std::abs(glm::simplex(at));
    ridges += weight * ridge * ridge;
    weight *= 0.3F + 0.25F * ridge;
    at = at * 2.03F + 1.7F;
  }
  const float inland = 1 - glm::smoothstep(0.05F, 1.0F, glm::length(place));
  return 42 * inland * (0.2F + ridges) - 4;
}

glm::vec3 ground_colour(float height, float slope) {
  const auto blend = [](glm::vec3 low, glm::vec3 high, float from, float to, float value) {
    return glm::mix(low, high, glm::smoothstep(from, to, value));
  };
  glm::vec3 colour = blend({0.03F, 0.12F, 0.25F}, {0.7F, 0.6F, 0.38F}, -4, 0, height);
  colour = blend(colour, {0.13F, 0.28F, 0.06F}, 0.6F, 2.2F, height);
  colour = blend(colour, {0.05F, 0.14F, 0.05F}, 5, 14, height);
  colour = blend(colour, {0.24F, 0.2F, 0.17F}, 17, 27, height + 7 * slope);
  return blend(colour, {0.85F, 0.87F, 0.9F}, 27, 31, height - 3 * slope);
}

ModelData terrain_scene() {
  constexpr std::uint32_t side = 257;
  constexpr float radius = 100;
  Mesh land{.crease_angle = 180};
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const glm::vec2 square = glm::vec2(i % side, i / side) * (2.0F / (side - 1)) - 1.0F;
    const glm::vec2 disc =
        square * glm::sqrt(1.0F - glm::vec2(square.y * square.y, square.x * square.x) / 2.0F);
    const float height = island_height(disc);
    const float slope = std::abs(island_height(disc + 0.005F) - height) / (0.007F * radius);
    land.positions.emplace_back(disc.x * radius, height, disc.y * radius);
    land.colours.emplace_back(ground_colour(height, slope), 1);
    if (i % side > 0 && i >= side) {
      land.indices.insert(land.indices.end(), {i - side - 1, i - 1, i, i - side - 1, i, i - side});
    }
  }
  ModelData data;
  data.add(std::move(land), {.colour = glm::vec4(1), .roughness = 0.8F});
  data.add(
      shapes::prism(256, radius + 0.2F, 4.5F),
      {.colour = {0.03F, 0.25F, 0.42F, 0.6F}, .roughness = 0.2F, .alpha_mode = AlphaMode::blend},
      placed({0, -2.25, 0}));
  return data;
}

}  // namespace

ModelData demo_scene(std::string_view name) {
  return find_name("built-in scene", name, {"demo:shapes", "demo:terrain"}) == 0 ? shapes_scene()
                                                                                 : terrain_scene();
}

}  // namespace epipole
