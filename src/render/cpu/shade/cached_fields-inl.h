// This file chooses which values of a surface are stored in the material cache's cells.
#if defined(EPIPOLE_CACHED_FIELDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_CACHED_FIELDS_INL_H
#undef EPIPOLE_CACHED_FIELDS_INL_H
#else
#define EPIPOLE_CACHED_FIELDS_INL_H
#endif

#include "render/cpu/shade/group-inl.h"
#include "render/cpu/shade/material_cache.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Packs a unit normal into x and y, by a stereographic projection whose pole points away from the
/// eyes.
HWY_INLINE void flatten(vec3& normal) {
  const real scale = 1.0F / max(1.0F + normal.z, 1e-6F);
  normal = {normal.x * scale, normal.y * scale, 0.0F};
}

HWY_INLINE void unflatten(vec3& normal) {
  const real scale = 2.0F / (normal.x * normal.x + (normal.y * normal.y + 1.0F));
  normal = {normal.x * scale, normal.y * scale, scale - 1.0F};
}

/// Lists the values of a textured surface that vary and that lighting reads, in blocks of four. The
/// normal must be flattened before it is stored.
class CachedFields {
 public:
  /// Points to one value in each of a group's vectors.
  struct Field {
    real* first;
    std::size_t step;  ///< The vectors lie this many bytes apart.

    HWY_INLINE real& operator[](std::size_t i) const {
      return *reinterpret_cast<real*>(reinterpret_cast<char*>(first) + i * step);
    }
  };
  using Block = std::array<Field, 4>;

  HWY_INLINE CachedFields(const Stage& stage, const StagedSurface& surface, Group& group) {
    Hits& hits = group.hits[0];
    MaterialInputs& inputs = group.inputs[0];
    ExtraInputs& extras = group.extras[0];
    add<Hits>(true, hits.normal.x, hits.normal.y, hits.occlusion);
    add<Hits>(stage.style->shadow != nullptr, hits.lit);
    add<Hits>(surface.has_near_lights, hits.position.x, hits.position.y);
    add<Hits>(surface.has_near_lights || surface.style.has_atmosphere(), hits.position.z);
    vec3& untilted = hits.untilted_normal;
    add<Hits>(surface.source->material.clearcoat > 0 || surface.has_near_lights, untilted.x,
              untilted.y, untilted.z);
    add<MaterialInputs>(true, inputs.colour.x, inputs.colour.y, inputs.colour.z, inputs.metallic,
                        inputs.roughness);
    add<MaterialInputs>(surface.pass == Pass::see_through, inputs.alpha);
    for (vec3* colour : {&extras.emissive, &extras.specular, &extras.sheen})
      add<ExtraInputs>(group.extras.varies, colour->x, colour->y, colour->z);
    add<ExtraInputs>(group.extras.varies, extras.transmission, extras.clearcoat);
    add<ExtraInputs>(group.extras.varies && surface.rim > 0, extras.thickness);
    // The last block is filled by repeating a field, which is harmless.
    while (count_ % 4 != 0) add<Hits>(true, hits.occlusion);
  }

  [[nodiscard]] HWY_INLINE std::span<const Block> blocks() const {
    return {blocks_.data(), count_ / 4};
  }

 private:
  template <class Owner, class... Reals>
  HWY_INLINE void add(bool wanted, Reals&... reals) {
    if (!wanted) return;
    for (real* first : {&reals...}) {
      blocks_[count_ / 4][count_ % 4] = {first, sizeof(Owner)};
      ++count_;
    }
  }

  std::array<Block, MaterialCache::max_blocks> blocks_;
  std::size_t count_ = 0;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
