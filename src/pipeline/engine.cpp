#include "pipeline/engine.h"

#include <algorithm>
#include <chrono>

#include "base/fail.h"
#include "epipole/limits.h"
#include "scene/compare.h"

namespace epipole {
namespace {

using cues::Method;

const RenderOptions& validated(const RenderOptions& options) {
  check_option(options.anti_aliasing, 1, limits::anti_aliasing, "anti-aliasing");
  check_option(options.exposure, 0, 1e6, "the exposure");
  check_option(options.threads, 0, 4096, "the number of threads");
  for (int k = 0; k < 4; ++k) check_option(options.background[k], 0, 1, "the background colour");
  validate(options.camera);
  return options;
}

const Frame& whole_motion_of(const Frame& frame) { return frame.motion ? *frame.motion : frame; }

// Of what lies in front of the eyes.
DepthRange range_within(const Box& bounds, const Window& window) {
  const Box box = bounds.transformed(window.window_from_world());
  const double limit = 0.8 / window.perspective;
  return {std::min(box.high.z, limit), std::min(box.low.z, limit)};
}

}  // namespace

bool takes_double_frusta(const Display& display) {
  return display.model().view_angle == 0 && display.picture_count() == 1;
}

Engine::Engine(Display display, const RenderOptions& options, Warn warn,
               std::shared_ptr<gpu::Context> context)
    : display_(std::move(display)),
      options_(validated(options)),
      warn_(std::move(warn)),
      planner_(options.cues),
      arena_(options.threads > 0
                 ? std::min(options.threads, tbb::this_task_arena::max_concurrency())
                 : tbb::task_arena::automatic),
      live_(context != nullptr),
      context_(std::move(context)) {
  if (options.double_frustum && options.renderer != RendererKind::gpu)
    fail<OptionError>("only the GPU draws double frusta; add --renderer gpu");
  if (options.double_frustum && !takes_double_frusta(display_))
    fail<OptionError>("double frusta are for a hogel display, without separate views");
  if (options.renderer == RendererKind::gpu && !context_) context_ = gpu::Context::headless();
  set_up_easels();
}

void Engine::set_up_easels() {
  easel_ = nullptr;
  easels_.emplace(display_, renderer_, options_.renderer == RendererKind::gpu ? context_ : nullptr,
                  options_.double_frustum && takes_double_frusta(display_));
}

void Engine::restrict_to(const Rect& part) {
  easel_ = nullptr;
  shown_.reset();
  easels_->restrict_to(part);
}

Frame Engine::drawable(const Frame& frame) {
  // The double frustum has no way to draw balls.
  return solids_.apply(frame, display_.view_size().y, options_.double_frustum);
}

Style Engine::style_for(const Frame& frame, const Window& window, double turn) {
  Style style{.samples = options_.anti_aliasing,
              .background = options_.background.a > 0 ? glm::vec4(glm::vec3(options_.background), 1)
                                                      : glm::vec4(0),
              .exposure = options_.exposure,
              .tone_mapping = options_.tone_mapping,
              .range = shot_->range(),
              .culling = options_.accelerations.culling,
              .sharing = options_.accelerations.sharing};
  lighting_.apply(options_.lighting, frame, shot_->bounds(), window, turn, style);
  return style;
}

cues::Situation Engine::situation_of(const Frame& frame) {
  const Window window = shot_->window(frame, 0);
  const Style style = style_for(frame, window, 0);
  std::vector<Light> lights =
      style.scene_light_scale > 0 ? *frame.draws.front().lights : style.lights;
  return {.display = display_.model(),
          .window = window,
          .range = shot_->range(),
          .depth = shot_->depth(),
          .lights = std::move(lights),
          .moving = options_.camera.turntable || options_.cues.motion_frames > 1,
          .turntable = options_.camera.turntable,
          .interactive = options_.cues.interactive || audience().steers,
          .orthographic = options_.camera.orthographic,
          .overlay = options_.background.a == 0,
          .in_window = audience().steers,
          .follows_face = audience().follows_face,
          .has_paths = solids_.had_paths()};
}

double Engine::try_out(const cues::Plan& plan, int number) {
  // A scene that turns needs a new shadow map for every frame.
  const bool turns =
      options_.camera.turntable || audience().steers || has(plan.methods, Method::rocking);
  // Other plans come between, and each that bakes must meet a change.
  if (has(plan.methods, Method::shadow) || has(plan.methods, Method::ambient_occlusion))
    ++baking_trials_;
  return draw(baking_trials_ % 2 == 0 ? first_ : later_,
              {.plan = plan, .turn = turns ? 0.01 * number : 0, .trial = true});
}

void Engine::choose_methods(
    const Warn& warn,
    const std::function<double(cues::Plan, const cues::Planner::Measure&)>& price) {
  Stopwatch stopwatch(std::bind_front(&Engine::try_out, this));
  const auto measure = [&](const cues::Plan& plan) { return cost_of(plan, stopwatch); };
  std::tie(plan_, advice_) = planner_.plan(
      first_, director_->objects(), *situation_,
      [&](const cues::Plan& plan) { return price ? price(plan, measure) : measure(plan); }, warn);
  if (has(plan_.methods, Method::reference_objects))
    advice_.reference_height = reference_height(director_->floor());
}

void Engine::finish_shot(const Frame& moment, const CameraOptions* camera) {
  const Frame& frame = whole_motion_of(moment);
  if (camera != nullptr) {
    shot_.emplace(frame, display_.model(), *camera, *renderer_, Warn{},
                  plan_.strength(Method::perspective));
  }
  const Frame floored =
      director_->with_floors(frame, plan_, style_for(frame, shot_->window(frame, 0), 0).background);
  if (floored.draws.size() > frame.draws.size()) shot_->make_room_for(floored, *renderer_);
}

void Engine::fit(const Warn& warn) {
  settled_ = false;
  shown_.reset();
  shot_.emplace(whole_motion_of(first_), display_.model(), options_.camera, *renderer_, warn);
  // Bounds mean nothing until there is something to frame.
  if (first_.draws.empty()) return;
  if (!director_) director_.emplace(first_, *renderer_, options_.accelerations, shot_->outliers());
  governor_ =
      options_.cues.fps > 0 ? std::optional(Governor(1000 / options_.cues.fps)) : std::nullopt;
  situation_.emplace(situation_of(first_));
  choose_methods(warn);
  finish_shot(first_, plan_.strength(Method::perspective) < 1 ? &options_.camera : nullptr);
  finish_fitting();
  settled_ = true;
}

void Engine::finish_fitting() {
  if (!advice_.budget || advice_.budget->planned <= advice_.budget->target) return;
  double milliseconds = advice_.budget->planned;
  for (int round = 0; round < 6 && governor_->shed(milliseconds); ++round)
    milliseconds = Stopwatch(std::bind_front(&Engine::try_out, this)).measure(plan_);
}

void Engine::reframe() {
  settled_ = false;
  director_.reset();
  forget_costs();
}

void Engine::settle(const Frame& frame) {
  if (!director_) {
    changing_ = false;
    frames_drawn_ = 0;
    first_ = later_ = frame;
  }
  if (!settled_) fit(warn_);
  if (changing_ || frame.draws.empty() || std::ranges::equal(frame.draws, first_.draws, same_draw))
    return;
  changing_ = true;
  later_ = frame;
  forget_costs();
  // Shadows and occlusion cost far more once they must be made again for every frame.
  if (governor_) fit({});
  if (!audience().steers) first_ = later_ = {};
}

double Engine::draw(Frame frame, const Order& order) {
  const auto& [plan, turn, tracked, handling, trial] = order;
  easel_ = &easels_->get(std::max(handling.coarseness - 1, 0), handling.plain);
  Painter& painter = *easel_->painter;
  const DisplayModel& model = easel_->display;
  const auto start = std::chrono::steady_clock::now();
  const Window window = shot_->window(frame, turn);
  const double spread = model.view_count() > 1 ? plan.strength(Method::multi_view) : 1;
  framing_ = shot_->describe(window);
  framing_.depth *= spread;
  framing_.parallax *= spread;
  rig_ = tracked != nullptr ? tracked->rig
                            : handling.sway.applied_to(model.rig(window, framing_.depth),
                                                       plan.strength(Method::face_tracking));

  Style style = style_for(frame, window, turn);
  if (handling.coarseness > 0) style.samples = 1;
  const std::size_t dropped = governor_ && !handling.resting ? governor_->thin(frame) : 0;
  if (!frame.draws.empty()) frame = director_->direct(frame, plan, window, style);
  // Coarse views share the levels of the fine ones, as each level takes long to make.
  if (options_.accelerations.levels_of_detail.value_or(options_.cues.fps > 0)) {
    detail_.apply(rig_.lines[0].window, display_.view_size(), !changing_ && tracked == nullptr,
                  frame, style);
  }
  if (tracked != nullptr) {
    style.range = range_within(shot_->bounds(), rig_.lines[0].window);
    frame.draws.insert(frame.draws.end(), tracked->hands.begin(), tracked->hands.end());
    style.draws.resize(frame.draws.size());
  }
  const Effort effort = painter.paint(frame, rig_, style, effects_of(plan), shot_->whole_range(),
                                      options_.accelerations.reuse && expects_frames_ && !trial);
  if (!live_) painter.pictures();
  work_ = {effort.triangles, effort.pixels, dropped};
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  return governor_ || audience().steers ? std::max(time.count(), painter.device_milliseconds())
                                        : time.count();
}

void Engine::advance(const Frame& frame, double turn, const Tracked* tracked) {
  settle(frame);
  if (const int period = options_.cues.motion_frames; period > 1) {
    frames_drawn_ %= period;
    // Starting at one end, so that even two frames differ.
    turn -= rocking_degrees * plan_.strength(Method::rocking) *
            std::cos(2 * pi * frames_drawn_++ / period);
  }
  if (tracked == nullptr && shown_ && shown_->second == turn && same_frame(shown_->first, frame)) {
    work_ = {.dropped_draws = work_.dropped_draws};
    milliseconds_ = 0;
    return;
  }
  shown_.reset();
  milliseconds_ = draw(frame, {plan_, turn, tracked});
  if (governor_) governor_->note(milliseconds_);
  if (options_.accelerations.reuse && tracked == nullptr) shown_ = {frame, turn};
}

Painter& Engine::render(const Frame& frame, double turn, const Tracked* tracked) {
  check_option(turn, -1e9, 1e9, "the turn");
  arena_.execute([&] { advance(drawable(frame), turn, tracked); });
  return *easel_->painter;
}

const Advice& Engine::advise(const Frame& frame) {
  arena_.execute([&] { settle(drawable(frame)); });
  return advice_;
}

}  // namespace epipole
