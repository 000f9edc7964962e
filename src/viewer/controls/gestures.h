#pragma once

#include <span>

#include "viewer/desktop/window.h"
#include "viewer/session/session.h"

namespace epipole::viewer {

/// Holds what the user has asked of the windows themselves.
struct WindowCommands {
  bool panel = true;
  bool help = false;
  /// The panel shows its page for files, in place of the one for the display and the cues.
  bool files = false;
  bool full_screen = false;
  /// These are carried out once.
  bool save = false;
  bool copy = false;
  bool quit = false;
};

/// Pairs a key or a mouse gesture with its effect.
struct Binding {
  const char* control;
  const char* effect;
};

/// Returns the controls that the help lists.
std::span<const Binding> bindings();

/// Turns one window's mouse and keys into changes of a session.
class Gestures {
 public:
  /// Both arguments must outlive this object.
  Gestures(Session& session, WindowCommands& commands) : session_(session), commands_(commands) {}

  /// Handles one event. `picture` is the area of the window that shows the picture.
  void take(const Input& event, const Rect& picture);
  [[nodiscard]] bool is_dragging() const { return held_.has_value(); }

 private:
  void press(const Input& event, const Rect& picture);
  /// `pixels` is how far the pointer has moved, with y down.
  void drag(glm::dvec2 pixels, const Rect& picture);
  void key(const Input& event);
  void character(int code);
  void escape();
  void zoom(double factor);
  void step_display(int steps);
  void step_simulated_eye(int steps);
  /// Returns the strength of the depth method mouse-motion.
  [[nodiscard]] double mouse_gain() const;

  Session& session_;
  WindowCommands& commands_;
  /// The press that began a drag, with the pointer's latest place.
  std::optional<Input> held_;
  /// These give the place of the last press, and its time by seconds_now().
  glm::dvec2 clicked_place_{0};
  double clicked_at_ = -infinity;
};

/// Turns the simulated panel on or off, or says why there is none.
void toggle_simulation(Session& session);

/// Returns the presets that a window can show.
const std::vector<std::string>& window_presets();

}  // namespace epipole::viewer
