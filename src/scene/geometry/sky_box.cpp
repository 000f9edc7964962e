#include "scene/geometry/sky_box.h"

#include <algorithm>

#include "scene/geometry/geometry.h"

namespace epipole {

std::optional<SkyBox> find_sky_box(const Frame& frame) {
  const auto is_unlit_surface = [](const Draw& draw) {
    const Material& material = draw.surface->material;
    return material.shading == Shading::unlit && material.alpha_mode == AlphaMode::opaque &&
           draw.mesh->primitive == Primitive::triangles;
  };
  if (frame.draws.size() < 2 || std::ranges::none_of(frame.draws, is_unlit_surface))
    return std::nullopt;
  std::vector<Box> boxes;
  boxes.reserve(frame.draws.size());
  for (const Draw& draw : frame.draws)
    boxes.push_back(bounds_of(*draw.mesh).transformed(draw.world_from_mesh));
  const auto diagonal = [](const Box& box) { return glm::length(box.size()); };
  const auto largest = std::ranges::max_element(boxes, {}, diagonal);
  SkyBox sky{static_cast<std::size_t>(largest - boxes.begin())};
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (i != sky.draw) sky.contents.add(boxes[i]);
  }
  // The sky keeps well clear of its contents, on all sides but below.
  const glm::dvec3 clearance = sky.contents.size() / 2.0 + diagonal(sky.contents) / 4;
  const bool holds = largest->contains(sky.contents.high + clearance) &&
                     largest->contains(sky.contents.low - clearance * glm::dvec3(1, -1, 1));
  // Many small triangles are a scan, with something inside it.
  constexpr std::size_t max_sky_corners = 60'000;
  const Draw& draw = frame.draws[sky.draw];
  if (!holds || !is_unlit_surface(draw) || draw.mesh->indices.size() > max_sky_corners)
    return std::nullopt;
  return sky;
}

}  // namespace epipole
