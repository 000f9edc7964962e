#include "present/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "base/fail.h"

namespace epipole::present {
namespace {

[[noreturn]] void give_up(std::string_view advice) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string text = cause == nullptr ? "no cause given" : cause;
  glfwTerminate();
  fail("cannot open a window ({}); {}, or write pictures with 'epipole render'", text, advice);
}

// In the middle of `room`, and no larger than it.
Rect fitted(glm::ivec2 size, glm::ivec2 room) {
  const glm::dvec2 scales = glm::dvec2(room) / glm::dvec2(size);
  size = glm::max(glm::dvec2(size) * std::min({scales.x, scales.y, 1.0}) + 0.5, 1.0);
  return Rect{{0, 0}, size}.moved((room - size) / 2);
}

// OpenGL's own pictures have their bottom row first.
void blit_upside_down(const Rect& from, const Rect& to) {
  glBlitFramebuffer(from.low.x, from.low.y, from.high.x, from.high.y, to.low.x, to.high.y,
                    to.high.x, to.low.y, GL_COLOR_BUFFER_BIT,
                    from.size() == to.size() ? GL_NEAREST : GL_LINEAR);
}

}  // namespace

DesktopWindow::DesktopWindow(const std::string& title, glm::ivec2 picture_size,
                             bool waits_for_screen) {
  if (glfwInit() == 0) give_up("run it on a desktop");
  glm::ivec2 room(1280, 720);
  if (GLFWmonitor* screen = glfwGetPrimaryMonitor())
    glfwGetMonitorWorkarea(screen, nullptr, nullptr, &room.x, &room.y);
  const glm::ivec2 size = fitted(picture_size, room).size();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  window_ = glfwCreateWindow(size.x, size.y, title.c_str(), nullptr, nullptr);
  if (window_ == nullptr) give_up("install a driver for OpenGL 3.3, such as Mesa");
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(waits_for_screen ? 1 : 0);
  glfwSetWindowUserPointer(window_, this);
  glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) {
    static_cast<DesktopWindow*>(glfwGetWindowUserPointer(window))->stale_ = true;
  });
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int, int action, int) {
    if (action == GLFW_PRESS && (key == GLFW_KEY_ESCAPE || key == GLFW_KEY_Q))
      glfwSetWindowShouldClose(window, GLFW_TRUE);
  });
  context_ = gpu::Context::current();
  objects_ = std::make_unique<Objects>();
}

DesktopWindow::~DesktopWindow() {
  objects_.reset();
  context_.reset();
  glfwTerminate();
}

glm::ivec2 DesktopWindow::size() const {
  glm::ivec2 size(0);
  glfwGetFramebufferSize(window_, &size.x, &size.y);
  return size;
}

bool DesktopWindow::is_open(double seconds) {
  if (seconds > 0) glfwWaitEventsTimeout(seconds);
  glfwPollEvents();
  return glfwWindowShouldClose(window_) == 0;
}

GLuint DesktopWindow::texture_of(Painter& painter) {
  if (painter.texture() != 0) return painter.texture();
  const Image& picture = painter.pictures().front();
  check_limit(std::max(picture.width(), picture.height()), context_->most_side,
              "pixels on a side of a picture in a window");
  objects_->upload.reserve(picture.size());
  glBindTexture(GL_TEXTURE_2D, objects_->upload.id());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, picture.width(), picture.height(), GL_RGBA,
                  GL_UNSIGNED_BYTE, picture.row(0));
  return objects_->upload.id();
}

void DesktopWindow::copy(GLuint source, const Rect& part, GLuint target) {
  objects_->framebuffer.source(source);
  objects_->framebuffer.target(part.moved(-part.low), target);
  blit_upside_down(part, part.moved(-part.low));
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

void DesktopWindow::show(GLuint texture, glm::ivec2 size) {
  objects_->framebuffer.source(texture);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  blit_upside_down({{0, 0}, size}, fitted(size, this->size()));
  context_->check();
  glfwSwapBuffers(window_);
  stale_ = false;
}

}  // namespace epipole::present
