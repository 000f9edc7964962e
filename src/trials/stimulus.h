#pragma once

#include "present/window.h"

namespace epipole::study {

/// What a participant looks at. Times are seconds since it was first shown.
class Stimulus {
 public:
  Stimulus() = default;
  virtual ~Stimulus() = default;
  Stimulus(const Stimulus&) = delete;
  Stimulus& operator=(const Stimulus&) = delete;

  /// `place` is as in Form.
  virtual void take(const present::Input& event, glm::dvec2 place) = 0;
  /// Its picture, if that differs from the last. Throws Error.
  virtual std::optional<present::Sheet> advance(double time, present::DesktopWindow& window) = 0;
  /// When it next changes by itself; it may be infinity.
  [[nodiscard]] virtual double next_change() const = 0;
  /// Those that were due and never shown.
  [[nodiscard]] virtual int dropped_frames() const = 0;
  /// Whether it is the display's own picture, and not flat footage.
  [[nodiscard]] virtual bool fills_display() const = 0;
};

}  // namespace epipole::study
