#include "pipeline/steps/scene_occlusion.h"

#include "render/bake/casters.h"
#include "scene/geometry/media.h"

namespace epipole {

SceneOcclusion::SceneOcclusion(Renderer& renderer, const Box& bounds, bool blocks_from_behind,
                               StandIn stand_in, bool defers)
    : renderer_(renderer),
      diagonal_(glm::length(bounds.size())),
      blocks_from_behind_(blocks_from_behind),
      stand_in_(std::move(stand_in)),
      defers_(defers) {}

SkyMaps SceneOcclusion::sky_maps_of(const std::vector<Draw>& draws, const Box& bounds, int side) {
  Frame occluders;
  for (const Draw& draw : draws) {
    if (!blocks_light(draw)) continue;
    occluders.draws.push_back(draw);
    if (stand_in_) occluders.draws.back().mesh = stand_in_(draw.mesh);
  }
  return {std::move(occluders), bounds, {blocks_from_behind_, side}};
}

const std::vector<OccludedMesh>& SceneOcclusion::bake_still(const Selection& still,
                                                            const Box& bounds, bool keeps_maps) {
  std::vector<const Mesh*> floors;
  for (const Draw& floor : std::span(still.receivers).subspan(still.occluders.size()))
    floors.push_back(floor.mesh.get());
  // Planning tries four sets of floors, but a slider can make hundreds.
  if (still_.size() >= 6 && !still_.contains(floors)) still_.clear();
  if (!still_.contains(floors) || (keeps_maps && !still_maps_)) {
    still_maps_.reset();
    SkyMaps maps = sky_maps_of(still.occluders, bounds, SkyMaps::Options{}.side);
    maps.draw(renderer_);
    still_[floors] = bake_occlusion(still.receivers, maps);
    if (keeps_maps) still_maps_ = std::make_shared<SkyMaps>(std::move(maps));
  }
  return still_[floors];
}

const std::vector<OccludedMesh>& SceneOcclusion::bake_moving(const Selection& moving,
                                                             const Box& bounds) {
  // These are coarse enough to be made for every frame.
  constexpr int map_side = 80;
  constexpr double edges_in_diagonal = 24;
  if (moving_.empty() || !same_casters(moving.receivers, moving_draws_)) {
    moving_.clear();
    moving_draws_ = moving.receivers;
    const auto maps = std::make_shared<SkyMaps>(sky_maps_of(moving.occluders, bounds, map_side));
    moving_ = bake_moving_occlusion(moving.receivers, {{}, maps, &renderer_, still_maps_},
                                    diagonal_ / edges_in_diagonal, defers_);
  }
  return moving_;
}

std::vector<const OccludedMesh*> SceneOcclusion::find(const Frame& frame, std::size_t own,
                                                      const cues::Objects& objects,
                                                      std::optional<std::size_t> sky_box) {
  const bool is_animated = frame.motion != nullptr;
  const bool has_background = !objects.background.empty();
  Selection still;
  Selection moving;
  for (std::size_t i = 0; i < frame.draws.size(); ++i) {
    const Draw& draw = frame.draws[i];
    const bool is_still =
        has_background ? i >= own || draw.layer == Layer::background : !is_animated;
    if (i == sky_box || draws_medium(draw) || !(is_still || is_animated)) continue;
    Selection& selection = is_still ? still : moving;
    selection.numbers.push_back(i);
    selection.receivers.push_back(draw);
    if (i < own) selection.occluders.push_back(draw);
  }
  if (!same_casters(still.occluders, still_draws_)) {
    still_.clear();
    still_maps_.reset();
    moving_.clear();
    still_draws_ = still.occluders;
  }

  std::vector<const OccludedMesh*> found(frame.draws.size());
  const auto give = [&](const Selection& selection, const std::vector<OccludedMesh>& baked) {
    for (std::size_t k = 0; k < baked.size(); ++k) found[selection.numbers[k]] = &baked[k];
  };
  if (!still.numbers.empty())
    give(still,
         bake_still(still, has_background ? objects.background : objects.bounds, is_animated));
  if (!moving.numbers.empty()) give(moving, bake_moving(moving, objects.foreground));
  return found;
}

}  // namespace epipole
