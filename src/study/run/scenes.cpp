#include "study/run/scenes.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/noise.hpp>

#include "epipole/shapes.h"
#include "jobs/inputs/file_scene.h"
#include "scene/model/model_data.h"
#include "study/design/seeded_random.h"

namespace epipole::study {
namespace {

glm::dmat4 at(const glm::dvec3& position) { return glm::translate(glm::dmat4(1), position); }

glm::dmat4 tumbled(SeededRandom& random) {
  const glm::dvec3 axis{random.normal(), random.normal(), random.normal()};
  return glm::rotate(glm::dmat4(1), random.between(0, 2 * pi), axis);
}

Frame frame_of(ModelData data) {
  Scene scene;
  const Model model = cache_model(scene, std::move(data), {});
  scene.clear();
  model.draw(scene);
  return scene.finish();
}

// Scatters objects of one size, and keeps them clear of one another.
ModelData scattered_objects(SeededRandom& random) {
  ModelData data;
  std::vector<glm::dvec3> places;
  while (places.size() < 12) {
    const glm::dvec3 place{random.between(-2.2, 2.2), random.between(0, 1.5),
                           random.between(-1.6, 1.6)};
    if (std::ranges::any_of(
            places, [&](const glm::dvec3& other) { return glm::distance(place, other) < 1.1; }))
      continue;
    places.push_back(place);
    data.add(shapes::torus(0.2F, 0.09F, 48, 24), {}, at(place) * tumbled(random));
  }
  return data;
}

Mesh crumpled_ball() {
  Mesh mesh = shapes::sphere(0.6F, 192);
  for (glm::vec3& position : mesh.positions)
    position *= 1.1F - 0.3F * std::abs(glm::simplex(1.7F * position)) +
                0.03F * glm::simplex(7.0F * position);
  mesh.normals.clear();
  return mesh;
}

Mesh twisted_ring() {
  Mesh mesh = shapes::torus(0.5F, 0.2F, 256, 96);
  for (glm::vec3& position : mesh.positions) {
    const glm::vec3 core = 0.5F * glm::normalize(glm::vec3(position.x, 0, position.z));
    const glm::vec3 out = position - core;
    const float phase =
        3 * std::atan2(out.y, 2 * glm::dot(out, core)) + 5 * std::atan2(position.z, position.x);
    position = core + out * (0.6F + 0.5F * std::abs(std::sin(phase / 2)));
  }
  mesh.normals.clear();
  return mesh;
}

ModelData detailed_shapes() {
  const auto tipped = [](double degrees) {
    return glm::rotate(glm::dmat4(1), glm::radians(degrees), glm::dvec3(1, 0, 0));
  };
  ModelData data;
  data.add(twisted_ring(), {}, at({-1.5, 0.66, 0.1}) * tipped(60));
  data.add(crumpled_ball(), {}, at({0, 0.66, 0}));
  data.add(shapes::gear(20, 0.68F, 0.25F), {},
           at({1.5, 0.66, -0.1}) * glm::dmat4(turn_about_y(-20)) * tipped(65));
  return data;
}

// The screen is 2 high, and passes through the origin. Most of the frame lies behind it, where
// two eyes fuse the most.
const Box bars{{-0.85, -0.45, -1.5}, {0.85, 0.5, 0.3}};
constexpr double ball_radius = 0.11;

Viewpoint viewpoint_for(double view_angle) {
  const double tilt = glm::radians(14.0);
  const glm::dvec3 target(0, -0.1, 0);
  return {target + glm::dvec3(0, std::sin(tilt), std::cos(tilt)) / tan_of_half(view_angle),
          target,
          {0, 1, 0},
          view_angle};
}

// Each ball is given by its middle and its radius.
Frame balls_in_frame(const std::vector<glm::dvec4>& balls, double view_angle) {
  constexpr double thickness = 0.014;
  ModelData data;
  for (int i = 0; i < 8; ++i) {
    const int axis = i < 4 ? 2 : 1;
    glm::dvec3 middle = bars.corner(i < 4 ? i : (i & 1) + 2 * (i & 2));
    glm::dvec3 size(thickness);
    middle[axis] = bars.centre()[axis];
    size[axis] += bars.size()[axis];
    data.add(shapes::cube(),
             {.colour = i < 4 ? glm::vec4(0.8F, 0.06F, 0.04F, 1) : glm::vec4(0.08F, 0.25F, 0.9F, 1),
              .roughness = 1},
             glm::scale(at(middle), size));
  }
  for (const glm::dvec4& ball : balls)
    data.add(shapes::sphere(static_cast<float>(ball.w)), {}, at(ball));
  Frame frame = frame_of(std::move(data));
  frame.viewpoint = viewpoint_for(view_angle);
  return frame;
}

}  // namespace

Frame depth_scene(double depth, std::uint32_t seed, double view_angle) {
  SeededRandom random{seed};
  const glm::dvec3 place{
      random.between(bars.low.x + 2 * ball_radius, bars.high.x - 2 * ball_radius),
      random.between(bars.low.y + 2 * ball_radius, bars.high.y - 2 * ball_radius),
      glm::mix(bars.high.z, bars.low.z, depth)};
  return balls_in_frame({{place, ball_radius}}, view_angle);
}

Frame pair_scene(double lead, std::uint32_t seed, double view_angle) {
  SeededRandom random{seed};
  const double middle = random.between(std::abs(lead) / 2, 1 - std::abs(lead) / 2);
  std::vector<glm::dvec4> balls;
  // Sizes, heights and places vary, so that no one measure of the flat picture gives the answer.
  for (const double side : {-1, 1}) {
    const double x = side * random.between(0.25, 0.55);
    const double y = random.between(bars.low.y + 2 * ball_radius, bars.high.y - 2 * ball_radius);
    balls.emplace_back(x, y, glm::mix(bars.high.z, bars.low.z, middle + side * lead / 2),
                       ball_radius * std::exp(random.between(-0.25, 0.25)));
  }
  return balls_in_frame(balls, view_angle);
}

Frame rated_scene(const Block& block, std::uint32_t seed, const Warn& warn) {
  if (block.built_in.empty()) return load_frame(block.scene, warn);
  SeededRandom random{seed};
  return frame_of(block.built_in == "objects" ? scattered_objects(random) : detailed_shapes());
}

}  // namespace epipole::study
