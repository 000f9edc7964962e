#include "pipeline/engine.h"

#include <algorithm>
#include <chrono>

#include "base/fail.h"
#include "epipole/limits.h"
#include "pipeline/stopwatch.h"
#include "scene/compare.h"

namespace epipole {
namespace {

using cues::Method;

// Small enough to stay within the margin that framing leaves.
constexpr double rocking_degrees = 6;

const RenderOptions& validated(const RenderOptions& options) {
  check_option(options.anti_aliasing, 1, limits::anti_aliasing, "anti-aliasing");
  check_option(options.exposure, 0, 1e6, "the exposure");
  check_option(options.threads, 0, 4096, "the number of threads");
  for (int k = 0; k < 4; ++k) check_option(options.background[k], 0, 1, "the background colour");
  validate(options.camera);
  return options;
}

// Of what lies in front of the eyes.
DepthRange range_within(const Box& bounds, const Window& window) {
  const Box box = bounds.transformed(window.window_from_world());
  const double limit = 0.8 / window.perspective;
  return {std::min(box.high.z, limit), std::min(box.low.z, limit)};
}

}  // namespace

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
  if (options.double_frustum && (display_.model().view_angle > 0 || display_.picture_count() > 1))
    fail<OptionError>("double frusta are for a hogel display, without separate views");
  if (options.renderer == RendererKind::gpu && !context_) context_ = gpu::Context::headless();
}

Style Engine::style_for(const Frame& frame, const Window& window, double turn) {
  Style style{.samples = options_.anti_aliasing,
              .background = options_.background.a > 0 ? glm::vec4(glm::vec3(options_.background), 1)
                                                      : glm::vec4(0),
              .exposure = options_.exposure,
              .tone_mapping = options_.tone_mapping,
              .range = shot_->range(),
              .culling = options_.accelerations.culling};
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
          .interactive = options_.cues.interactive,
          .orthographic = options_.camera.orthographic,
          .overlay = options_.background.a == 0};
}

void Engine::fit(const Frame& frame, const Frame& later, const Warn& warn) {
  settled_ = false;
  shown_.reset();
  shot_.emplace(frame, display_.model(), options_.camera, *renderer_, warn);
  // Bounds mean nothing until there is something to frame.
  if (frame.draws.empty()) return;
  director_.emplace(frame, *renderer_, options_.accelerations);
  if (options_.cues.fps > 0) governor_.emplace(1000 / options_.cues.fps);
  int bakes = 0;
  const auto try_out = [&](const cues::Plan& trial, int number) {
    // A scene that turns needs a new shadow map for every frame.
    const bool turns = options_.camera.turntable || has(trial.methods, Method::rocking);
    // Other plans come between, and each that bakes must meet a change.
    if (has(trial.methods, Method::shadow) || has(trial.methods, Method::ambient_occlusion))
      ++bakes;
    return draw(bakes % 2 == 0 ? frame : later, trial, turns ? 0.01 * number : 0, nullptr, true);
  };
  Stopwatch stopwatch(try_out);
  std::tie(plan_, advice_) = planner_.plan(
      frame, director_->objects(), situation_of(frame),
      [&](const cues::Plan& trial) { return stopwatch.measure(trial); }, warn);
  if (has(plan_.methods, Method::reference_objects))
    advice_.reference_height = reference_height(director_->floor());
  if (const double perspective = plan_.strength(Method::perspective); perspective < 1) {
    shot_.emplace(frame, display_.model(), options_.camera, *renderer_, Warn{}, perspective);
  }
  const Frame floored =
      director_->with_floors(frame, plan_, style_for(frame, shot_->window(frame, 0), 0).background);
  if (floored.draws.size() > frame.draws.size()) shot_->make_room_for(floored, *renderer_);
  if (advice_.budget && advice_.budget->planned > advice_.budget->target) {
    double milliseconds = advice_.budget->planned;
    for (int round = 0; round < 6 && governor_->shed(milliseconds); ++round)
      milliseconds = Stopwatch(try_out).measure(plan_);
  }
  settled_ = true;
}

void Engine::settle(const Frame& frame) {
  if (!settled_) {
    changing_ = false;
    frames_drawn_ = 0;
    fit(frame, frame, warn_);
    first_ = frame;
  } else if (!changing_ && !frame.draws.empty() &&
             !std::ranges::equal(frame.draws, first_.draws, same_draw)) {
    changing_ = true;
    // Shadows and occlusion cost far more once they must be made again for every frame.
    if (governor_) fit(first_, frame, {});
    first_ = {};
  }
}

double Engine::draw(Frame frame, const cues::Plan& methods, double turn, const Tracked* tracked,
                    bool trial) {
  const DisplayModel& model = display_.model();
  if (!painter_) {
    painter_ = options_.renderer == RendererKind::gpu
                   ? make_gpu_painter(model, context_, options_.double_frustum)
                   : make_row_painter(model, renderer_);
  }
  const auto start = std::chrono::steady_clock::now();
  const Window window = shot_->window(frame, turn);
  const double spread = model.view_count() > 1 ? methods.strength(Method::multi_view) : 1;
  framing_ = shot_->describe(window);
  framing_.depth *= spread;
  framing_.parallax *= spread;
  const Rig rig = tracked != nullptr ? tracked->rig : model.rig(window, framing_.depth);

  Style style = style_for(frame, window, turn);
  const std::size_t dropped = governor_ ? governor_->thin(frame) : 0;
  if (!frame.draws.empty()) frame = director_->direct(frame, methods, window, style);
  if (options_.accelerations.levels_of_detail.value_or(options_.cues.fps > 0))
    detail_.apply(rig.lines[0].window, model.view_size, !changing_ && tracked == nullptr, frame,
                  style);
  if (tracked != nullptr) {
    style.range = range_within(shot_->bounds(), rig.lines[0].window);
    frame.draws.insert(frame.draws.end(), tracked->hands.begin(), tracked->hands.end());
    style.draws.resize(frame.draws.size());
  }
  const Effort effort =
      painter_->paint(frame, rig, style, effects_of(methods), shot_->whole_range(),
                      options_.accelerations.reuse && !trial);
  if (!live_) painter_->pictures();
  work_ = {effort.triangles, effort.pixels, dropped};
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  return governor_ ? std::max(time.count(), painter_->device_milliseconds()) : time.count();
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
  milliseconds_ = draw(frame, plan_, turn, tracked, false);
  if (governor_) governor_->note(milliseconds_);
  if (options_.accelerations.reuse && tracked == nullptr) shown_ = {frame, turn};
}

Painter& Engine::render(const Frame& frame, double turn, const Tracked* tracked) {
  check_option(turn, -1e9, 1e9, "the turn");
  arena_.execute([&] { advance(frame, turn, tracked); });
  return *painter_;
}

const Advice& Engine::advise(const Frame& frame) {
  arena_.execute([&] { settle(frame); });
  return advice_;
}

}  // namespace epipole
