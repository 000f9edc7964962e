#pragma once

#include <glm/vec2.hpp>
#include <string>
#include <vector>

struct GLFWmonitor;

namespace epipole::viewer {

/// Describes one of the desktop's screens.
struct Screen {
  std::string name;
  /// The size in pixels of the screen's current mode.
  glm::ivec2 size{0};
  GLFWmonitor* monitor = nullptr;
};

/// Holds the connection to the desktop, on the program's main thread. There may be one at a time,
/// and it must outlive its windows.
class Desktop {
 public:
  /// A headset `needs_x11`, which a Wayland desktop gives through XWayland. Throws an Error that
  /// says what to do.
  explicit Desktop(bool needs_x11 = false);
  ~Desktop();
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;

  /// Returns the screens, with the primary one first.
  [[nodiscard]] std::vector<Screen> screens() const;
  /// Returns the largest size that a window can have on the primary screen.
  [[nodiscard]] glm::ivec2 room() const;

  /// Hands the windows their events, and waits at most `seconds` if there are none.
  void take_events(double seconds) const;
  /// Ends the wait in take_events(). Any thread may call it.
  void wake() const;
};

/// Throws Error with GLFW's last complaint, and `advice`.
[[noreturn]] void fail_to_open_window(std::string_view advice);

/// Returns the seconds on a steady clock.
double seconds_now();

}  // namespace epipole::viewer
