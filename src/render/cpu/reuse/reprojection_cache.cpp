// These kernels store the key views' colours and reproject them, with one fragment in each lane.
// One comparison of tags checks both the patch and the depth of a pixel.
//
// A row's key views must be stored before anything is reprojected from them. Whole vectors are read
// and written past the last fragment, and the spare lanes' lookups are clamped to the row.

#include "render/cpu/reuse/reprojection_cache.h"

#include "render/cpu/reuse/key_views.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/reuse/reprojection_cache.cpp"
#include <hwy/foreach_target.h>

#include "render/simd/glsl-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

constexpr float white = 65'535;

// Converts nearness to the number of pixels that a point moves for a slope of 1.
class Parallax {
 public:
  HWY_INLINE explicit Parallax(const SampleGrid& grid) {
    const float pixels = grid.scale.x / static_cast<float>(grid.samples);
    focus_ = grid.perspective > 0 ? 1 : grid.nearness_offset;
    scale_ = grid.perspective > 0 ? pixels / grid.perspective : pixels;
  }

  [[nodiscard]] HWY_INLINE real at(const Fragments& fragments, std::size_t i) const {
    return (focus_ - load(&fragments.nearness[i])) * scale_;
  }

 private:
  real focus_;
  real scale_;
};

// A tag's top seven bits count steps of two pixels in depth, and wrap around. Below them come a bit
// that no empty ReprojectionCache::Pixel has, and the patch.
constexpr int depth_shift = 25;
// The lowest bit of green marks a pixel that no fragment may be reprojected from.
constexpr int unsharable = 1;

HWY_INLINE Ints tag_of(real steps, Ints ids) {
  return hn::ShiftLeft<depth_shift>(bits_of((steps + rounding_bias).v)) |
         hn::ShiftLeft<16>((ids & splat(int{Triangle::patch_mask})) | splat(1 << id_shift));
}

void store_key_pixels(const SampleGrid& grid, const Fragments& fragments, const Shades& shades,
                      ReprojectionCache& reprojection) {
  const std::size_t count = fragments.count;
  const Parallax parallax(grid);
  const bool has_spots = fragments.surface->has_unsharable_spots();
  alignas(64) Fragments::Field<ReprojectionCache::Pixel> made;
  for (std::size_t i = 0; i < count; i += lanes) {
    const auto channel = [&](std::size_t k) __attribute__((always_inline)) {
      return rounded(load(&shades.colour[k][i]) * splat(white));
    };
    Ints tag = tag_of(parallax.at(fragments, i) * 0.5F, load(&fragments.ids[i]));
    if (has_spots)
      tag = tag | choose(real(load(&shades.mattness[i])) < 0.0F, splat(unsharable), splat(0));
    store_pairs(channel(0) | hn::ShiftLeft<16>(channel(2)), (channel(1) & splat(~unsharable)) | tag,
                &made[i]);
  }
  ReprojectionCache::Pixel* const pixels = reprojection.pixels.data();
  if (grid.samples == 1) {
    for (std::size_t i = 0; i < count; ++i) pixels[fragments.place[i]] = made[i];
    return;
  }
  // A fragment that lacks the sample is written where nothing reads it, which spares a branch.
  const int nowhere = 2 * reprojection.plane;
  alignas(64) Fragments::Field<std::int32_t> places;
  for (const auto& [flag, plane] :
       {std::pair{SampleSet::has_first, 0}, {SampleSet::has_last, reprojection.plane}}) {
    for (std::size_t i = 0; i < count; i += lanes) {
      store(choose(equal(load(&fragments.sample_set[i]) & splat(flag), splat(0)), splat(nowhere),
                   load(&fragments.place[i]) + splat(plane)),
            &places[i]);
    }
    for (std::size_t i = 0; i < count; ++i) pixels[places[i]] = made[i];
  }
}

// Names two neighbouring pixels of a key view, and gives their weights.
struct Pair {
  Indices places;
  real left;
  real right;
};

/// Says which pixels of the two key views a vector of fragments reads.
struct Request {
  std::array<Pair, 2> pairs;
  // This is the tag of the lowest step in depth that matches.
  Ints tag;
};

/// Works out where fragments land in the two key views.
class Requester {
 public:
  HWY_INLINE Requester(const SampleGrid& grid, const ReprojectionCache& reprojection,
                       const std::array<ReprojectionCache::KeyView, 2>& key_views)
      : parallax_(grid),
        per_sample_(1 / static_cast<float>(grid.samples)),
        middle_((1.0F - per_sample_) * 0.5F),
        per_gap_(1 / std::max(key_views[1].slope - key_views[0].slope, 1e-9F)),
        reach_(static_cast<float>(KeyViews::reach(grid.pixels.x) - 1)),
        slopes_{key_views[0].slope, key_views[1].slope},
        starts_{splat(key_views[0].place), splat(key_views[1].place)},
        last_pair_(splat(std::max(grid.pixels.x - 2, 0))),
        plane_(splat(reprojection.plane)) {}

  template <bool AntiAliased>
  HWY_INLINE void ask(const Fragments& fragments, std::size_t i, Request& request) const {
    const real parallax = parallax_.at(fragments, i);
    const real slope = load(&fragments.slope[i]);
    const real x = AntiAliased ? real(load(&fragments.x[i])) * per_sample_ - middle_
                               : real(load(&fragments.x[i]));
    const real later = (slope - slopes_[0]) * per_gap_;
    request.tag = tag_of(parallax * 0.5F - 1.5F, load(&fragments.ids[i]));
    for (std::size_t k = 0; k < 2; ++k) {
      const real shift = (slopes_[k] - slope) * parallax;
      const real column = x + shift;
      const real whole = floor(column);
      const Ints left = rounded(whole.v);
      // An unsigned minimum also keeps the spare lanes and NaN within the row.
      const Ints held =
          hn::BitCast(di, hn::Min(hn::BitCast(du, left), hn::BitCast(du, last_pair_)));
      const real share = hn::IfThenElseZero(hn::And(equal(left, held), abs(shift) < reach_),
                                            (k == 0 ? 1.0F - later : later).v);
      Ints places = held + starts_[k];
      if constexpr (AntiAliased) {
        // A fragment with samples in both rows reads one row from each key view.
        const real down = fract(real(load(&fragments.y[i])) * 0.5F);
        places = places + choose((k == 0 ? 0.4F : 0.1F) < down, plane_, splat(0));
      }
      Pair& pair = request.pairs[k];
      pair.places.set(places);
      pair.right = hn::IfThenElseZero(0.0F < share, ((column - whole) * share).v);
      pair.left = share - pair.right;
    }
  }

 private:
  Parallax parallax_;
  real per_sample_;
  real middle_;
  real per_gap_;
  real reach_;
  std::array<real, 2> slopes_;
  std::array<Ints, 2> starts_;
  Ints last_pair_;
  Ints plane_;
};

// Unpacks one pixel of a key view.
struct KeySample {
  vec3 colour;
  // The weight is 0 unless the pixel has the wanted patch, and lies in the four steps of depth from
  // the wanted one on.
  real weight;

  HWY_INLINE KeySample(Floats red_blue, Floats green_tag, Ints wanted, real share)
      : colour(to_floats(bits_of(red_blue) & splat(0xFFFF)),
               to_floats(bits_of(green_tag) & splat(0xFFFF)),
               to_floats(hn::BitCast(di, hn::ShiftRight<16>(hn::BitCast(du, red_blue))))),
        weight(hn::IfThenElseZero(
            equal((bits_of(green_tag) - wanted) & splat(~(3 << depth_shift | 0xFFFF)), splat(0)),
            share.v)) {}
};

// Holds weighted sums over the pixels that match a request.
struct CachedColour {
  vec3 colour;
  // This says how far mixing two neighbours moves the nearer one's red, green and blue. It is
  // huge if either is unsharable.
  real blur;
  real weight;
};

HWY_INLINE CachedColour take(const ReprojectionCache::Pixel* pixels, const Request& request) {
  CachedColour cached{vec3(0.0F), 0.0F, 0.0F};
  for (const Pair& pair : request.pairs) {
    const Fields both =
        load_records([&](std::size_t lane) { return pixels + pair.places.values[lane]; });
    const KeySample left(both.x, both.y, request.tag, pair.left);
    const KeySample right(both.z, both.w, request.tag, pair.right);
    const vec3 step = right.colour - left.colour;
    const Mask is_barred = less(splat(0), (bits_of(both.y) | bits_of(both.w)) & splat(unsharable));
    cached.blur = cached.blur + pick(is_barred, (left.weight + right.weight) * white, 0.0F);
    cached = {
        cached.colour + left.colour * left.weight + right.colour * right.weight,
        cached.blur + (abs(step.x) + abs(step.y) + abs(step.z)) * min(left.weight, right.weight),
        cached.weight + left.weight + right.weight};
  }
  return cached;
}

template <bool AntiAliased>
HWY_NOINLINE void reproject_all(const Requester& requester, const ReprojectionCache::Pixel* pixels,
                                const Fragments& fragments, Shades& shades,
                                ReprojectionCache::Misses& misses) {
  const std::size_t count = fragments.count;
  std::size_t missed = 0;
  std::array<Request, 8> requests;
  std::array<CachedColour, requests.size()> taken;
  for (std::size_t first = 0; first < count; first += requests.size() * lanes) {
    const std::size_t vectors = std::min(requests.size(), (count - first + lanes - 1) / lanes);
    for (std::size_t k = 0; k < vectors; ++k)
      requester.ask<AntiAliased>(fragments, first + k * lanes, requests[k]);
    for (std::size_t k = 0; k < vectors; ++k) taken[k] = take(pixels, requests[k]);
    for (std::size_t k = 0, i = first; k < vectors; ++k, i += lanes) {
      const CachedColour& cached = taken[k];
      const real scale = (1 / white) / max(cached.weight, 0.01F);
      const vec3 colour = cached.colour * scale;
      // A fragment that covers less of its pixel needs less weight, as its error shows less.
      const real enough = AntiAliased ? real(load(&fragments.weight[i])) * 0.3F + 0.2F : 0.4F;
      // Only blur within a key view counts. Rejecting a fragment because the two key views differ
      // would draw an edge across a smooth highlight.
      constexpr float blur_share = 0.035F;
      const real max_blur = (colour.x + colour.y + colour.z) * blur_share + 0.01F;
      const Mask fails = hn::Or(cached.weight < enough, max_blur < cached.blur * scale);
      store(colour.x.v, &shades.colour[0][i]);
      store(colour.y.v, &shades.colour[1][i]);
      store(colour.z.v, &shades.colour[2][i]);
      store(lanes_in(fails) + splat(static_cast<int>(i)), &misses.indices[missed]);
      missed += hn::CountTrue(df, fails);
    }
  }
  while (missed > 0 && misses.indices[missed - 1] >= static_cast<int>(count)) --missed;
  misses.count = missed;
}

void reproject(const SampleGrid& grid, const ReprojectionCache& reprojection,
               const std::array<ReprojectionCache::KeyView, 2>& key_views,
               const Fragments& fragments, Shades& shades, ReprojectionCache::Misses& misses) {
  const Requester requester(grid, reprojection, key_views);
  (grid.samples > 1 ? reproject_all<true> : reproject_all<false>)(requester,
                                                                  reprojection.pixels.data(),
                                                                  fragments, shades, misses);
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(store_key_pixels);
HWY_EXPORT(reproject);

void store_key_pixels(const SampleGrid& grid, const Fragments& fragments, const Shades& shades,
                      ReprojectionCache& reprojection) {
  HWY_DYNAMIC_DISPATCH(store_key_pixels)(grid, fragments, shades, reprojection);
}

void reproject(const SampleGrid& grid, const ReprojectionCache& reprojection,
               const std::array<ReprojectionCache::KeyView, 2>& key_views,
               const Fragments& fragments, Shades& shades, ReprojectionCache::Misses& misses) {
  HWY_DYNAMIC_DISPATCH(reproject)(grid, reprojection, key_views, fragments, shades, misses);
}

}  // namespace epipole::cpu
#endif
