// This kernel lists triangles by band of rows, with one triangle in each lane. It tests only the
// line's two end views, since a triangle's place and area are linear in the slope.
//
// Chunks are binned in parallel, and each keeps the stage's order, so the result does not depend on
// threads. Nothing is read past the end of the stage's triangles.

#include "render/cpu/raster/binning.h"

#include <numeric>

#include "base/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/binning.cpp"
#include <hwy/foreach_target.h>

#include "render/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

constexpr std::size_t chunk_size = 4096;

/// Holds the corners of one triangle in each lane.
struct Corners {
  std::array<Fields, 3> projected;
  std::array<Floats, 3> rows;
};

// Says whether one view may see a triangle's front or back, and whether it lies off either side.
struct Visibility {
  Mask front;
  Mask back;
  Mask off_left;
  Mask off_right;
};

HWY_INLINE Visibility visibility_in_view(const Corners& corners, float shift, Floats height,
                                         Floats width) {
  const auto& [a, b, c] = corners.projected;
  const Floats x0 = hn::MulAdd(splat(shift), a.z, a.x);
  const Floats x1 = hn::MulAdd(splat(shift), b.z, b.x);
  const Floats x2 = hn::MulAdd(splat(shift), c.z, c.x);
  const Floats one = (x1 - x0) * (corners.rows[2] - corners.rows[0]);
  const Floats other = (x2 - x0) * (corners.rows[1] - corners.rows[0]);
  // Slivers are kept, as rounding may turn them either way. Slicing decides exactly for them.
  const Floats doubt = hn::MulAdd(hn::Abs(one), splat(1e-5F), height * splat(1.0F / 64));
  return {.front = one - other < doubt,
          .back = other - one < doubt,
          .off_left = hn::Max(x0, hn::Max(x1, x2)) < splat(-1.0F),
          .off_right = width < hn::Min(x0, hn::Min(x1, x2))};
}

void bin_chunk(const Stage& stage, const Line& line, int band_shift, std::size_t index,
               Bins::Chunk& chunk) {
  const Triangle* const triangles = stage.triangles.data() + index * chunk_size;
  const Projected* const projected = stage.projected.data();
  const std::size_t count = std::min(chunk_size, stage.triangles.size() - index * chunk_size);
  const glm::vec2 size = stage.grid.pixels * stage.grid.samples;
  const Floats band_of_row = splat(1.0F / static_cast<float>(stage.grid.samples << band_shift));

  std::array<std::int32_t, chunk_size + lanes> members;
  std::array<std::int32_t, chunk_size + lanes> first_bands;
  std::array<std::int32_t, chunk_size + lanes> last_bands;
  std::array<Triangle, lanes> tail{};
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Triangle* group = triangles + i;
    if (count - i < lanes) {
      std::copy(group, triangles + count, tail.begin());
      group = tail.data();
    }
    Corners corners;
    for (std::size_t k = 0; k < 3; ++k) {
      const Fields corner =
          load_records([&](std::size_t lane) { return projected + group[lane].corners[k]; });
      corners.projected[k] = corner;
      corners.rows[k] = hn::MulAdd(splat(line.row_shift), corner.z, corner.y);
    }
    const Floats top = hn::Min(corners.rows[0], hn::Min(corners.rows[1], corners.rows[2]));
    const Floats bottom = hn::Max(corners.rows[0], hn::Max(corners.rows[1], corners.rows[2]));
    const Floats first_row = first_sample(top, splat(size.y));
    const Floats end_row = first_sample(bottom, splat(size.y));
    Mask keep = first_row < end_row;
    if (!any(keep)) continue;

    const Visibility left =
        visibility_in_view(corners, line.end_shifts[0], bottom - top, splat(size.x));
    const Visibility right =
        visibility_in_view(corners, line.end_shifts[1], bottom - top, splat(size.x));
    const Ints flags = bits_of(load_records([&](std::size_t lane) { return group + lane; }).w);
    const Mask two_sided = less(splat(0), flags & splat(int{Triangle::two_sided}));
    keep = hn::And(keep, hn::Or(hn::Or(left.front, right.front),
                                hn::And(two_sided, hn::Or(left.back, right.back))));
    keep = hn::AndNot(hn::And(left.off_left, right.off_left), keep);
    keep = hn::AndNot(hn::And(left.off_right, right.off_right), keep);

    append(counting_from(static_cast<int>(i)), keep, &members[kept]);
    append(rounded(hn::Floor((first_row + splat(0.5F)) * band_of_row)), keep, &first_bands[kept]);
    append(rounded(hn::Floor((end_row - splat(0.5F)) * band_of_row)), keep, &last_bands[kept]);
    kept += hn::CountTrue(df, keep);
  }

  chunk.sort(std::span(members).first(kept), first_bands.data(), last_bands.data(),
             ((stage.grid.pixels.y - 1) >> band_shift) + 1);
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(bin_chunk);
using HWY_NAMESPACE::chunk_size;

// This is a counting sort. Each member adds 1 at its first band and subtracts 1 after its last, so
// a running sum gives the size of each band.
void Bins::Chunk::sort(std::span<const std::int32_t> kept, const std::int32_t* first_bands,
                       const std::int32_t* last_bands, int band_count) {
  band_ends.assign(band_count + 1, 0);
  std::uint32_t* const ends = band_ends.data();
  for (std::size_t i = 0; i < kept.size(); ++i) {
    ++ends[first_bands[i]];
    --ends[last_bands[i] + 1];
  }
  std::partial_sum(band_ends.begin(), band_ends.end(), ends);
  std::exclusive_scan(band_ends.begin(), band_ends.end(), ends, 0U);
  members.resize(band_ends.back());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    for (int band = first_bands[i]; band <= last_bands[i]; ++band)
      members[ends[band]++] = static_cast<std::uint16_t>(kept[i]);
  }
}

void Bins::fill(const Stage& stage, const Line& line, int band_shift) {
  chunks_.resize((stage.triangles.size() + chunk_size - 1) / chunk_size);
  parallel_for(chunks_.size(), [&](std::size_t index) {
    HWY_DYNAMIC_DISPATCH(bin_chunk)(stage, line, band_shift, index, chunks_[index]);
  });
}

void Bins::collect(const Stage& stage, int band, std::vector<Triangle>& triangles) const {
  std::size_t count = 0;
  for (const Chunk& chunk : chunks_) {
    const auto members = chunk.in_band(band);
    __builtin_prefetch(members.data());
    __builtin_prefetch(members.data() + members.size());
    count += members.size();
  }
  triangles.resize(count);

  Triangle* out = triangles.data();
  for (std::size_t index = 0; index < chunks_.size(); ++index) {
    const Triangle* const source = &stage.triangles[index * chunk_size];
    for (const std::uint16_t member : chunks_[index].in_band(band)) *out++ = source[member];
  }
}

}  // namespace epipole::cpu
#endif
