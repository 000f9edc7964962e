#include <meshoptimizer.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <optional>

#include "baselines.h"
#include "opengl_program.h"
#include "render/gpu/gl/context.h"

namespace epipole::bench {
namespace {

constexpr std::array used_slots{Slot::colour, Slot::metallic_roughness, Slot::normal};

template <class Value>
void upload(GLenum target, const std::vector<Value>& values) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(values.size() * sizeof(Value)), values.data(),
               GL_STATIC_DRAW);
}

template <class Value>
void upload_attribute(GLuint location, const std::vector<Value>& values) {
  if (values.empty()) return;
  upload(GL_ARRAY_BUFFER, values);
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(location, Value::length(), GL_FLOAT, GL_FALSE, 0, nullptr);
}

GLuint upload_mesh(const Mesh& mesh) {
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  upload_attribute(0, mesh.positions);
  upload_attribute(1, mesh.normals);
  upload_attribute(2, mesh.uvs[0]);
  upload_attribute(3, mesh.tangents);
  // The indices are reordered as a game engine's would be, so that the driver transforms each
  // vertex about once.
  std::vector<std::uint32_t> indices(mesh.indices.size());
  meshopt_optimizeVertexCache(indices.data(), mesh.indices.data(), indices.size(),
                              mesh.positions.size());
  upload(GL_ELEMENT_ARRAY_BUFFER, indices);
  return array;
}

GLuint new_texture(GLint wrap) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
  return texture;
}

GLuint upload_texture(const Image& image, bool srgb) {
  const GLuint texture = new_texture(GL_REPEAT);
  glTexImage2D(GL_TEXTURE_2D, 0, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, image.width(), image.height(),
               0, GL_RGBA, GL_UNSIGNED_BYTE, image.row(0));
  glGenerateMipmap(GL_TEXTURE_2D);
  return texture;
}

void upload_reflections(const Atlas& atlas) {
  glActiveTexture(GL_TEXTURE0 + environment_unit);
  new_texture(GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, atlas.levels - 1);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, atlas.stride);
  for (int level = 0; level < atlas.levels; ++level) {
    const glm::ivec2 size = atlas.level_size(level);
    glTexImage2D(GL_TEXTURE_2D, level, GL_RGB9_E5, size.x, size.y, 0, GL_RGB,
                 GL_UNSIGNED_INT_5_9_9_9_REV, &atlas.texels[atlas.index(level, 0, 0)]);
  }
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  glActiveTexture(GL_TEXTURE0);
}

void make_framebuffer(glm::ivec2 size) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  for (const auto& [attachment, format] : {std::pair{GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8},
                                           std::pair{GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24}}) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, size.x, size.y);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  }
}

// Returns the off-axis frustum, or the shear of parallel rays. Depth spans z from 3 to -3.
glm::dmat4 clip_from_focal(const ViewLine& line, double slope) {
  const double aspect = line.focal_plane.aspect;
  const double p = line.focal_plane.perspective;
  const double reach = p > 0 ? std::min(3.0, 0.9 / p) : 3;
  return {1 / aspect,      0,          0,          0,  0, 1, 0,         0,
          -slope / aspect, -line.rise, -1 / reach, -p, 0, 0, p * reach, 1};
}

/// Draws views with OpenGL, in one pass for each.
class OpenGlLoop final : public Baseline {
 public:
  OpenGlLoop(const Frame& frame, const Style& style, glm::ivec2 canvas) : canvas_(canvas) {
    const gpu::Context::Scope scope(*context_);
    make_framebuffer(canvas);
    std::optional<FilteredEnvironment> environment;
    if (style.environment)
      upload_reflections(
          environment.emplace(filter_environment(style.environment->map)).reflections);
    std::map<const Texture*, GLuint> textures;
    for (const Draw& draw : frame.draws) {
      const Material& material = draw.surface->material;
      Part& part = parts_.emplace_back(
          Part{draw, upload_mesh(*draw.mesh),
               make_program(material, style, environment ? &*environment : nullptr)});
      for (std::size_t i = 0; i < used_slots.size(); ++i) {
        const Texture* texture =
            draw.surface->textures[static_cast<std::size_t>(used_slots[i])].get();
        if (texture == nullptr) continue;
        if (!textures.contains(texture)) textures[texture] = upload_texture(texture->image, i == 0);
        part.textures[i] = textures[texture];
      }
    }
    std::ranges::stable_sort(
        parts_, {}, [](const Part& part) { return part.draw.surface->material.alpha_mode; });
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glClearColor(style.background.r, style.background.g, style.background.b, 1);
  }

  void draw(const Rig& rig, const glm::dmat4& world_from_frame) override {
    const gpu::Context::Scope scope(*context_);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    const glm::ivec2 size = rig.view_size;
    const int columns = canvas_.x / size.x;
    // Parts are the outer loop, so that programs and textures are bound once a frame.
    for (const Part& part : parts_) {
      bind(part);
      const glm::dmat4 world_from_mesh = world_from_frame * part.draw.world_from_mesh;
      const GLint clip = glGetUniformLocation(part.program, "clip_from_mesh");
      const GLint eye = glGetUniformLocation(part.program, "eye");
      glUniformMatrix4fv(glGetUniformLocation(part.program, "world_from_mesh"), 1, GL_FALSE,
                         glm::value_ptr(glm::mat4(world_from_mesh)));
      int view = 0;
      for (const ViewLine& line : rig.lines) {
        const FocalPlane& focal_plane = line.focal_plane;
        for (const float slope : line.slopes) {
          glViewport(view % columns * size.x, canvas_.y - (view / columns + 1) * size.y, size.x,
                     size.y);
          glUniformMatrix4fv(
              clip, 1, GL_FALSE,
              glm::value_ptr(glm::mat4(clip_from_focal(line, slope) *
                                       focal_plane.focal_from_world() * world_from_mesh)));
          glUniform4fv(
              eye, 1,
              glm::value_ptr(glm::vec4(
                  focal_plane.centre * focal_plane.perspective +
                      focal_plane.axes * glm::dvec3(slope, line.rise, 1) * focal_plane.half_height,
                  focal_plane.perspective)));
          glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(part.draw.mesh->indices.size()),
                         GL_UNSIGNED_INT, nullptr);
          ++view;
        }
      }
    }
    glFinish();
    context_->check();
  }

  Image picture() override {
    const gpu::Context::Scope scope(*context_);
    Image image(canvas_);
    for (int y = 0; y < canvas_.y; ++y) {
      glReadPixels(0, canvas_.y - 1 - y, canvas_.x, 1, GL_RGBA, GL_UNSIGNED_BYTE, image.row(y));
    }
    for (Rgba8& pixel : image.pixels()) pixel.a = 255;
    return image;
  }

 private:
  /// Holds the OpenGL objects of one draw.
  struct Part {
    Draw draw;
    GLuint array;
    GLuint program;
    std::array<GLuint, used_slots.size()> textures{};
  };

  static void bind(const Part& part) {
    glUseProgram(part.program);
    glBindVertexArray(part.array);
    for (std::size_t i = 0; i < used_slots.size(); ++i) {
      glActiveTexture(GL_TEXTURE0 + static_cast<int>(used_slots[i]));
      glBindTexture(GL_TEXTURE_2D, part.textures[i]);
    }
    (part.draw.surface->material.alpha_mode == AlphaMode::blend ? glEnable : glDisable)(GL_BLEND);
  }

  // The OpenGL objects are freed with the context.
  std::shared_ptr<gpu::Context> context_ = gpu::Context::headless();
  glm::ivec2 canvas_;
  std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<Baseline> make_opengl_loop(const Frame& frame, const Style& style,
                                           glm::ivec2 canvas) {
  return std::make_unique<OpenGlLoop>(frame, style, canvas);
}

}  // namespace epipole::bench
