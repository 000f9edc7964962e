#include "viewer/desktop/window.h"

#include <GLFW/glfw3.h>

#include <bit>

#include "base/fail.h"
#include "base/parallel.h"

namespace epipole::viewer {
namespace {

// `to` may be upside down.
void blit(const Rect& from, const Rect& to) {
  glBlitFramebuffer(from.low.x, from.low.y, from.high.x, from.high.y, to.low.x, to.low.y, to.high.x,
                    to.high.y, GL_COLOR_BUFFER_BIT,
                    from.size() == glm::abs(to.high - to.low) ? GL_NEAREST : GL_LINEAR);
}

// OpenGL's own pictures have their bottom row first.
Rect upside_down(const Rect& rect, int height) {
  return {{rect.low.x, height - rect.low.y}, {rect.high.x, height - rect.high.y}};
}

DesktopWindow& owner_of(GLFWwindow* window) {
  return *static_cast<DesktopWindow*>(glfwGetWindowUserPointer(window));
}

}  // namespace

Rect fitted(glm::ivec2 size, const Rect& room, double max_scale) {
  const glm::dvec2 scales = glm::dvec2(room.size()) / glm::dvec2(glm::max(size, 1));
  size = glm::max(glm::dvec2(size) * std::min({scales.x, scales.y, max_scale}) + 0.5, 1.0);
  return Rect{{0, 0}, size}.moved(room.low + (room.size() - size) / 2);
}

DesktopWindow::DesktopWindow(const Desktop& /*desktop*/, const std::string& title,
                             glm::ivec2 size) {
  open(title, size, nullptr, nullptr);
}

DesktopWindow::DesktopWindow(const Screen& screen, const std::string& title) {
  open(title, screen.size, screen.monitor, nullptr);
}

DesktopWindow::DesktopWindow(const Screen& screen, DesktopWindow& first) : first_(&first) {
  open("Epipole, full screen", screen.size, screen.monitor, first.window_);
  // The pointer is hidden, because a 3D display would show it as a smear.
  glfwSetInputMode(window_, GLFW_CURSOR, GLFW_CURSOR_HIDDEN);
}

void DesktopWindow::open(const std::string& title, glm::ivec2 size, GLFWmonitor* monitor,
                         GLFWwindow* shared) {
  glfwDefaultWindowHints();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "Epipole");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "epipole");
  if (monitor != nullptr) {
    // The screen keeps its mode, and its picture while the controls have the focus.
    glfwWindowHint(GLFW_REFRESH_RATE, glfwGetVideoMode(monitor)->refreshRate);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHint(GLFW_CENTER_CURSOR, GLFW_FALSE);
  }
  // Some drivers give only the version that is asked for, and 4.3 has compute shaders.
  for (int major = 4; major >= 3 && window_ == nullptr; --major) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
    window_ = glfwCreateWindow(size.x, size.y, title.c_str(), monitor, shared);
  }
  if (window_ == nullptr) fail_to_open_window("install a driver for OpenGL 3.3, such as Mesa");
  make_current();
  listen();
  context_ = gpu::Context::current();
  objects_ = std::make_unique<Objects>();
}

DesktopWindow::~DesktopWindow() {
  make_current();
  objects_.reset();
  context_.reset();
  if (first_ != nullptr) first_->make_current();
  glfwDestroyWindow(window_);
}

void DesktopWindow::note(GLFWwindow* window, Input event) {
  event.place = owner_of(window).pointer_;
  owner_of(window).events_.push_back(std::move(event));
}

void DesktopWindow::listen() {
  using enum Input::Kind;
  glfwSetWindowUserPointer(window_, this);
  glfwGetCursorPos(window_, &pointer_.x, &pointer_.y);
  glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { owner_of(window).stale_ = true; });
  glfwSetFramebufferSizeCallback(
      window_, [](GLFWwindow* window, int, int) { owner_of(window).drawn_area_ = {}; });
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
    // The desktop's units are not pixels everywhere.
    glm::ivec2 units(1);
    glfwGetWindowSize(window, &units.x, &units.y);
    DesktopWindow& owner = owner_of(window);
    owner.pointer_ =
        glm::dvec2(x, y) * glm::dvec2(owner.area().size()) / glm::dvec2(glm::max(units, 1));
    note(window, {move});
  });
  glfwSetMouseButtonCallback(
      window_, [](GLFWwindow* window, int button, int action, int modifiers) {
        note(window, {action == GLFW_PRESS ? press : release, button, modifiers});
      });
  glfwSetScrollCallback(window_, [](GLFWwindow* window, double, double notches) {
    note(window, {.kind = scroll, .notches = notches});
  });
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int code, int, int action, int modifiers) {
    if (action != GLFW_RELEASE) note(window, {key, code, modifiers});
  });
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned code) {
    note(window, {character, static_cast<int>(code)});
  });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    note(window, {.kind = drop, .paths = {paths, paths + count}});
  });
}

Rect DesktopWindow::area() const {
  glm::ivec2 size(0);
  glfwGetFramebufferSize(window_, &size.x, &size.y);
  return {{0, 0}, size};
}

bool DesktopWindow::is_closed() const { return glfwWindowShouldClose(window_) != 0; }

bool DesktopWindow::is_dismissed() {
  return is_closed() || std::ranges::any_of(events(), [](const Input& event) {
           return event.kind == Input::Kind::key &&
                  (event.code == GLFW_KEY_ESCAPE || event.code == GLFW_KEY_Q);
         });
}

void DesktopWindow::make_current() {
  GLFWwindow* const before = glfwGetCurrentContext();
  if (before == window_) return;
  GLsync fence = before == nullptr ? nullptr : glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  glfwMakeContextCurrent(window_);
  if (fence == nullptr) return;
  glWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
  glDeleteSync(fence);
}

ScreenTexture DesktopWindow::texture_of(const Image& picture) {
  check_limit(std::max(picture.width(), picture.height()), context_->max_side,
              "pixels on a side of a picture in a window");
  // Screens want blue first. Software OpenGL shows such a texture by copying, and any other by
  // shading each pixel, which takes several times as long.
  glBindTexture(GL_TEXTURE_2D, objects_->upload.id());
  if (swapped_.size() != picture.size()) {
    swapped_ = Raster<std::uint32_t>(picture.size());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, picture.width(), picture.height(), 0, GL_BGRA,
                 GL_UNSIGNED_BYTE, nullptr);
  }
  parallel_rows(picture.height(), [&](int y) {
    std::transform(picture.row(y), picture.row(y) + picture.width(), swapped_.row(y),
                   [](Rgba8 pixel) {
                     const auto bits = std::bit_cast<std::uint32_t>(pixel);
                     return (bits & 0xFF00FF00) | std::rotl(bits & 0x00FF00FF, 16);
                   });
  });
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, picture.width(), picture.height(), GL_BGRA,
                  GL_UNSIGNED_BYTE, swapped_.row(0));
  return {objects_->upload.id(), picture.size(), ++editions_};
}

ScreenTexture DesktopWindow::texture_of(PackedFrame& frame, glm::ivec2 size) {
  return frame.texture() != 0 ? ScreenTexture{frame.texture(), size, ++editions_}
                              : texture_of(frame.pictures().front());
}

void DesktopWindow::copy(GLuint source, const Rect& part, GLuint target) {
  const Rect whole = part.moved(-part.low);
  objects_->framebuffer.source(source);
  objects_->framebuffer.target(whole, target);
  blit(part, upside_down(whole, whole.high.y));
  context_->check();
}

Image DesktopWindow::read(GLuint picture, glm::ivec2 size) {
  Image image(size);
  objects_->framebuffer.source(picture);
  glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, image.row(0));
  context_->check();
  for (int y = 0; y < size.y / 2; ++y)
    std::swap_ranges(image.row(y), image.row(y) + size.x, image.row(size.y - 1 - y));
  return image;
}

const ScreenTexture& DesktopWindow::reduced(const ScreenTexture& screen_texture, glm::ivec2 size) {
  if (screen_texture.edition == reduced_.edition && size == reduced_for_) return reduced_;
  reduced_ = screen_texture;
  reduced_for_ = size;
  for (std::size_t step = 0; reduced_.size.x > 2 * size.x && reduced_.size.y > 2 * size.y; ++step) {
    gpu::Texture2d& plane = objects_->halves[step % 2];
    const Rect half{{0, 0}, reduced_.size / 2};
    plane.reserve(half.size());
    objects_->framebuffer.source(reduced_.texture);
    objects_->framebuffer.target(half, plane.id());
    blit({{0, 0}, reduced_.size}, half);
    reduced_ = {plane.id(), half.size(), screen_texture.edition};
  }
  return reduced_;
}

void DesktopWindow::draw(const ScreenTexture& screen_texture, const Rect& place) {
  const ScreenTexture& source = reduced(screen_texture, place.size());
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glClearColor(0, 0, 0, 1);
  if (source.texture == 0 || place != area()) glClear(GL_COLOR_BUFFER_BIT);
  if (source.texture == 0) return;
  objects_->framebuffer.source(source.texture);
  blit({{0, 0}, source.size}, upside_down(place, area().high.y));
}

void DesktopWindow::finish(bool waits_for_screen) {
  context_->check();
  glfwSwapInterval(waits_for_screen ? 1 : 0);
  glfwSwapBuffers(window_);
  // A driver may learn of a new size only when it swaps, and has then shown the picture out of
  // place.
  stale_ = drawn_area_ != area();
  drawn_area_ = area();
}

}  // namespace epipole::viewer
