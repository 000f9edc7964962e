#include "render/gpu/gl/program.h"

#include <array>

#include "base/fail.h"

namespace epipole::gpu {
namespace {

void attach(GLuint program, GLenum kind, const std::string& defines, Program::Files files) {
  std::string source =
      (kind == GL_COMPUTE_SHADER ? "#version 430 core\n" : "#version 330 core\n") + defines;
  for (const char* name : {"gpu/shaders/prelude.glsl", "shading/constants.h", "shading/formulas.h",
                           "gpu/shaders/common.glsl"})
    source += embedded_shader(name);
  for (const std::string_view name : files) {
    if (!name.empty()) source += embedded_shader("gpu/shaders/" + std::string(name));
  }
  const GLuint shader = glCreateShader(kind);
  const char* const text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled != 0) return;
  std::array<char, 1000> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  fail("the graphics driver cannot compile {}: {}", *std::rbegin(files), log.data());
}

}  // namespace

Program::Program(Files vertex, Files fragment, const std::string& defines) {
  attach(program_.id(), GL_VERTEX_SHADER, defines, vertex);
  attach(program_.id(), GL_FRAGMENT_SHADER, defines, fragment);
  link(fragment);
}

Program::Program(Files compute, const std::string& defines) {
  attach(program_.id(), GL_COMPUTE_SHADER, defines, compute);
  link(compute);
}

void Program::link(Files last) {
  glLinkProgram(program_.id());
  GLint linked = 0;
  glGetProgramiv(program_.id(), GL_LINK_STATUS, &linked);
  if (linked != 0) return;
  std::array<char, 1000> log{};
  glGetProgramInfoLog(program_.id(), log.size(), nullptr, log.data());
  fail("the graphics driver cannot link {}: {}", *std::rbegin(last), log.data());
}

GLint Program::place(std::string_view name) {
  auto found = places_.find(name);
  if (found == places_.end()) {
    found = places_.emplace(name, -1).first;
    found->second = glGetUniformLocation(program_.id(), found->first.c_str());
  }
  return found->second;
}

void Program::bind(std::string_view name, GLuint texture, GLenum target) {
  const GLint uniform = place(name);
  if (uniform < 0) return;
  const int unit = units_.try_emplace(uniform, static_cast<int>(units_.size()) + 1).first->second;
  glUniform1i(uniform, unit);
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target, texture);
  glActiveTexture(GL_TEXTURE0);
}

}  // namespace epipole::gpu
