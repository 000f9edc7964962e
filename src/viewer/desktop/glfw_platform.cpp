#include "viewer/desktop/glfw_platform.h"

#include <GLFW/glfw3.h>

#ifdef GLFW_PLATFORM_WAYLAND

#include <wayland-client.h>

#include <memory>
#include <string_view>

#include "base/fail.h"
#include "platform/environment.h"

namespace epipole::viewer {
namespace {

// GLFW 3.4 crashes on a compositor with no seat, which is one with no input devices at all.
bool has_seat(wl_display* display) {
  const wl_registry_listener listener{
      [](void* found, wl_registry*, std::uint32_t, const char* interface, std::uint32_t) {
        *static_cast<bool*>(found) |= std::string_view(interface) == wl_seat_interface.name;
      },
      [](void*, wl_registry*, std::uint32_t) {}};
  bool found = false;
  wl_registry* const registry = wl_display_get_registry(display);
  wl_registry_add_listener(registry, &listener, &found);
  wl_display_roundtrip(display);
  wl_registry_destroy(registry);
  return found;
}

}  // namespace

// Left to itself, GLFW tries Wayland first, whose library prints an error if it is not running.
void choose_glfw_platform(bool needs_x11) {
  const bool tries_wayland = !needs_x11 && environment_variable("WAYLAND_DISPLAY") &&
                             glfwPlatformSupported(GLFW_PLATFORM_WAYLAND) == GLFW_TRUE;
  const std::unique_ptr<wl_display, decltype(&wl_display_disconnect)> display(
      tries_wayland ? wl_display_connect(nullptr) : nullptr, wl_display_disconnect);
  const bool takes_wayland = display && has_seat(display.get());
  if (display && !takes_wayland && !environment_variable("DISPLAY"))
    fail(
        "cannot open a window, as GLFW needs the Wayland compositor to have a seat; plug in a "
        "mouse, "
        "or start Weston with --xwayland");
  glfwInitHint(GLFW_PLATFORM, takes_wayland ? GLFW_PLATFORM_WAYLAND : GLFW_PLATFORM_X11);
}

}  // namespace epipole::viewer

#else

void epipole::viewer::choose_glfw_platform(bool /*needs_x11*/) {}

#endif
