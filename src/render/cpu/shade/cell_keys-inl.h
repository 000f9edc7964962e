// This kernel maps fragments to the keys of their cells in the material cache, and keys to the rays
// that read the cells' ends. A key depends only on its fragment and on the line's end views, so
// order and threads cannot change a pixel. Whole vectors are read and written past the last
// fragment.
#if defined(EPIPOLE_CELL_KEYS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_CELL_KEYS_INL_H
#undef EPIPOLE_CELL_KEYS_INL_H
#else
#define EPIPOLE_CELL_KEYS_INL_H
#endif

#include "render/cpu/shade/material_cache.h"
#include "render/simd/glsl-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// Cells are laid out in the end view that sees the triangle widest. But mip levels must suit the
// fragment's own view, or patterns would show moire or blur. So a key also names a nearby view,
// whose rays read the cell. It does so by how much the triangle has narrowed, and by how many steps
// the ray has turned.
//
// A key's low half is the cell's column plus the rounding bias, with the turns added to the
// exponent.
inline constexpr int turns_shift = 23;
inline constexpr float max_turns = 100;
/// A ray's lean changes by this much in one turn.
inline constexpr float turn = 0.8F;
// A key's high half is the triangle's id, with the fields below in place of the patch.
/// This bit is set if the last view sees the triangle widest, and clear if the first does.
inline constexpr int last_view_bit = 1;
/// The row counts half samples from the top of the pixels.
inline constexpr int row_shift = 1;
inline constexpr int row_mask = 3 << row_shift;
inline constexpr int narrowing_shift = 3;
inline constexpr int max_narrowing = 15;

/// Returns the middle of a pixel, in samples from its first.
HWY_INLINE float middle_of_pixel(const SampleGrid& grid) {
  return static_cast<float>(grid.samples - 1) / 2;
}

/// Returns the smallest Plane::width of a triangle that is large enough, at 32 pixels in area, to
/// show a step in sharpness between views. Finer steps for all triangles would cost a dense mesh
/// most of the gain.
HWY_INLINE float min_large_width(const SampleGrid& grid) {
  return 64 * std::abs(grid.sample_size.x * grid.sample_size.y) *
         static_cast<float>(grid.samples * grid.samples);
}

/// Returns how many cells lie across a sample. Without anti-aliasing, cells as wide as a pixel
/// would soften a fine pattern on a large triangle.
HWY_INLINE real cells_in_sample(const SampleGrid& grid, Mask is_large) {
  return pick(is_large, grid.samples == 1 ? 2.0F : 1.0F, 1.0F);
}

/// Returns the width of a MaterialCache::Plane in the view with this slope.
HWY_INLINE real width_in(const Fields& plane, real slope) { return slope * plane.x + plane.w; }

/// Returns the parallax at which the ray through a point of the focal plane meets the plane, in the
/// view that sees it with this width.
HWY_INLINE real parallax_on(const Fields& plane, vec2 through, real width) {
  return (through.x * plane.x + (through.y * plane.y - plane.z)) / width;
}

/// Returns how much a triangle has narrowed, in half octaves, or in an even number of them if it is
/// small. The widths must have the same sign.
HWY_INLINE Ints narrowing_between(real wide, real narrow, real min_large) {
  // A float's bits are nearly its logarithm.
  const Ints steps = hn::ShiftRight<22>(bits_of(wide.v) - bits_of(narrow.v));
  return hn::Min(hn::Max(steps, splat(0)), splat(max_narrowing)) &
         (bits_of(hn::VecFromMask(df, min_large < abs(wide))) | splat(~1));
}

/// Fills `cells.places`, except for the final offsets, which claim() gives.
HWY_NOINLINE void find_cells(const SampleGrid& grid, const Fragments& fragments,
                             MaterialCache& cells) {
  MaterialCache::Places& places = cells.places;
  const std::size_t count = fragments.count;
  // Until claim() runs, the offsets are those of the triangles' planes.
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
  const real perspective = grid.perspective / turn;
  const real middle = middle_of_pixel(grid);
  const real min_large = min_large_width(grid);
  for (std::size_t i = 0; i < count; i += lanes) {
    const Fields plane = load_records([&](std::size_t lane) {
      return planes + static_cast<std::uint32_t>(places.offsets[i + lane]);
    });
    const real x = load(&fragments.x[i]);
    const real slope = load(&fragments.slope[i]);
    const real row = real(load(&fragments.y[i])) * 2.0F + row_bias;
    const real y = (row - rounding_bias) * step.y + origin.y;
    const real width = width_in(plane, slope);
    const real parallax = parallax_on(plane, {x * step.x + origin.x, y}, width);
    // The side that is seen grows wider towards one end of the line.
    const Mask last = less(splat(-1), bits_of(width.v) ^ bits_of(plane.x));
    const real widest = pick(last, most, least);
    const real column = (x - middle + (widest - slope) * scale * parallax) *
                        cells_in_sample(grid, min_large < abs(width_in(plane, widest)));
    // An edge-on triangle can give any column, even NaN, and the rounding bias holds only 4
    // million.
    const real held = hn::IfThenElseZero(abs(column) < 4e6F, column.v);
    const real whole = floor(held);
    const real turns = up_to(abs(widest - slope) * (1 / turn - parallax * perspective), max_turns);
    const Ints low =
        bits_of((whole + rounding_bias).v) + hn::ShiftLeft<turns_shift>(rounded(floor(turns).v));
    const Ints high = (load(&fragments.ids[i]) & splat(-(1 << id_shift))) |
                      hn::ShiftLeft<narrowing_shift>(
                          narrowing_between(width_in(plane, widest), width, min_large)) |
                      (hn::ShiftLeft<row_shift>(bits_of(row.v)) & splat(row_mask)) |
                      (bits_of(hn::VecFromMask(df, last)) & splat(last_view_bit));
    store((held - whole).v, &places.along[i]);
    store_pairs(low, high, &places.keys[i]);
    // The slot comes from Fibonacci hashing.
    const auto hash =
        hn::BitCast(du, low + high + hn::ShiftLeft<5>(high)) * hn::Set(du, 0x9E3779B1U);
    store(hn::BitCast(di, hn::ShiftRight<32 - MaterialCache::slot_bits>(hash)), &places.slots[i]);
  }
}

/// Returns the distance in slope from the widest view to one that has this narrowing and these
/// turns. The triangle is edge-on at `to_edge`, which may be infinite, and the line ends at
/// `range`.
HWY_INLINE real way_to_reading_view(real to_edge, Ints narrowing, Mask large, real one_turn,
                                    real turns, real range) {
  const real left = from_bits(bits_of(splat(1.0F)) - hn::ShiftLeft<22>(narrowing));
  const real start = max(up_to(to_edge * (1.0F - left), range), up_to(one_turn * turns, range));
  const real end = min(up_to(to_edge * (1.0F - pick(large, 0.6F, 0.4F) * left), range),
                       up_to(one_turn * (turns + 1.0F), range));
  // Stopping short of the middle reads a little too sharply, which offsets the interpolation's
  // blur.
  return mix(start, end, 0.25F);
}

/// Fills `cells.ends` with two fragments for each new cell. The caller sets their surface.
HWY_INLINE void list_new_ends(const SampleGrid& grid, MaterialCache& cells) {
  const std::span<const std::uint64_t> keys = cells.new_keys();
  const float middle = middle_of_pixel(grid);
  const float range = cells.end_slopes()[1] - cells.end_slopes()[0];
  Fragments& ends = cells.ends;
  ends.count = keys.size();
  const MaterialCache::Plane* const planes = cells.planes();
  for (std::size_t i = 0; i < keys.size(); i += lanes) {
    Floats low;
    Floats high;
    load_pairs(&keys[i], low, high);
    const Ints ids = bits_of(hn::IfThenElseZero(hn::FirstN(df, keys.size() - i), high));
    Indices triangles;
    triangles.set(hn::ShiftLeft<4>(hn::ShiftRight<id_shift>(ids)));
    const Fields plane = load_records(planes, triangles);
    const Ints turns = hn::ShiftRight<turns_shift>(bits_of(low)) -
                       hn::ShiftRight<turns_shift>(bits_of(splat(rounding_bias)));
    const Ints narrowing = hn::ShiftRight<narrowing_shift>(ids) & splat(max_narrowing);
    const real row = real(to_floats(hn::ShiftRight<row_shift>(ids & splat(row_mask)))) * 0.5F;
    const Mask first = equal(ids & splat(last_view_bit), splat(0));

    const real end = to_floats(counting_from(static_cast<int>(i)) & splat(1));
    const real widest = pick(first, cells.end_slopes()[0], cells.end_slopes()[1]);
    const real width = width_in(plane, widest);
    const Mask is_large = min_large_width(grid) < abs(width);
    const real column =
        real(from_bits(bits_of(low) - hn::ShiftLeft<turns_shift>(turns))) - rounding_bias + end;
    const real x = column / cells_in_sample(grid, is_large) + middle;
    const real y = row + cells.first_sample_row();
    const real parallax = parallax_on(
        plane, {(x - grid.offset.x) * grid.sample_size.x, (y - grid.offset.y) * grid.sample_size.y},
        width);
    const real way =
        way_to_reading_view(abs(width / plane.x), narrowing, is_large,
                            turn / (1.0F - parallax * grid.perspective), to_floats(turns), range);
    const real step = pick(first, way, -way);
    const real shift = step * grid.scale.x * parallax;
    store(ids, &ends.ids[i]);
    store((x + hn::IfThenElseZero(abs(shift) < 4e6F, shift.v)).v, &ends.x[i]);
    store(y.v, &ends.y[i]);
    store((widest + step).v, &ends.slope[i]);
    // Only small fragments lie off the middle of the pixels' row.
    store(pick(abs(row - middle) < 0.25F, 1.0F, 0.25F).v, &ends.weight[i]);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
