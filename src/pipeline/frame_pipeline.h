#pragma once

#include <tbb/task_arena.h>

#include "pipeline/budget/frame_budget.h"
#include "pipeline/budget/trial_frames.h"
#include "pipeline/motion.h"
#include "pipeline/steps/planning.h"
#include "pipeline/steps/render_targets.h"
#include "pipeline/steps/stereo_pair.h"

namespace epipole {

/// Says what the user of a window is doing at the moment.
struct Steering {
  /// This is a camera with a position and a target, or nothing for the options' own. Depth cues are
  /// still chosen for the options' camera, so that they stay as they are while the user moves
  /// about.
  std::optional<CameraOptions> camera{};
  HeadOffset head{};
  /// Until the picture rests, depth and fog are only estimated for that camera.
  Pace pace{};
};

/// Runs the steps from a frame to its pictures: fit, plan, prepare, draw and pack. Each step takes
/// values and gives one. This class only puts them in order, and keeps the results of the first two
/// for as long as a scene lasts. A Pipeline, a job, a window, a headset and a study each have one.
///
///     FramePipeline pipeline(display, options, warn);
///     const std::vector<Image>& pictures = pipeline.render(frame).packed->pictures();
class FramePipeline {
 public:
  /// `context` is a window's, or null. Throws as Pipeline does.
  FramePipeline(Display display, const RenderOptions& options, Warn warn,
                std::shared_ptr<gpu::Context> context = nullptr);

  /// Fits the next frame anew if any of these has changed. In a window, what was baked for the
  /// scene is kept. Earlier pictures may go. Throws OptionError or Error, and has then changed
  /// nothing.
  void configure(const Display& display, const CueOptions& cues, const CameraOptions& camera,
                 const Audience& audience);
  /// Sets the steering for the frames that follow.
  void steer(const Steering& steering);
  /// Changes the colour behind the scene, which must be opaque.
  void set_background(const glm::vec4& colour, const BackdropOptions& backdrop);
  /// Limits later frames to this part of the picture, with the same framing and cues. Earlier
  /// pictures are freed.
  void restrict_to(const Rect& part);
  /// Says that no second frame will follow, so nothing need be kept for one to be drawn over.
  void expect_one_frame() { expects_frames_ = false; }
  /// Says that the frames' lights were taken from their environment. See FramePreparer.
  void use_extracted_lights(double key_radius) { preparer_.use_extracted_lights(key_radius); }
  /// Fits and plans anew, for `key_frame` or else for the next frame.
  void begin_scene(std::optional<Frame> key_frame = {});

  /// Fits and plans, unless that has been done for this scene.
  const Advice& advise(const Frame& frame);
  /// Draws a frame. The result lasts until the next frame is drawn. Throws OptionError or Error.
  const DrawnFrame& render(const Frame& frame, const FrameRequest& request = {});
  /// After render(), draws the same frame with the basic methods alone, into a picture of its own.
  PackedFrame& render_plain(const Frame& frame, const FrameRequest& request);
  /// After advise() in a window, fills in the costs of all methods that suit the scene. It takes
  /// many frames' time.
  void measure_costs();

  [[nodiscard]] const RenderOptions& options() const { return options_; }
  /// Returns whether a frame with draws has been fitted since the scene began.
  [[nodiscard]] bool has_scene() const { return trials_.has_value(); }
  /// These are empty until a frame has draws.
  [[nodiscard]] const cues::Plan& plan() const { return choice_.plan; }
  [[nodiscard]] const Advice& advice() const { return choice_.advice; }

  // The functions below need a frame that has been drawn.

  [[nodiscard]] const DrawnFrame& last_frame() const { return last_.drawn; }
  /// These return that frame's display, which may be a coarse one, and how coarse it is.
  [[nodiscard]] const DisplayModel& last_display() const { return *last_.display; }
  [[nodiscard]] int last_coarseness() const { return last_.coarseness; }
  /// Returns the camera as it stands, without the turn or the head's offset.
  [[nodiscard]] Viewpoint camera(const Frame& frame) const;
  /// Returns that camera with its focal plane through what a view showed at `place`, which runs
  /// from 0 to 1 from the top left. It gives nothing for the background.
  std::optional<Viewpoint> camera_focused_on(const Frame& frame, int view, glm::dvec2 place);

 private:
  /// A trial is drawn whole, so that it shows what a frame can cost. A plain frame has a render
  /// target of its own.
  enum class Purpose : std::uint8_t { picture, trial, plain };

  /// Holds a drawn frame, and the display that it was drawn for.
  struct Outcome {
    DrawnFrame drawn{};
    const DisplayModel* display = nullptr;
    int coarseness = 0;
  };

  [[nodiscard]] Frame drawable(const Frame& frame);
  void forget_scene();
  void expect(const FrameRequest& request);
  /// Brings the camera and the plan up to date for a drawable frame.
  void settle(const Frame& frame);
  void fit_and_plan(const Frame& frame, const Warn& warn);
  void follow_load(const Frame& frame, LoadChange change);
  void follow_user(const Frame& frame);
  /// Fits the camera again, with the plan's perspective.
  void refit(const Frame& frame, const CameraOptions& camera);
  [[nodiscard]] Margins margins_of(const Frame& frame);
  void make_room_for_floors(const Frame& frame);
  void copy_costs_to_advice();
  [[nodiscard]] Trial trial();
  [[nodiscard]] double turn_of(const FrameRequest& request) const;
  [[nodiscard]] bool shows_pair(const Frame& frame, const Viewing& viewing) const;
  Outcome draw(Frame frame, const cues::Plan& plan, const FrameRequest& request, Purpose purpose);

  RenderOptions options_;
  Audience audience_;
  Steering steering_;
  Warn warn_;
  bool expects_frames_ = true;

  tbb::task_arena arena_;
  /// Fitting and baking use this renderer, whichever one draws the picture.
  std::shared_ptr<Renderer> cpu_;
  cues::Planner planner_;
  FramePreparer preparer_;
  StereoPair pair_;
  Annotator annotator_{warn_};
  RenderTargets targets_;
  FrameBudget budget_;

  /// These are the results of fitting and planning. `fit_` says whether they hold for the settings
  /// above.
  std::optional<FittedCamera> camera_;
  std::optional<cues::Situation> situation_;
  Choice choice_;
  enum class Fit : std::uint8_t { stale, behind_user, estimated, exact } fit_ = Fit::stale;
  std::optional<TrialFrames> trials_;
  std::optional<Frame> key_frame_;

  Outcome last_;
  /// This holds the last frame and its turn, if the same two would give the same picture.
  std::optional<std::pair<Frame, double>> repeatable_;
};

/// Runs the one frame loop that every sink shares. The sink may also use the pipeline between its
/// steps.
void run_frame_loop(Source& source, FramePipeline& pipeline, Sink& sink);

}  // namespace epipole
