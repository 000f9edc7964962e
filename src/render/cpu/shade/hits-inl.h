// This kernel finds the point on a triangle that a fragment shows. Each ray is intersected with the
// triangle that it is known to hit, so slicing carries no attributes, and hidden segments cost
// little. Every lane, even a spare one, must name a triangle of the band.
#if defined(EPIPOLE_HITS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_HITS_INL_H
#undef EPIPOLE_HITS_INL_H
#else
#define EPIPOLE_HITS_INL_H
#endif

#include "render/cpu/shade/fragments.h"
#include "render/simd/glsl-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Describes the points at which a vector of rays meets a surface.
struct Hits {
  /// Each corner's vertex lies at this offset in bytes, in any of the stage's arrays.
  std::array<Indices, 3> corners;
  vec3 view;
  /// The normal is on the side that is seen. Maps and bumps go on to tilt it.
  vec3 normal;
  /// `occlusion` is the part of the surroundings' light that reaches the point, and `lit` is the
  /// part of the key light.
  real occlusion;
  real lit;

  // The rest is set only for balls, and where StagedSurface::needs_place is true.
  /// This is 1 on a front face, and -1 on a back face.
  real side;
  /// These are the barycentric weights of corners 1 and 2.
  vec2 weights;
  vec3 untilted_normal;
  vec3 position;
  /// The weights change by this much over a fragment's width and height.
  vec2 weights_across;
  vec2 weights_down;
  vec3 edge1;
  vec3 edge2;
  /// This is as in anisotropic_highlight(), and is set only for an anisotropic surface.
  vec3 stretch;
  /// The radius and the colour are set only for balls.
  real radius;
  vec3 colour;
};

/// Holds a vertex attribute of four numbers at each of a triangle's corners.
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

/// Unpacks normals without scaling them, so they are far longer than 1.
HWY_INLINE vec3 unpack_normals(Floats packed) {
  const Ints bits = bits_of(packed);
  const Ints top = splat(-(1 << 22));
  return {to_floats(bits & top), to_floats(hn::ShiftLeft<10>(bits) & top),
          to_floats(hn::ShiftLeft<20>(bits))};
}

/// A ray has the x and y of `through + lean * z` at each z.
struct Ray {
  vec2 through;
  vec2 lean;
};

/// Makes the rays for the fragments of a line's views.
class RayFan {
 public:
  HWY_INLINE explicit RayFan(const ShadingContext& context)
      : sample_size_(context.stage->grid.sample_size),
        origin_(-context.stage->grid.offset * context.stage->grid.sample_size),
        rise_(context.rise),
        perspective_(context.stage->grid.perspective) {}

  /// Finds the rays of a vector of fragments, and the unit vectors `view` that point back along
  /// them.
  HWY_INLINE void aim(const Fragments& fragments, std::size_t at, Ray& ray, vec3& view) const {
    const real x = real(load(&fragments.x[at])) * sample_size_.x + origin_.x;
    const real y = real(load(&fragments.y[at])) * sample_size_.y + origin_.y;
    const real lean_x = real(load(&fragments.slope[at])) - x * perspective_;
    const real lean_y = rise_ - y * perspective_;
    const real view_z = 1.0F / sqrt(lean_x * lean_x + (lean_y * lean_y + 1.0F));
    ray.through = vec2(x, y);
    ray.lean = vec2(lean_x, lean_y);
    view = vec3(lean_x * view_z, lean_y * view_z, view_z);
  }

 private:
  vec2 sample_size_;
  vec2 origin_;
  real rise_;
  real perspective_;
};

/// Carries values between the steps that intersect a ray with its triangle.
struct Approach {
  Indices faces;  ///< These are byte offsets into the band's faces.
  Ray ray;
  std::array<Floats, 3> packed_normals;
  /// Shearing the ray upright leaves a problem in the plane. There, each of these is twice the area
  /// that the ray makes with the edge opposite a corner.
  vec3 areas;
  /// These edges run from the first corner in that plane. They are set only if `NeedsPlace` is
  /// true.
  vec2 edge1;
  vec2 edge2;
  real per_area;
};

HWY_INLINE void aim_rays(const RayFan& fan, const Fragments& fragments, std::size_t at,
                         Approach& approach, Hits& hits) {
  approach.faces.set(hn::ShiftLeft<6>(hn::ShiftRight<id_shift>(load(&fragments.ids[at]))));
  fan.aim(fragments, at, approach.ray, hits.view);
}

template <bool NeedsPlace>
HWY_INLINE void shear_faces(const Band::Face* faces, Approach& approach, Hits& hits) {
  const auto& [first, second, third] = faces->vertices;
  const CornerValues vertices{{load_records(&first, approach.faces),
                               load_records(&second, approach.faces),
                               load_records(&third, approach.faces)}};
  const auto sheared = [&](std::size_t k) __attribute__((always_inline)) {
    const Fields& vertex = vertices.at[k];
    approach.packed_normals[k] = vertex.w;
    return vec2(vertex.x, vertex.y) - approach.ray.through - approach.ray.lean * vertex.z;
  };
  const auto area_of = [](const vec2& a, const vec2& b) { return a.x * b.y - b.x * a.y; };
  const vec2 a = sheared(0);
  const vec2 b = sheared(1);
  const vec2 c = sheared(2);
  approach.areas = {area_of(b, c), area_of(c, a), area_of(a, b)};
  if constexpr (NeedsPlace) {
    approach.edge1 = b - a;
    approach.edge2 = c - a;
    hits.position = xyz(vertices.at[0]);
    hits.edge1 = xyz(vertices.at[1]) - xyz(vertices.at[0]);
    hits.edge2 = xyz(vertices.at[2]) - xyz(vertices.at[0]);
  }
}

/// Finds the barycentric weights and the normals, which it leaves far longer than 1.
template <bool NeedsPlace>
HWY_INLINE void find_weights_and_normals(Approach& approach, Hits& hits) {
  const real area = approach.areas.x + approach.areas.y + approach.areas.z;
  const real side = pick(area < 0.0F, -1.0F, 1.0F);
  const real per_area = side / max(abs(area), 1e-30F);
  // A pixel's centre may lie a little outside the triangle that one of its samples hit.
  const auto weight = [&](real part) { return min(max(part * per_area, -1.0F), 2.0F); };
  const vec2 weights(weight(approach.areas.y), weight(approach.areas.z));
  const auto& [a, b, c] = approach.packed_normals;
  hits.normal =
      interpolate(weights, unpack_normals(a), unpack_normals(b), unpack_normals(c)) * side;
  if constexpr (NeedsPlace) {
    hits.side = side;
    hits.weights = vec2(weights.x, weights.y);
    approach.per_area = per_area;
  }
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
