#pragma once

#include <span>

#include "render/cpu/shade/fragments.h"

namespace epipole::cpu {

/// Remembers what the surfaces are like along one row of pixels, for all views of a line.
///
/// Each triangle's cut is divided into cells, which are the gaps between the samples of the end
/// view that sees it widest. The surface is read at a cell's two ends when a fragment first falls
/// in it. What a fragment gets therefore depends on no other fragment, nor on when cells are
/// forgotten.
class MaterialCache {
 public:
  /// A block holds four values at a cell's start, and how they change up to its end.
  using Block = std::array<glm::vec4, 2>;
  static constexpr std::size_t max_blocks = 7;
  static constexpr std::size_t capacity = 4096;
  /// The table is at most a quarter full, because a collision costs a mispredicted branch.
  static constexpr int slot_bits = 14;

  /// Says where a view's ray meets a triangle's plane. For the ray through (x, y) of the focal
  /// plane, the parallax there is (x * per_x + y * per_y - offset) / (slope * per_x + width).
  struct Plane {
    float per_x;
    float per_y;
    float offset;
    float width;
  };

  /// Says where each fragment of a batch falls in the cache.
  struct Places {
    /// A key names the fragment's cell, and is never 0.
    alignas(64) Fragments::Field<std::uint64_t> keys;
    /// A slot is the hash of the key.
    Fragments::Field<std::int32_t> slots;
    /// This is the position within the cell, from 0 to 1.
    Fragments::Field<float> along;
    /// This is the cell's offset in bytes in each array of blocks. claim() sets it.
    Fragments::Field<std::int32_t> offsets;
  };

  /// Finds the planes of the band's triangles. Call it after the band's faces are gathered.
  void begin_band(const Stage& stage, const Band& band, const Line& line);
  void begin_row(int first_sample_row);
  /// Forgets all cells if a batch might not fit. Call it before the batch's first claim().
  void make_room(std::size_t fragments);
  /// Gives cells to the fragments from `first` on, until the ends of the new ones would fill a
  /// batch. Returns where it stopped. The caller must fill in the new cells' blocks.
  std::size_t claim(std::size_t first, std::size_t end);

  [[nodiscard]] const Plane* planes() const { return planes_.data(); }
  [[nodiscard]] const std::array<float, 2>& end_slopes() const { return end_slopes_; }
  [[nodiscard]] float first_sample_row() const { return first_sample_row_; }
  /// Returns the keys of the cells that the last claim() added. Each comes twice, once for each
  /// end.
  [[nodiscard]] std::span<const std::uint64_t> new_keys() const {
    return {new_keys_.data(), 2 * (count_ - first_new_)};
  }
  [[nodiscard]] Block* blocks(std::size_t index) { return &blocks_[index * stride]; }
  [[nodiscard]] Block* new_blocks(std::size_t index) { return blocks(index) + first_new_; }

  Places places{};
  /// This is scratch memory for the ends of new cells.
  Fragments ends{.may_stray = true};

 private:
  /// The padding also keeps a cell's blocks from competing for one set of the processor's cache.
  static constexpr std::size_t stride = capacity + max_lanes + 2;

  void forget();

  Buffer<Plane> planes_;
  std::array<float, 2> end_slopes_{};
  float first_sample_row_ = 0;
  /// This is an open hash table of cell numbers, with room for a run of collisions past its end.
  /// Cell 0 stands for none. Entries this small stay in the L1 cache.
  Buffer<std::uint16_t> table_;
  /// The keys, slots and blocks are indexed by cell.
  Buffer<std::uint64_t> keys_;
  Buffer<std::int32_t> slots_;
  Buffer<Block> blocks_;
  Fragments::Field<std::uint64_t> new_keys_{};
  std::size_t count_ = 1;
  std::size_t first_new_ = 1;
};

}  // namespace epipole::cpu
