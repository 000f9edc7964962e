#include "cues/objects.h"

#include <algorithm>
#include <numeric>

#include "base/disjoint_sets.h"
#include "scene/geometry/bounds.h"

namespace epipole::cues {
namespace {

bool is_authored(const Draw& draw) {
  const Material& material = draw.surface->material;
  const glm::vec3 colour = material.colour;
  const float brightest = std::max({colour.r, colour.g, colour.b});
  const bool light_grey =
      brightest > 0.2F && std::min({colour.r, colour.g, colour.b}) > 0.8F * brightest;
  return !light_grey || !draw.mesh->colours.empty() || material.metallic > 0.6F ||
         material.transmission > 0 || material.alpha_mode != AlphaMode::opaque ||
         material.shading == Shading::unlit || material.emissive != glm::vec3(0) ||
         std::ranges::any_of(draw.surface->textures,
                             [](const auto& texture) { return texture != nullptr; });
}

DisjointSets link_touching(const std::vector<Box>& boxes, double gap) {
  DisjointSets touching(boxes.size());
  std::vector<std::size_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return boxes[i].low.x; });
  // Looking only so far ahead keeps a scene of very many draws from taking quadratic time.
  const std::size_t max_neighbours = std::max<std::size_t>(16, 20'000'000 / (boxes.size() + 1));
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Box& box = boxes[order[i]];
    for (std::size_t j = i + 1; j < std::min(order.size(), i + max_neighbours); ++j) {
      const Box& other = boxes[order[j]];
      if (other.low.x > box.high.x + gap) break;
      if (glm::any(
              glm::greaterThan(glm::max(box.low, other.low), glm::min(box.high, other.high) + gap)))
        continue;
      touching.join(order[i], order[j]);
    }
  }
  return touching;
}

}  // namespace

Objects ObjectFinder::find(const Frame& frame) {
  Objects objects;
  std::vector<Box> boxes(frame.draws.size());
  std::vector<glm::dvec3> feet(boxes.size());
  // So many draws are small ones, which take less time to measure than memory to remember.
  constexpr std::size_t max_remembered = 100'000;
  draws_.resize(boxes.size() > max_remembered ? 1 : boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Draw& draw = frame.draws[i];
    Measured& measured = draws_[i % draws_.size()];
    if (measured.mesh != draw.mesh || measured.world_from_mesh != draw.world_from_mesh) {
      measured = {draw.mesh, draw.world_from_mesh};
      for_each_extreme(*draw.mesh, draw.world_from_mesh, [&](glm::dvec3 point) {
        if (outliers_ && !outliers_->fence.contains(point))
          point = glm::clamp(point, outliers_->bounds.low, outliers_->bounds.high);
        measured.box.add(point);
        if (point.y < measured.foot.y) measured.foot = point;
      });
    }
    boxes[i] = measured.box;
    feet[i] = measured.foot;
    objects.bounds.add(boxes[i]);
    (draw.layer == Layer::background ? objects.background : objects.foreground).add(boxes[i]);
    const Material& material = draw.surface->material;
    if (material.transmission > 0.5F ||
        (material.alpha_mode == AlphaMode::blend && material.colour.a < 0.5F))
      objects.glass.add(boxes[i]);
  }
  DisjointSets touching = link_touching(boxes, 0.002 * glm::length(objects.bounds.size()));
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const std::size_t first = touching.root(i);
    if (first == i) objects.list.emplace_back();
    objects.of_draw.push_back(first == i ? objects.list.size() - 1 : objects.of_draw[first]);
    Object& object = objects.list[objects.of_draw[i]];
    object.bounds.add(boxes[i]);
    if (feet[i].y < object.foot.y) object.foot = feet[i];
    object.authored |= is_authored(frame.draws[i]);
    object.has_colour_map |= frame.draws[i].surface->texture(Slot::colour) != nullptr;
    object.has_normal_map |= frame.draws[i].surface->texture(Slot::normal) != nullptr;
  }
  return objects;
}

}  // namespace epipole::cues
