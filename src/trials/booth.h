#pragma once

#include "study/protocol.h"
#include "trials/form_painter.h"
#include "trials/stimulus.h"

namespace epipole::study {

/// The participant or the experimenter has ended the run.
struct Interruption {};

/// The participant's window. Its functions throw Error or Interruption.
class Booth {
 public:
  /// `job` must outlive it.
  Booth(const Protocol& protocol, const RunJob& job);

  /// The protocol's, with the window's size unless it has one of its own.
  [[nodiscard]] const Display& display() const { return display_; }
  [[nodiscard]] const std::shared_ptr<gpu::Context>& context() const { return window_->context(); }

  /// Until the form is confirmed, or for so many seconds. `stimulus` may be null, for black.
  /// `on_shown` is called once it is on the screen. Returns the seconds since then.
  double show(Form& form, Stimulus* stimulus, double seconds = infinity,
              const std::function<void()>& on_shown = {});

 private:
  [[nodiscard]] Rect picture_area() const;
  [[nodiscard]] std::vector<Rect> views() const;
  void take_events(double seconds, Form& form, Stimulus* stimulus);

  const RunJob& job_;
  present::Desktop desktop_;
  std::optional<present::DesktopWindow> window_;
  Display display_;
  std::optional<FormPainter> painter_;
  bool is_behind_ = true;
};

}  // namespace epipole::study
