#pragma once

#include "render/common/stage.h"
#include "render/gpu/gl/program.h"
#include "render/gpu/shadow_baker.h"
#include "render/gpu/uploads.h"

namespace epipole::gpu {

/// Says how triangles reach samples: by OpenGL's rasteriser in one of three ways, or by the Slicer.
/// `far_views` is for meshes that reach towards the horizon, and finds their depths more exactly.
enum class Route : std::uint8_t { views, far_views, double_frusta, slices };

/// Gives the device what a stage says of surfaces and lights.
class Surfaces {
 public:
  Surfaces(Uploads& uploads, const ShadowBaker& shadows) : uploads_(uploads), shadows_(shadows) {}

  /// Uploads the stage's lights. Call it after each stage_surfaces().
  void upload_lights(const staging::Stage& stage);

  /// Makes the surface's own variant of the program current, and sets its material, lights and
  /// cues.
  Program& use(const staging::Stage& stage, const staging::StagedSurface& surface, Route route);

 private:
  Program& variant(const staging::Stage& stage, const staging::StagedSurface& surface, Route route);
  void set_material(const staging::StagedSurface& surface, Program& program);
  void set_light(const staging::Stage& stage, std::size_t light_set, Program& program);

  Uploads& uploads_;
  const ShadowBaker& shadows_;
  std::map<std::array<int, 20>, Program> programs_;
  BufferTexture lights_;
  /// This holds the first light of each set, and then the end of the last set.
  std::vector<int> first_lights_;
};

}  // namespace epipole::gpu
