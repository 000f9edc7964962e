#include "render/cpu/resolve/sample_stacks.h"

#include <tuple>
#include <utility>

#include "epipole/limits.h"

namespace epipole::cpu {
namespace {

constexpr std::size_t max_samples = std::size_t{limits::anti_aliasing} * limits::anti_aliasing;

bool is_decal(const StagedSurface& surface) {
  const Atlas* const map = surface.atlases[static_cast<std::size_t>(Slot::colour)];
  return map != nullptr && map->has_holes;
}

// `tolerance` is SampleGrid::patch_tolerance().
bool are_alike(Key a, Key b, glm::vec2 tolerance) {
  const bool is_near =
      std::abs(nearness_of(a) - nearness_of(b)) <= nearness_of(a) * tolerance.x + tolerance.y;
  return (((a ^ b) & Triangle::patch_mask) | (is_near ? 0 : 1)) == 0;
}

// Cuts off the layers behind those that let too little light through for any of it to show.
std::span<Key> visible_part(std::span<Key> keys, const Band& band, const Stage& stage) {
  constexpr float least_light = 1e-4F;
  float light = 1;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    light *= stage.surfaces[band.triangles[id_of(keys[i]) >> id_shift].surface()].most_through;
    if (light < least_light) return keys.first(i + 1);
  }
  return keys;
}

// Holds the samples of one pixel that have matching layers.
struct Bundle {
  std::span<Key> keys;
  glm::ivec2 sum_of_places;
  int samples;
};

/// Sorts the samples of one pixel into bundles, each of which is shaded once.
class Bundles {
 public:
  explicit Bundles(const SampleGrid& grid) : tolerance_(grid.patch_tolerance()) {}

  void add(std::span<Key> keys, glm::ivec2 place, bool may_join) {
    for (std::size_t i = 0; may_join && i < count_; ++i) {
      Bundle& bundle = bundles_[i];
      if (!std::ranges::equal(bundle.keys, keys,
                              [&](Key a, Key b) { return are_alike(a, b, tolerance_); }))
        continue;
      // The nearest key stands for the bundle, as it gives the pixel its depth.
      std::ranges::transform(bundle.keys, keys, bundle.keys.begin(), std::ranges::max);
      bundle.sum_of_places += place;
      ++bundle.samples;
      return;
    }
    bundles_[count_++] = {keys, place, 1};
  }

  std::span<const Bundle> take() { return {bundles_.data(), std::exchange(count_, 0)}; }

 private:
  std::array<Bundle, max_samples> bundles_{};
  std::size_t count_ = 0;
  glm::vec2 tolerance_;
};

}  // namespace

void SampleStacks::add(const Band& band, const Spans& spans, const KeyRows& rows, int row) {
  heads_.resize(std::max<std::size_t>(heads_.size(), rows.stride * limits::anti_aliasing), none);
  std::int32_t* const heads = &heads_[row * rows.stride];
  const Key* const behind = rows.row(row);
  std::size_t room = link_count_ + 1;
  for (std::size_t i = 0; i < spans.count; ++i) room += spans.length[i];
  if (links_.size() < room) links_.resize(room + room / 2);
  Link* const links = links_.data();
  std::int32_t count = link_count_;
  Extent columns = columns_;
  Band::Run run;
  std::uint32_t flag = 0;
  for (std::size_t i = 0; i < spans.count; ++i) {
    const TriangleId id = spans.ids[i];
    if (!run.holds(id)) {
      run = band.run_of(id);
      flag = is_decal(*run.surface) ? has_holes : 0;
    }
    const int first = spans.first[i];
    const int length = spans.length[i];
    const float nearness = spans.nearness[i];
    const float step = spans.step[i];
    columns.add({first, first + length});
    for (int k = 0; k < length; ++k) {
      const Key key = make_key(nearness + static_cast<float>(k) * step, id);
      if (key <= behind[first + k]) continue;
      const std::int32_t next = std::exchange(heads[first + k], count);
      links[count++] = {key, next, (links[next].tally + 1) | flag};
    }
  }
  link_count_ = count;
  columns_ = columns;
}

template <std::size_t Count>
inline bool SampleStacks::take_whole(const KeyRows& rows, int x, glm::vec2 tolerance,
                                     std::vector<BlendLayer>& layers) {
  const std::ptrdiff_t left = std::ptrdiff_t{2} * x;
  const std::array samples{left, left + 1, rows.stride + left, rows.stride + left + 1};
  std::array<Key, Count + 1> merged{};
  int faults = 0;
#pragma GCC unroll 4
  for (std::size_t s = 0; s < 4; ++s) {
    std::array<Key, Count + 1> keys{};
    std::int32_t link = heads_[samples[s]];
    faults |= links_[link].tally == Count ? 0 : 1;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Count; ++i, link = links_[link].next) {
      keys[i] = links_[link].key;
      for (std::size_t k = 0; k < i; ++k)
        std::tie(keys[i], keys[k]) = std::minmax({keys[i], keys[k]});
    }
    keys[Count] = rows.keys[samples[s]];
    faults |= s == 0 || (keys[Count] > 0) == (merged[Count] > 0) ? 0 : 1;
#pragma GCC unroll 5
    for (std::size_t i = 0; i <= Count; ++i) {
      faults |= s == 0 || are_alike(merged[i], keys[i], tolerance) ? 0 : 1;
      merged[i] = std::max(merged[i], keys[i]);
    }
  }
  if (faults != 0) return false;
  for (const std::ptrdiff_t sample : samples) {
    heads_[sample] = none;
    rows.keys[sample] = 0;
  }
  const glm::vec2 place(static_cast<float>(left) + 0.5F, 0.5F);
  for (std::size_t i = 0; i < Count + (merged[Count] > 0 ? 1 : 0); ++i)
    layers.emplace_back(merged[i], place, rows.slope, 1.0F);
  return true;
}

inline bool SampleStacks::take_whole(const KeyRows& rows, int x, glm::vec2 tolerance,
                                     std::vector<BlendLayer>& layers) {
  switch (links_[heads_[std::size_t{2} * x]].tally) {
    case 1:
      return take_whole<1>(rows, x, tolerance, layers);
    case 2:
      return take_whole<2>(rows, x, tolerance, layers);
    case 3:
      return take_whole<3>(rows, x, tolerance, layers);
    case 4:
      return take_whole<4>(rows, x, tolerance, layers);
    default:
      return false;
  }
}

inline std::span<Key> SampleStacks::sort(std::int32_t head, Key behind, Key* out) const {
  constexpr std::size_t few = 8;
  std::size_t count = 0;
  for (std::int32_t i = head; i != none; i = links_[i].next, ++count) {
    Key key = links_[i].key;
    // The first few keys are sorted as they come, with no branch that depends on their order.
    for (std::size_t k = 0; count < few && k < count; ++k) {
      const Key other = out[k];
      out[k] = std::max(key, other);
      key = std::min(key, other);
    }
    out[count] = key;
  }
  if (count > few) std::sort(out, out + count, std::greater{});
  out[count] = behind;
  return {out, count + (behind > 0 ? 1 : 0)};
}

void SampleStacks::take(const Stage& stage, const Band& band, const KeyRows& rows, int first_pixel,
                        bool may_cut, std::vector<BlendLayer>& layers, std::vector<Stack>& stacks) {
  if (columns_.empty()) return;
  const int side = stage.grid.samples;
  const Extent columns = std::exchange(columns_, {});
  if (link_count_ == 1) return;
  keys_.reserve(link_count_ + max_samples);
  const glm::vec2 tolerance = stage.grid.patch_tolerance();
  // Finer anti-aliasing is a request for quality, so its samples are never joined.
  const bool joins = side <= 2 && !stage.style->shades_every_sample;
  Bundles bundles(stage.grid);
  for (int x = columns.first / side; x * side < columns.end; ++x) {
    if (side == 2) {
      const std::int32_t* const heads = &heads_[std::size_t{2} * x];
      if ((heads[0] | heads[1] | heads[rows.stride] | heads[rows.stride + 1]) == none) continue;
      if (joins && take_whole(rows, x, tolerance, layers)) {
        stacks.emplace_back(layers.size(), first_pixel + x);
        continue;
      }
    }
    Key* free = keys_.data();
    for (int row = 0; row < side; ++row) {
      for (int column = x * side; column < (x + 1) * side; ++column) {
        const std::ptrdiff_t sample = row * rows.stride + column;
        if (heads_[sample] == none) continue;
        // A decal has edges within its triangles, so each of its samples is shaded separately.
        const bool may_join = joins && (links_[heads_[sample]].tally & has_holes) == 0;
        std::span<Key> keys =
            sort(std::exchange(heads_[sample], none), std::exchange(rows.keys[sample], 0), free);
        if (keys.size() > 8 && may_cut) keys = visible_part(keys, band, stage);
        bundles.add(keys, {column, row}, may_join);
        free += keys.size();
      }
    }
    for (const Bundle& bundle : bundles.take()) {
      const auto samples = static_cast<float>(bundle.samples);
      const glm::vec2 place = glm::vec2(bundle.sum_of_places) / samples;
      const float weight = samples / static_cast<float>(side * side);
      for (const Key key : bundle.keys) layers.emplace_back(key, place, rows.slope, weight);
      stacks.emplace_back(layers.size(), first_pixel + x);
    }
  }
  link_count_ = 1;
}

}  // namespace epipole::cpu
