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
  /// 1 on a front face, and -1 on a back face.
  real side;
  /// Of corners 1 and 2.
  vec2 weights;

  // The rest is set only where the surface needs the place.
  vec3 untilted_normal;
  vec3 position;
  /// How the weights change over a fragment's width and height.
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

/// In place of all the steps below, for balls.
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

/// What the steps towards a hit on a triangle hand on.
struct Approach {
  Indices faces;  ///< Offsets in bytes.
  Ray ray;
  std::array<Floats, 3> packed_normals;
  /// Shearing the ray upright leaves a problem in the plane. These are from the first corner.
  vec2 to_ray;
  vec2 edge1;
  vec2 edge2;
  real per_area;
};

HWY_INLINE void aim_rays(const ShadingContext& context, const Fragments& fragments, std::size_t at,
                         Approach& approach, Hits& hits) {
  approach.faces.set(hn::ShiftLeft<6>(hn::ShiftRight<id_shift>(load(&fragments.ids[at]))));
  approach.ray = ray_of(context, fragments, at);
  const vec2 lean = approach.ray.lean;
  const real view_z = 1.0F / sqrt(lean.x * lean.x + (lean.y * lean.y + 1.0F));
  hits.view = vec3(lean.x * view_z, lean.y * view_z, view_z);
  hits.occlusion = hits.lit = 1.0F;
}

HWY_INLINE void shear_faces(const ShadingContext& context, const StagedSurface& surface,
                            Approach& approach, Hits& hits) {
  const Band::Face& face = context.band->faces[0];
  const CornerValues vertices{{load_records(&face.vertices[0], approach.faces),
                               load_records(&face.vertices[1], approach.faces),
                               load_records(&face.vertices[2], approach.faces)}};
  const vec3 first = xyz(vertices.at[0]);
  const vec3 edge1 = xyz(vertices.at[1]) - first;
  const vec3 edge2 = xyz(vertices.at[2]) - first;
  const vec2 lean = approach.ray.lean;
  for (std::size_t k = 0; k < 3; ++k) approach.packed_normals[k] = vertices.at[k].w;
  approach.to_ray = approach.ray.through + lean * first.z - vec2(first.x, first.y);
  approach.edge1 = vec2(edge1.x, edge1.y) - lean * edge1.z;
  approach.edge2 = vec2(edge2.x, edge2.y) - lean * edge2.z;
  if (!surface.needs_place) return;
  hits.position = first;
  hits.edge1 = edge1;
  hits.edge2 = edge2;
}

HWY_INLINE void find_weights(Approach& approach, Hits& hits) {
  const auto area_of = [](const vec2& a, const vec2& b) { return a.x * b.y - b.x * a.y; };
  const real area = area_of(approach.edge1, approach.edge2);
  hits.side = pick(area < 0.0F, -1.0F, 1.0F);
  approach.per_area = hits.side / max(abs(area), 1e-30F);
  // A pixel's centre may lie a little outside the triangle that one of its samples hit.
  const auto weight = [&](real part) { return min(max(part * approach.per_area, -1.0F), 2.0F); };
  hits.weights = vec2(weight(area_of(approach.to_ray, approach.edge2)),
                      weight(area_of(approach.edge1, approach.to_ray)));
}

/// Leaves them far longer than 1.
HWY_INLINE void find_normals(const Approach& approach, Hits& hits) {
  const auto& [a, b, c] = approach.packed_normals;
  hits.normal = interpolate(hits.weights, unpack_normals(a), unpack_normals(b), unpack_normals(c)) *
                hits.side;
}

HWY_INLINE void find_places(const ShadingContext& context, const Fragments& fragments,
                            std::size_t at, const Approach& approach, Hits& hits) {
  const Fields triangle = load_records(&context.band->faces[0].triangle, approach.faces);
  hits.corners[0].set(hn::ShiftLeft<4>(bits_of(triangle.x)));
  hits.corners[1].set(hn::ShiftLeft<4>(bits_of(triangle.y)));
  hits.corners[2].set(hn::ShiftLeft<4>(bits_of(triangle.z)));
  hits.untilted_normal = hits.normal;
  hits.position = hits.position + hits.edge1 * hits.weights.x + hits.edge2 * hits.weights.y;
  if (!fragments.surface->textured) return;
  // With anti-aliasing, textures are as sharp as supersampling would have left them.
  const SampleGrid& grid = context.stage->grid;
  const float samples = static_cast<float>(grid.samples) * (grid.samples > 1 ? 0.75F : 1);
  const real spread = (1.0F - hits.position.z * grid.perspective) * approach.per_area *
                      sqrt(real(load(&fragments.weight[at]))) * samples;
  hits.weights_across = vec2(approach.edge2.y, -approach.edge1.y) * (spread * grid.sample_size.x);
  hits.weights_down = vec2(-approach.edge2.x, approach.edge1.x) * (spread * grid.sample_size.y);
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
