// This interpolates a grid of voxels at one place in each lane.
#if defined(EPIPOLE_VOXEL_SAMPLER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_VOXEL_SAMPLER_INL_H
#undef EPIPOLE_VOXEL_SAMPLER_INL_H
#else
#define EPIPOLE_VOXEL_SAMPLER_INL_H
#endif

#include "render/media/voxel_tables.h"
#include "render/simd/glsl-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Reads a grid's levels as entries of its tables. Places are in the grid's indices.
class VoxelSampler {
 public:
  VoxelSampler(const VoxelGrid& grid, const media::VoxelTables& tables)
      : levels_(reinterpret_cast<const std::int32_t*>(grid.levels.data())),
        tables_(tables),
        size_(grid.size),
        last_(glm::vec3(grid.size - 1) * 0.999999F),
        strides_(2, 2 * size_.x, 2 * size_.x * size_.y) {}

  [[nodiscard]] HWY_INLINE vec3 inside(vec3 at) const {
    return {up_to(at.x, last_.x), up_to(at.y, last_.y), up_to(at.z, last_.z)};
  }

  /// Returns the distance to the nearest visible brick. This and the others need a place inside().
  [[nodiscard]] HWY_INLINE Ints distance_at(vec3 at) const {
    static_assert(Bricks::side == 4);
    const auto brick = [](real index) { return hn::ShiftRight<2>(hn::ConvertTo(di, index.v)); };
    const Ints offsets = (brick(at.z) * splat(tables_.brick_counts.y) + brick(at.y)) *
                             splat(tables_.brick_counts.x) +
                         brick(at.x);
    return hn::GatherOffset(di, reinterpret_cast<const std::int32_t*>(tables_.distances.data()),
                            offsets) &
           splat(255);
  }

  [[nodiscard]] HWY_INLINE real entry_at(vec3 at) const {
    const Cell cell = cell_at(at);
    const auto along_y = [&](Ints row) __attribute__((always_inline)) {
      return mix(along_x(row, cell), along_x(row + splat(strides_.y), cell), cell.part.y);
    };
    return mix(along_y(cell.offset), along_y(cell.offset + splat(strides_.z)), cell.part.z) *
           tables_.entries_in_level;
  }

  /// Returns the change from one voxel before the place to one after it, along each index. In the
  /// outermost cells, it is that of the nearest place further in. It is 0 in a grid with no others.
  [[nodiscard]] HWY_INLINE vec3 gradient_at(vec3 at) const {
    if (std::min({size_.x, size_.y, size_.z}) < 4) return vec3(0.0F);
    const Cell cell = cell_at(min(max(at, vec3(1.0F)), glm::vec3(size_ - 2) * 0.999999F));
    Indices offsets;
    offsets.set(cell.offset);
    // This loads two rows of four voxels, from one before the cell on, as pairs.
    const auto rows_at = [&](int first, int second) __attribute__((always_inline)) {
      const char* const start = reinterpret_cast<const char*>(levels_) - strides_.x;
      const char* const one = start + first;
      const char* const other = start + second;
      const Fields pairs = transposed(load_untransposed([&](std::size_t lane) {
        return load_halves(one + offsets.values[lane], other + offsets.values[lane]);
      }));
      return std::array{bits_of(pairs.x), bits_of(pairs.y), bits_of(pairs.z), bits_of(pairs.w)};
    };
    const auto middle_of = [&](Ints left, Ints right) __attribute__((always_inline)) {
      return mix(high_of(left), low_of(right), cell.part.x);
    };
    const auto middles_at = [&](int first, int second) __attribute__((always_inline)) {
      const auto [a, b, c, d] = rows_at(first, second);
      return vec2(middle_of(a, b), middle_of(c, d));
    };
    const auto& [x, y, z] = cell.part;
    std::array<vec2, 2> own;
    std::array<real, 2> across;
    std::array<real, 2> along;
#pragma GCC unroll 2
    for (int k = 0; k < 2; ++k) {
      const int layer = k * strides_.z;
      const auto [a, b, c, d] = rows_at(layer, layer + strides_.y);
      own[k] = {middle_of(a, b), middle_of(c, d)};
      across[k] = mix(mix(low_of(b) - low_of(a), high_of(b) - high_of(a), x),
                      mix(low_of(d) - low_of(c), high_of(d) - high_of(c), x), y);
      const vec2 beyond = middles_at(layer - strides_.y, layer + 2 * strides_.y);
      along[k] = mix(own[k].y - beyond.x, beyond.y - own[k].x, y);
    }
    const vec2 lower = own[1] - middles_at(-strides_.z, strides_.y - strides_.z);
    const vec2 upper = middles_at(2 * strides_.z, 2 * strides_.z + strides_.y) - own[0];
    return vec3(mix(across[0], across[1], z), mix(along[0], along[1], z),
                mix(mix(lower.x, lower.y, y), mix(upper.x, upper.y, y), z)) *
           tables_.entries_in_level;
  }

  /// Returns the colour of the nearest voxel that has a label, among the eight round the place.
  [[nodiscard]] HWY_INLINE vec3 label_colour_at(vec3 at) const {
    const Cell cell = cell_at(at);
    real most = -1.0F;
    Ints label = splat(0);
    for (int corner = 0; corner < 8; ++corner) {
      const glm::ivec3 high = glm::ivec3(corner, corner >> 1, corner >> 2) & 1;
      const Ints pair = pair_at(cell.offset + splat(high.y * strides_.y + high.z * strides_.z));
      const Ints level = (high.x != 0 ? hn::ShiftRight<16>(pair) : pair) & splat(0xFFFF);
      const vec3 near = vec3(glm::vec3(1 - high)) - cell.part;
      const real weight = abs(near.x * near.y * near.z);
      const Mask wins = hn::AndNot(equal(level, splat(0)), most < weight);
      most = pick(wins, weight, most);
      label = choose(wins, level, label);
    }
    Indices offsets;
    offsets.set(hn::ShiftLeft<4>(label));
    const Fields colour = load_records(tables_.labels.data(), offsets);
    return {colour.x, colour.y, colour.z};
  }

 private:
  /// Names the lowest of the eight voxels round a place. Its offset is in bytes.
  struct Cell {
    std::array<Ints, 3> index;
    Ints offset;
    vec3 part;
  };

  [[nodiscard]] HWY_INLINE Cell cell_at(vec3 at) const {
    const std::array index{hn::ConvertTo(di, at.x.v), hn::ConvertTo(di, at.y.v),
                           hn::ConvertTo(di, at.z.v)};
    return {index,
            index[0] + index[0] + index[1] * splat(strides_.y) + index[2] * splat(strides_.z),
            at - vec3(to_floats(index[0]), to_floats(index[1]), to_floats(index[2]))};
  }

  [[nodiscard]] HWY_INLINE Ints pair_at(Ints offsets) const {
    return hn::GatherOffset(di, levels_, offsets);
  }

  [[nodiscard]] HWY_INLINE real low_of(Ints pair) const {
    return to_floats(hn::Min(pair & splat(0xFFFF), splat(tables_.cap)));
  }
  [[nodiscard]] HWY_INLINE real high_of(Ints pair) const {
    return to_floats(
        hn::Min(hn::BitCast(di, hn::ShiftRight<16>(hn::BitCast(du, pair))), splat(tables_.cap)));
  }

  [[nodiscard]] HWY_INLINE real along_x(Ints offsets, const Cell& cell) const {
    const Ints pair = pair_at(offsets);
    return mix(low_of(pair), high_of(pair), cell.part.x);
  }

  const std::int32_t* levels_;
  const media::VoxelTables& tables_;
  glm::ivec3 size_;
  glm::vec3 last_;
  glm::ivec3 strides_;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
