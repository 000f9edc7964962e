#pragma once

#include <tbb/task_arena.h>

#include "pipeline/cost_book.h"
#include "pipeline/director.h"
#include "pipeline/easels.h"
#include "pipeline/framing.h"
#include "pipeline/governor.h"
#include "pipeline/handling.h"
#include "pipeline/lighting.h"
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

/// What Pipeline does, with what a window or a headset needs besides.
class Engine {
 public:
  /// `context` is a window's, or null. With one, pictures stay on the GPU unless they are asked
  /// for.
  Engine(Display display, const RenderOptions& options, Warn warn,
         std::shared_ptr<gpu::Context> context = nullptr);

  /// The result lasts as long as the engine.
  Painter& render(const Frame& frame, double turn, const Tracked* tracked = nullptr);
  const Advice& advise(const Frame& frame);
  void reframe();
  /// Replaces the options' motion_frames, before the first frame.
  void set_motion_frames(int count) { options_.cues.motion_frames = count; }
  /// Where in the cycle of rocking the next frame stands.
  void set_frame_number(int number) { frames_drawn_ = number; }
  /// From now on it draws only this part of the picture, with the same framing and cues. Earlier
  /// painters go.
  void restrict_to(const Rect& part);

  // The rest is for a window, which must call steer() first. Cues are still chosen for the options'
  // camera, so that they stay as they are while the user moves about.

  /// Keeps the scene and what was baked for it. Cues are chosen again, and earlier painters may go.
  /// Throws OptionError or Error, and has then changed nothing.
  void steer(const Display& display, const CueOptions& cues, const CameraOptions& camera,
             bool follows_face);
  /// Takes a camera with a position and a target, or nothing for the options' own. Unless it has
  /// `arrived`, depth and fog are only estimated.
  void aim(const std::optional<CameraOptions>& camera, bool arrived);
  /// Under a frame rate, the plan follows the time of the frames that are neither coarse nor plain.
  Easels::Easel& paint(const Frame& given, double turn, const Handling& handling);
  /// Fills in the costs of all the advice's methods that suit the scene. It takes many frames'
  /// time.
  void measure_costs();
  /// The camera as it stands, without turn or sway.
  [[nodiscard]] Viewpoint camera(const Frame& frame) const;
  /// That camera with its focal plane through what a view showed last at `place`, which runs from 0
  /// to 1 from the top left. Nothing if that is the background.
  std::optional<Viewpoint> camera_focused_on(const Frame& frame, int view, glm::dvec2 place);
  /// Whether a frame rate could still be kept by giving up a method.
  [[nodiscard]] bool can_shed_methods() const;
  [[nodiscard]] const cues::Plan& plan() const { return plan_; }

  [[nodiscard]] Framing framing() const { return framing_; }
  /// Of the last frame.
  [[nodiscard]] const Window& window() const { return rig_.lines[0].window; }
  [[nodiscard]] Work work() const { return work_; }
  [[nodiscard]] const Advice& advice() const { return advice_; }
  [[nodiscard]] double milliseconds() const { return milliseconds_; }

 private:
  /// One frame to draw. A trial is drawn whole, so that it shows what a frame can cost.
  struct Order {
    const cues::Plan& plan;
    double turn = 0;
    const Tracked* tracked = nullptr;
    Handling handling{};
    bool trial = false;
  };
  /// What steer() and aim() have been told.
  struct Steering {
    bool follows_face = false;
    std::optional<CameraOptions> camera{};
    bool has_arrived = true;
    /// Whether the shot is still that of another camera.
    bool is_behind = false;
    CostBook costs{};
    /// Whether the load has risen or fallen since the plan was chosen, if either.
    std::optional<bool> has_load_risen{};
  };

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
  /// Only gives methods up, or only adds some, so that none comes and goes as others are traded.
  void follow_load(const Frame& frame, bool has_risen);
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
  std::shared_ptr<gpu::Context> context_;
  std::optional<Easels> easels_;
  /// That of the last frame.
  Easels::Easel* easel_ = nullptr;
  std::optional<Steering> steering_;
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
