// From fragments to the keys of their shared cells, and from keys to the cells' ends.
#if defined(EPIPOLE_RENDER_CPU_CELL_KEYS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_RENDER_CPU_CELL_KEYS_INL_H
#undef EPIPOLE_RENDER_CPU_CELL_KEYS_INL_H
#else
#define EPIPOLE_RENDER_CPU_CELL_KEYS_INL_H
#endif

#include "render/cpu/glsl-inl.h"
#include "render/cpu/shared_cells.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// A key's low half is the cell's column plus the rounding bias. Its high half is the triangle's id,
// with these in place of the patch:
/// Set if the last view sees the triangle widest, and not the first.
inline constexpr int last_view_bit = 1;
/// In half samples from the top of the pixels.
inline constexpr int row_shift = 1;
inline constexpr int row_mask = 3 << row_shift;
/// How often the triangle's width is halved from that view to this. Without coarser mip levels for
/// the narrow views, a pattern would show moire in them.
inline constexpr int halvings_shift = 3;
inline constexpr int most_halvings = 7;

/// In samples from a pixel's first.
HWY_INLINE float middle_of_pixel(const SampleGrid& grid) {
  return static_cast<float>(grid.samples - 1) / 2;
}

/// The two have one sign. It counts up from ratios of 1.67, 3.33 and so on, at which the picture is
/// as near to a supersampled one as it is without sharing.
HWY_INLINE Ints halvings_between(real wide, real narrow) {
  // A float's bits are nearly its logarithm.
  const Ints octaves = hn::ShiftRight<23>(bits_of((wide * 1.2F).v) - bits_of(narrow.v));
  return hn::Min(hn::Max(octaves, splat(0)), splat(most_halvings));
}

/// Fills the cells' places, but for what claim() gives.
HWY_NOINLINE void find_cells(const SampleGrid& grid, const Fragments& fragments,
                             SharedCells& cells) {
  SharedCells::Places& places = cells.places;
  const std::size_t count = fragments.count;
  // For now, those of the planes.
  for (std::size_t i = 0; i < count; i += lanes)
    store(hn::ShiftLeft<4>(hn::ShiftRight<id_shift>(load(&fragments.ids[i]))), &places.offsets[i]);
  const auto* const planes = reinterpret_cast<const char*>(cells.planes());
  const float top = cells.first_sample_row();
  const real row_bias = rounding_bias - 2 * top;
  const vec2 step(grid.sample_size.x, grid.sample_size.y / 2);
  const vec2 origin = (glm::vec2(0, top) - grid.offset) * grid.sample_size;
  const real least = cells.end_slopes()[0];
  const real most = cells.end_slopes()[1];
  const real scale = grid.scale.x;
  const real middle = middle_of_pixel(grid);
  for (std::size_t i = 0; i < count; i += lanes) {
    const Fields plane = load_records([&](std::size_t lane) {
      return planes + static_cast<std::uint32_t>(places.offsets[i + lane]);
    });
    const real x = load(&fragments.x[i]);
    const real slope = load(&fragments.slope[i]);
    const real row = real(load(&fragments.y[i])) * 2.0F + row_bias;
    const real y = (row - rounding_bias) * step.y + origin.y;
    const real width = slope * plane.x + plane.w;
    const real parallax = ((x * step.x + origin.x) * plane.x + (y * plane.y - plane.z)) / width;
    // The side that is seen grows wider towards one end of the line.
    const Mask last = less(splat(-1), bits_of(width.v) ^ bits_of(plane.x));
    const real widest = pick(last, most, least);
    const real column = x - middle + (widest - slope) * scale * parallax;
    // An edge-on triangle gives anything, even NaN.
    const real held = hn::IfThenElseZero(abs(column) < 4e6F, column.v);
    const real whole = floor(held);
    const Ints low = bits_of((whole + rounding_bias).v);
    const Ints high =
        (load(&fragments.ids[i]) & splat(-(1 << id_shift))) |
        hn::ShiftLeft<halvings_shift>(halvings_between(widest * plane.x + plane.w, width)) |
        (hn::ShiftLeft<row_shift>(bits_of(row.v)) & splat(row_mask)) |
        (bits_of(hn::VecFromMask(df, last)) & splat(last_view_bit));
    store((held - whole).v, &places.along[i]);
    hn::StoreInterleaved2(low, high, di, reinterpret_cast<std::int32_t*>(&places.keys[i]));
    // Fibonacci hashing.
    const auto hash =
        hn::BitCast(du, low + high + hn::ShiftLeft<5>(high)) * hn::Set(du, 0x9E3779B1U);
    store(hn::BitCast(di, hn::ShiftRight<32 - SharedCells::slot_bits>(hash)), &places.slots[i]);
  }
}

/// Fills the cells' `ends`, but for the surface.
HWY_INLINE void list_new_ends(const SampleGrid& grid, SharedCells& cells) {
  const std::span<const std::uint64_t> keys = cells.new_keys();
  const float middle = middle_of_pixel(grid);
  Fragments& ends = cells.ends;
  ends.count = keys.size();
  for (std::size_t i = 0; i < keys.size(); i += lanes) {
    Floats low;
    Floats high;
    load_pairs(&keys[i], low, high);
    const Ints ids = bits_of(high);
    const real end = to_floats(counting_from(static_cast<int>(i)) & splat(1));
    const real row = real(to_floats(hn::ShiftRight<row_shift>(ids & splat(row_mask)))) * 0.5F;
    const Mask first = equal(ids & splat(last_view_bit), splat(0));
    // Only small fragments lie off the middle of the pixels' row.
    const real part = pick(abs(row - middle) < 0.25F, 1.0F, 0.25F);
    const Ints halvings = hn::ShiftRight<halvings_shift>(ids) & splat(most_halvings);
    store(ids, &ends.ids[i]);
    store((real(low) - rounding_bias + end + middle).v, &ends.x[i]);
    store((row + cells.first_sample_row()).v, &ends.y[i]);
    store(pick(first, cells.end_slopes()[0], cells.end_slopes()[1]).v, &ends.slope[i]);
    // Each halving adds two to the exponent, as the weight is an area.
    store(from_bits(bits_of(part.v) + hn::ShiftLeft<24>(halvings)), &ends.weight[i]);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
