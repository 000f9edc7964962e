// This kernel anti-aliases, by merging each pixel's samples into as few fragments as it can. Each
// lane has one pixel. Call emit() after at most SampleSet::max_pixels pixels.
#if defined(EPIPOLE_PIECES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_PIECES_INL_H
#undef EPIPOLE_PIECES_INL_H
#else
#define EPIPOLE_PIECES_INL_H
#endif

#include "epipole/limits.h"
#include "render/cpu/resolve/emitter-inl.h"
#include "render/cpu/resolve/resolve.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Holds one sample of each pixel in a vector of pixels.
struct Samples {
  Floats nearness;
  Ints ids;
};

/// Collects pieces, which are the samples of a pixel that are shaded as one. Most vectors of them
/// are nearly empty, so they are packed with few fields before they become fragments. `Side` is the
/// number of samples along a pixel's side, or 0 if that is known only at run time.
template <int Side>
class Pieces {
 public:
  static constexpr std::size_t max_side = Side > 0 ? Side : limits::anti_aliasing;
  static constexpr std::size_t max_samples = max_side * max_side;
  static_assert(max_samples * (max_side - 1) / 2 <= SampleSet::count_mask);

  /// Holds the arrays of the pieces.
  struct Room {
    template <class Value>
    using Field = std::array<Value, SampleSet::max_pixels * max_samples + lanes>;

    alignas(64) Field<TriangleId> ids;
    Field<float> nearness;
    Field<std::int32_t> tallies;
  };

  HWY_INLINE Pieces(const Stage& stage, Room& room) : room_(room), side_(stage.grid.samples) {
    // A negative tolerance keeps all samples apart.
    const glm::vec2 tolerance =
        stage.style->shades_every_sample ? glm::vec2(0, -1) : stage.grid.patch_tolerance();
    part_ = splat(tolerance.x);
    min_ = splat(tolerance.y);
  }

  [[nodiscard]] HWY_INLINE int side() const { return Side > 0 ? Side : side_; }

  /// Adds a vector of pixels. Each sample joins the first earlier one that leads a piece and has
  /// its patch and about its depth. `pixels` holds the pixels' numbers, shifted by
  /// SampleSet::pixel_shift.
  HWY_INLINE void add(const Samples* samples, Ints pixels) {
    const int count = side() * side();
    std::array<Mask, max_samples> leads;
    std::array<Ints, max_samples> patches;
    for (int k = 0; k < count; ++k) {
      leads[k] = samples[k].nearness > hn::Zero(df);
      patches[k] = samples[k].ids & splat(int{Triangle::patch_mask});
    }
#pragma GCC unroll 4
    for (int first = 0; first < count; ++first) {
      if constexpr (Side == 2) {
        // One branch for the other three samples is easier to predict than three branches.
        if (first == 1 && !any(hn::Or(leads[1], hn::Or(leads[2], leads[3])))) break;
      } else if (!any(leads[first])) {
        continue;
      }
      const auto& [nearness, ids] = samples[first];
      const Floats tolerance = hn::MulAdd(nearness, part_, min_);
      Ints tallies = pixels + splat(SampleSet::of_sample(first, side()));
      for (int k = first + 1; k < count; ++k) {
        const Mask alike = hn::And(equal(patches[k], patches[first]),
                                   hn::Abs(samples[k].nearness - nearness) <= tolerance);
        const Mask joins = hn::And(alike, hn::And(leads[k], leads[first]));
        leads[k] = hn::AndNot(joins, leads[k]);
        tallies = tallies +
                  (bits_of(hn::VecFromMask(df, joins)) & splat(SampleSet::of_sample(k, side())));
      }
      append(ids, leads[first], &room_.ids[count_]);
      append(nearness, leads[first], &room_.nearness[count_]);
      append(tallies, leads[first], &room_.tallies[count_]);
      count_ += hn::CountTrue(df, leads[first]);
    }
  }

  /// Turns each piece into a fragment at the middle of its samples. The pixels were numbered from
  /// column `first` of a view that begins at index `start` of the row buffer.
  HWY_INLINE void emit(const KeyRows& rows, int first, int start, Emitter& emitter) {
    if (count_ == 0) return;
    const auto samples = static_cast<float>(side());
    const Floats top = splat(static_cast<float>(rows.y) * samples);
    const Floats slope = splat(rows.slope);
    // The last vector's spare lanes must not look like another run, nor divide by zero.
    store(splat(room_.ids[count_ - 1]), &room_.ids[count_]);
    store(splat(1), &room_.tallies[count_]);
    for (std::size_t i = 0; i < count_; i += lanes) {
      const Ints ids = load(&room_.ids[i]);
      const Ints tallies = load(&room_.tallies[i]);
      const Ints low = splat(SampleSet::count_mask);
      const Ints column =
          hn::BitCast(di, hn::ShiftRight<SampleSet::pixel_shift>(hn::BitCast(du, tallies))) +
          splat(first);
      const Floats taken = to_floats(tallies & low);
      const Floats share = splat(1.0F) / taken;
      const Floats across = to_floats(hn::ShiftRight<SampleSet::bits>(tallies) & low);
      const Floats down = to_floats(hn::ShiftRight<2 * SampleSet::bits>(tallies) & low);
      const auto write = [&](Fragments & to, std::size_t at, auto pack)
          __attribute__((always_inline)) {
        store(pack(ids), &to.ids[at]);
        store(pack(load(&room_.nearness[i])), &to.nearness[at]);
        store(pack(tallies), &to.sample_set[at]);
        store(pack(column + splat(start)), &to.place[at]);
        store(pack(hn::MulAdd(across, share, to_floats(column) * splat(samples))), &to.x[at]);
        store(pack(hn::MulAdd(down, share, top)), &to.y[at]);
        store(pack(taken * splat(1 / (samples * samples))), &to.weight[at]);
        store(slope, &to.slope[at]);
      };
      emitter.emit_first(ids, std::min(count_ - i, lanes), write);
    }
    count_ = 0;
  }

 private:
  // These are the relative and the absolute part of SampleGrid::patch_tolerance().
  Floats part_;
  Floats min_;
  Room& room_;
  int side_;
  std::size_t count_ = 0;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
