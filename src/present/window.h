#pragma once

#include "render/gpu/context.h"
#include "render/gpu/objects.h"
#include "render/painter.h"

struct GLFWwindow;

namespace epipole::present {

/// A window on the desktop. Its OpenGL context is current for as long as it lives, on the program's
/// main thread. There may be one at a time.
class DesktopWindow {
 public:
  /// As large as the picture, if the screen allows. Throws Error with what to do.
  DesktopWindow(const std::string& title, glm::ivec2 picture_size, bool waits_for_screen);
  ~DesktopWindow();
  DesktopWindow(const DesktopWindow&) = delete;
  DesktopWindow& operator=(const DesktopWindow&) = delete;

  /// In pixels.
  [[nodiscard]] glm::ivec2 size() const;
  [[nodiscard]] const std::shared_ptr<gpu::Context>& context() const { return context_; }

  /// Takes events, for at most `seconds` if there are none. False once it is closed, or on Esc or
  /// Q.
  bool is_open(double seconds);
  /// Whether it has been resized or uncovered since the last show().
  [[nodiscard]] bool is_stale() const { return stale_; }

  /// The painter's texture, or one that its first picture is copied to.
  GLuint texture_of(Painter& painter);
  /// Copies the bytes of a texture's part, top row first, into a whole OpenGL picture.
  void copy(GLuint source, const Rect& part, GLuint target);
  /// Part of such a picture, as it is.
  Image read(GLuint picture, glm::ivec2 size);
  /// Pixel for pixel if it fits, and otherwise made smaller.
  void show(GLuint texture, glm::ivec2 size);

 private:
  struct Objects {
    gpu::Framebuffer framebuffer;
    gpu::Plane upload{GL_RGBA8};
  };

  GLFWwindow* window_ = nullptr;
  std::shared_ptr<gpu::Context> context_;
  std::unique_ptr<Objects> objects_;
  bool stale_ = true;
};

}  // namespace epipole::present
