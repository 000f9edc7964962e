#pragma once

#include "render/gpu/gl/full_screen_pass.h"
#include "render/gpu/uploads.h"
#include "render/gpu/view_atlas.h"

namespace epipole::gpu {

/// Gives the device a style's backdrop, as the cells of one view atlas see it.
class AtlasBackdrop {
 public:
  AtlasBackdrop(Context& context, Uploads& uploads) : context_(context), uploads_(uploads) {}

  /// The style must last until the atlas is drawn.
  void begin(const Style& style, const Rig& rig, const Layout& layout);

  /// Sets the uniforms of backdrop.glsl.
  void describe_to(Program& program) const;

 private:
  void combine_ground(const std::shared_ptr<const GroundShadow>& ground);

  Context& context_;
  Uploads& uploads_;
  std::optional<FullScreenPass> combiner_;
  /// This texture holds the texels of that ground.
  Texture2d ground_texels_{GL_RGBA16F};
  std::weak_ptr<const GroundShadow> ground_;
  const Style* style_ = nullptr;
  glm::ivec2 view_size_{0};
  BufferTexture views_;
};

}  // namespace epipole::gpu
