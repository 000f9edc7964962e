#pragma once

#include "viewer/controls/files_page.h"
#include "viewer/controls/gestures.h"
#include "viewer/controls/volume_section.h"

namespace epipole::viewer {

/// Draws the panel, the help and the notices over one window, with Dear ImGui. The window's context
/// must be current whenever the overlay is made, used or destroyed. There may be one at a time.
class Overlay {
 public:
  explicit Overlay(DesktopWindow& window);
  ~Overlay();
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;

  /// Returns the width in pixels of the panel, which lies at the window's right edge.
  [[nodiscard]] int panel_width() const;
  /// Returns true if a widget takes the event, so that it must not move the camera too.
  [[nodiscard]] bool takes(const Input& event, const WindowCommands& commands) const;

  /// Makes sure that the widgets see a key, even if it is up again before the next frame.
  void press(int key) { pressed_.push_back(key); }

  /// Draws over the window, and does what the user asks of its widgets. `status` is shown in the
  /// middle of the picture, unless it is empty.
  void draw(Session& session, WindowCommands& commands, const std::string& status);

 private:
  DesktopWindow& window_;
  std::vector<int> pressed_;
  FilesPage files_;
  VolumeSection volume_;
};

/// The panel's width, in the desktop's units at 96 dots an inch.
inline constexpr int usual_panel_width = 380;

}  // namespace epipole::viewer
