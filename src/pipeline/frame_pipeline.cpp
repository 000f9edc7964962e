#include "pipeline/frame_pipeline.h"

#include <cassert>
#include <chrono>

#include "base/option_ranges.h"
#include "display/rig_check.h"
#include "render/cpu/slice_renderer.h"
#include "render/media/media_renderer.h"
#include "scene/annotations.h"
#include "scene/geometry/media.h"

namespace epipole {
namespace {

using cues::Method;

const RenderOptions& validated(const RenderOptions& options) {
  check_option(options.anti_aliasing, ranges::anti_aliasing);
  check_option(options.exposure, ranges::exposure);
  check_option(options.threads, ranges::threads);
  for (int k = 0; k < 4; ++k) check_option(options.background[k], 0, 1, "the background colour");
  validate(options.camera);
  return options;
}

int concurrency_for(int threads) {
  return threads > 0 ? std::min(threads, tbb::this_task_arena::max_concurrency())
                     : tbb::task_arena::automatic;
}

}  // namespace

FramePipeline::FramePipeline(Display display, const RenderOptions& options, Warn warn,
                             std::shared_ptr<gpu::Context> context)
    : options_(validated(options)),
      warn_(std::move(warn)),
      arena_(concurrency_for(options.threads)),
      cpu_(with_media(make_slice_renderer())),
      planner_(options.cues),
      preparer_(options, cpu_),
      targets_(std::move(display), options, cpu_, std::move(context)) {}

void FramePipeline::configure(const Display& display, const CueOptions& cues,
                              const CameraOptions& camera, const Audience& audience) {
  const DisplayModel& before = targets_.display().model();
  const bool has_new_display = &display.model() != &before;
  if (!has_new_display && cues == options_.cues && camera == options_.camera &&
      audience == audience_)
    return;
  validate(camera);
  if (cues != options_.cues) planner_ = cues::Planner(cues);
  options_.cues = cues;
  options_.camera = camera;
  audience_ = audience;
  fit_ = Fit::stale;
  if (!audience.steers) forget_scene();
  if (!has_new_display) return;
  // A change of size alone is left to the load, or dragging a window's edge would take minutes.
  if (display.model().name != before.name) budget_.forget_costs();
  last_ = {};
  targets_.set_display(display);
}

void FramePipeline::steer(const Steering& steering) {
  const bool has_moved = steering.camera != steering_.camera;
  const bool has_arrived = fit_ == Fit::estimated && steering.pace.is_resting;
  if (fit_ != Fit::stale && (has_moved || has_arrived))
    fit_ = steering.camera ? Fit::behind_user : Fit::stale;
  steering_ = steering;
}

void FramePipeline::set_background(const glm::vec4& colour, const BackdropOptions& backdrop) {
  if (options_.background == colour && options_.backdrop == backdrop) return;
  options_.background = colour;
  options_.backdrop = backdrop;
  preparer_.set_background(colour, backdrop);
  fit_ = Fit::stale;
}

void FramePipeline::restrict_to(const Rect& part) {
  last_ = {};
  repeatable_.reset();
  targets_.restrict_to(part);
}

void FramePipeline::forget_scene() {
  fit_ = Fit::stale;
  trials_.reset();
  budget_.forget_costs();
}

void FramePipeline::begin_scene(std::optional<Frame> key_frame) {
  forget_scene();
  preparer_.forget_coplanar_faces();
  key_frame_ = std::move(key_frame);
}

Frame FramePipeline::drawable(const Frame& frame) {
  Frame solid = preparer_.drawable(frame, targets_.display().view_size().y);
  const double widest = 1.02 * frame.photo_aspect * options_.camera.zoom;
  if (frame.photo_aspect > 0 && targets_.display().model().aspect > widest)
    std::erase_if(solid.draws, [](const Draw& draw) { return draw.layer == Layer::background; });
  return solid;
}

Trial FramePipeline::trial() {
  return [this](const cues::Plan& plan, int number) {
    // A scene that turns needs a new shadow map for every frame.
    const bool turns =
        options_.camera.turntable || audience_.steers || has(plan.methods, Method::rocking);
    return draw(trials_->next_for(plan), plan, {.turn = turns ? 0.01 * number : 0}, Purpose::trial)
        .drawn.milliseconds;
  };
}

void FramePipeline::refit(const Frame& frame, const CameraOptions& camera) {
  camera_ = FittedCamera(frame.whole_motion(), targets_.display(), camera, *cpu_, {},
                         plan().strength(Method::perspective), margins_of(frame));
}

Margins FramePipeline::margins_of(const Frame& frame) {
  if (audience_.wants_linear) return {};
  return annotator_.margins_of(frame, targets_.display().model(), options_.background);
}

void FramePipeline::make_room_for_floors(const Frame& frame) {
  const Frame& whole = frame.whole_motion();
  if (!has(plan().methods, Method::chequer) && !has(plan().methods, Method::room)) return;
  const Frame floored = preparer_.with_floors(whole, plan());
  camera_->make_room_for(floored, *cpu_);
}

void FramePipeline::copy_costs_to_advice() {
  for (std::size_t i = 0; audience_.steers && i < choice_.advice.methods.size(); ++i)
    choice_.advice.methods[i].cost = budget_.cost_of(i);
}

void FramePipeline::fit_and_plan(const Frame& frame, const Warn& warn) {
  fit_ = Fit::stale;
  repeatable_.reset();
  situation_.reset();
  camera_ = FittedCamera(frame.whole_motion(), targets_.display(), options_.camera, *cpu_, warn, 1,
                         margins_of(frame));
  // There is nothing to plan for until a frame has draws.
  if (frame.draws.empty()) return;
  if (!trials_) {
    preparer_.begin_scene(frame, *camera_);
    trials_.emplace(frame);
  }
  budget_.set_rate(options_.cues.fps, audience_.steers);
  situation_.emplace(situation_of(frame, *camera_, options_, audience_, preparer_));
  choice_ = choose_methods(planner_, frame, preparer_.scene(), *situation_,
                           budget_.measure_with(trial()), warn);
  if (plan().strength(Method::perspective) < 1) refit(frame, options_.camera);
  make_room_for_floors(frame);
  // The plan may have moved the camera, or brought the eyes together.
  choice_.advice.distances = options_.cues.distances.value_or(
      cues::distances_of(targets_.display().model(), camera_->focal_plane(frame, 0),
                         camera_->range(), camera_->depth() * plan().strength(Method::multi_view)));
  if (advice().budget) budget_.make_fit(plan(), advice().budget->planned, trial());
  copy_costs_to_advice();
  fit_ = steering_.camera ? Fit::behind_user : Fit::exact;
}

void FramePipeline::settle(const Frame& frame) {
  if (fit_ == Fit::stale) fit_and_plan(trials_ ? trials_->first() : frame, warn_);
  if (!trials_ || !trials_->notice(frame)) return;
  budget_.forget_costs();
  if (budget_.has_rate()) fit_and_plan(trials_->first(), {});
  // Only a window plans again after this.
  if (!audience_.steers) trials_->release();
}

void FramePipeline::follow_load(const Frame& frame, LoadChange change) {
  const cues::MethodSet before = plan().methods;
  choice_ = choose_methods(planner_, trials_->first(), preparer_.scene(), *situation_,
                           budget_.measure_with(trial(), change, before), {});
  copy_costs_to_advice();
  if (plan().methods != before) make_room_for_floors(frame);
}

void FramePipeline::follow_user(const Frame& frame) {
  if (steering_.pace.is_resting) {
    refit(frame, *steering_.camera);
    make_room_for_floors(frame);
  } else {
    camera_->follow(*steering_.camera);
  }
  fit_ = steering_.pace.is_resting ? Fit::exact : Fit::estimated;
}

const Advice& FramePipeline::advise(const Frame& frame) {
  arena_.execute([&] {
    if (const auto key = std::exchange(key_frame_, {})) settle(drawable(*key));
    settle(drawable(frame));
  });
  return advice();
}

double FramePipeline::turn_of(const FrameRequest& request) const {
  if (request.rig != nullptr) return 0;
  return request.turn + request.motion.turn_at(request.time, plan().strength(Method::rocking));
}

bool FramePipeline::shows_pair(const Frame& frame, const Viewing& viewing) const {
  return frame.eyes[0] && frame.photo_aspect > 0 && viewing.rig.lines.size() == 1 &&
         viewing.rig.view_count() == 2 && !viewing.is_tracked && viewing.turn == 0 &&
         !steering_.camera && !audience_.follows_face && options_.camera == CameraOptions{};
}

FramePipeline::Outcome FramePipeline::draw(Frame frame, const cues::Plan& plan,
                                           const FrameRequest& request, Purpose purpose) {
  const Steering steering = purpose == Purpose::trial ? Steering{} : steering_;
  const int coarseness =
      purpose == Purpose::plain ? last_.coarseness : budget_.coarseness(steering.pace);
  RenderTargets::Entry* const entry =
      request.views != nullptr
          ? nullptr
          : &targets_.get(std::max(coarseness - 1, 0), purpose == Purpose::plain,
                          has_media(frame) || shows_annotations(frame));
  const DisplayModel& display = entry != nullptr ? entry->display : targets_.display().model();
  const auto start = std::chrono::steady_clock::now();

  Viewing viewing = viewing_of(*camera_, display, frame, plan, turn_of(request), steering.head);
  viewing.is_tracked = request.rig != nullptr;
  if (viewing.is_tracked) viewing.rig = *request.rig;
  const std::size_t dropped = budget_.drop_draws(frame, steering.pace);

  using enum FramePreparer::Detail;
  const bool simplifies = options_.accelerations.levels_of_detail.value_or(options_.cues.fps > 0) &&
                          !audience_.is_surrounded;
  const bool changes = viewing.is_tracked || (trials_ && trials_->changes());
  const auto detail = !simplifies ? full : changes ? reduced_later : reduced;
  const Frame annotated{.annotations = frame.annotations};
  PreparedFrame prepared =
      shows_pair(frame, viewing)
          ? pair_.prepare(frame, options_.background, viewing.rig)
          : preparer_.prepare(std::move(frame), plan, *camera_, viewing, detail);
  if (coarseness > 0) prepared.style.samples = 1;
  prepared.effects.overlay = annotator_.overlay_of(
      annotated, targets_.display().model(), viewing.rig, viewing.is_tracked, options_.background);
  preparer_.add_overlay(request.overlay, viewing.rig.view_size.y, prepared);

  const bool reuse = options_.accelerations.reuse && expects_frames_ && purpose != Purpose::trial;
  const DrawStats stats = entry != nullptr
                              ? targets_.draw(prepared, viewing.rig, *entry, reuse)
                              : targets_.draw_views(std::move(prepared), viewing, *request.views);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  // Asking a GPU for its time makes the CPU wait, so that is done only where the time is used.
  const bool waits = entry != nullptr && (budget_.has_rate() || audience_.steers);
  return {{entry != nullptr ? entry->target.get() : nullptr,
           std::move(viewing.rig),
           viewing.framing,
           {stats.triangles, stats.pixels, dropped},
           std::max(time.count(), waits ? entry->target->device_milliseconds() : 0)},
          &display,
          coarseness};
}

void FramePipeline::expect(const FrameRequest& request) {
  check_option(turn_of(request), -1e9, 1e9, "the turn");
  if (request.rig != nullptr) validate(*request.rig);
  if (request.rig != nullptr && request.views == nullptr)
    check_rig_fits(*request.rig, targets_.display().model());
  Audience audience = audience_;
  audience.wants_linear = request.views != nullptr && request.views->wants_linear();
  audience.is_surrounded = request.rig != nullptr && is_surrounding(*request.rig);
  configure(targets_.display(), options_.cues, options_.camera, audience);
}

const DrawnFrame& FramePipeline::render(const Frame& frame, const FrameRequest& request) {
  expect(request);
  arena_.execute([&] {
    if (const auto key = std::exchange(key_frame_, {})) settle(drawable(*key));
    Frame solid = drawable(frame);
    settle(solid);
    if (const LoadChange change = budget_.take_load_change();
        change != LoadChange::none && fit_ != Fit::stale)
      follow_load(solid, change);
    if (fit_ == Fit::behind_user) follow_user(solid);

    const double turn = turn_of(request);
    const bool can_repeat = options_.accelerations.reuse && expects_frames_ && !audience_.steers &&
                            request.rig == nullptr && request.views == nullptr &&
                            request.overlay.empty();
    if (can_repeat && repeatable_ && repeatable_->second == turn &&
        same_frame(repeatable_->first, solid)) {
      last_.drawn.work = {.dropped_draws = last_.drawn.work.dropped_draws};
      last_.drawn.milliseconds = 0;
      return;
    }
    repeatable_.reset();
    Frame kept = can_repeat ? solid : Frame{};
    last_ = draw(std::move(solid), plan(), request, Purpose::picture);
    if (can_repeat) repeatable_ = {std::move(kept), turn};
    if (fit_ == Fit::stale) return;
    budget_.note({last_.drawn.milliseconds, plan().methods, choice_.has_optional_methods(),
                  last_.drawn.work.dropped_draws},
                 steering_.pace);
  });
  return last_.drawn;
}

PackedFrame& FramePipeline::render_plain(const Frame& frame, const FrameRequest& request) {
  assert(last_.display != nullptr && request.views == nullptr);
  const auto kept = cues::MethodSet(cues::basic_methods).set(index_of(Method::face_tracking));
  return *arena_.execute([&] {
    return draw(drawable(frame), {plan().methods & kept, plan().settings}, request, Purpose::plain)
        .drawn.packed;
  });
}

void FramePipeline::measure_costs() {
  if (!trials_) return;
  arena_.execute([&] {
    const cues::Planner::Measure measure = budget_.measure_with(trial());
    for (std::size_t i = 0; i < advice().methods.size(); ++i) {
      cues::Plan with_it = plan();
      if (advice().methods[i].verdict != Verdict::unsuitable) with_it.methods.set(i);
      measure(with_it);
    }
    copy_costs_to_advice();
  });
}

Viewpoint FramePipeline::camera(const Frame& frame) const {
  assert(camera_);
  return camera_->camera_of(camera_->focal_plane(frame, 0));
}

std::optional<Viewpoint> FramePipeline::camera_focused_on(const Frame& frame, int view,
                                                          glm::dvec2 place) {
  if (!trials_) return std::nullopt;
  const std::size_t across = last_.drawn.rig.lines[0].slopes.size();
  const ViewLine& line = last_.drawn.rig.lines[view / across];
  const float z =
      depth_seen(preparer_.with_floors(drawable(frame), plan()), line, view % across, place, *cpu_);
  FocalPlane focal_plane = camera_->focal_plane(frame, 0);
  const double depth = z * line.focal_plane.half_height / focal_plane.half_height;
  if (z == no_depth || depth * focal_plane.perspective > 0.99) return std::nullopt;
  move_focal_plane(focal_plane, depth);
  return camera_->camera_of(focal_plane);
}

}  // namespace epipole
