#include "viewer/desktop/desktop.h"

#include <GLFW/glfw3.h>

#include <chrono>
#include <span>

#include "base/fail.h"
#include "viewer/desktop/glfw_platform.h"

namespace epipole::viewer {

void fail_to_open_window(std::string_view advice) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  fail("cannot open a window ({}); {}, or write pictures with 'epipole render'",
       cause == nullptr ? "no cause given" : cause, advice);
}

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Desktop::Desktop(bool needs_x11) {
  choose_glfw_platform(needs_x11);
  if (glfwInit() == 0)
    fail_to_open_window(needs_x11 ? "run it on X11, or on a desktop with XWayland"
                                  : "run it on a desktop");
}

Desktop::~Desktop() { glfwTerminate(); }

std::vector<Screen> Desktop::screens() const {
  int count = 0;
  GLFWmonitor** const monitors = glfwGetMonitors(&count);
  std::vector<Screen> screens;
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    if (const GLFWvidmode* mode = glfwGetVideoMode(monitor))
      screens.push_back({glfwGetMonitorName(monitor), {mode->width, mode->height}, monitor});
  }
  return screens;
}

glm::ivec2 Desktop::room() const {
  glm::ivec2 room(1280, 720);
  if (GLFWmonitor* screen = glfwGetPrimaryMonitor())
    glfwGetMonitorWorkarea(screen, nullptr, nullptr, &room.x, &room.y);
  return room;
}

void Desktop::take_events(double seconds) const {
  if (seconds > 0) glfwWaitEventsTimeout(seconds);
  glfwPollEvents();
}

void Desktop::wake() const { glfwPostEmptyEvent(); }

}  // namespace epipole::viewer
