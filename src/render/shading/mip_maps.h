#pragma once

#include "epipole/resources.h"
#include "render/shading/atlas.h"

namespace epipole {

enum class TexelKind : std::uint8_t {
  data,
  srgb,
  /// Transparent texels must not tint their neighbours.
  srgb_with_coverage,
};

TexelKind texel_kind(const Material& material, Slot slot);

/// Makes all levels down to 1 x 1. Colours are averaged in linear light. Texels are the bytes of
/// Rgba8.
Atlas make_mip_maps(const Texture& texture, TexelKind kind);

}  // namespace epipole
