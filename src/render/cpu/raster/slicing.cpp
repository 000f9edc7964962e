// This kernel cuts a band's triangles along one row of samples, with one triangle in each lane. An
// edge is always interpolated from its upper end, so the cut is watertight.
//
// sort_corners() must run before slice(). Segments keep the triangles' order to within a vector,
// until group_by_width() sorts them. Whole vectors are read and written past the last segment.

#include "render/cpu/raster/slicing.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/slicing.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/raster/segments-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// Holds one triangle in each lane, with its corners sorted by row.
struct Block {
  Point top;
  Point middle;
  Point bottom;
  // This has the triangle's patch and two-sided flag. Its sign is set if the long edge is on the
  // left.
  Ints flags;
};

HWY_INLINE Point either(Mask mask, const Point& yes, const Point& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.row, no.row),
          hn::IfThenElse(mask, yes.parallax, no.parallax),
          hn::IfThenElse(mask, yes.nearness, no.nearness)};
}

HWY_INLINE void order_by_row(Point& upper, Point& lower, Mask& odd_swaps) {
  const Mask swap = lower.row < upper.row;
  const Point first = either(swap, lower, upper);
  lower = either(swap, upper, lower);
  upper = first;
  odd_swaps = hn::Xor(odd_swaps, swap);
}

void sort_corners(const Stage& stage, const Line& line, Band& band) {
  const std::size_t count = band.triangles.size();
  band.corners.reserve(whole_vectors(count) * sizeof(Block) / sizeof(Floats));
  auto* block = reinterpret_cast<Block*>(band.corners.data());
  const Projected* const projected = stage.projected.data();
  // The padding has no height, so that no row cuts it.
  band.triangles.resize(whole_vectors(count), Triangle{});
  for (std::size_t i = 0; i < count; i += lanes, ++block) {
    const Triangle* const group = &band.triangles[i];
    std::array<Point, 3> points;
    for (std::size_t k = 0; k < 3; ++k) {
      const Fields corner =
          load_records([&](std::size_t lane) { return projected + group[lane].corners[k]; });
      points[k] = {corner.x, hn::MulAdd(splat(line.row_shift), corner.z, corner.y), corner.z,
                   corner.w};
    }
    Mask odd_swaps = hn::FirstN(df, 0);
    order_by_row(points[0], points[1], odd_swaps);
    order_by_row(points[1], points[2], odd_swaps);
    order_by_row(points[0], points[1], odd_swaps);
    const Ints flags = bits_of(load_records([&](std::size_t lane) { return group + lane; }).w) &
                       splat(int{Triangle::two_sided | Triangle::patch_mask});
    *block = {points[0], points[1], points[2], choose(odd_swaps, flags | hn::SignBit(di), flags)};
  }
  band.triangles.resize(count);
}

// Returns where an edge crosses the row. It always interpolates from the upper end, so that two
// triangles on one edge agree bit for bit.
HWY_INLINE Point cross_edge(const Point& upper, const Point& lower, Floats row) {
  const Floats t = (row - upper.row) / (lower.row - upper.row);
  return {hn::MulAdd(t, lower.x - upper.x, upper.x), row,
          hn::MulAdd(t, lower.parallax - upper.parallax, upper.parallax),
          hn::MulAdd(t, lower.nearness - upper.nearness, upper.nearness)};
}

void slice(const Band& band, const Line& line, Pass pass, int sample_row, Segments& segments) {
  const auto first = static_cast<int>(band.pass_starts[static_cast<std::size_t>(pass)]);
  const auto end = static_cast<int>(band.pass_starts[static_cast<std::size_t>(pass) + 1]);
  segments.count = 0;
  segments.narrow_ends = {};
  if (first == end) return;
  segments.reserve(2 * static_cast<std::size_t>(end - first));

  const Floats row = splat(static_cast<float>(sample_row));
  const auto* blocks = reinterpret_cast<const Block*>(band.corners.data());
  std::size_t count = 0;
  for (int i = first / lane_count * lane_count; i < end; i += lane_count) {
    const Block& block = blocks[i / lane_count];
    const Ints index = counting_from(i);
    const Mask cut = hn::And(hn::And(block.top.row <= row, row < block.bottom.row),
                             hn::AndNot(less(index, splat(first)), less(index, splat(end))));
    if (!any(cut)) continue;

    const Mask upper_half = row < block.middle.row;
    const Point on_long = cross_edge(block.top, block.bottom, row);
    const Point on_short = cross_edge(either(upper_half, block.top, block.middle),
                                      either(upper_half, block.middle, block.bottom), row);
    const Mask long_is_left = less(block.flags, splat(0));
    const Point left = either(long_is_left, on_long, on_short);
    const Point right = either(long_is_left, on_short, on_long);
    const Ints ids =
        hn::ShiftLeft<id_shift>(index) | (block.flags & splat(int{Triangle::patch_mask}));

    // Width is linear in the eye's position, so the two end views bound all those between.
    const Floats width = right.x - left.x;
    const Floats growth = right.parallax - left.parallax;
    const Floats width0 = hn::MulAdd(splat(line.end_shifts[0]), growth, width);
    const Floats width1 = hn::MulAdd(splat(line.end_shifts[1]), growth, width);
    // Within this many samples, rounding may turn a segment either way round.
    const Floats doubt = splat(1.0F / 64);
    const Mask front = hn::And(cut, hn::Max(width0, width1) > hn::Neg(doubt));
    count = append_segments(left, right, ids, front, count, segments);
    const Mask two_sided = less(splat(0), block.flags & splat(int{Triangle::two_sided}));
    const Mask back = hn::And(hn::And(cut, two_sided), hn::Min(width0, width1) < doubt);
    // A back face gets a different patch from its front.
    if (any(back)) count = append_segments(right, left, ids ^ splat(0xA5), back, count, segments);
  }
  segments.count = count;
}

HWY_INLINE Point load_end(const Segments::Ends& ends, std::size_t at) {
  return {load(&ends.x[at]), hn::Zero(df), load(&ends.parallax[at]), load(&ends.nearness[at])};
}

// Returns the greatest width that any view sees of each segment, or infinity if a view may see it
// cross an end of the row.
HWY_INLINE Floats widths_of(const Line& line, float columns, const Point& left,
                            const Point& right) {
  Floats width = hn::Zero(df);
  Mask is_inside = hn::FirstN(df, lanes);
  for (const float shift : line.end_shifts) {
    const Floats from = hn::MulAdd(splat(shift), left.parallax, left.x);
    const Floats to = hn::MulAdd(splat(shift), right.parallax, right.x);
    width = hn::Max(width, to - from);
    is_inside = hn::And(is_inside, hn::And(hn::And(from > splat(-1.0F), to > splat(-1.0F)),
                                           hn::Max(from, to) <= splat(columns)));
  }
  // The margin is for the rounding of four ends, in the end views and those between.
  return hn::IfThenElse(is_inside, width + splat(columns * 0x1p-21F), hn::Inf(df));
}

void group_by_width(const Line& line, int columns, Segments& segments, Segments& spare) {
  const std::size_t total = segments.count;
  const Floats row_end = splat(static_cast<float>(columns));
  spare.reserve(total + lanes);
  segments.widths.reserve(total);
  float* const widths = segments.widths.data();
  for (std::size_t i = 0; i < total; i += lanes)
    store(widths_of(line, static_cast<float>(columns), load_end(segments.left, i),
                    load_end(segments.right, i)),
          widths + i);
  store(hn::Zero(df), widths + total);

  std::size_t count = 0;
  float least = 0;
  const auto take_up_to = [&](float most) __attribute__((always_inline)) {
    for (std::size_t i = 0; i < total; i += lanes) {
      const Mask chosen = hn::And(splat(least) < load(widths + i), load(widths + i) <= splat(most));
      if (!any(chosen)) continue;
      count = append_segments(load_end(segments.left, i), load_end(segments.right, i),
                              load(&segments.ids[i]), chosen, count, spare);
    }
    least = most;
  };
  std::size_t taken = 0;
  std::size_t last = 0;
  for (std::size_t group = 0; group < narrow_widths.size(); ++group) {
    if (count < total) take_up_to(static_cast<float>(narrow_widths[group]));
    // A vector that two groups share belongs to the wider.
    spare.narrow_ends[group] = count / lanes * lanes;
    if (count > taken) last = group;
    taken = count;
  }
  const bool has_rest = count < total;
  // Segments that run backwards over the whole row fill the last narrow vector, and show nowhere.
  const Floats zero = hn::Zero(df);
  append_segments({row_end, zero, zero, zero}, {zero, zero, zero, zero}, splat(0),
                  hn::FirstN(df, lanes), count, spare);
  count = (count + lanes - 1) / lanes * lanes;
  std::fill(spare.narrow_ends.begin() + last, spare.narrow_ends.end(), count);
  if (has_rest) take_up_to(std::numeric_limits<float>::infinity());
  spare.count = count;
  std::swap(segments, spare);
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(sort_corners);
HWY_EXPORT(slice);
HWY_EXPORT(group_by_width);

void sort_corners(const Stage& stage, const Line& line, Band& band) {
  HWY_DYNAMIC_DISPATCH(sort_corners)(stage, line, band);
}

void slice(const Band& band, const Line& line, Pass pass, int sample_row, Segments& segments) {
  HWY_DYNAMIC_DISPATCH(slice)(band, line, pass, sample_row, segments);
}

void group_by_width(const Line& line, int columns, Segments& segments, Segments& spare) {
  HWY_DYNAMIC_DISPATCH(group_by_width)(line, columns, segments, spare);
}

}  // namespace epipole::cpu
#endif
