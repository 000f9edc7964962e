#pragma once

#include "viewer/desktop/window.h"

namespace epipole::study {

/// Shows a stimulus's pictures for as long as one form is shown. Times are seconds since the first
/// picture was seen.
class StimulusScreen {
 public:
  StimulusScreen() = default;
  virtual ~StimulusScreen() = default;
  StimulusScreen(const StimulusScreen&) = delete;
  StimulusScreen& operator=(const StimulusScreen&) = delete;

  /// Shows the latest picture, and waits until the time `until` or until the participant acts. It
  /// returns the time, or nothing once the form is done. The first call gives 0 at once.
  virtual std::optional<double> wait(double until) = 0;
  [[nodiscard]] virtual bool is_over() const = 0;
  /// The next wait() shows this. A picture that `fills_display` is the display's own; any other is
  /// flat footage.
  virtual void set_picture(const viewer::ScreenTexture& picture, bool fills_display) = 0;
  [[nodiscard]] virtual viewer::DesktopWindow& window() = 0;
};

/// Plays what a participant looks at during a trial.
class Stimulus {
 public:
  Stimulus() = default;
  virtual ~Stimulus() = default;
  Stimulus(const Stimulus&) = delete;
  Stimulus& operator=(const Stimulus&) = delete;

  /// Gives the screen its pictures until the screen is_over(). Throws Error.
  virtual void play(StimulusScreen& screen) = 0;
  /// The screen calls this with each event while it waits. `place` runs from 0 to 1 over a view,
  /// from its top left.
  virtual void take(const viewer::Input& event, glm::dvec2 place) = 0;
  /// Returns the number of frames that were due and never shown.
  [[nodiscard]] virtual int dropped_frames() const = 0;
};

}  // namespace epipole::study
