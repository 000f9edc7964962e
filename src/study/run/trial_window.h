#pragma once

#include "base/geometry.h"
#include "study/design/results_file.h"
#include "study/run/form_renderer.h"
#include "study/run/stimulus.h"

namespace epipole::study {

/// This is thrown when the participant or the experimenter ends the run.
struct Interruption {};

/// Shows forms and stimuli to the participant. Its functions throw Error or Interruption.
class TrialWindow {
 public:
  /// `job` must outlive it.
  TrialWindow(const Protocol& protocol, const RunJob& job);

  /// Returns the protocol's display, which has the window's size unless it has one of its own.
  [[nodiscard]] const Display& display() const { return display_; }
  [[nodiscard]] const std::shared_ptr<gpu::Context>& context() const { return window_->context(); }

  /// Shows a form until it is confirmed, or for `seconds`. A null `stimulus` shows black.
  /// `on_shown` is called once the form is on the screen. Returns the seconds since then.
  double show(Form& form, Stimulus* stimulus, double seconds = infinity,
              const std::function<void()>& on_shown = {});

  /// Shows a stimulus in the same way, and then black. Adds when it was on the screen to
  /// `response`.
  double present(Form& form, Stimulus& stimulus, double seconds, Response& response,
                 const std::function<void()>& on_shown = {});

 private:
  class Showing;

  [[nodiscard]] Rect picture_area() const;
  [[nodiscard]] std::vector<Rect> views() const;
  void take_events(double seconds, Form& form, Stimulus* stimulus);

  const RunJob& job_;
  viewer::Desktop desktop_;
  std::optional<viewer::DesktopWindow> window_;
  Display display_;
  std::optional<FormRenderer> form_renderer_;
  bool is_behind_ = true;
  bool is_interrupted_ = false;
  /// These say when the window opened and when the last form was first seen, by seconds_now().
  double opened_ = viewer::seconds_now();
  double last_onset_ = 0;
};

}  // namespace epipole::study
