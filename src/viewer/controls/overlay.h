#pragma once

#include "viewer/controls/gestures.h"

namespace epipole::viewer {

/// Dear ImGui on one window, whose context must be current whenever it is made, used or destroyed:
/// the panel, the help and the notices. There may be one at a time.
class Overlay {
 public:
  explicit Overlay(DesktopWindow& window);
  ~Overlay();
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;

  /// In pixels, at the window's right edge.
  [[nodiscard]] int panel_width() const;
  /// Whether a widget has the event, so that it must not move the camera too.
  [[nodiscard]] bool takes(const Input& event, const WindowCommands& commands) const;

  /// Makes sure that the widgets see a key, even if it is up again before the next frame.
  void press(int key) { pressed_.push_back(key); }

  /// Draws over the window, and does what the user asks of its widgets. `status` is shown in the
  /// middle of the picture, unless it is empty.
  void draw(Session& session, WindowCommands& commands, const std::string& status);

 private:
  DesktopWindow& window_;
  std::vector<int> pressed_;
};

/// The panel's width, in the desktop's units at 96 dots an inch.
inline constexpr int usual_panel_width = 380;

}  // namespace epipole::viewer
