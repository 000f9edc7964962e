#pragma once

#include "ar/composite/model_shadow.h"
#include "ar/composite/retoucher.h"
#include "jobs/inputs/input_source.h"
#include "scene/solids.h"
#include "vision/markers/lens.h"

namespace epipole::ar {

/// A scene's y axis points out of the printed sheet, and its -z axis points up the sheet.
inline const glm::dmat3 board_from_world(1, 0, 0, 0, 0, 1, 0, -1, 0);

/// Returns the angle about +y from +z to a camera, in steps of five degrees.
double heading_of(const vision::BoardPose& pose);

/// Gives a job's scene as it stands on the board, in its light, and keeps its shadow up to date.
class PlacedSource final : public Source {
 public:
  /// Loads the models. `job` must outlive it. With `animates`, their animations play. Throws
  /// OptionError or Error.
  PlacedSource(const CompositeJob& job, bool animates, const Warn& warn);

  /// Call this once, with the first frame that has a pose. `board` is the board's size in metres.
  /// Until then there is no frame.
  void settle(glm::dvec2 board, const vision::BoardPose& pose, const vision::Lens& lens,
              SceneLighting lighting);
  SourceFrame frame_at(double seconds) override;

  /// These describe the last frame. The bounds are empty while it has no draws.
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] const ModelShadow& shadow() const { return shadow_; }
  /// Returns the length of the model's longest side, in metres on the board.
  [[nodiscard]] double length() const { return length_; }
  /// Adds the triangles, and what the last bake of a new scene took.
  void describe_to(CompositeReport& report) const;

 private:
  /// Returns the scale at which the model fits the board, and its top fits in the first picture.
  [[nodiscard]] double fitting_scale(const glm::dvec3& size) const;
  glm::dmat4 placement_of(const Frame& frame);
  [[nodiscard]] Frame placed(Frame frame) const;
  void take(const Frame& next);

  const CompositeJob& job_;
  std::unique_ptr<Renderer> baker_;
  /// Turns lines into triangles, which baking needs.
  Solids solids_;
  Retoucher retoucher_;
  InputSource source_;
  Frame stand_in_;

  glm::dvec2 board_{0};
  vision::BoardPose first_pose_;
  vision::Lens lens_;
  double length_ = 0;
  SceneLighting lighting_;
  /// This is null until settle() is called.
  std::shared_ptr<const std::vector<Light>> lights_;
  std::optional<glm::dmat4> world_from_model_;
  /// These are the scene's last frame as it came, and as it is given on.
  std::optional<Frame> given_;
  Frame frame_;
  Box bounds_;
  ModelShadow shadow_;
  std::size_t triangles_ = 0;
  double baking_seconds_ = 0;
  bool was_cached_ = false;
};

}  // namespace epipole::ar
