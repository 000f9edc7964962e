#pragma once

#include "render/effects/effects.h"
#include "render/gpu/gl/full_screen_pass.h"
#include "render/gpu/view_atlas.h"

namespace epipole::gpu {

/// Applies the image effects to the cells of a view atlas.
class AtlasEffects {
 public:
  explicit AtlasEffects(Context& context) : context_(context) {}

  void apply(const Effects& effects, const Rig& rig, const DepthRange& range, ViewAtlas& atlas);

 private:
  /// The values match STEP in effects.glsl.
  enum class Step : std::uint8_t { depth_excesses, boundaries, halos, blur };

  FullScreenPass& use(Step step, const Rig& rig, const DepthRange& range, const ViewAtlas& atlas);
  static void run(FullScreenPass& pass, const Texture2d& source, Texture2d& target,
                  const ViewAtlas& atlas);

  Context& context_;
  std::map<Step, FullScreenPass> passes_;
  Texture2d blurred_{GL_R32F};
  Texture2d depth_excesses_{GL_R32F};
  Texture2d linear_{GL_RGBA16F};
  Texture2d spare_colours_{GL_RGBA8};
};

}  // namespace epipole::gpu
