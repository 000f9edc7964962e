#include "traffic.h"

#include <epipole/shapes.h>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/noise.hpp>

namespace {

using namespace epipole;

constexpr double side = 400;

double height_at(glm::dvec2 place) {
  return 12 * glm::simplex(place / 190.0 + 3.7) + 3 * glm::simplex(place / 70.0) +
         0.5 * glm::simplex(place / 21.0) + 0.06 * glm::simplex(place / 5.0);
}

glm::dvec3 on_ground(glm::dvec2 place) { return {place.x, height_at(place), place.y}; }

Mesh make_terrain(std::uint32_t cells) {
  const std::uint32_t row = cells + 1;
  Mesh land{.crease_angle = 180};
  for (std::uint32_t i = 0; i < row * row; ++i) {
    const glm::dvec2 place =
        (glm::dvec2(i % row, i / row) / static_cast<double>(cells) - 0.5) * side;
    const glm::vec3 point = land.positions.emplace_back(on_ground(place));
    const auto dryness = static_cast<float>(point.y + 4 * glm::simplex(place / 30.0));
    const glm::vec3 grass = glm::mix(glm::vec3(0.035, 0.11, 0.035), glm::vec3(0.16, 0.25, 0.06),
                                     glm::smoothstep(-12.0F, 2.0F, dryness));
    land.colours.emplace_back(
        glm::mix(grass, glm::vec3(0.42, 0.34, 0.2), glm::smoothstep(2.0F, 13.0F, dryness)), 1);
    if (i % row > 0 && i >= row)
      land.indices.insert(land.indices.end(), {i - row - 1, i - 1, i, i - row - 1, i, i - row});
  }
  return land;
}

void attach(Mesh& whole, const Mesh& part, const glm::mat4& place, float shade) {
  for (const std::uint32_t index : part.indices)
    whole.indices.push_back(static_cast<std::uint32_t>(whole.positions.size()) + index);
  for (const glm::vec3& position : part.positions) {
    whole.positions.emplace_back(place * glm::vec4(position, 1));
    whole.colours.emplace_back(glm::vec3(shade), 1);
  }
}

// It drives along +x.
Mesh make_tanker() {
  const auto at = [](glm::vec3 place) { return glm::translate(glm::mat4(1), place); };
  const auto quarter = glm::half_pi<float>();
  Mesh tanker;
  attach(tanker, shapes::cube(), glm::scale(at({0, 0.9, 0}), {7, 0.4, 1.9}), 0.08F);
  attach(tanker, shapes::cube(), glm::scale(at({2.7, 1.9, 0}), {1.7, 1.8, 2.2}), 1);
  attach(tanker, shapes::cube(), glm::scale(at({3, 2.25, 0}), {1.2, 0.6, 2.26}), 0.03F);
  attach(tanker, shapes::prism(89, 1.05F, 5), glm::rotate(at({-0.9, 2.1, 0}), quarter, {0, 0, 1}),
         1);
  for (const float x : {-2.6F, -1.3F, 2.5F}) {
    for (const float z : {-1.0F, 1.0F}) {
      attach(tanker, shapes::torus(0.36F, 0.22F, 24, 16),
             glm::rotate(at({x, 0.58F, z}), quarter, {1, 0, 0}), 0.02F);
    }
  }
  return tanker;
}

glm::dmat4 place_of(int vehicle, double seconds) {
  // Steps of irrational size spread the circles evenly.
  const glm::dvec3 random =
      glm::fract(glm::dvec3(0.8191725, 0.6710436, 0.5497005) * (vehicle + 1.0));
  const double radius = 10 + 14 * random.z;
  const double angle = vehicle + (vehicle % 2 == 0 ? 9 : -9) * seconds / radius;
  const glm::dvec2 outwards(std::cos(angle), std::sin(angle));
  const glm::dvec2 ahead = glm::dvec2(-outwards.y, outwards.x) * (vehicle % 2 == 0 ? 2.5 : -2.5);
  const glm::dvec2 place = (glm::dvec2(random) - 0.5) * (side - 56) + outwards * radius;
  const glm::dvec3 x = glm::normalize(on_ground(place + ahead) - on_ground(place - ahead));
  const glm::dvec2 right = glm::dvec2(-ahead.y, ahead.x) / 2.5;
  const glm::dvec3 y =
      glm::normalize(glm::cross(on_ground(place + right) - on_ground(place - right), x));
  return {glm::dvec4(x, 0), glm::dvec4(y, 0), glm::dvec4(glm::cross(x, y), 0),
          glm::dvec4(on_ground(place), 1)};
}

}  // namespace

Traffic::Traffic(int cells, int vehicles)
    : vehicles_(vehicles),
      terrain_(scene_.cache(make_terrain(cells))),
      tanker_(scene_.cache(make_tanker())),
      soil_(scene_.cache(Material{.colour = glm::vec4(1), .roughness = 0.9F})),
      sun_(scene_.cache(Light{.colour = {1, 0.94F, 0.85F}, .direction = {0.7, -0.8, -0.3}})),
      tower_(scene_.cache(Viewpoint{.position = {0, 75, 150}, .target = {0, 0, 40}})),
      table_(scene_.cache(
          ViewVolume{.size = {side / 2, side / 2, 40}, .front = {0, 1, 0}, .up = {0, 0, -1}})) {
  for (const glm::vec3 colour : {glm::vec3(0.8, 0.06, 0.04), glm::vec3(0.9, 0.55, 0.04),
                                 glm::vec3(0.05, 0.25, 0.8), glm::vec3(0.85, 0.85, 0.85)}) {
    paints_.push_back(scene_.cache(Material{.colour = {colour, 1}}));
  }
}

Frame Traffic::frame_at(double seconds) {
  scene_.clear();
  scene_.look(tower_);
  scene_.survey(table_);
  scene_.activate(sun_);
  scene_.set_layer(Layer::background);
  scene_.bind(soil_);
  scene_.draw(terrain_);
  scene_.set_layer(Layer::foreground);
  for (int i = 0; i < vehicles_; ++i) {
    // The red ones are never left out, and the white ones go first.
    scene_.set_priority(critical_priority - 60 * (i % 4));
    scene_.bind(paints_[i % 4]);
    scene_.draw(tanker_, place_of(i, seconds));
  }
  return scene_.finish();
}
