#pragma once

// These classes own OpenGL objects. Their context must be current whenever one is made, used or
// destroyed.

#include <epoxy/gl.h>

#include <glm/glm.hpp>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/rect.h"

namespace epipole::gpu {

/// Owns one OpenGL object of any kind.
class Object {
 public:
  enum class Kind : std::uint8_t { texture, buffer, vertex_array, framebuffer, query, program };

  explicit Object(Kind kind);
  ~Object();
  Object(Object&& other) noexcept;
  Object& operator=(Object&& other) noexcept;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  [[nodiscard]] GLuint id() const { return id_; }

 private:
  Kind kind_;
  GLuint id_ = 0;
};

/// Uploads `values` to a buffer, and leaves the buffer bound.
template <class Value>
void fill(const Object& buffer, GLenum target, const std::vector<Value>& values,
          GLenum usage = GL_STATIC_DRAW) {
  glBindBuffer(target, buffer.id());
  glBufferData(target, static_cast<GLsizeiptr>(values.size() * sizeof(Value)), values.data(),
               usage);
}

/// Owns a texture that is drawn into, and read by whole texels. It only grows.
class Texture2d {
 public:
  explicit Texture2d(GLenum format) : format_(format) {}

  /// Grows the texture to at least `size`, losing its contents. Throws Error if there is no memory.
  void reserve(glm::ivec2 size);
  /// Binds the texture as an image for a compute shader.
  void bind_image(GLuint unit) const;
  [[nodiscard]] GLuint id() const { return texture_.id(); }

 private:
  GLenum format_;
  glm::ivec2 size_{0};
  Object texture_{Object::Kind::texture};
};

/// Holds records that a shader reads by their number.
class BufferTexture {
 public:
  void set(std::vector<glm::vec4> records) { attach(std::move(records), GL_RGBA32F); }
  void set(std::vector<glm::ivec2> records) { attach(std::move(records), GL_RG32I); }
  [[nodiscard]] GLuint id() const { return texture_.id(); }

 private:
  template <class Record>
  void attach(std::vector<Record> records, GLenum format) {
    if (records.empty()) records.emplace_back(0);
    const std::string_view bytes(reinterpret_cast<const char*>(records.data()),
                                 records.size() * sizeof(Record));
    // Most tables stay as they are from frame to frame.
    if (bytes == bytes_) return;
    bytes_ = bytes;
    fill(buffer_, GL_TEXTURE_BUFFER, records, GL_STREAM_DRAW);
    glBindTexture(GL_TEXTURE_BUFFER, texture_.id());
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer_.id());
  }

  std::string bytes_;
  Object buffer_{Object::Kind::buffer};
  Object texture_{Object::Kind::texture};
};

/// Points drawing and reading at textures.
class Framebuffer {
 public:
  /// Directs drawing to these textures, any of which may be 0. The viewport and scissor become
  /// `area`.
  void target(const Rect& area, GLuint colour, GLuint second_colour = 0, GLuint depth = 0) const;
  void source(GLuint colour) const;
  /// Runs the current program, whose vertex shader is full_screen.vert, over the viewport.
  void pass() const;

 private:
  Object drawn_{Object::Kind::framebuffer};
  Object read_{Object::Kind::framebuffer};
  Object no_vertices_{Object::Kind::vertex_array};
};

}  // namespace epipole::gpu
