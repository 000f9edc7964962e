#include "cues/props.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "base/colour.h"
#include "epipole/shapes.h"
#include "scene/geometry/mesh_repair.h"

namespace epipole::cues {
namespace {

// Returns a colour that is lighter than a dark background, and darker than a light one.
glm::vec3 apart_from(const PropLook& look, float amount) {
  const bool dark = look.background.g < 0.3F;
  return glm::mix(look.background, glm::vec3(dark ? 1 : 0),
                  look.strength * (dark ? amount : std::min(2.5F * amount, 0.9F)));
}

Draw unlit_draw(Mesh mesh, glm::vec3 colour, const glm::dvec3& position, const glm::dvec3& scale) {
  repair(mesh);
  return {std::make_shared<Mesh>(std::move(mesh)),
          std::make_shared<Surface>(Surface{{.shading = Shading::unlit, .colour = {colour, 1}}}),
          std::make_shared<std::vector<Light>>(),
          glm::scale(glm::translate(glm::dmat4(1), position), scale)};
}

// Adds a chequered texture, with two by two squares for each unit of texture coordinates.
Draw chequered(Draw draw, float contrast) {
  if (contrast == 0) return draw;
  constexpr int side = 64;
  const Rgba8 darker = SrgbTables::get().encode(glm::vec3(1 - 0.22F * contrast));
  Texture texture{Image({side, side}, {255, 255, 255})};
  for (int i = 0; i < side * side; ++i) {
    if ((i % side < side / 2) == (i / side < side / 2)) texture.image.pixels()[i] = darker;
  }
  auto surface = std::make_shared<Surface>(*draw.surface);
  surface->textures[static_cast<std::size_t>(Slot::colour)] =
      std::make_shared<Texture>(std::move(texture));
  draw.surface = surface;
  return draw;
}

// Makes a disc of radius 1 that faces up. Rings keep its triangles compact, for baking.
Mesh disc() {
  constexpr std::uint32_t spokes = 96;
  constexpr std::uint32_t rings = 12;
  Mesh mesh;
  for (std::uint32_t i = 0; i < (rings + 1) * spokes; ++i) {
    const std::uint32_t ring = i / spokes;
    const glm::vec3 position =
        turn_about_y(360.0 * (i % spokes) / spokes)[2] * (static_cast<double>(ring) / rings);
    mesh.positions.push_back(position);
    mesh.uvs[0].push_back(glm::vec2(position.x, position.z) * 3.0F);
    const std::uint32_t next = ring * spokes + (i + 1) % spokes;
    if (ring > 0)
      mesh.indices.insert(mesh.indices.end(),
                          {i - spokes, i, next, i - spokes, next, next - spokes});
  }
  return mesh;
}

}  // namespace

Floor floor_under(const Box& scene) {
  const glm::dvec3 size = scene.size();
  return {{scene.centre().x, scene.low.y - 0.001 * glm::length(size), scene.centre().z},
          std::max(0.56 * std::hypot(size.x, size.z), 0.45 * size.y),
          std::max(1.15 * size.y, 0.3 * glm::length(size))};
}

Draw make_chequer(const Floor& floor, const PropLook& look) {
  return chequered(
      unlit_draw(disc(), apart_from(look, 0.15F), floor.centre, glm::dvec3(floor.radius)),
      look.pattern);
}

Draw make_room(const Floor& floor, const PropLook& look) {
  const auto height = static_cast<float>(floor.height / floor.radius);
  Mesh box = shapes::prism(4, std::numbers::sqrt2_v<float>, height);
  box.indices.resize(box.indices.size() - 6);  // The prism's last face is its top.
  std::ranges::reverse(box.indices);
  repair(box);
  for (std::size_t i = 0; i < box.positions.size(); ++i) {
    glm::vec3& position = box.positions[i];
    // The room's floor lies a little below any chequer.
    position.y += height / 2 - 0.002F;
    const glm::vec3 facing = glm::abs(box.normals[i]);
    const bool level = facing.y > 0.5F;
    box.uvs[0][i] =
        glm::vec2(facing.x > 0.5F ? position.z : position.x, level ? position.z : position.y) *
        3.0F;
    box.colours.emplace_back(glm::vec3(level ? 1 : facing.x > 0.5F ? 0.6F : 0.78F), 1);
  }
  return chequered(
      unlit_draw(std::move(box), apart_from(look, 0.15F), floor.centre, glm::dvec3(floor.radius)),
      look.pattern);
}

std::vector<Draw> make_drop_lines(std::span<const glm::dvec3> points, const Floor& floor,
                                  const PropLook& look) {
  const Draw rod = unlit_draw(shapes::prism(12, 1, 1), apart_from(look, 0.55F), {}, {});
  const double width = 0.005 * floor.radius;
  std::vector<Draw> draws;
  for (const glm::dvec3& point : points) {
    const double length = point.y + width - floor.centre.y;
    for (const glm::dvec3& size :
         {glm::dvec3(width, length, width), glm::dvec3(5 * width, width / 2, 5 * width)}) {
      const glm::dvec3 middle(point.x, floor.centre.y + size.y / 2, point.z);
      draws.emplace_back(rod).world_from_mesh =
          glm::scale(glm::translate(glm::dmat4(1), middle), size);
    }
  }
  return draws;
}

double reference_height(const Floor& floor) {
  const double most = 0.45 * std::min(floor.height, 2 * floor.radius);
  const double power = std::pow(10, std::floor(std::log10(most)));
  return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

std::vector<Draw> make_reference_objects(const Floor& floor, const glm::dvec3& towards_viewer,
                                         const PropLook& look) {
  const std::array bands{
      unlit_draw(shapes::prism(24, 1, 1), apart_from(look, 0.75F), {}, {}),
      unlit_draw(shapes::prism(24, 1, 1),
                 glm::mix(look.background, {0.6F, 0.07F, 0.04F}, look.strength), {}, {})};
  const glm::dvec3 size(0.022 * floor.radius, reference_height(floor) / 5, 0.022 * floor.radius);
  const double facing = glm::degrees(std::atan2(towards_viewer.x, towards_viewer.z));
  std::vector<Draw> draws;
  for (int post = 0; post < 6; ++post) {
    const glm::dvec3 foot =
        floor.centre + turn_about_y(facing + 110 + 28 * post)[2] * (0.96 * floor.radius);
    for (int band = 0; band < 5; ++band) {
      draws.emplace_back(bands[band % 2]).world_from_mesh = glm::scale(
          glm::translate(glm::dmat4(1), foot + glm::dvec3(0, (band + 0.5) * size.y, 0)), size);
    }
  }
  return draws;
}

}  // namespace epipole::cues
