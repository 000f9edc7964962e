// These helpers convert between vectors of colour and RGBA pixels of four bytes. load_some() and
// store_some() never pass the end of a row, so they suit images that have no padding.
#if defined(EPIPOLE_PIXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_PIXELS_INL_H
#undef EPIPOLE_PIXELS_INL_H
#else
#define EPIPOLE_PIXELS_INL_H
#endif

#include <cstring>

#include "epipole/image.h"
#include "render/simd/glsl-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Holds the four channels of one pixel in each lane.
struct Channels {
  vec3 rgb;
  real alpha;
};

/// Unpacks pixels into channels from 0 to 255.
HWY_INLINE Channels channels_of(Ints pixels) {
  const Ints byte = splat(255);
  return {{to_floats(pixels & byte), to_floats(hn::ShiftRight<8>(pixels) & byte),
           to_floats(hn::ShiftRight<16>(pixels) & byte)},
          to_floats(hn::ShiftRight<24>(pixels) & byte)};
}

HWY_INLINE Ints byte_of(real channel) { return rounded(up_to(channel, 255.0F).v); }

HWY_INLINE Ints pixels_of(const Channels& bytes) {
  return byte_of(bytes.rgb.x) | hn::ShiftLeft<8>(byte_of(bytes.rgb.y)) |
         hn::ShiftLeft<16>(byte_of(bytes.rgb.z)) | hn::ShiftLeft<24>(byte_of(bytes.alpha));
}

/// Converts 0 to 1 into a byte at the low end of the result. The other bits are the rounding
/// bias's.
HWY_INLINE Ints to_byte(real part) { return bits_of((part * 255.0F + rounding_bias).v); }

/// Encodes linear light from 0 to 1 as sRGB pixels. `alpha` has its byte at the low end.
HWY_INLINE Ints to_pixels(vec3 colour, Ints alpha) {
  return (to_byte(encode_srgb(colour.x)) & splat(255)) |
         hn::ShiftLeft<8>(to_byte(encode_srgb(colour.y)) & splat(255)) |
         hn::ShiftLeft<16>(to_byte(encode_srgb(colour.z))) | hn::ShiftLeft<24>(alpha);
}

/// Loads from a row that has `left` more values of four bytes. Lanes past those are zero.
HWY_INLINE Floats load_some(const void* from, int left) {
  if (left >= lane_count) return load(static_cast<const float*>(from));
  std::array<float, lanes> values{};
  std::memcpy(values.data(), from, left * sizeof(float));
  return load(values.data());
}

HWY_INLINE void store_some(Ints pixels, Rgba8* to, int left) {
  if (left >= lane_count) {
    store(pixels, reinterpret_cast<std::int32_t*>(to));
  } else {
    std::memcpy(static_cast<void*>(to), &pixels, left * sizeof(Rgba8));
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
