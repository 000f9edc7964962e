#include "render/cpu/shade/material_cache.h"

namespace epipole::cpu {

void MaterialCache::begin_band(const Stage& stage, const Band& band, const Line& line) {
  end_slopes_ = line.end_slopes;
  for (const Band::Run& run : band.runs) {
    if (!run.surface->shares_cells) continue;
    planes_.reserve(band.triangles.size());
    for (int i = run.first >> id_shift; i < run.end >> id_shift; ++i) {
      const auto& [a, b, c] = band.faces[i].vertices;
      const glm::vec3 normal = glm::cross(b.position - a.position, c.position - a.position);
      const float offset = glm::dot(normal, a.position);
      planes_[i] = {normal.x, normal.y, offset,
                    normal.y * line.rise + normal.z - offset * stage.grid.perspective};
    }
  }
}

void MaterialCache::begin_row(int first_sample_row) {
  first_sample_row_ = static_cast<float>(first_sample_row);
  forget();
}

void MaterialCache::make_room(std::size_t fragments) {
  table_.reserve((std::size_t{1} << slot_bits) + capacity);
  keys_.reserve(capacity);
  slots_.reserve(capacity);
  blocks_.reserve(max_blocks * stride);
  if (count_ + fragments > capacity) forget();
}

std::size_t MaterialCache::claim(std::size_t first, std::size_t end) {
  std::uint16_t* const table = table_.data();
  std::uint64_t* const keys = keys_.data();
  first_new_ = count_;
  // Gives the first fragment whose cell is not the one in its slot.
  const auto reuse_cells = [&](std::size_t from) {
#pragma GCC unroll 4
    for (std::size_t i = from; i < end; ++i) {
      const std::uint16_t cell = table[places.slots[i]];
      if (keys[cell] != places.keys[i]) return i;
      places.offsets[i] = cell * std::int32_t{sizeof(Block)};
    }
    return end;
  };
  for (std::size_t i = first;; ++i) {
    i = reuse_cells(i);
    if (i == end) return end;
    const std::uint64_t key = places.keys[i];
    std::int32_t slot = places.slots[i];
    while (table[slot] != 0 && keys[table[slot]] != key) ++slot;
    if (table[slot] == 0) {
      if (new_keys().size() == Fragments::batch) return i;
      std::fill_n(&new_keys_[new_keys().size()], 2, key);
      keys[count_] = key;
      slots_[count_] = slot;
      table[slot] = static_cast<std::uint16_t>(count_++);
    }
    places.offsets[i] = table[slot] * std::int32_t{sizeof(Block)};
  }
}

void MaterialCache::forget() {
  for (std::size_t i = 1; i < count_; ++i) table_[slots_[i]] = 0;
  count_ = 1;
}

}  // namespace epipole::cpu
