// This kernel is the half of shading that does not depend on the view: it finds what the surface is
// like at each hit. It works on whole vectors, and writes to the fragments' padding.
#if defined(EPIPOLE_SURFACE_READER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_SURFACE_READER_INL_H
#undef EPIPOLE_SURFACE_READER_INL_H
#else
#define EPIPOLE_SURFACE_READER_INL_H
#endif

#include "render/cpu/shade/ball_hits-inl.h"
#include "render/cpu/shade/cues-inl.h"
#include "render/cpu/shade/group-inl.h"
#include "render/cpu/shade/shadows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Fills the spare lanes of the last vector, which must name a real triangle.
HWY_INLINE void pad(Fragments& fragments) {
  if (fragments.count % lanes != 0) store(splat(fragments.ids[0]), &fragments.ids[fragments.count]);
}

/// Reads the surface at a batch's fragments, one group at a time. Call next_group(), and then
/// alpha() or finish_group().
class SurfaceReader {
 public:
  /// The constructor may write to the fragments' padding.
  HWY_INLINE SurfaceReader(const ShadingContext& context, Fragments& fragments, Group& group)
      : context_(context),
        stage_(*context.stage),
        fragments_(fragments),
        surface_(*fragments.surface),
        group_(group),
        fan_(context),
        shadow_(stage_) {
    pad(fragments);
    group.rewind();
  }

  /// Finds the next group's hits. Returns false if no fragments are left.
  HWY_NOINLINE bool next_group() {
    // Map readers are so large that only 64 fragments of a textured surface fit the L1 cache.
    if (!group_.advance(fragments_.count, surface_.textured ? 64 / lanes : Group::size))
      return false;
    const std::size_t count = group_.count;
    if (surface_.pass == Pass::balls) {
      hit_balls();
    } else if (surface_.needs_place) {
      hit_triangles<true>();
    } else {
      hit_triangles<false>();
    }
    // These stay at 1 unless the surface needs its position, so otherwise they are set only once.
    for (std::size_t i = 0; (group_.first == 0 || surface_.needs_place) && i < count; ++i)
      group_.hits[i].occlusion = group_.hits[i].lit = 1.0F;
    if (surface_.textured) aim_maps();
    return true;
  }

  [[nodiscard]] HWY_INLINE real alpha(std::size_t i) {
    return read_alpha(stage_, surface_, group_.hits[i], maps_[i]);
  }

  /// Adds the group's material, its shape cues and its shadows.
  HWY_INLINE void finish_group() {
    if (group_.inputs.varies) read_colours();
    if (group_.inputs.varies) read_material();
    if (surface_.has_sky || surface_.has_bumps) apply_shape_cues();
    if (stage_.style->shadow != nullptr) apply_shadow();
  }

 private:
  HWY_NOINLINE void hit_balls() {
    const std::size_t count = group_.count;
    const RayFan& fan = in_memory(fan_);
    Group::Array<BallApproach> approaches;
    for (std::size_t i = 0; i < count; ++i)
      aim_at_balls(context_, fan, fragments_, group_.at(i), approaches[i], group_.hits[i]);
    for (std::size_t i = 0; i < count; ++i)
      finish_ball_hits(surface_, approaches[i], group_.hits[i]);
  }

  template <bool NeedsPlace>
  HWY_NOINLINE void hit_triangles() {
    const std::size_t count = group_.count;
    const std::size_t first = group_.first;
    const Fragments& fragments = fragments_;
    const Band::Face* const faces = context_.band->faces.data();
    const RayFan& fan = in_memory(fan_);
    auto& hits = group_.hits;
    Group::Array<Approach> approaches;
    for (std::size_t i = 0; i < count; ++i)
      aim_rays(fan, fragments, first + i * lanes, approaches[i], hits[i]);
    for (std::size_t i = 0; i < count; ++i) shear_faces<NeedsPlace>(faces, approaches[i], hits[i]);
    for (std::size_t i = 0; i < count; ++i)
      find_weights_and_normals<NeedsPlace>(approaches[i], hits[i]);
    for (std::size_t i = 0; i < count; ++i) hits[i].normal = normalize(hits[i].normal);
    for (std::size_t i = 0; NeedsPlace && i < count; ++i)
      find_places(context_, fragments, first + i * lanes, approaches[i], hits[i]);
  }

  // Aims the readers at the first map, whose footprint the others mostly share.
  HWY_NOINLINE void aim_maps() {
    const std::size_t count = group_.count;
    Group::Array<Spot> spots;
    Group::Array<real> details;
    Group::Array<TextureLevels> levels;
    for (std::size_t i = 0; i < count; ++i)
      maps_[i].begin(stage_, surface_, group_.hits[i], fragments_.may_stray);
    const auto& maps = surface_.maps;
    const auto* const first = std::ranges::find_if(maps, std::identity{});
    if (first == maps.end()) return;
    const auto slot = static_cast<Slot>(first - maps.begin());
    for (std::size_t i = 0; i < count; ++i) spots[i] = maps_[i].spot(slot);
    for (std::size_t i = 0; i < count; ++i) details[i] = detail_of(spots[i]);
    for (std::size_t i = 0; i < count; ++i)
      find_levels(maps_[i].mip_maps(slot), details[i], levels[i]);
    for (std::size_t i = 0; i < count; ++i) {
      maps_[i].place(slot, spots[i], levels[i]);
      // These are the ends of the material cache's cells, whose texels no other view has loaded
      // yet.
      if (fragments_.may_stray) maps_[i].prefetch_maps();
    }
  }

  HWY_NOINLINE void read_colours() {
    for (std::size_t i = 0, count = group_.count; i < count; ++i) {
      const Texel colour = read_colour(stage_, surface_, group_.hits[i], maps_[i]);
      group_.inputs[i].colour = colour.rgb;
      group_.inputs[i].alpha = colour.alpha;
      group_.inputs[i].contrast = colour.contrast;
    }
  }

  HWY_NOINLINE void read_material() {
    const std::size_t count = group_.count;
    for (std::size_t i = 0; i < count; ++i)
      read_packed(surface_, maps_[i], group_.inputs[i], group_.hits[i]);
    for (std::size_t i = 0; surface_.is_anisotropic && i < count; ++i)
      group_.hits[i].stretch = read_stretch(surface_, group_.hits[i], maps_[i]);
    if (has_map(surface_, Slot::normal)) read_normals();
    for (std::size_t i = 0; group_.extras.varies && i < count; ++i)
      read_extras(surface_, maps_[i], group_.extras[i]);
  }

  HWY_NOINLINE void read_normals() {
    const std::size_t count = group_.count;
    auto& hits = group_.hits;
    Group::Array<Tangent> tangents;
    Group::Array<vec3> texels;
    for (std::size_t i = 0; i < count; ++i) tangents[i] = find_tangent(surface_, hits[i], maps_[i]);
    for (std::size_t i = 0; i < count; ++i) texels[i] = maps_[i].read(Slot::normal).rgb;
    for (std::size_t i = 0; i < count; ++i)
      hits[i].normal = mapped_normal(surface_, hits[i], tangents[i], texels[i]);
    for (std::size_t i = 0; i < count; ++i) hits[i].normal = normalize(hits[i].normal);
  }

  HWY_NOINLINE void apply_shape_cues() {
    const std::size_t count = group_.count;
    for (std::size_t i = 0; surface_.has_sky && i < count; ++i)
      apply_occlusion(stage_, surface_, group_.hits[i]);
    for (std::size_t i = 0; surface_.has_bumps && i < count; ++i)
      add_bumps(stage_, surface_, group_.hits[i]);
  }

  HWY_NOINLINE void apply_shadow() {
    Group::Array<ShadowProbe> probes;
    const ShadowReader& shadow = in_memory(shadow_);
    const bool is_ball = surface_.pass == Pass::balls;
    const std::size_t count = group_.count;
    auto& hits = group_.hits;
    for (std::size_t i = 0; i < count; ++i) shadow.aim(hits[i], is_ball, probes[i]);
    for (std::size_t i = 0; i < count; ++i) shadow.apply(probes[i], hits[i]);
  }

  const ShadingContext& context_;
  const Stage& stage_;
  const Fragments& fragments_;
  const StagedSurface& surface_;
  Group& group_;
  const RayFan fan_;
  const ShadowReader shadow_;
  Group::Array<MapReader> maps_;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
