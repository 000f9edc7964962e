#include "render/bake/moving_occlusion.h"

#include <algorithm>

#include "base/parallel.h"
#include "render/bake/tessellate.h"
#include "render/bake/vertex_smoothing.h"
#include "scene/geometry/geometry.h"

namespace epipole {

const std::vector<glm::vec2>& MovingSky::on_cpu() const {
  if (values_) return *values_;
  const auto& [receiver, moving, renderer, still] = recipe_;
  moving->draw(*renderer);
  std::vector<glm::vec2> values;
  moving->look_from(*receiver.mesh, receiver.world_from_mesh, values);
  if (still) {
    std::vector<glm::vec2> among_still;
    still->look_from(*receiver.mesh, receiver.world_from_mesh, among_still);
    std::ranges::transform(values, among_still, values.begin(), std::multiplies{});
  }
  if (!is_drawn_as_balls(*receiver.mesh)) smooth_over_triangles(*receiver.mesh, values);
  return values_.emplace(std::move(values));
}

std::vector<OccludedMesh> bake_moving_occlusion(const std::vector<Draw>& receivers,
                                                const MovingSky::Recipe& shared, double longest,
                                                bool defers) {
  longest = edge_limit(receivers, longest);
  if (!defers) shared.moving->draw(*shared.renderer);
  std::vector<OccludedMesh> result(receivers.size());
  parallel_for(receivers.size(), [&](std::size_t i) {
    MovingSky::Recipe recipe = shared;
    recipe.receiver = receivers[i];
    result[i].mesh = recipe.receiver.mesh = tessellate(receivers[i], longest);
    result[i].sky_visibility = std::make_shared<MovingSky>(std::move(recipe));
    if (!defers) std::ignore = result[i].sky_visibility->on_cpu();
  });
  return result;
}

}  // namespace epipole
