#include "epipole/pipeline.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>

#include "base/fail.h"
#include "epipole/limits.h"
#include "pipeline/director.h"
#include "pipeline/framing.h"
#include "pipeline/governor.h"
#include "pipeline/lighting.h"
#include "pipeline/painter.h"
#include "pipeline/stopwatch.h"
#include "render/detail.h"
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

}  // namespace

struct Pipeline::State {
  Display display;
  RenderOptions options;
  Warn warn;
  cues::Planner planner{options.cues};
  tbb::task_arena arena{options.threads > 0
                            ? std::min(options.threads, tbb::this_task_arena::max_concurrency())
                            : tbb::task_arena::automatic};
  std::unique_ptr<Renderer> renderer = make_slice_renderer();
  std::optional<Painter> painter{};
  LightingDesk lighting{};
  LevelsOfDetail detail{};

  // Fitted to the first frame that has draws.
  bool settled = false;
  std::optional<Shot> shot{};
  std::optional<Director> director{};
  cues::Plan plan{};
  Advice advice{};
  std::optional<Governor> governor{};
  // That frame, until one with other draws comes.
  Frame first{};
  bool changing = false;
  int frames_drawn = 0;

  // The last frame, with its turn.
  std::optional<std::pair<Frame, double>> shown{};
  Framing framing{};
  Work work{};

  Style style_for(const Frame& frame, const Window& window, double turn) {
    Style style{.samples = options.anti_aliasing,
                .background = options.background.a > 0 ? glm::vec4(glm::vec3(options.background), 1)
                                                       : glm::vec4(0),
                .exposure = options.exposure,
                .tone_mapping = options.tone_mapping,
                .range = shot->range(),
                .culling = options.accelerations.culling};
    lighting.apply(options.lighting, frame, shot->bounds(), window, turn, style);
    return style;
  }

  // A trial is drawn whole, so that it shows what a frame can cost.
  void draw(Frame frame, const cues::Plan& methods, double turn, bool trial) {
    const DisplayModel& model = display.model();
    if (!painter) painter.emplace(model, *renderer);
    const Window window = shot->window(frame, turn);
    Style style = style_for(frame, window, turn);
    const std::size_t dropped = governor ? governor->thin(frame) : 0;
    if (!frame.draws.empty()) frame = director->direct(frame, methods, window, style);
    if (options.accelerations.levels_of_detail.value_or(options.cues.fps > 0))
      detail.apply(window, model.view_size, !changing, frame, style);
    const double spread = model.view_count() > 1 ? methods.strength(Method::multi_view) : 1;
    framing = shot->describe(window);
    framing.depth *= spread;
    framing.parallax *= spread;
    const Effort effort =
        painter->paint(frame, model.rig(window, framing.depth), style, effects_of(methods),
                       shot->whole_range(), options.accelerations.reuse && !trial);
    work = {effort.triangles, effort.pixels, dropped};
  }

  cues::Situation situation_of(const Frame& frame) {
    const Window window = shot->window(frame, 0);
    const Style style = style_for(frame, window, 0);
    std::vector<Light> lights =
        style.scene_light_scale > 0 ? *frame.draws.front().lights : style.lights;
    return {.display = display.model(),
            .window = window,
            .range = shot->range(),
            .depth = shot->depth(),
            .lights = std::move(lights),
            .moving = options.camera.turntable || options.cues.motion_frames > 1,
            .turntable = options.camera.turntable,
            .interactive = options.cues.interactive,
            .orthographic = options.camera.orthographic,
            .overlay = options.background.a == 0};
  }

  // Trials take turns between `frame` and `later`.
  void fit(const Frame& frame, const Frame& later, const Warn& tell) {
    settled = false;
    shown.reset();
    shot.emplace(frame, display.model(), options.camera, *renderer, tell);
    // Bounds mean nothing until there is something to frame.
    if (frame.draws.empty()) return;
    director.emplace(frame, *renderer, options.accelerations);
    if (options.cues.fps > 0) governor.emplace(1000 / options.cues.fps);
    int bakes = 0;
    const auto try_out = [&](const cues::Plan& trial, int number) {
      // A scene that turns needs a new shadow map for every frame.
      const bool turns = options.camera.turntable || has(trial.methods, Method::rocking);
      // Other plans come between, and each that bakes must meet a change.
      if (has(trial.methods, Method::shadow) || has(trial.methods, Method::ambient_occlusion))
        ++bakes;
      draw(bakes % 2 == 0 ? frame : later, trial, turns ? 0.01 * number : 0, true);
    };
    Stopwatch stopwatch(try_out);
    std::tie(plan, advice) = planner.plan(
        frame, director->objects(), situation_of(frame),
        [&](const cues::Plan& trial) { return stopwatch.measure(trial); }, tell);
    if (has(plan.methods, Method::reference_objects))
      advice.reference_height = reference_height(director->floor());
    if (const double perspective = plan.strength(Method::perspective); perspective < 1) {
      shot.emplace(frame, display.model(), options.camera, *renderer, Warn{}, perspective);
    }
    const Frame floored =
        director->with_floors(frame, plan, style_for(frame, shot->window(frame, 0), 0).background);
    if (floored.draws.size() > frame.draws.size()) shot->make_room_for(floored, *renderer);
    if (advice.budget && advice.budget->planned > advice.budget->target) {
      double milliseconds = advice.budget->planned;
      for (int round = 0; round < 6 && governor->shed(milliseconds); ++round)
        milliseconds = Stopwatch(try_out).measure(plan);
    }
    settled = true;
  }

  void settle(const Frame& frame) {
    if (!settled) {
      changing = false;
      frames_drawn = 0;
      fit(frame, frame, warn);
      first = frame;
    } else if (!changing && !frame.draws.empty() &&
               !std::ranges::equal(frame.draws, first.draws, same_draw)) {
      changing = true;
      // Shadows and occlusion cost far more once they must be made again for every frame.
      if (governor) fit(first, frame, {});
      first = {};
    }
  }

  const std::vector<Image>& render(const Frame& frame, double turn) {
    settle(frame);
    if (const int period = options.cues.motion_frames; period > 1) {
      frames_drawn %= period;
      // Starting at one end, so that even two frames differ.
      turn -= rocking_degrees * plan.strength(Method::rocking) *
              std::cos(2 * pi * frames_drawn++ / period);
    }
    if (shown && shown->second == turn && same_frame(shown->first, frame)) {
      work = {.dropped_draws = work.dropped_draws};
      return *painter->pictures();
    }
    shown.reset();
    const auto start = std::chrono::steady_clock::now();
    draw(frame, plan, turn, false);
    if (governor) {
      governor->note(
          std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
              .count());
    }
    if (options.accelerations.reuse) shown = {frame, turn};
    return *painter->pictures();
  }
};

Pipeline::Pipeline(const Display& display, const RenderOptions& options, Warn warn)
    : state_(new State{display, validated(options), std::move(warn)}) {}
Pipeline::~Pipeline() = default;
Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;

const std::vector<Image>& Pipeline::render(const Frame& frame, double turn) {
  check_option(turn, -1e9, 1e9, "the turn");
  return *state_->arena.execute([&] { return &state_->render(frame, turn); });
}

const Advice& Pipeline::advise(const Frame& frame) {
  state_->arena.execute([&] { state_->settle(frame); });
  return state_->advice;
}

void Pipeline::reframe() { state_->settled = false; }

Framing Pipeline::framing() const { return state_->framing; }

Work Pipeline::work() const { return state_->work; }

}  // namespace epipole
