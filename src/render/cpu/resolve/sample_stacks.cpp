#include "render/cpu/resolve/sample_stacks.h"

#include <utility>

#include "epipole/limits.h"

namespace epipole::cpu {
namespace {

constexpr std::size_t max_samples = std::size_t{limits::anti_aliasing} * limits::anti_aliasing;

bool has_holes(const StagedSurface& surface) {
  const Atlas* const map = surface.atlases[static_cast<std::size_t>(Slot::colour)];
  return map != nullptr && map->has_holes;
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
      if (!are_alike(bundle.keys, keys)) continue;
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
  [[nodiscard]] bool are_alike(std::span<const Key> some, std::span<const Key> others) const {
    return std::ranges::equal(some, others, [this](Key a, Key b) {
      return ((a ^ b) & Triangle::patch_mask) == 0 &&
             std::abs(nearness_of(a) - nearness_of(b)) <=
                 nearness_of(a) * tolerance_.x + tolerance_.y;
    });
  }

  std::array<Bundle, max_samples> bundles_{};
  std::size_t count_ = 0;
  glm::vec2 tolerance_;
};

}  // namespace

void SampleStacks::add(const Band& band, const Spans& spans, const KeyRows& rows, int row) {
  heads_.resize(std::max<std::size_t>(heads_.size(), rows.stride * limits::anti_aliasing), none);
  std::int32_t* const heads = &heads_[row * rows.stride];
  for (std::size_t i = 0; i < spans.count; ++i)
    columns_.add({spans.first[i], spans.first[i] + spans.length[i]});
  auto count = static_cast<std::int32_t>(links_.size());
  Band::Run run;
  bool is_decal = false;
  for_each_in_front(spans, rows.row(row), [&](int column, Key key) {
    if (!run.holds(id_of(key))) {
      run = band.run_of(id_of(key));
      is_decal = has_holes(*run.surface);
    }
    Link& link = links_.emplace_back();
    link.key = key;
    link.next = std::exchange(heads[column], count++);
    link.is_decal = is_decal || (link.next != none && links_[link.next].is_decal);
  });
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

void SampleStacks::take(const Stage& stage, const KeyRows& rows, int first_pixel,
                        std::vector<BlendLayer>& layers, std::vector<Stack>& stacks) {
  if (columns_.empty()) return;
  const int side = stage.grid.samples;
  const Extent columns = std::exchange(columns_, {});
  keys_.reserve(links_.size() + max_samples);
  // Finer anti-aliasing is a request for quality, so its samples are never joined.
  const bool joins = side <= 2 && !stage.style->shades_every_sample;
  Bundles bundles(stage.grid);
  for (int x = columns.first / side; x * side < columns.end; ++x) {
    Key* free = keys_.data();
    for (int row = 0; row < side; ++row) {
      for (int column = x * side; column < (x + 1) * side; ++column) {
        const std::ptrdiff_t sample = row * rows.stride + column;
        if (heads_[sample] == none) continue;
        // A decal has edges within its triangles, so each of its samples is shaded separately.
        const bool may_join = joins && !links_[heads_[sample]].is_decal;
        const std::span<Key> keys =
            sort(std::exchange(heads_[sample], none), std::exchange(rows.keys[sample], 0), free);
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
  links_.clear();
}

}  // namespace epipole::cpu
