// This file defines enough of GLSL, over SIMD lanes, to compile render/shading/formulas.h. A `real`
// holds one float in each lane, and a vec2 or vec3 holds one vector in each lane.
#if defined(EPIPOLE_GLSL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_GLSL_INL_H
#undef EPIPOLE_GLSL_INL_H
#else
#define EPIPOLE_GLSL_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>

#include <glm/glm.hpp>

#include "render/shading/constants.h"
#include "render/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// NOLINTBEGIN(readability-identifier-naming, google-explicit-constructor): as in GLSL.
struct real {
  Floats v;

  real() = default;
  HWY_INLINE real(Floats values) : v(values) {}
  HWY_INLINE real(float value) : v(splat(value)) {}
};

struct vec2 {
  real x;
  real y;

  vec2() = default;
  HWY_INLINE vec2(real a, real b) : x(a), y(b) {}
  HWY_INLINE vec2(const glm::vec2& uniform) : x(uniform.x), y(uniform.y) {}
};

struct vec3 {
  real x;
  real y;
  real z;

  vec3() = default;
  HWY_INLINE explicit vec3(real all) : x(all), y(all), z(all) {}
  HWY_INLINE vec3(real a, real b, real c) : x(a), y(b), z(c) {}
  HWY_INLINE vec3(const glm::vec3& uniform) : x(uniform.x), y(uniform.y), z(uniform.z) {}
};
// NOLINTEND(readability-identifier-naming, google-explicit-constructor)

HWY_INLINE real operator+(real a, real b) { return a.v + b.v; }
HWY_INLINE real operator-(real a, real b) { return a.v - b.v; }
HWY_INLINE real operator*(real a, real b) { return a.v * b.v; }
HWY_INLINE real operator/(real a, real b) { return a.v / b.v; }
HWY_INLINE real operator-(real a) { return hn::Neg(a.v); }
HWY_INLINE Mask operator<(real a, real b) { return a.v < b.v; }
HWY_INLINE real pick(Mask mask, real yes, real no) { return hn::IfThenElse(mask, yes.v, no.v); }
HWY_INLINE real min(real a, real b) { return hn::Min(a.v, b.v); }
HWY_INLINE real max(real a, real b) { return hn::Max(a.v, b.v); }
/// Clamps `a` to between 0 and `most`. Unlike max() and min() on some targets, it turns NaN into 0.
HWY_INLINE real up_to(real a, real most) { return min(hn::IfThenElseZero(0.0F < a, a.v), most); }
HWY_INLINE real abs(real a) { return hn::Abs(a.v); }
HWY_INLINE real sqrt(real a) { return hn::Sqrt(a.v); }
HWY_INLINE real floor(real a) { return hn::Floor(a.v); }
HWY_INLINE real fract(real a) { return a - floor(a); }
HWY_INLINE real mix(real a, real b, real t) { return a + (b - a) * t; }
HWY_INLINE real exp(real a) { return hn::Exp(df, max(a, -80.0F).v); }
HWY_INLINE real cos(real a) { return hn::Cos(df, a.v); }
HWY_INLINE real pow(real base, real power) { return exp(power * real(hn::Log(df, base.v))); }

HWY_INLINE vec2 operator+(vec2 a, vec2 b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE vec2 operator-(vec2 a, vec2 b) { return {a.x - b.x, a.y - b.y}; }
HWY_INLINE vec2 operator*(vec2 a, real b) { return {a.x * b, a.y * b}; }

HWY_INLINE vec3 operator+(vec3 a, vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE vec3 operator-(vec3 a, vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE vec3 operator*(vec3 a, vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE vec3 operator*(vec3 a, real b) { return {a.x * b, a.y * b, a.z * b}; }
HWY_INLINE vec3 min(vec3 a, vec3 b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
HWY_INLINE vec3 max(vec3 a, vec3 b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
HWY_INLINE vec3 mix(vec3 a, vec3 b, real t) { return a + (b - a) * t; }
HWY_INLINE real dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE vec3 cross(vec3 a, vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// Unlike GLSL's, this leaves a zero vector as it is.
HWY_INLINE vec3 normalize(vec3 a) { return a * (1.0F / sqrt(dot(a, a) + 1e-36F)); }
HWY_INLINE vec3 transformed(const glm::mat3& matrix, vec3 a) {
  return vec3(matrix[0]) * a.x + vec3(matrix[1]) * a.y + vec3(matrix[2]) * a.z;
}

#define FORMULA HWY_INLINE
#include "render/shading/formulas.h"
#undef FORMULA

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
