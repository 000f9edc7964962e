#pragma once

namespace epipole::viewer {

/// Chooses between Wayland and X11, before glfwInit(). GLFW can do both from version 3.4 on; an
/// older one has only X11, and reaches a Wayland desktop through XWayland. Throws Error.
void choose_glfw_platform(bool needs_x11);

}  // namespace epipole::viewer
