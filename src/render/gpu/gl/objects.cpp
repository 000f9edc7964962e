#include "render/gpu/gl/objects.h"

#include <array>
#include <utility>

#include "base/fail.h"

namespace epipole::gpu {

Object::Object(Kind kind) : kind_(kind) {
  if (kind == Kind::texture) glGenTextures(1, &id_);
  if (kind == Kind::buffer) glGenBuffers(1, &id_);
  if (kind == Kind::vertex_array) glGenVertexArrays(1, &id_);
  if (kind == Kind::framebuffer) glGenFramebuffers(1, &id_);
  if (kind == Kind::query) glGenQueries(1, &id_);
  if (kind == Kind::program) id_ = glCreateProgram();
}

Object::~Object() {
  if (id_ == 0) return;
  if (kind_ == Kind::texture) glDeleteTextures(1, &id_);
  if (kind_ == Kind::buffer) glDeleteBuffers(1, &id_);
  if (kind_ == Kind::vertex_array) glDeleteVertexArrays(1, &id_);
  if (kind_ == Kind::framebuffer) glDeleteFramebuffers(1, &id_);
  if (kind_ == Kind::query) glDeleteQueries(1, &id_);
  if (kind_ == Kind::program) glDeleteProgram(id_);
}

Object::Object(Object&& other) noexcept : kind_(other.kind_), id_(std::exchange(other.id_, 0)) {}

Object& Object::operator=(Object&& other) noexcept {
  std::swap(kind_, other.kind_);
  std::swap(id_, other.id_);
  return *this;
}

void Texture2d::reserve(glm::ivec2 size) {
  if (glm::max(size, size_) == size_) return;
  size = glm::max(size, std::exchange(size_, {0, 0}));
  glBindTexture(GL_TEXTURE_2D, id());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  GLenum layout = format_ == GL_R32UI ? GL_RED_INTEGER : GL_RGBA;
  if (format_ == GL_DEPTH_COMPONENT32F) layout = GL_DEPTH_COMPONENT;
  glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format_), size.x, size.y, 0, layout,
               GL_UNSIGNED_INT, nullptr);
  if (const GLenum error = glGetError(); error == GL_OUT_OF_MEMORY) {
    fail("the GPU is out of memory for {}x{} pixels; use a smaller picture, or --renderer cpu",
         size.x, size.y);
  } else if (error != GL_NO_ERROR) {
    fail("OpenGL error {:#x}", error);
  }
  size_ = size;
}

void Texture2d::bind_image(GLuint unit) const {
  glBindImageTexture(unit, id(), 0, GL_FALSE, 0, GL_READ_WRITE, format_);
}

void Framebuffer::target(const Rect& area, GLuint colour, GLuint second_colour,
                         GLuint depth) const {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawn_.id());
  std::array<GLenum, 2> buffers{};
  for (const GLenum i : {0, 1}) {
    const GLuint texture = i == 0 ? colour : second_colour;
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, GL_TEXTURE_2D, texture,
                           0);
    buffers[i] = texture == 0 ? GL_NONE : GL_COLOR_ATTACHMENT0 + i;
  }
  glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
  glDrawBuffers(second_colour == 0 ? 1 : 2, buffers.data());
  glViewport(area.low.x, area.low.y, area.size().x, area.size().y);
  glScissor(area.low.x, area.low.y, area.size().x, area.size().y);
}

void Framebuffer::source(GLuint colour) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, read_.id());
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colour, 0);
}

void Framebuffer::pass() const {
  glBindVertexArray(no_vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace epipole::gpu
