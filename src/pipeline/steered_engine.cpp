#include "pipeline/steered_engine.h"

#include <algorithm>

#include "base/fail.h"

namespace epipole {

using cues::Method;

void SteeredEngine::steer(const Display& display, const CueOptions& cues,
                          const CameraOptions& camera, bool follows_face) {
  validate(camera);
  planner_ = cues::Planner(cues);
  options_.cues = cues;
  options_.camera = camera;
  audience_.follows_face = follows_face;
  settled_ = false;
  if (&display.model() == &display_.model()) return;
  // A change of size alone is left to the load, or dragging the window's edge would take minutes.
  if (display.model().name != display_.model().name) costs_ = {};
  shot_.reset();
  situation_.reset();
  display_ = display;
  set_up_easels();
}

void SteeredEngine::aim(const std::optional<CameraOptions>& camera, bool arrived) {
  if (camera == camera_ && (has_arrived_ || !arrived)) return;
  if (!camera) settled_ = false;
  camera_ = camera;
  has_arrived_ = arrived;
  is_behind_ = camera.has_value();
}

double SteeredEngine::cost_of(const cues::Plan& plan, Stopwatch& /*stopwatch*/) {
  return costs_.estimate(plan, std::bind_front(&SteeredEngine::try_out, this));
}

void SteeredEngine::report_costs() {
  for (std::size_t i = 0; i < cues::method_count; ++i) advice_.methods[i].cost = costs_.cost_of(i);
}

void SteeredEngine::finish_fitting() {
  report_costs();
  is_behind_ = camera_.has_value();
}

void SteeredEngine::follow_load(const Frame& frame, bool has_risen) {
  const cues::MethodSet before = plan_.methods;
  choose_methods({}, [&](cues::Plan plan, const cues::Planner::Measure& measure) {
    constexpr double beyond_any_budget = 1e12;
    if (has_risen && (plan.methods & ~before).any()) return beyond_any_budget;
    if (!has_risen) plan.methods |= before;
    return measure(plan);
  });
  report_costs();
  if (plan_.methods != before) finish_shot(frame, nullptr);
}

Easels::Easel& SteeredEngine::paint(const Frame& given, double turn, const Handling& handling) {
  const Frame frame = drawable(given);
  arena_.execute([&] {
    settle(frame);
    if (const auto change = std::exchange(has_load_risen_, {}); change && settled_)
      follow_load(frame, *change);
    if (std::exchange(is_behind_, false)) {
      if (has_arrived_ && director_) {
        finish_shot(frame, &*camera_);
      } else {
        shot_->follow(*camera_);
      }
    }
    if (handling.plain) {
      const auto kept = cues::MethodSet(cues::basic_methods).set(index_of(Method::face_tracking));
      draw(frame,
           {.plan = {plan_.methods & kept, plan_.settings}, .turn = turn, .handling = handling});
      return;
    }
    milliseconds_ = draw(frame, {.plan = plan_, .turn = turn, .handling = handling});
    if (!governor_ || !settled_ || handling.resting) return;
    // Methods go first, then fineness, and only then draws.
    if (!can_shed_methods() && (!handling.can_coarsen || work_.dropped_draws > 0))
      governor_->note(milliseconds_);
    if (handling.coarseness == 0 && work_.dropped_draws == 0 &&
        costs_.note(plan_.methods, milliseconds_, 1000 / options_.cues.fps))
      has_load_risen_ = milliseconds_ > 1000 / options_.cues.fps;
  });
  return *easel_;
}

void SteeredEngine::measure_costs() {
  arena_.execute([&] {
    const auto trial = std::bind_front(&SteeredEngine::try_out, this);
    for (std::size_t i = 0; i < advice_.methods.size(); ++i) {
      MethodAdvice& method = advice_.methods[i];
      cues::Plan plan = plan_;
      if (method.verdict != Verdict::unsuitable) plan.methods.set(i);
      costs_.estimate(plan, trial);
      method.cost = costs_.cost_of(i);
    }
  });
}

bool SteeredEngine::can_shed_methods() const {
  return governor_ &&
         std::ranges::count(advice_.methods, Verdict::chosen, &MethodAdvice::verdict) > 0;
}

Viewpoint SteeredEngine::camera(const Frame& frame) const {
  return shot_->camera_of(shot_->window(frame, 0));
}

std::optional<Viewpoint> SteeredEngine::camera_focused_on(const Frame& frame, int view,
                                                          glm::dvec2 place) {
  if (!director_) return std::nullopt;
  const std::size_t across = rig_.lines[0].slopes.size();
  ViewLine line = rig_.lines[view / across];
  line.slopes = {line.slopes[view % across]};
  const glm::ivec2 size(512, 512);
  const glm::ivec2 pixel = glm::clamp(glm::ivec2(place * glm::dvec2(size)), {0, 0}, size - 1);
  // A click just beside something thin means that thing.
  const Rect around = Rect{pixel, pixel + 1}.grown({2, 2}).within({{0, 0}, size});
  Views seen(size, 1, true, false);
  renderer_->draw(
      director_->with_floors(drawable(frame), plan_, style_for(frame, line.window, 0).background),
      {size, {line}}, {.scene_light_scale = 0}, seen, {{around}});
  float z = seen.depths[0].at(pixel.x, pixel.y);
  for (int y = around.low.y; y < around.high.y && z == no_depth; ++y)
    z = *std::max_element(seen.depths[0].row(y) + around.low.x,
                          seen.depths[0].row(y) + around.high.x);
  Window window = shot_->window(frame, 0);
  const double depth = z * line.window.half_height / window.half_height;
  if (z == no_depth || depth * window.perspective > 0.99) return std::nullopt;
  move_focal_plane(window, depth);
  return shot_->camera_of(window);
}

}  // namespace epipole
