#include "pipeline/steps/planning.h"

#include <algorithm>

namespace epipole {
namespace {

bool has_dark_background(const RenderOptions& options) {
  const BackdropOptions& backdrop = options.backdrop;
  const glm::vec3 colour =
      glm::max(glm::vec3(options.background), backdrop.bottom_colour.value_or(glm::vec3(0)));
  return !backdrop.picture && !backdrop.shows_environment &&
         std::max({colour.r, colour.g, colour.b}) < 0.12F;
}

}  // namespace

cues::Situation situation_of(const Frame& frame, const FittedCamera& camera,
                             const RenderOptions& options, const Audience& audience,
                             FramePreparer& preparer) {
  const FocalPlane focal_plane = camera.focal_plane(frame, 0);
  const Style style = preparer.style_for(frame, camera, focal_plane, 0);
  return {.display = camera.display().model(),
          .focal_plane = focal_plane,
          .range = camera.range(),
          .depth = camera.depth(),
          .lights = style.scene_light_scale > 0 ? *frame.draws.front().lights : style.lights,
          .moving = options.camera.turntable || options.cues.motion_frames > 1,
          .turntable = options.camera.turntable,
          .interactive = options.cues.interactive || audience.steers,
          .orthographic = options.camera.orthographic,
          .overlay = options.background.a == 0,
          .in_window = audience.steers,
          .follows_face = audience.follows_face,
          .has_paths = preparer.had_paths(),
          .is_linear = audience.wants_linear,
          .is_surrounding = audience.is_surrounded,
          .has_dark_background = has_dark_background(options),
          .has_named_task = !options.cues.tasks.empty(),
          .lets_light_in = preparer.scene().lets_light_in()};
}

bool Choice::has_optional_methods() const {
  return std::ranges::count(advice.methods, Verdict::chosen, &MethodAdvice::verdict) > 0;
}

Choice choose_methods(const cues::Planner& planner, const Frame& frame, const CueApplier& scene,
                      const cues::Situation& situation, const cues::Planner::Measure& measure,
                      const Warn& warn) {
  auto [plan, advice] = planner.plan(frame, scene.objects(), situation, measure, warn);
  if (has(plan.methods, cues::Method::reference_objects))
    advice.reference_height = reference_height(scene.floor());
  return {std::move(plan), std::move(advice)};
}

}  // namespace epipole
