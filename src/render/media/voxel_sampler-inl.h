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

  /// Returns the change from one voxel before the place to one after it, along each index.
  [[nodiscard]] HWY_INLINE vec3 gradient_at(vec3 at) const {
    const Cell cell = cell_at(at);
    std::array<Ints, 3> back;
    std::array<Ints, 3> on;
    for (int k = 0; k < 3; ++k) {
      back[k] = hn::IfThenElseZero(cell.index[k] > splat(0), splat(-strides_[k]));
      on[k] = hn::IfThenElseZero(cell.index[k] < splat(size_[k] - 2), splat(strides_[k]));
    }
    vec3 sum(0.0F);
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; ++corner) {
      const bool is_high_y = (corner & 1) != 0;
      const bool is_high_z = (corner & 2) != 0;
      const Ints row =
          cell.offset + splat((is_high_y ? strides_.y : 0) + (is_high_z ? strides_.z : 0));
      const real y = is_high_y ? cell.part.y : 1.0F - cell.part.y;
      const real z = is_high_z ? cell.part.z : 1.0F - cell.part.z;
      const real own = along_x(row, cell);
      // Each of the cell's rows is also the neighbour of the one across from it.
      const real beyond_y =
          along_x(row + (is_high_y ? on[1] : back[1]), cell) * y + own * (1.0F - y);
      const real beyond_z =
          along_x(row + (is_high_z ? on[2] : back[2]), cell) * z + own * (1.0F - z);
      sum = sum + vec3((along_x(row + on[0], cell) - along_x(row + back[0], cell)) * y * z,
                       (is_high_y ? beyond_y : -beyond_y) * z,
                       (is_high_z ? beyond_z : -beyond_z) * y);
    }
    return sum * tables_.entries_in_level;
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

  [[nodiscard]] HWY_INLINE real along_x(Ints offsets, const Cell& cell) const {
    const Ints pair = pair_at(offsets);
    const auto capped = [cap = splat(tables_.cap)](Ints level) {
      return to_floats(hn::Min(level, cap));
    };
    return mix(capped(pair & splat(0xFFFF)),
               capped(hn::BitCast(di, hn::ShiftRight<16>(hn::BitCast(du, pair)))), cell.part.x);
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
