#pragma once

#include <bit>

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

/// Holds a texture's mip levels down to 1 x 1. Level 0 is the texture's own image, which saves
/// three fifths of the memory. Texels are the bytes of Rgba8.
struct MipMaps {
  const Texture* texture = nullptr;
  /// This holds the levels from 1 on.
  Atlas coarser;
  /// This is true if alpha means coverage, and is nearly zero in places.
  bool has_holes = false;

  [[nodiscard]] glm::ivec2 size() const { return texture->image.size(); }
  [[nodiscard]] Rgba8 mean() const {
    return std::bit_cast<Rgba8>(coarser.texels[coarser.index(coarser.levels - 1, 0, 0)]);
  }
};

/// Colours are averaged in linear light. The texture must outlive the result.
MipMaps make_mip_maps(const Texture& texture, TexelKind kind);

}  // namespace epipole
