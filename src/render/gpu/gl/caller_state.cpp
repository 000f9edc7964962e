#include "render/gpu/gl/caller_state.h"

#include <epoxy/gl.h>

#include <array>

namespace epipole::gpu {
namespace {

// None of the renderer's programs binds this many textures.
constexpr GLuint texture_units = 16;

std::array<GLint, 4> integers_of(GLenum name) {
  std::array<GLint, 4> values{};
  glGetIntegerv(name, values.data());
  return values;
}

GLint integer_of(GLenum name) { return integers_of(name)[0]; }

}  // namespace

CallerState::CallerState() {
  replace_switches();
  replace_bindings();
  replace_output_state();
}

CallerState::~CallerState() {
  for (; !restorers_.empty(); restorers_.pop_back()) restorers_.back()();
}

void CallerState::replace(unsigned name, int usual, const std::function<void(int)>& set) {
  restorers_.emplace_back([set, before = integer_of(name)] { set(before); });
  set(usual);
}

void CallerState::replace_switches() {
  for (const GLenum feature :
       {GL_BLEND, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3,
        GL_COLOR_LOGIC_OP, GL_CULL_FACE, GL_DEPTH_CLAMP, GL_DEPTH_TEST, GL_FRAMEBUFFER_SRGB,
        GL_POLYGON_OFFSET_FILL, GL_PRIMITIVE_RESTART, GL_RASTERIZER_DISCARD, GL_SCISSOR_TEST,
        GL_STENCIL_TEST})
    replace(feature, 0, [feature](int is_on) { (is_on != 0 ? glEnable : glDisable)(feature); });
  for (const GLenum name : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,
                            GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS})
    replace(name, 0, [name](int value) { glPixelStorei(name, value); });
  for (const GLenum name : {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT})
    replace(name, 4, [name](int value) { glPixelStorei(name, value); });
}

void CallerState::replace_bindings() {
  replace(GL_CURRENT_PROGRAM, 0, [](int id) { glUseProgram(id); });
  replace(GL_VERTEX_ARRAY_BINDING, 0, [](int id) { glBindVertexArray(id); });
  for (const auto& [name, target] : {std::pair{GL_DRAW_FRAMEBUFFER_BINDING, GL_DRAW_FRAMEBUFFER},
                                     {GL_READ_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER}})
    replace(name, 0, [place = target](int id) { glBindFramebuffer(place, id); });
  for (const auto& [name, target] : {std::pair{GL_ARRAY_BUFFER_BINDING, GL_ARRAY_BUFFER},
                                     {GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_PACK_BUFFER},
                                     {GL_PIXEL_UNPACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER}})
    replace(name, 0, [place = target](int id) { glBindBuffer(place, id); });
  replace(GL_ACTIVE_TEXTURE, GL_TEXTURE0, [](int unit) { glActiveTexture(unit); });
  for (GLuint unit = texture_units; unit-- > 0;) {
    glActiveTexture(GL_TEXTURE0 + unit);
    replace(GL_SAMPLER_BINDING, 0, [unit](int id) { glBindSampler(unit, id); });
  }
}

void CallerState::replace_output_state() {
  replace(GL_CULL_FACE_MODE, GL_BACK, [](int mode) { glCullFace(mode); });
  replace(GL_FRONT_FACE, GL_CCW, [](int mode) { glFrontFace(mode); });
  replace(GL_DEPTH_FUNC, GL_LESS, [](int test) { glDepthFunc(test); });
  replace(GL_DEPTH_WRITEMASK, GL_TRUE, [](int writes) { glDepthMask(writes); });
  replace(GL_POLYGON_MODE, GL_FILL, [](int mode) { glPolygonMode(GL_FRONT_AND_BACK, mode); });

  std::array<GLfloat, 4> clear{};
  GLdouble clear_depth = 1;
  glGetFloatv(GL_COLOR_CLEAR_VALUE, clear.data());
  glGetDoublev(GL_DEPTH_CLEAR_VALUE, &clear_depth);
  const std::array blend{integer_of(GL_BLEND_SRC_RGB),      integer_of(GL_BLEND_DST_RGB),
                         integer_of(GL_BLEND_SRC_ALPHA),    integer_of(GL_BLEND_DST_ALPHA),
                         integer_of(GL_BLEND_EQUATION_RGB), integer_of(GL_BLEND_EQUATION_ALPHA)};
  restorers_.emplace_back([=, view = integers_of(GL_VIEWPORT), box = integers_of(GL_SCISSOR_BOX),
                           mask = integers_of(GL_COLOR_WRITEMASK)] {
    glViewport(view[0], view[1], view[2], view[3]);
    glScissor(box[0], box[1], box[2], box[3]);
    glColorMask(mask[0], mask[1], mask[2], mask[3]);
    glClearColor(clear[0], clear[1], clear[2], clear[3]);
    glClearDepth(clear_depth);
    glBlendFuncSeparate(blend[0], blend[1], blend[2], blend[3]);
    glBlendEquationSeparate(blend[4], blend[5]);
  });
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glBlendFunc(GL_ONE, GL_ZERO);
  glBlendEquation(GL_FUNC_ADD);

  if (epoxy_gl_version() < 45 && !epoxy_has_gl_extension("GL_ARB_clip_control")) return;
  restorers_.emplace_back(
      [origin = integer_of(GL_CLIP_ORIGIN), depth = integer_of(GL_CLIP_DEPTH_MODE)] {
        glClipControl(origin, depth);
      });
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
}

}  // namespace epipole::gpu
