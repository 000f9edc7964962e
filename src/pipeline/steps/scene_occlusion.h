#pragma once

#include <functional>
#include <map>

#include "cues/planner.h"
#include "render/bake/moving_occlusion.h"

namespace epipole {

/// Keeps the ambient occlusion of one scene's frames, and bakes only what has changed.
///
/// The background layer, or the whole of a scene that has none, is baked finely. The parts that an
/// animation moves are baked coarsely for each frame, and do not darken the rest. So a frame's
/// result never depends on the frames before it.
class SceneOcclusion {
 public:
  /// Returns a cheaper mesh that hides about as much of the sky, or else the same mesh.
  using StandIn = std::function<std::shared_ptr<const Mesh>(const std::shared_ptr<const Mesh>&)>;

  /// `bounds` hold the whole motion. `blocks_from_behind` is as in SkyMaps. `stand_in` may be
  /// empty. With `defers`, the occlusion of what moves is left to the GPU renderer.
  SceneOcclusion(Renderer& renderer, const Box& bounds, bool blocks_from_behind, StandIn stand_in,
                 bool defers);

  /// Returns each draw's occlusion, or null if it gets none. The pointers last until the next call.
  /// The frame's first `own` draws make up `objects`, and the rest are floors, which hide nothing.
  std::vector<const OccludedMesh*> find(const Frame& frame, std::size_t own,
                                        const cues::Objects& objects,
                                        std::optional<std::size_t> sky_box);

 private:
  /// Lists some draws of a frame.
  struct Selection {
    std::vector<std::size_t> numbers;
    std::vector<Draw> receivers;
    /// These are the receivers that are not floors.
    std::vector<Draw> occluders;
  };

  SkyMaps sky_maps_of(const std::vector<Draw>& draws, const Box& bounds, int side);
  const std::vector<OccludedMesh>& bake_still(const Selection& still, const Box& bounds,
                                              bool keeps_maps);
  const std::vector<OccludedMesh>& bake_moving(const Selection& moving, const Box& bounds);

  Renderer& renderer_;
  double diagonal_;
  bool blocks_from_behind_;
  StandIn stand_in_;
  bool defers_;

  std::vector<Draw> still_draws_;
  /// The still draws' occlusion is kept for each set of floors that receives it too.
  std::map<std::vector<const Mesh*>, std::vector<OccludedMesh>> still_;
  /// What moves gets part of its occlusion from these maps.
  std::shared_ptr<const SkyMaps> still_maps_;
  std::vector<Draw> moving_draws_;
  std::vector<OccludedMesh> moving_;
};

}  // namespace epipole
