#pragma once

#include "render/gpu/gl/program.h"
#include "render/gpu/uploads.h"
#include "render/gpu/view_atlas.h"

namespace epipole::gpu {

/// Gives the device a style's backdrop, as the cells of one view atlas see it.
class AtlasBackdrop {
 public:
  /// `ground` holds the texels of each style's ground.
  AtlasBackdrop(Uploads& uploads, const Texture2d& ground) : uploads_(uploads), ground_(ground) {}

  /// The style must last until the atlas is drawn.
  void begin(const Style& style, const Rig& rig, const Layout& layout);

  /// Sets the uniforms of backdrop.glsl.
  void describe_to(Program& program) const;

 private:
  Uploads& uploads_;
  const Texture2d& ground_;
  const Style* style_ = nullptr;
  glm::ivec2 view_size_{0};
  BufferTexture views_;
};

}  // namespace epipole::gpu
