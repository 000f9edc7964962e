// This kernel finds the point on a ball that a fragment shows, with one fragment in each lane.
// Every lane, even a spare one, must name a ball of the band.
#if defined(EPIPOLE_BALL_HITS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_BALL_HITS_INL_H
#undef EPIPOLE_BALL_HITS_INL_H
#else
#define EPIPOLE_BALL_HITS_INL_H
#endif

#include "render/cpu/shade/hits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Carries values from aim_at_balls() to finish_ball_hits().
struct BallApproach {
  /// This runs from the ball's middle to the ray, at the middle's depth, and is measured in radii.
  vec2 offset;
  /// This is the ball's radius in pixels.
  real pixels;
  Floats packed_normal;
};

/// Aims the rays, and leaves each ball's middle in `hits.position`.
HWY_INLINE void aim_at_balls(const ShadingContext& context, const RayFan& fan,
                             const Fragments& fragments, std::size_t at, BallApproach& approach,
                             Hits& hits) {
  const Band& band = *context.band;
  const Ints numbers = hn::ShiftRight<id_shift>(load(&fragments.ids[at]));
  Indices offsets;
  if (fragments.surface->has_sky || fragments.surface->has_bumps) {
    offsets.set(hn::ShiftLeft<4>(numbers));
    const Ints vertices = bits_of(load_records(band.triangles.data(), offsets).x);
    for (Indices& corner : hits.corners) corner.set(hn::ShiftLeft<4>(vertices));
  }
  offsets.set(hn::ShiftLeft<5>(numbers - splat(static_cast<int>(band.first_ball()))));
  const Fields middle = load_records(&band.balls[0].middle, offsets);
  const Fields looks = load_records(&band.balls[0].colour, offsets);
  const SampleGrid& grid = context.stage->grid;
  Ray ray;
  fan.aim(fragments, at, ray, hits.view);
  hits.position = xyz(middle);
  hits.colour = xyz(looks);
  hits.radius = looks.w;
  approach.offset =
      (ray.through + ray.lean * middle.z - vec2(middle.x, middle.y)) * (1.0F / hits.radius);
  approach.pixels = hits.radius * (std::abs(grid.scale.y) / static_cast<float>(grid.samples)) /
                    (1.0F - hits.position.z * grid.perspective);
  approach.packed_normal = middle.w;
}

HWY_INLINE void finish_ball_hits(const StagedSurface& surface, const BallApproach& approach,
                                 Hits& hits) {
  hits.normal =
      ball_normal(vec3(approach.offset.x, approach.offset.y, 0.0F), hits.view, approach.pixels);
  hits.position = hits.position + hits.normal * hits.radius;
  hits.weights = vec2(0.0F, 0.0F);
  hits.side = 1.0F;
  if (surface.has_normals)
    hits.normal = turned_to(normalize(unpack_normals(approach.packed_normal)), hits.view);
  hits.untilted_normal = hits.normal;
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
