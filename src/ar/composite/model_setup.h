#pragma once

#include "ar/composite/compositor.h"
#include "ar/composite/retoucher.h"
#include "jobs/inputs/input_source.h"
#include "scene/solids.h"

namespace epipole::ar {

/// Stands a job's scene on the board, in its light, and keeps that up to date.
class ModelSetup {
 public:
  /// Loads the models and the map. `job` and `renderer` must outlive it. Throws OptionError or
  /// Error.
  ModelSetup(const CompositeJob& job, Renderer& renderer, const Warn& warn);

  /// Call this once, with the first frame that has a pose. `board` is the board's size in metres.
  void settle(glm::dvec2 board, const vision::BoardPose& pose, const vision::Lens& lens,
              glm::vec3 ground_albedo);
  /// Takes the scene's next frame, if there is one. Returns null while the scene has no draws.
  const BakedModel* advance();
  /// Returns the time of the last bake that was not hasty.
  [[nodiscard]] double baking_seconds() const { return baking_seconds_; }
  /// Returns the length of the model's longest side, in metres on the board.
  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] std::size_t triangles() const { return triangles_; }

 private:
  /// Returns the scale at which the model fits the board, and its top fits in the first picture.
  [[nodiscard]] double fitting_scale(const glm::dvec3& size) const;
  glm::dmat4 placement_of(const Frame& frame);

  const CompositeJob& job_;
  Renderer& renderer_;
  /// Turns points and lines into triangles, which baking needs.
  Solids solids_;
  Retoucher retoucher_;
  HdrImage map_;
  InputSource source_;

  glm::dvec2 board_{0};
  vision::BoardPose first_pose_;
  vision::Lens lens_;
  double length_ = 0;
  /// The angle about +y from +z to the first frame's camera, in degrees.
  double heading_ = 0;
  SceneLighting scene_lighting_;
  std::optional<glm::dmat4> world_from_model_;
  std::optional<Frame> shown_;
  std::optional<BakedModel> baked_model_;
  double baking_seconds_ = 0;
  std::size_t triangles_ = 0;
};

}  // namespace epipole::ar
