#pragma once

#include "pipeline/frame_pipeline.h"
#include "study/run/stimulus.h"

namespace epipole::study {

/// Shows a scene under a fixed plan. It rocks, and can be turned, if the plan has those methods.
class SceneStimulus : public Stimulus {
 public:
  /// Framing and props are fitted to `typical`, so that they tell nothing about `frame`.
  SceneStimulus(const Display& display, const RenderOptions& options, double fps,
                const std::shared_ptr<gpu::Context>& context, const Frame& typical, Frame frame);

  /// Returns the plan's methods, separated by spaces.
  [[nodiscard]] std::string methods() const;
  [[nodiscard]] bool can_turn() const;
  /// Lets the R key swap this scene and `reference`, which must outlive it.
  void compare_with(SceneStimulus& reference, std::string& label);

  void take(const viewer::Input& event, glm::dvec2 place) override;
  void play(StimulusScreen& screen) override;
  [[nodiscard]] int dropped_frames() const override { return dropped_; }

 private:
  class Player;

  /// Returns the strength of rocking, or 0 if the scene does not rock.
  [[nodiscard]] double rocking() const;

  FramePipeline pipeline_;
  StillSource source_;
  glm::ivec2 size_;
  double fps_;
  /// The turn is in degrees.
  double turn_ = 0;
  std::optional<double> drawn_turn_;
  std::optional<double> dragged_from_;
  /// The number of the last frame of rocking.
  int tick_ = 0;
  int dropped_ = 0;

  SceneStimulus* reference_ = nullptr;
  bool shows_reference_ = false;
  std::string* label_ = nullptr;
  std::string other_label_ = "Reference";
};

}  // namespace epipole::study
