// From a fragment to its point on a triangle. Each ray is intersected with the triangle that it is
// known to hit, so slicing carries no attributes, and hidden segments cost none.
#if defined(EPIPOLE_RENDER_CPU_HITS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_RENDER_CPU_HITS_INL_H
#undef EPIPOLE_RENDER_CPU_HITS_INL_H
#else
#define EPIPOLE_RENDER_CPU_HITS_INL_H
#endif

#include "render/cpu/fragments.h"
#include "render/cpu/glsl-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

struct Hits {
  /// For each corner: the vertex's offset in bytes, in any of the stage's arrays.
  std::array<Indices, 3> corners;
  vec3 view;
  /// On the side that is seen. Maps and bumps go on to tilt it.
  vec3 normal;
  /// The parts of the surroundings and of the key light that reach the point.
  real occlusion;
  real lit;

  // The rest is set only where the surface needs the place.
  vec3 untilted_normal;
  vec3 position;
  /// 1 on a front face, and -1 on a back face.
  real side;
  /// The weights of corners 1 and 2, and how they change over a fragment's width and height.
  vec2 weights;
  vec2 weights_across;
  vec2 weights_down;
  vec3 edge1;
  vec3 edge2;
  /// Of a ball.
  real radius;
};

/// A vertex attribute of four numbers, at a triangle's corners.
struct CornerValues {
  std::array<Fields, 3> at;
};

template <class Record>
HWY_INLINE CornerValues load_corners(const Hits& hits, const std::vector<Record>& records) {
  static_assert(sizeof(Record) == 16);
  return {{load_records(records.data(), hits.corners[0]),
           load_records(records.data(), hits.corners[1]),
           load_records(records.data(), hits.corners[2])}};
}

HWY_INLINE vec3 xyz(const Fields& fields) { return {fields.x, fields.y, fields.z}; }

template <class Value>
HWY_INLINE Value interpolate(vec2 weights, Value a, Value b, Value c) {
  return a * (1.0F - weights.x - weights.y) + b * weights.x + c * weights.y;
}

HWY_INLINE vec3 interpolate_xyz(const Hits& hits, const CornerValues& values) {
  return interpolate(hits.weights, xyz(values.at[0]), xyz(values.at[1]), xyz(values.at[2]));
}

HWY_INLINE real interpolate_w(const Hits& hits, const CornerValues& values) {
  return interpolate<real>(hits.weights, values.at[0].w, values.at[1].w, values.at[2].w);
}

/// They are far longer than 1.
HWY_INLINE vec3 unpack_normals(Floats packed) {
  const Ints bits = bits_of(packed);
  const Ints top = splat(-(1 << 22));
  return {to_floats(bits & top), to_floats(hn::ShiftLeft<10>(bits) & top),
          to_floats(hn::ShiftLeft<20>(bits))};
}

/// The ray is through + lean * z.
struct Ray {
  vec2 through;
  vec2 lean;
};

HWY_INLINE Ray ray_of(const ShadingContext& context, const Fragments& fragments, std::size_t at) {
  const SampleGrid& grid = context.stage->grid;
  const vec2 through((real(load(&fragments.x[at])) - grid.offset.x) * grid.sample_size.x,
                     (real(load(&fragments.y[at])) - grid.offset.y) * grid.sample_size.y);
  return {through, vec2(load(&fragments.slope[at]), context.rise) - through * grid.perspective};
}

/// In place of the next three, for balls.
HWY_INLINE void find_ball_hits(const ShadingContext& context, const Fragments& fragments,
                               std::size_t at, Hits& hits) {
  Indices offsets;
  offsets.set(hn::ShiftLeft<4>(hn::ShiftRight<id_shift>(load(&fragments.ids[at]))));
  const Fields ball = load_records(context.band->triangles.data(), offsets);
  for (Indices& corner : hits.corners) corner.set(hn::ShiftLeft<4>(bits_of(ball.x)));
  const Fields vertex = load_records(context.stage->vertices.data(), hits.corners[0]);
  const vec3 middle = xyz(vertex);
  const SampleGrid& grid = context.stage->grid;
  const Ray ray = ray_of(context, fragments, at);
  const vec2 offset = ray.through + ray.lean * middle.z - vec2(middle.x, middle.y);
  hits.radius = ball.y;
  const real pixels = hits.radius * (std::abs(grid.scale.y) / static_cast<float>(grid.samples)) /
                      (1.0F - middle.z * grid.perspective);
  hits.view = normalize(vec3(ray.lean.x, ray.lean.y, 1.0F));
  hits.normal =
      ball_normal(vec3(offset.x, offset.y, 0.0F) * (1.0F / hits.radius), hits.view, pixels);
  hits.position = middle + hits.normal * hits.radius;
  hits.weights = vec2(0.0F, 0.0F);
  hits.side = 1.0F;
  if (fragments.surface->has_normals)
    hits.normal = turned_to(normalize(unpack_normals(vertex.w)), hits.view);
  hits.untilted_normal = hits.normal;
  hits.occlusion = hits.lit = 1.0F;
}

/// Leaves the faces' offsets as the first corners.
HWY_INLINE void find_faces(const Fragments& fragments, std::size_t at, Hits& hits) {
  hits.corners[0].set(hn::ShiftLeft<6>(hn::ShiftRight<id_shift>(load(&fragments.ids[at]))));
}

HWY_INLINE void find_hits(const ShadingContext& context, const Fragments& fragments, std::size_t at,
                          Hits& hits) {
  const Band::Face& face = context.band->faces[0];
  const CornerValues vertices{{load_records(&face.vertices[0], hits.corners[0]),
                               load_records(&face.vertices[1], hits.corners[0]),
                               load_records(&face.vertices[2], hits.corners[0])}};
  const vec3 first = xyz(vertices.at[0]);
  const vec3 edge1 = xyz(vertices.at[1]) - first;
  const vec3 edge2 = xyz(vertices.at[2]) - first;

  // Shearing the ray upright leaves a problem in the plane.
  const auto [through, lean] = ray_of(context, fragments, at);
  const vec2 to_ray = through + lean * first.z - vec2(first.x, first.y);
  const vec2 e1 = vec2(edge1.x, edge1.y) - lean * edge1.z;
  const vec2 e2 = vec2(edge2.x, edge2.y) - lean * edge2.z;
  const real area = e1.x * e2.y - e2.x * e1.y;
  const real side = pick(area < 0.0F, -1.0F, 1.0F);
  const real per_area = side / max(abs(area), 1e-30F);
  // A pixel's centre may lie a little outside the triangle that one of its samples hit.
  const vec2 weights(min(max((to_ray.x * e2.y - to_ray.y * e2.x) * per_area, -1.0F), 2.0F),
                     min(max((to_ray.y * e1.x - to_ray.x * e1.y) * per_area, -1.0F), 2.0F));

  const real view_z = 1.0F / sqrt(lean.x * lean.x + (lean.y * lean.y + 1.0F));
  hits.view = vec3(lean.x * view_z, lean.y * view_z, view_z);
  const vec3 normal =
      interpolate(weights, unpack_normals(vertices.at[0].w), unpack_normals(vertices.at[1].w),
                  unpack_normals(vertices.at[2].w));
  hits.normal = normal * side;
  hits.occlusion = hits.lit = 1.0F;
  if (!fragments.surface->needs_place) return;

  hits.side = side;
  hits.weights = weights;
  hits.edge1 = edge1;
  hits.edge2 = edge2;
  hits.position = first + edge1 * weights.x + edge2 * weights.y;
  if (!fragments.surface->textured) return;
  // With anti-aliasing, textures are as sharp as supersampling would have left them.
  const SampleGrid& grid = context.stage->grid;
  const float samples = static_cast<float>(grid.samples) * (grid.samples > 1 ? 0.75F : 1);
  const real spread = (1.0F - hits.position.z * grid.perspective) * per_area *
                      sqrt(real(load(&fragments.weight[at]))) * samples;
  hits.weights_across = vec2(e2.y, -e1.y) * (spread * grid.sample_size.x);
  hits.weights_down = vec2(-e2.x, e1.x) * (spread * grid.sample_size.y);
}

/// A step of its own, as it would double the chain of slow operations in the last.
HWY_INLINE void finish_hits(const ShadingContext& context, const StagedSurface& surface,
                            Hits& hits) {
  hits.normal = normalize(hits.normal);
  if (!surface.needs_place) return;
  hits.untilted_normal = hits.normal;
  const Fields triangle = load_records(&context.band->faces[0].triangle, hits.corners[0]);
  hits.corners[0].set(hn::ShiftLeft<4>(bits_of(triangle.x)));
  hits.corners[1].set(hn::ShiftLeft<4>(bits_of(triangle.y)));
  hits.corners[2].set(hn::ShiftLeft<4>(bits_of(triangle.z)));
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
