#pragma once

#include <map>

#include "cues/planner.h"
#include "cues/props.h"
#include "epipole/pipeline.h"
#include "pipeline/steps/scene_occlusion.h"
#include "render/bake/contact_shadow.h"
#include "render/bake/lamp_shadows.h"
#include "render/bake/shadow_map.h"
#include "render/effects/effects.h"

namespace epipole {

/// Carries out a plan: adds its props to a frame, and sets the style. What no view changes, such as
/// occlusion and the shadow map, is made again only when its inputs change.
class CueApplier {
 public:
  /// Says what is baked, and how.
  struct Options {
    Accelerations accelerations{};
    /// These are left out of the bounds.
    std::optional<Outliers> outliers{};
    SceneOcclusion::StandIn stand_in{};
    /// This leaves to the GPU renderer the bakes that change from frame to frame.
    bool is_for_gpu = false;
  };

  /// Props are sized for this frame, and objects keep its numbers while the count of draws does.
  CueApplier(const Frame& frame, Renderer& renderer, Options options);
  CueApplier(const Frame& frame, Renderer& renderer);

  [[nodiscard]] const cues::Objects& objects() const { return first_objects_; }
  [[nodiscard]] const cues::Floor& floor() const { return floor_; }
  /// Returns whether the scene is a room or a sky box that light from outside can enter.
  [[nodiscard]] bool lets_light_in() const { return !blocks_from_behind_ || sky_box_; }

  /// Returns the frame with the plan's props, and completes `style`, which must already have its
  /// lighting and background.
  Frame apply(Frame frame, const cues::Plan& plan, const FocalPlane& focal_plane, Style& style);

  /// Returns the frame with only the plan's floors added.
  Frame with_floors(Frame frame, const cues::Plan& plan, const glm::vec4& background);

 private:
  void notice_changes(const Frame& frame);
  const cues::Objects& current_objects();
  /// Returns the objects that a plan's numbers refer to.
  const cues::Objects& numbered_objects();
  std::size_t object_of(std::size_t draw) { return numbered_objects().of_draw[draw]; }
  /// Returns whether one of the last frame's own draws stands in the way of light.
  [[nodiscard]] bool casts_shadows(std::size_t draw) const;
  void add_markers(const cues::Plan& plan, const FocalPlane& focal_plane,
                   const glm::vec4& background, Frame& frame);
  void add_occlusion(const cues::Plan& plan, Frame& frame, Style& style);
  void add_shadow(const cues::Plan& plan, const Frame& frame, std::size_t floors, Style& style);
  void add_ground(const cues::Plan& plan, Style& style);

  Renderer& renderer_;
  Accelerations accelerations_;
  cues::ObjectFinder finder_;
  cues::Objects first_objects_;
  /// These bounds hold the whole motion.
  Box bounds_;
  cues::Floor floor_;
  /// This is false for a room or a sky box, whose walls let in light as they let in the view.
  bool blocks_from_behind_;
  /// This is the number of the draw that is a sky box, if there is one.
  std::optional<std::size_t> sky_box_;
  /// Floors are kept by method, strength and pattern.
  std::map<std::tuple<cues::Method, float, float>, Draw> floors_;

  /// These are the last frame's own draws, and the objects that were found in them.
  Frame scene_;
  std::optional<cues::Objects> objects_;
  /// Until this is set, those are the first frame and its objects.
  bool has_changed_ = false;
  SceneOcclusion occlusion_;
  ShadowMapper shadows_;
  LampShadowMapper lamp_shadows_;
  ContactShadow contact_shadow_;
};

Effects effects_of(const cues::Plan& plan);

}  // namespace epipole
