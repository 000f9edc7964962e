#pragma once

#include <glm/vec2.hpp>
#include <string>
#include <vector>

struct GLFWmonitor;

namespace epipole::viewer {

struct Screen {
  std::string name;
  /// In pixels, as it is set now.
  glm::ivec2 size{0};
  GLFWmonitor* monitor = nullptr;
};

/// The connection to the desktop, on the program's main thread. There may be one at a time, and it
/// must outlive its windows.
class Desktop {
 public:
  /// A headset `needs_x11`, which a Wayland desktop gives through XWayland. Throws Error with what
  /// to do.
  explicit Desktop(bool needs_x11 = false);
  ~Desktop();
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;

  /// The primary one comes first.
  [[nodiscard]] std::vector<Screen> screens() const;
  /// The most that a window can fill of it.
  [[nodiscard]] glm::ivec2 room() const;

  /// Hands the windows their events, and waits at most `seconds` if there are none.
  void take_events(double seconds) const;
  /// Ends that wait. Any thread may call it.
  void wake() const;
};

/// Throws Error with GLFW's last complaint, and `advice`.
[[noreturn]] void fail_to_open_window(std::string_view advice);

/// Of a steady clock.
double seconds_now();

}  // namespace epipole::viewer
