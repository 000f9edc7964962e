// These kernels add shaded fragments to a row buffer and encode it. Values are converted in
// vectors, but added one by one, since several fragments may share a pixel.
//
// They read whole vectors past the last fragment. They write whole vectors of a row, but stay
// within each view's stride. The row buffer must belong to one thread.

#include "render/cpu/resolve/row_buffer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/resolve/row_buffer.cpp"
#include <hwy/foreach_target.h>

#include "render/simd/pixels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

HWY_INLINE Ints rounded(real value) { return rounded(value.v); }

// Calls make(i) for each vector of `count` fragments, and put(i) for each fragment. The puts lag a
// few vectors behind, so that they overlap the work on later vectors.
template <class Make, class Put>
HWY_INLINE void make_and_put(std::size_t count, Make make, Put put) {
  constexpr std::size_t lag = 4 * lanes;
  std::size_t done = 0;
  for (std::size_t i = 0; i < count; i += lanes) {
    make(i);
    if (i < lag) continue;
    for (std::size_t k = 0; k < lanes; ++k) put(done++);
  }
  while (done < count) put(done++);
}

void accumulate(const Fragments& fragments, const Shades& shades, RowBuffer& row_buffer) {
  std::uint64_t* const sums = row_buffer.sums.data();
  alignas(64) Fragments::Field<std::uint64_t> packed;
  const auto make = [&](std::size_t i) __attribute__((always_inline)) {
    const real weight = real(load(&fragments.weight[i])) * RowBuffer::unit;
    const Ints red = rounded(weight * real(load(&shades.colour[0][i])));
    const Ints green = rounded(weight * real(load(&shades.colour[1][i])));
    const Ints blue = rounded(weight * real(load(&shades.colour[2][i])));
    store_pairs(red | hn::ShiftLeft<16>(green), blue | hn::ShiftLeft<16>(rounded(weight)),
                &packed[i]);
    asm("" : "+m"(packed));
  };
  make_and_put(fragments.count, make,
               [&](std::size_t i) { sums[fragments.place[i]] += packed[i]; });
}

HWY_INLINE real low_half(Floats pairs) {
  return real(to_floats(bits_of(pairs) & splat(0xFFFF))) * (1 / RowBuffer::unit);
}

HWY_INLINE real high_half(Floats pairs) {
  return low_half(from_bits(hn::ShiftRight<16>(bits_of(pairs))));
}

void clear(RowBuffer& row_buffer, std::span<const Extent> extents) {
  auto* out = reinterpret_cast<std::int32_t*>(row_buffer.colour.data());
  const Ints blank = splat(std::bit_cast<std::int32_t>(row_buffer.blank));
  for (const Extent extent : extents) {
    for (int x = extent.first & -lane_count; x < extent.end; x += lane_count) store(blank, out + x);
    out += row_buffer.stride;
  }
}

void store_pixels(const Fragments& fragments, const Shades& shades, RowBuffer& row_buffer) {
  auto* const out = reinterpret_cast<std::int32_t*>(row_buffer.colour.data());
  alignas(64) Fragments::Field<std::int32_t> pixels;
  const auto make = [&](std::size_t i) __attribute__((always_inline)) {
    store(to_pixels(
              {load(&shades.colour[0][i]), load(&shades.colour[1][i]), load(&shades.colour[2][i])},
              splat(255)),
          &pixels[i]);
    asm("" : "+m"(pixels));
  };
  make_and_put(fragments.count, make, [&](std::size_t i) { out[fragments.place[i]] = pixels[i]; });
}

template <bool Opaque>
HWY_INLINE void encode_view(RowBuffer& row_buffer, std::size_t view, const Extent& summed,
                            const vec3& plain) {
  const std::size_t start = view * row_buffer.stride;
  auto* const sums = reinterpret_cast<float*>(&row_buffer.sums[start]);
  auto* const out = reinterpret_cast<std::int32_t*>(&row_buffer.colour[start]);
  if (summed.empty()) return;
  for (int x = row_buffer.first_of_fewest(summed, lane_count), end = summed.end; x < end;
       x += lane_count) {
    float* const pairs = sums + std::ptrdiff_t{2} * x;
    Floats red_green;
    Floats blue_coverage;
    load_pairs(pairs, red_green, blue_coverage);
    const Mask drawn = hn::Not(equal(bits_of(red_green) | bits_of(blue_coverage), splat(0)));
    if (!any(drawn)) continue;
    store(hn::Zero(df), pairs);
    store(hn::Zero(df), pairs + lanes);
    const vec3 sum(low_half(red_green), high_half(red_green), low_half(blue_coverage));
    real coverage = min(high_half(blue_coverage), 1.0F);
    vec3 background = plain;
    if (row_buffer.has_backdrop && any(hn::And(drawn, coverage < 1.0F))) {
      const Channels painted = channels_of(load(out + x));
      // A backdrop that is not opaque is black.
      if constexpr (Opaque) {
        background = decode_rgb(painted.rgb * (1.0F / 255));
      } else {
        coverage = coverage + painted.alpha * (1.0F / 255) * (1.0F - coverage);
      }
    }
    const vec3 colour =
        Opaque ? sum + background * (1.0F - coverage) : sum * (1.0F / max(coverage, 1e-5F));
    const Ints pixels = to_pixels(min(colour, vec3(1.0F)), Opaque ? splat(255) : to_byte(coverage));
    store(choose(drawn, pixels, load(out + x)), out + x);
  }
}

void encode(RowBuffer& row_buffer, std::span<const Extent> extents) {
  const vec3 background = glm::vec3(row_buffer.background);
  for (std::size_t view = 0; view < extents.size(); ++view) {
    if (row_buffer.background.a > 0) {
      encode_view<true>(row_buffer, view, extents[view], background);
    } else {
      encode_view<false>(row_buffer, view, extents[view], background);
    }
  }
}

void find_depths(RowBuffer& row_buffer, std::span<const Extent> extents, const SampleGrid& grid) {
  float* row = row_buffer.nearness;
  for (const Extent extent : extents) {
    for (int x = extent.first & -lane_count; x < extent.end; x += lane_count) {
      const real nearness = load(row + x);
      const real z = grid.perspective > 0 ? (1.0F - 1.0F / nearness) / grid.perspective
                                          : nearness - grid.nearness_offset;
      store(pick(0.0F < nearness, z, no_depth).v, row + x);
    }
    row += row_buffer.stride;
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(accumulate);
HWY_EXPORT(clear);
HWY_EXPORT(store_pixels);
HWY_EXPORT(encode);
HWY_EXPORT(find_depths);

void clear(RowBuffer& row_buffer, std::span<const Extent> extents) {
  HWY_DYNAMIC_DISPATCH(clear)(row_buffer, extents);
}

void accumulate(const Fragments& fragments, const Shades& shades, RowBuffer& row_buffer) {
  HWY_DYNAMIC_DISPATCH(accumulate)(fragments, shades, row_buffer);
}

void accumulate_radiance(const Fragments& fragments, const Shades& shades, RowBuffer& row_buffer) {
  const auto& [red, green, blue] = shades.colour;
  for (std::size_t i = 0; i < fragments.count; ++i)
    row_buffer.radiances[fragments.place[i]] +=
        glm::vec4(red[i], green[i], blue[i], 1) * fragments.weight[i];
}

void store_pixels(const Fragments& fragments, const Shades& shades, RowBuffer& row_buffer) {
  HWY_DYNAMIC_DISPATCH(store_pixels)(fragments, shades, row_buffer);
}

void encode(RowBuffer& row_buffer, std::span<const Extent> extents) {
  HWY_DYNAMIC_DISPATCH(encode)(row_buffer, extents);
}

void find_depths(RowBuffer& row_buffer, std::span<const Extent> extents, const SampleGrid& grid) {
  HWY_DYNAMIC_DISPATCH(find_depths)(row_buffer, extents, grid);
}

}  // namespace epipole::cpu
#endif
