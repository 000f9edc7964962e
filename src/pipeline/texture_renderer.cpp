#include "base/fail.h"
#include "epipole/renderer.h"
#include "pipeline/frame_pipeline.h"
#include "render/gpu/gl/caller_state.h"
#include "render/gpu/gl/objects.h"
#include "scene/frame_checker.h"

namespace epipole {
namespace {

void check_texture(GLuint texture, glm::ivec2 size) {
  glm::ivec2 found(0);
  if (glIsTexture(texture) != 0) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &found.x);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &found.y);
  }
  if (glGetError() != GL_NO_ERROR || found != size)
    fail<OptionError>("texture {} is not a 2D texture of the picture's {}x{} pixels", texture,
                      size.x, size.y);
}

}  // namespace

struct TextureRenderer::State {
  State(const Display& display, const RenderOptions& options, Warn warn)
      : size(display.picture_size()), steps(display, options, std::move(warn), context) {}

  // Gives a texture with the picture's bytes, top row first.
  GLuint texture_of(PackedFrame& packed) {
    if (packed.texture() != 0) return packed.texture();
    upload.reserve(size);
    glBindTexture(GL_TEXTURE_2D, upload.id());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE,
                    packed.pictures().front().row(0));
    return upload.id();
  }

  std::shared_ptr<gpu::Context> context = gpu::Context::of_caller();
  glm::ivec2 size;
  FramePipeline steps;
  FrameChecker checker;
  gpu::Texture2d upload{GL_RGBA8};
  gpu::Framebuffer framebuffer;
};

TextureRenderer::TextureRenderer(const Display& display, const RenderOptions& options, Warn warn) {
  if (display.picture_count() > 1)
    fail<OptionError>("this display has several pictures, which one texture cannot hold");
  state_ = std::make_unique<State>(display, options, std::move(warn));
}

TextureRenderer::~TextureRenderer() = default;

const DrawnFrame& TextureRenderer::draw(const Frame& frame, unsigned texture,
                                        const FrameRequest& request) {
  if (request.views != nullptr) fail<OptionError>("the views go to the texture, and not to a sink");
  state_->checker.check(frame);
  state_->checker.check(Frame{request.overlay});
  state_->context->forget_errors();
  const gpu::CallerState restored;
  const glm::ivec2 size = state_->size;
  check_texture(texture, size);
  const DrawnFrame& drawn = state_->steps.render(frame, request);
  state_->framebuffer.source(state_->texture_of(*drawn.packed));
  state_->framebuffer.target({{0, 0}, size}, texture);
  glBlitFramebuffer(0, 0, size.x, size.y, 0, size.y, size.x, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  state_->context->check();
  return drawn;
}

void TextureRenderer::reframe() { state_->steps.begin_scene(); }

}  // namespace epipole
