#pragma once

#include <tbb/task_arena.h>

#include "pipeline/director.h"
#include "pipeline/easels.h"
#include "pipeline/framing.h"
#include "pipeline/governor.h"
#include "pipeline/handling.h"
#include "pipeline/lighting.h"
#include "pipeline/stopwatch.h"
#include "render/detail.h"
#include "render/gpu/gpu.h"
#include "scene/solids.h"

namespace epipole {

/// To either side. It is small enough to stay within the margin that framing leaves.
inline constexpr double rocking_degrees = 6;
/// Of one cycle, where a clock and not a count of frames drives it.
inline constexpr double rocking_seconds = 3;

/// Eyes that stand where a tracker says, and not where framing puts them.
struct Tracked {
  /// A line for each of the display's views.
  Rig rig;
  /// Drawn with the frame, but outside its cues.
  std::vector<Draw> hands{};
};

/// Whether RenderOptions::double_frustum applies to it.
bool takes_double_frusta(const Display& display);

/// Frames a scene, chooses its depth cues, and draws it, for a Pipeline, a job or a headset.
class Engine {
 public:
  /// `context` is a window's, or null. With one, pictures stay on the GPU unless they are asked
  /// for.
  Engine(Display display, const RenderOptions& options, Warn warn,
         std::shared_ptr<gpu::Context> context = nullptr);
  virtual ~Engine() = default;

  /// The result lasts as long as the engine.
  Painter& render(const Frame& frame, double turn, const Tracked* tracked = nullptr);
  const Advice& advise(const Frame& frame);
  void reframe();
  /// Replaces the options' motion_frames, before the first frame.
  void set_motion_frames(int count) { options_.cues.motion_frames = count; }
  /// Saves keeping what a second frame could be drawn over.
  void expect_one_frame() { expects_frames_ = false; }
  /// Where in the cycle of rocking the next frame stands.
  void set_frame_number(int number) { frames_drawn_ = number; }
  /// From now on it draws only this part of the picture, with the same framing and cues. Earlier
  /// painters go.
  void restrict_to(const Rect& part);

  [[nodiscard]] const cues::Plan& plan() const { return plan_; }

  [[nodiscard]] Framing framing() const { return framing_; }
  /// Of the last frame.
  [[nodiscard]] const Window& window() const { return rig_.lines[0].window; }
  [[nodiscard]] Work work() const { return work_; }
  [[nodiscard]] const Advice& advice() const { return advice_; }
  [[nodiscard]] double milliseconds() const { return milliseconds_; }

 protected:
  /// One frame to draw. A trial is drawn whole, so that it shows what a frame can cost.
  struct Order {
    const cues::Plan& plan;
    double turn = 0;
    const Tracked* tracked = nullptr;
    Handling handling{};
    bool trial = false;
  };
  struct Audience {
    bool steers = false;
    bool follows_face = false;
  };

  // Where a SteeredEngine differs.
  [[nodiscard]] virtual Audience audience() const { return {}; }
  /// In milliseconds a frame.
  virtual double cost_of(const cues::Plan& plan, Stopwatch& stopwatch) {
    return stopwatch.measure(plan);
  }
  virtual void forget_costs() {}
  /// Once the plan and the shot stand. It leaves out draws if even that plan is too slow.
  virtual void finish_fitting();

  void set_up_easels();
  Frame drawable(const Frame& frame);
  Style style_for(const Frame& frame, const Window& window, double turn);
  cues::Situation situation_of(const Frame& frame);
  /// Returns the milliseconds that it took, on the CPU or on the GPU.
  double draw(Frame frame, const Order& order);
  double try_out(const cues::Plan& plan, int number);
  /// `price` may change what a plan is taken to cost.
  void choose_methods(
      const Warn& warn,
      const std::function<double(cues::Plan, const cues::Planner::Measure&)>& price = {});
  /// For the plan's perspective and floors. `camera` is null to keep that of the shot.
  void finish_shot(const Frame& moment, const CameraOptions* camera);
  void fit(const Warn& warn);
  void settle(const Frame& frame);
  void advance(const Frame& frame, double turn, const Tracked* tracked);

  Display display_;
  RenderOptions options_;
  Warn warn_;
  cues::Planner planner_;
  tbb::task_arena arena_;
  /// Framing and baking use it, whichever renderer draws the picture.
  std::shared_ptr<Renderer> renderer_ = make_slice_renderer();
  bool live_;
  bool expects_frames_ = true;
  std::shared_ptr<gpu::Context> context_;
  std::optional<Easels> easels_;
  /// That of the last frame.
  Easels::Easel* easel_ = nullptr;
  LightingDesk lighting_;
  LevelsOfDetail detail_;
  Solids solids_;

  // Fitted to the first frame that has draws.
  bool settled_ = false;
  std::optional<Shot> shot_;
  std::optional<Director> director_;
  std::optional<cues::Situation> situation_;
  cues::Plan plan_;
  Advice advice_;
  std::optional<Governor> governor_;
  /// That frame, and the first with other draws. Trials take turns between them. Only a window,
  /// which may plan again, keeps them from then on.
  Frame first_;
  Frame later_;
  int baking_trials_ = 0;
  bool changing_ = false;
  int frames_drawn_ = 0;

  /// The last frame, with its turn.
  std::optional<std::pair<Frame, double>> shown_;
  Rig rig_;
  Framing framing_;
  Work work_;
  double milliseconds_ = 0;
};

}  // namespace epipole
