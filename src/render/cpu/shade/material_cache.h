#pragma once

#include <span>

#include "render/cpu/shade/fragments.h"

namespace epipole::cpu {

/// What the surface is like along one row of pixels, for all views of a line.
///
/// Each triangle's cut is divided into cells, which are the gaps between the samples of the end
/// view that sees it widest. The surface is read at a cell's two ends when a fragment first falls
/// in it. What a fragment gets therefore depends on no other fragment, nor on when cells are
/// forgotten.
class MaterialCache {
 public:
  /// Four numbers at a cell's start, and how they change up to its end.
  using Block = std::array<glm::vec4, 2>;
  static constexpr std::size_t max_blocks = 7;
  static constexpr std::size_t capacity = 4096;
  /// A quarter full at most, as processors cannot foresee a collision.
  static constexpr int slot_bits = 14;

  /// Says where a view's ray meets a triangle's plane. For the ray through (x, y) of the focal
  /// plane, the parallax there is (x * per_x + y * per_y - offset) / (slope * per_x + width).
  struct Plane {
    float per_x;
    float per_y;
    float offset;
    float width;
  };

  /// For each fragment of a batch.
  struct Places {
    /// Its cell. Never 0.
    alignas(64) Fragments::Field<std::uint64_t> keys;
    /// A hash of that.
    Fragments::Field<std::int32_t> slots;
    /// From 0 to 1 within the cell.
    Fragments::Field<float> along;
    /// Of the cell in each array of blocks, in bytes. Set by claim().
    Fragments::Field<std::int32_t> offsets;
  };

  /// After the band's faces are gathered.
  void begin_band(const Stage& stage, const Band& band, const Line& line);
  void begin_row(int first_sample_row);
  /// Before the first claim() of a batch.
  void make_room(std::size_t fragments);
  /// Gives cells to the fragments from `first` on, until the ends of the new ones would fill a
  /// batch. Returns where it stopped. The caller must fill in the new cells' blocks.
  std::size_t claim(std::size_t first, std::size_t end);

  [[nodiscard]] const Plane* planes() const { return planes_.data(); }
  [[nodiscard]] const std::array<float, 2>& end_slopes() const { return end_slopes_; }
  [[nodiscard]] float first_sample_row() const { return first_sample_row_; }
  /// Of the cells that the last claim() added, each twice.
  [[nodiscard]] std::span<const std::uint64_t> new_keys() const {
    return {new_keys_.data(), 2 * (count_ - first_new_)};
  }
  [[nodiscard]] Block* blocks(std::size_t index) { return &blocks_[index * stride]; }
  [[nodiscard]] Block* new_blocks(std::size_t index) { return blocks(index) + first_new_; }

  Places places{};
  /// Scratch for the ends of new cells.
  Fragments ends{.may_stray = true};

 private:
  /// The padding also keeps a cell's blocks from competing for one set of the cache.
  static constexpr std::size_t stride = capacity + max_lanes + 2;

  void forget();

  Buffer<Plane> planes_;
  std::array<float, 2> end_slopes_{};
  float first_sample_row_ = 0;
  /// An open hash table of cells' numbers, with room for a run of collisions past its end. Cell 0
  /// stands for none. Entries this small stay in the first cache.
  Buffer<std::uint16_t> table_;
  /// For each cell.
  Buffer<std::uint64_t> keys_;
  Buffer<std::int32_t> slots_;
  Buffer<Block> blocks_;
  Fragments::Field<std::uint64_t> new_keys_{};
  std::size_t count_ = 1;
  std::size_t first_new_ = 1;
};

}  // namespace epipole::cpu
