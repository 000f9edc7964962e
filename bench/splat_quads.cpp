#include "splat_quads.h"

#include <glm/gtc/quaternion.hpp>

#include "base/geometry.h"
#include "opengl_program.h"

namespace epipole::bench {
namespace {

/// Holds one corner of a splat's quad. llvmpipe is much slower with instances.
struct QuadCorner {
  glm::vec4 position;
  glm::vec4 colour;
  /// These are the splat's axes, as long as its standard deviations.
  glm::mat3x4 axes;
};

constexpr const char* quad_vertex = R"(
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 colour;
layout(location = 2) in mat3x4 axes;
uniform mat4 clip_from_mesh;
uniform vec2 half_size;
out vec2 place;
flat out vec4 tint;
void main() {
  vec4 middle = clip_from_mesh * position;
  mat2 covariance = mat2(0.3);
  for (int k = 0; k < 3; ++k) {
    vec4 step = clip_from_mesh * axes[k];
    vec2 axis = (step.xy - middle.xy * step.w / middle.w) / middle.w * half_size;
    covariance += outerProduct(axis, axis);
  }
  float mean = (covariance[0].x + covariance[1].y) / 2;
  float radius = length(vec2((covariance[0].x - covariance[1].y) / 2, covariance[0].y));
  vec2 major = normalize(vec2(covariance[0].y, mean + radius - covariance[0].x) + 1e-9);
  float reach = sqrt(clamp(2 * log(255 * colour.a), 0, 9));
  place = (vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2 - 1) * reach;
  vec2 offset = major * place.x * sqrt(mean + radius) + vec2(-major.y, major.x) * place.y * sqrt(mean - radius);
  gl_Position = vec4(middle.xy / middle.w + offset / half_size, 0, 1);
  tint = colour;
})";

constexpr const char* quad_fragment = R"(
in vec2 place;
flat in vec4 tint;
out vec4 result;
void main() { result = vec4(tint.rgb, min(tint.a * exp(-dot(place, place) / 2), 0.99)); })";

}  // namespace

SplatQuads::SplatQuads(Draw draw, glm::ivec2 size) : draw_(std::move(draw)), size_(size) {
  const gpu::Context::Scope scope(*context_);
  program_ = link_program(quad_vertex, quad_fragment);
  std::vector<QuadCorner> corners;
  for (const Splat& splat : draw_.mesh->splats->items) {
    const glm::mat3 turn = glm::mat3_cast(glm::normalize(
        glm::quat(splat.rotation.w, splat.rotation.x, splat.rotation.y, splat.rotation.z)));
    corners.insert(corners.end(), 4,
                   {{splat.position, 1},
                    {splat.colour, splat.opacity},
                    {{turn[0] * splat.scale.x, 0},
                     {turn[1] * splat.scale.y, 0},
                     {turn[2] * splat.scale.z, 0}}});
  }
  std::array<GLuint, 5> names{};
  glGenVertexArrays(1, names.data());
  glGenBuffers(2, &names[1]);
  glGenFramebuffers(1, &names[3]);
  glGenRenderbuffers(1, &names[4]);
  glBindVertexArray(names[0]);
  glBindBuffer(GL_ARRAY_BUFFER, names[1]);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, names[2]);
  glBufferData(GL_ARRAY_BUFFER, std::ssize(corners) * GLsizeiptr{sizeof(QuadCorner)},
               corners.data(), GL_STATIC_DRAW);
  for (GLuint k = 0; k < 5; ++k) {
    glEnableVertexAttribArray(k);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
    const void* const offset = reinterpret_cast<void*>(k * sizeof(glm::vec4));
    glVertexAttribPointer(k, 4, GL_FLOAT, GL_FALSE, sizeof(QuadCorner), offset);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, names[3]);
  glBindRenderbuffer(GL_RENDERBUFFER, names[4]);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.x, size.y);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, names[4]);
  context_->check();
}

Image SplatQuads::draw(const ViewLine& line) {
  const gpu::Context::Scope scope(*context_);
  const FocalPlane& plane = line.focal_plane;
  const glm::dmat4 focal_from_mesh = plane.focal_from_world() * draw_.world_from_mesh;
  const std::vector<Splat>& items = draw_.mesh->splats->items;
  std::vector<std::pair<float, std::uint32_t>> order(items.size());
  for (std::uint32_t i = 0; i < order.size(); ++i)
    order[i] = {transform_point(focal_from_mesh, items[i].position).z, 4 * i};
  std::ranges::sort(order);
  std::vector<std::uint32_t> indices;
  for (const auto& [depth, first] : order)
    indices.insert(indices.end(), {first, first + 1, first + 2, first + 2, first + 1, first + 3});
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(indices) * 4, indices.data(), GL_STREAM_DRAW);
  glUseProgram(program_);
  glViewport(0, 0, size_.x, size_.y);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glClearColor(0, 0, 0, 1);
  glUniform2f(glGetUniformLocation(program_, "half_size"), static_cast<float>(size_.x) / 2,
              static_cast<float>(size_.y) / 2);
  Image last(size_);
  for (const float slope : line.slopes) {
    // The picture is upside down, so that it is read from the top.
    const glm::mat4 matrix =
        glm::dmat4(1 / plane.aspect, 0, 0, 0, 0, -1, 0, 0, -slope / plane.aspect, line.rise, 0,
                   -plane.perspective, 0, 0, 0, 1) *
        focal_from_mesh;
    glUniformMatrix4fv(glGetUniformLocation(program_, "clip_from_mesh"), 1, GL_FALSE, &matrix[0].x);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(indices.size()), GL_UNSIGNED_INT, nullptr);
    glFlush();
  }
  glReadPixels(0, 0, size_.x, size_.y, GL_RGBA, GL_UNSIGNED_BYTE, last.row(0));
  context_->check();
  return last;
}

}  // namespace epipole::bench
