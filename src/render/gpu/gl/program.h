#pragma once

#include <string_view>

#include "render/gpu/gl/objects.h"

namespace epipole::gpu {

/// Returns a file of src/render that was compiled into the library.
std::string_view embedded_shader(std::string_view name);

/// OpenGL promises this many work groups along each axis of a dispatch.
inline constexpr int max_work_groups = 65'535;

/// Runs the current compute shader, with enough work groups of `group` threads for `threads`.
inline void dispatch(glm::ivec2 threads, glm::ivec2 group, int layers = 1) {
  const glm::ivec2 groups = (threads + group - 1) / group;
  glDispatchCompute(groups.x, groups.y, layers);
}

/// Lets the images that compute shaders have written be sampled, read back, shown or written again.
inline void finish_images() {
  glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                  GL_TEXTURE_UPDATE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
}

/// Owns a linked shader program. Call use() before setting uniforms; those that it lacks are
/// ignored.
class Program {
 public:
  /// These name files in shaders/, which are joined into one shader.
  using Files = std::initializer_list<std::string_view>;

  /// Builds a program. `defines` holds lines for the preprocessor. Throws Error on failure.
  Program(Files vertex, Files fragment, const std::string& defines);
  /// Builds a compute program, which needs Context::computes.
  Program(Files compute, const std::string& defines);

  void use() const { glUseProgram(program_.id()); }

  void set(std::string_view name, int value) { glUniform1i(place(name), value); }
  void set(std::string_view name, bool value) { set(name, value ? 1 : 0); }
  void set(std::string_view name, double value) {
    glUniform1f(place(name), static_cast<float>(value));
  }
  void set(std::string_view name, glm::vec2 value) { glUniform2fv(place(name), 1, &value.x); }
  void set(std::string_view name, glm::vec3 value) { glUniform3fv(place(name), 1, &value.x); }
  void set(std::string_view name, glm::vec4 value) { glUniform4fv(place(name), 1, &value.x); }
  void set(std::string_view name, glm::ivec2 value) { glUniform2iv(place(name), 1, &value.x); }
  void set(std::string_view name, glm::uvec2 value) { glUniform2uiv(place(name), 1, &value.x); }
  void set(std::string_view name, const glm::mat3& value) {
    glUniformMatrix3fv(place(name), 1, GL_FALSE, &value[0].x);
  }
  void set(std::string_view name, const glm::mat4& value) {
    glUniformMatrix4fv(place(name), 1, GL_FALSE, &value[0].x);
  }
  void set(std::string_view name, const glm::mat3x2& value) {
    glUniformMatrix3x2fv(place(name), 1, GL_FALSE, &value[0].x);
  }
  void set(std::string_view name, std::span<const glm::vec3> values) {
    glUniform3fv(place(name), static_cast<GLsizei>(values.size()), &values[0].x);
  }
  void set(std::string_view name, std::span<const glm::uvec3> values) {
    glUniform3uiv(place(name), static_cast<GLsizei>(values.size()), &values[0].x);
  }
  void set(std::string_view name, const Texture2d& plane) { bind(name, plane.id()); }
  void set(std::string_view name, const BufferTexture& table) {
    bind(name, table.id(), GL_TEXTURE_BUFFER);
  }
  void bind(std::string_view name, GLuint texture, GLenum target = GL_TEXTURE_2D);

 private:
  void link(Files last);
  GLint place(std::string_view name);

  Object program_{Object::Kind::program};
  std::map<std::string, GLint, std::less<>> places_;
  /// This maps each sampler to its texture unit. Units count from 1, as unit 0 is for uploads.
  std::map<GLint, int> units_;
};

}  // namespace epipole::gpu
