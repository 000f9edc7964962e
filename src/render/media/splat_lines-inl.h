// Splats are blended as the middle view of a group sees them. Those whose parallaxes differ too
// little for the other views to tell share a line.
#if defined(EPIPOLE_SPLAT_LINES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_SPLAT_LINES_INL_H
#undef EPIPOLE_SPLAT_LINES_INL_H
#else
#define EPIPOLE_SPLAT_LINES_INL_H
#endif

#include <numeric>

#include "render/media/band_views-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Blends one band's sorted splats into lines.
class SplatLines final : public LineSource {
 public:
  SplatLines(const float* splats, std::span<const std::uint64_t> order, BandViews& band)
      : splats_(splats), order_(order), band_(band) {
    // No view is out by more than this many pixels.
    constexpr float tolerance = 0.25F;
    // A surface cuts a line only as a whole.
    constexpr float deep_thickness = 1.5F;
    thickness_ = std::min(2 * tolerance / std::max(band.group.spread, 1e-9F),
                          band.job.is_deep() ? deep_thickness : 1e9F);
  }

  [[nodiscard]] float next() const override {
    return next_ < order_.size() ? parallax_of(order_[next_]) : -no_depth;
  }

  void draw_line(float until) override {
    // A line ends after this many splats, so that what they hide is soon known.
    constexpr std::size_t max_splats = 1024;
    const float front = next();
    const auto rest = order_.subspan(next_, std::min(max_splats, order_.size() - next_));
    const auto count =
        std::ranges::upper_bound(rest, std::max(std::min(front + thickness_, until), front), {},
                                 parallax_of) -
        rest.begin();
    const std::size_t end = next_ + count;
    const Slab slab{front, parallax_of(order_[end - 1])};
    const float middle = (slab.front + slab.back) / 2;
    if (std::abs(middle) * band_.group.spread > static_cast<float>(band_.job.margin)) {
      next_ = end;
      return;
    }
    band_.find_needed(middle);
    for (; next_ < end; ++next_) {
      if (next_ >= prepared_ + batch_size) prepare();
      draw(next_ - prepared_);
    }
    band_.blend(slab);
  }

 private:
  static constexpr std::size_t batch_size = 128;
  /// At column x of a row that is y below its middle, a splat's squared distance is
  /// (y * down)^2 + (x * across + start + y * slant)^2.
  enum Field : std::uint8_t {
    row,
    down,
    across,
    start,
    slant,
    limit,
    opacity,
    red,
    green,
    blue,
    field_count
  };

  static float parallax_of(std::uint64_t entry) {
    const auto key = static_cast<std::uint32_t>(entry >> 32U);
    return std::bit_cast<float>(key >> 31U != 0 ? key & 0x7FFFFFFFU : ~key);
  }

  // Works out how the group's middle view sees the next splats.
  void prepare() {
    prepared_ = next_;
    const float slope = band_.group.slope;
    const std::vector<float>& slopes = band_.job.views.slopes;
    const float aside = slope - (std::ranges::min(slopes) + std::ranges::max(slopes)) / 2;
    const auto record = [&](std::size_t i) {
      return splats_ +
             (order_[std::min(i, order_.size() - 1)] & 0xFFFFFFFFU) * ProjectedSplat::field_count;
    };
    for (std::size_t i = 0; i < std::min(batch_size, order_.size() - next_); i += lanes) {
      std::array<const float*, lanes> records;
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        records[lane] = record(next_ + i + lane);
        const float* const later = record(next_ + i + lane + 2 * max_lanes);
        __builtin_prefetch(later);
        __builtin_prefetch(later + ProjectedSplat::field_count - 1);
      }
      const auto fields_at = [&](int first) __attribute__((always_inline)) {
        return load_records([&](std::size_t lane) { return records[lane] + first; });
      };
      const auto [place, y, parallax, alpha] = fields_at(0);
      const auto [aa, ab, bb, rr] = fields_at(4);
      const auto [ar, br, red_0, green_0] = fields_at(8);
      const auto [blue_0, red_1, green_1, blue_1] = fields_at(12);
      const auto [red_2, green_2, blue_2, most] = fields_at(16);
      const real x = real(place) + real(parallax) * slope + static_cast<float>(band_.origin);
      const real xx = real(aa) + slope * (2.0F * real(ab) + slope * real(bb));
      const real lean = (real(ar) + slope * real(br)) / rr;
      const real deviation = 3.0F * sqrt(max(xx - lean * lean * rr, 0.3F));
      const real per_row = 1.0F / (3.0F * sqrt(rr));
      const real from_top = static_cast<float>(band_.top) - real(y);
      // These are the band's rows that the splat reaches, from its middle.
      const real height = sqrt(most) / per_row;
      const real upper = max(from_top, -height);
      const real lower = min(from_top + static_cast<float>(lane_count - 1), height);
      const real nearest = max(max(upper, -lower), 0.0F) * per_row;
      const real half = deviation * sqrt(max(real(most) - nearest * nearest, 0.0F));
      const real whole = 3.0F * sqrt(xx * most);
      const real last = static_cast<float>(band_.columns - 1);
      const real first =
          hn::Ceil(up_to(x + max(min(upper * lean, lower * lean) - half, -whole), last).v);
      store(hn::ConvertTo(di, first.v), &firsts_[i]);
      store(hn::ConvertTo(
                di, up_to(x + min(max(upper * lean, lower * lean) + half, whole) + 1.0F, last).v),
            &ends_[i]);
      const vec3 colour =
          vec3(red_0, green_0, blue_0) +
          (vec3(red_1, green_1, blue_1) + vec3(red_2, green_2, blue_2) * aside) * aside;
      constexpr float brightest = 16;
      const std::array<real, field_count> fields{from_top,
                                                 per_row,
                                                 1.0F / deviation,
                                                 (first - x) / deviation,
                                                 -lean / deviation,
                                                 most,
                                                 alpha,
                                                 up_to(colour.x, brightest),
                                                 up_to(colour.y, brightest),
                                                 up_to(colour.z, brightest)};
      for (std::size_t k = 0; k < fields.size(); ++k) store(fields[k].v, &fields_[k][i]);
    }
  }

  HWY_INLINE void draw(std::size_t i) {
    for (int first = firsts_[i]; first < ends_[i]; first += 64) {
      const std::uint64_t bits = band_.needed.window(first) & low_bits(ends_[i] - first);
      if (bits == 0) continue;
      band_.filled.add(first, bits);
      const real y = real(to_floats(counting_from(0))) + fields_[row][i];
      const real vertical = y * fields_[down][i];
      const real square = vertical * vertical;
      const real step = fields_[across][i];
      const real offset =
          y * fields_[slant][i] +
          (fields_[start][i] + static_cast<float>(first - firsts_[i]) * fields_[across][i]);
      const vec3 colour(fields_[red][i], fields_[green][i], fields_[blue][i]);
      const real most = fields_[limit][i];
      const real peak = fields_[opacity][i];
      float* const columns = band_.line + first * column_floats;
      for (std::uint64_t left = bits; left != 0;) {
        const int x = take_bit(left);
        const real horizontal = step * whole_numbers[x] + offset;
        const real distance = horizontal * horizontal + square;
        // The fourth power of this cubic is within 0.001 of exp(-4.5 * distance).
        real gaussian =
            1.0F + distance * (-1.11989F + distance * (0.59367F + distance * -0.15052F));
        gaussian = gaussian * gaussian;
        const Channels sum = load_column(columns + x * column_floats);
        const real weight = pick(distance < most, min(gaussian * gaussian * peak, 0.99F), 0.0F) *
                            (1.0F - sum.alpha);
        store_column({sum.rgb + colour * weight, sum.alpha + weight}, columns + x * column_floats);
      }
    }
  }

  static constexpr auto whole_numbers = [] {
    std::array<float, 64> numbers{};
    std::iota(numbers.begin(), numbers.end(), 0.0F);
    return numbers;
  }();

  const float* splats_;
  std::span<const std::uint64_t> order_;
  BandViews& band_;
  float thickness_;
  std::size_t next_ = 0;
  /// The fields are those of the splats from this one on.
  std::size_t prepared_ = -batch_size;
  std::array<std::array<float, batch_size>, field_count> fields_;
  std::array<std::int32_t, batch_size> firsts_;
  std::array<std::int32_t, batch_size> ends_;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
