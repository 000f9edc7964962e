#pragma once

#include "pipeline/cost_book.h"
#include "pipeline/engine.h"

namespace epipole {

/// The engine of a window, whose user changes the display, the cues and the camera as it runs. Cues
/// are still chosen for the options' camera, so that they stay as they are while the user moves
/// about.
class SteeredEngine final : public Engine {
 public:
  using Engine::Engine;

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

 private:
  [[nodiscard]] Audience audience() const override { return audience_; }
  double cost_of(const cues::Plan& plan, Stopwatch& stopwatch) override;
  void forget_costs() override { costs_ = {}; }
  void finish_fitting() override;

  void report_costs();
  /// Only gives methods up, or only adds some, so that none comes and goes as others are traded.
  void follow_load(const Frame& frame, bool has_risen);

  Audience audience_{.steers = true};
  CostBook costs_;
  std::optional<CameraOptions> camera_;
  bool has_arrived_ = true;
  /// Whether the shot is still that of another camera.
  bool is_behind_ = false;
  /// Whether the load has risen or fallen since the plan was chosen, if either.
  std::optional<bool> has_load_risen_;
};

}  // namespace epipole
