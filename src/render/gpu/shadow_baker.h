#pragma once

#include "render/gpu/depth_atlas.h"
#include "render/gpu/gl/full_screen_pass.h"

namespace epipole::gpu {

/// Makes a style's deferred shadows on the device, and keeps them until they change.
class ShadowBaker {
 public:
  ShadowBaker(Context& context, DrawDepths draw) : context_(context), draw_(std::move(draw)) {}

  void bake(const Style& style);

  /// These hold the texels of ShadowMap, LampShadows and GroundShadow. They may have spare room.
  [[nodiscard]] const Texture2d& key() const { return key_.depths; }
  [[nodiscard]] const Texture2d& lamps() const { return lamps_; }
  [[nodiscard]] const Texture2d& ground() const { return ground_; }

 private:
  FullScreenPass& use(std::string_view file);
  void bake_lamps(const LampShadows& shadows);
  void fill_layers(const GroundLayers& layers);
  void combine_layers(const GroundRecipe& recipe);

  Context& context_;
  DrawDepths draw_;
  std::map<std::string_view, FullScreenPass> passes_;
  ViewAtlas key_;
  ViewAtlas scratch_;
  Texture2d lamps_{GL_R32F};
  /// The layers lie one below the other. Passes go to and fro, and end in the first texture.
  std::array<Texture2d, 2> layers_{Texture2d(GL_R32F), Texture2d(GL_R32F)};
  Texture2d ground_{GL_RGBA16F};
  /// These say what the textures were made from.
  std::weak_ptr<const ShadowMap> key_source_;
  std::weak_ptr<const LampShadows> lamps_source_;
  std::weak_ptr<const GroundLayers> layers_source_;
  std::weak_ptr<const GroundShadow> ground_source_;
};

}  // namespace epipole::gpu
