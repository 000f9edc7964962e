#include <meshoptimizer.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <optional>

#include "base/geometry.h"
#include "baselines.h"
#include "opengl_program.h"
#include "render/bake/contact_shadow.h"
#include "render/common/depth_view.h"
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

GLuint upload_mesh(const Mesh& mesh, const DrawStyle& look) {
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  upload_attribute(0, mesh.positions);
  upload_attribute(1, mesh.normals);
  upload_attribute(2, mesh.uvs[0]);
  upload_attribute(3, mesh.tangents);
  if (look.sky_visibility) upload_attribute(4, look.sky_visibility->on_cpu());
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

// `samples` is 0 for no multisampling. The framebuffer is left bound.
GLuint make_framebuffer(glm::ivec2 size, int samples) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  for (const auto& [attachment, format] : {std::pair{GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8},
                                           std::pair{GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24}}) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.x, size.y);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  }
  return framebuffer;
}

// Makes a linearly filtered texture with no mip maps, and leaves it bound to `unit`.
GLuint bind_flat_texture(int unit) {
  glActiveTexture(GL_TEXTURE0 + unit);
  const GLuint texture = new_texture(GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  return texture;
}

GLuint make_shadow_framebuffer(glm::ivec2 size) {
  const GLuint texture = bind_flat_texture(shadow_unit);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, size.x, size.y, 0, GL_DEPTH_COMPONENT,
               GL_FLOAT, nullptr);
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture, 0);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  return framebuffer;
}

void set_matrix(GLuint program, const char* name, const glm::dmat4& matrix) {
  glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE,
                     glm::value_ptr(glm::mat4(matrix)));
}

// The light's rays are parallel.
glm::dmat4 shadow_clip_from_world(const ShadowMap& map) {
  return glm::scale(glm::dmat4(1), {1, 1, -1}) * map.focal_plane.focal_from_world();
}

void set_light(GLuint program, const Style& style) {
  glUniform3fv(glGetUniformLocation(program, "towards_light"), 1,
               glm::value_ptr(glm::vec3(-glm::normalize(style.lights.front().direction))));
  glUniformMatrix3fv(glGetUniformLocation(program, "environment_from_world"), 1, GL_FALSE,
                     glm::value_ptr(glm::mat3(turn_about_y(-style.environment_turn))));
  if (!style.shadow) return;
  const glm::dmat4 texture_from_clip =
      glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(0.5)), glm::dvec3(0.5));
  set_matrix(program, "shadow_from_world",
             texture_from_clip * shadow_clip_from_world(*style.shadow));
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
    if (epoxy_has_gl_extension("GL_KHR_debug")) {
      glDisable(GL_DEBUG_OUTPUT);
      glDisable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    }
    if (style.backdrop.ground) {
      ground_program_ = make_ground_program(style);
      bind_flat_texture(ground_unit);
    }
    if (style.shadow) {
      shadow_framebuffer_ = make_shadow_framebuffer(style.shadow->deferred->rig.view_size);
      depth_program_ = make_depth_program();
      for (const Draw& draw : style.shadow->deferred->frame.draws)
        casters_.push_back({draw, upload_mesh(*draw.mesh, {}), depth_program_});
    }
    glActiveTexture(GL_TEXTURE0);
    resolved_ = drawn_ = make_framebuffer(canvas, 0);
    if (style.samples > 1) drawn_ = make_framebuffer(canvas, style.samples * style.samples);
    std::optional<FilteredEnvironment> environment;
    if (style.environment)
      upload_reflections(
          environment.emplace(filter_environment(style.environment->map)).reflections);
    std::map<const Texture*, GLuint> textures;
    for (std::size_t number = 0; number < frame.draws.size(); ++number) {
      const Draw& draw = frame.draws[number];
      const DrawStyle look = style.of_draw(number);
      const Material& material = draw.surface->material;
      Part& part = parts_.emplace_back(
          Part{draw, upload_mesh(*draw.mesh, look),
               make_program(material, style, look, environment ? &*environment : nullptr)});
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

    glEnable(GL_FRAMEBUFFER_SRGB);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glClearColor(style.background.r, style.background.g, style.background.b, 1);
  }

  void draw(const Rig& rig, const Style& style) override {
    const gpu::Context::Scope scope(*context_);
    if (style.shadow) draw_shadow_map(*style.shadow);
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_CULL_FACE);
    if (style.backdrop.ground) draw_ground(rig, *style.backdrop.ground);
    glEnable(GL_DEPTH_TEST);
    // Parts are the outer loop, so that programs and textures are bound once a frame.
    for (const Part& part : parts_) {
      bind(part);
      set_light(part.program, style);
      set_matrix(part.program, "world_from_mesh", part.draw.world_from_mesh);
      for_each_view(rig, part.program, part.draw.world_from_mesh, [&] { submit(part); });
    }
    if (drawn_ != resolved_) {
      glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_);
      glBlitFramebuffer(0, 0, canvas_.x, canvas_.y, 0, 0, canvas_.x, canvas_.y, GL_COLOR_BUFFER_BIT,
                        GL_NEAREST);
    }
    glFinish();
    context_->check();
  }

  Image picture() override {
    const gpu::Context::Scope scope(*context_);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_);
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

  static void submit(const Part& part) {
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(part.draw.mesh->indices.size()),
                   GL_UNSIGNED_INT, nullptr);
  }

  // Sets the viewport and the program's camera for each view, and calls `draw_view`.
  template <class DrawView>
  void for_each_view(const Rig& rig, GLuint program, const glm::dmat4& world_from_mesh,
                     DrawView draw_view) const {
    const glm::ivec2 size = rig.view_size;
    const int columns = canvas_.x / size.x;
    const GLint clip = glGetUniformLocation(program, "clip_from_mesh");
    const GLint eye = glGetUniformLocation(program, "eye");
    int view = 0;
    for (const ViewLine& line : rig.lines) {
      const FocalPlane& plane = line.focal_plane;
      const glm::dmat4 focal_from_mesh = plane.focal_from_world() * world_from_mesh;
      for (const float slope : line.slopes) {
        glViewport(view % columns * size.x, canvas_.y - (view / columns + 1) * size.y, size.x,
                   size.y);
        glUniformMatrix4fv(
            clip, 1, GL_FALSE,
            glm::value_ptr(glm::mat4(clip_from_focal(line, slope) * focal_from_mesh)));
        const glm::dvec3 towards_eye =
            plane.centre * plane.perspective +
            plane.axes * glm::dvec3(slope, line.rise, 1) * plane.half_height;
        glUniform4fv(eye, 1, glm::value_ptr(glm::vec4(towards_eye, plane.perspective)));
        draw_view();
        ++view;
      }
    }
  }

  void draw_shadow_map(const ShadowMap& map) const {
    const glm::ivec2 size = map.deferred->rig.view_size;
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer_);
    glViewport(0, 0, size.x, size.y);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glUseProgram(depth_program_);
    for (const Part& part : casters_) {
      glBindVertexArray(part.array);
      set_matrix(depth_program_, "clip_from_mesh",
                 shadow_clip_from_world(map) * part.draw.world_from_mesh);
      submit(part);
    }
  }

  void draw_ground(const Rig& rig, const GroundShadow& ground) const {
    glActiveTexture(GL_TEXTURE0 + ground_unit);
    const Raster<std::uint32_t> texels = combine_layers(ground.recipe);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG16, texels.width(), texels.height(), 0, GL_RG,
                 GL_UNSIGNED_SHORT, texels.row(0));
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glUseProgram(ground_program_);
    const glm::dmat4 world_from_square = glm::scale(glm::translate(glm::dmat4(1), ground.centre),
                                                    {ground.half_size.x, 1, ground.half_size.y});
    for_each_view(rig, ground_program_, world_from_square,
                  [] { glDrawArrays(GL_TRIANGLE_STRIP, 0, 4); });
  }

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
  std::vector<Part> casters_;
  GLuint drawn_ = 0;
  GLuint resolved_ = 0;
  GLuint shadow_framebuffer_ = 0;
  GLuint depth_program_ = 0;
  GLuint ground_program_ = 0;
};

}  // namespace

std::unique_ptr<Baseline> make_opengl_loop(const Frame& frame, const Style& style,
                                           glm::ivec2 canvas) {
  return std::make_unique<OpenGlLoop>(frame, style, canvas);
}

}  // namespace epipole::bench
