#pragma once

#include <utility>

#include "epipole/frame_loop.h"
#include "render/gpu/gl/context.h"
#include "render/gpu/gl/objects.h"
#include "viewer/desktop/desktop.h"

struct GLFWwindow;

namespace epipole::viewer {

/// Describes something that the user did in a window.
struct Input {
  enum class Kind : std::uint8_t { press, release, move, scroll, key, character, drop };

  Kind kind = Kind::move;
  /// GLFW's button or key, or a Unicode character.
  int code = 0;
  int modifiers = 0;
  /// The pointer's place, in pixels from the top left.
  glm::dvec2 place{0};
  /// The notches by which the wheel turned away from the user.
  double notches = 0;
  std::vector<std::string> paths{};
};

/// Refers to a picture on the GPU, top row first. The texture may be larger than the picture.
struct ScreenTexture {
  GLuint texture = 0;
  glm::ivec2 size{0};
  /// The edition changes whenever the pixels do.
  std::size_t edition = 0;
};

/// Returns a rectangle in the middle of `room` that is as large as fits, up to `max_scale` times
/// `size`.
Rect fitted(glm::ivec2 size, const Rect& room, double max_scale = 1);

/// Owns a window and its OpenGL context, which is current once the window is made.
class DesktopWindow {
 public:
  /// The constructors throw an Error that says what to do.
  DesktopWindow(const Desktop& desktop, const std::string& title, glm::ivec2 size);
  DesktopWindow(const Screen& screen, const std::string& title);
  /// Fills the screen, and shares the textures of `first`, which must outlive it.
  DesktopWindow(const Screen& screen, DesktopWindow& first);
  ~DesktopWindow();
  DesktopWindow(const DesktopWindow&) = delete;
  DesktopWindow& operator=(const DesktopWindow&) = delete;

  [[nodiscard]] GLFWwindow* handle() const { return window_; }
  [[nodiscard]] const std::shared_ptr<gpu::Context>& context() const { return context_; }
  /// Returns the window's area in pixels.
  [[nodiscard]] Rect area() const;
  /// Makes this window's context current. Its OpenGL calls then wait for those of the context that
  /// was current before.
  void make_current();

  /// Returns the events that Desktop::take_events() has brought since the last call.
  std::vector<Input> events() { return std::exchange(events_, {}); }
  [[nodiscard]] bool is_closed() const;
  /// Returns true if the window is closed, or if Esc or Q was pressed. It consumes the events, so
  /// it suits only a window without controls.
  bool is_dismissed();
  /// Returns true if the window has been resized or uncovered since the last finish().
  [[nodiscard]] bool is_stale() const { return stale_ || area() != drawn_area_; }

  /// Returns the frame's texture, or one that its first picture is copied to. `size` is that
  /// picture's size.
  ScreenTexture texture_of(PackedFrame& frame, glm::ivec2 size);
  ScreenTexture texture_of(const Image& picture);
  /// Copies the bytes of a texture's part, top row first, into a whole OpenGL picture.
  void copy(GLuint source, const Rect& part, GLuint target);
  /// Reads back part of an OpenGL picture, without changing its bytes.
  Image read(GLuint picture, glm::ivec2 size);

  /// Begins what the window will show, by stretching the screen texture, if any, over `place`.
  void draw(const ScreenTexture& screen_texture, const Rect& place);
  void finish(bool waits_for_screen);

 private:
  /// Holds the window's OpenGL objects.
  struct Objects {
    gpu::Framebuffer framebuffer;
    gpu::Object upload{gpu::Object::Kind::texture};
    std::array<gpu::Texture2d, 2> halves{gpu::Texture2d(GL_RGBA8), gpu::Texture2d(GL_RGBA8)};
  };

  void open(const std::string& title, glm::ivec2 size, GLFWmonitor* monitor, GLFWwindow* shared);
  void listen();
  static void note(GLFWwindow* window, Input event);
  /// Halves a texture until it is at most twice `size`, beyond which a blit would skip pixels.
  const ScreenTexture& reduced(const ScreenTexture& screen_texture, glm::ivec2 size);

  GLFWwindow* window_ = nullptr;
  DesktopWindow* first_ = nullptr;
  std::shared_ptr<gpu::Context> context_;
  std::unique_ptr<Objects> objects_;
  std::vector<Input> events_;
  glm::dvec2 pointer_{0};
  bool stale_ = true;
  Rect drawn_area_;
  Raster<std::uint32_t> swapped_;
  std::size_t editions_ = 0;
  ScreenTexture reduced_;
  glm::ivec2 reduced_for_{0};
};

}  // namespace epipole::viewer
