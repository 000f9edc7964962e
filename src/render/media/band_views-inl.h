// A band has one row in each lane, so a vector holds one channel of one column. Media are cut into
// lines of nearly constant parallax. From front to back, each view shifts a line and blends it.
#if defined(EPIPOLE_BAND_VIEWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_BAND_VIEWS_INL_H
#undef EPIPOLE_BAND_VIEWS_INL_H
#else
#define EPIPOLE_BAND_VIEWS_INL_H
#endif

#include "render/media/column_set.h"
#include "render/media/media_job.h"
#include "render/simd/pixels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

using namespace media;

/// A column holds premultiplied red, green and blue, and then alpha.
inline constexpr std::ptrdiff_t column_floats = 4 * std::ptrdiff_t{lane_count};

HWY_INLINE Channels load_column(const float* from) {
  return {{load(from), load(from + lanes), load(from + 2 * lanes)}, load(from + 3 * lanes)};
}

HWY_INLINE void store_column(const Channels& column, float* to) {
  store(column.rgb.x.v, to);
  store(column.rgb.y.v, to + lanes);
  store(column.rgb.z.v, to + 2 * lanes);
  store(column.alpha.v, to + 3 * lanes);
}

/// Says which parallaxes a line stands for, and how it is blended.
struct Slab {
  float front = 0;
  float back = 0;
  bool takes_maximum = false;
  /// In a volume, a view that looks more aslant goes through more matter.
  bool is_volume = false;
};

/// Holds one band of the views of a group, and the line that is being made for them. A line's
/// columns begin `origin` to the left of the picture.
class BandViews {
 public:
  BandViews(const MediaJob& own_job, const ViewGroup& own_group, int own_top, BandMemory& memory)
      : job(own_job),
        group(own_group),
        top(own_top),
        origin((job.margin + 4 + 63) / 64 * 64),
        width((job.size.x + 63) / 64 * 64),
        columns(width + 2 * origin),
        filled(columns),
        needed(columns),
        open_(group.end - group.first, ColumnSet(width)),
        touched_(open_) {
    memory.line.reserve(columns * column_floats);
    memory.views.reserve(open_.size() * width * column_floats);
    memory.depths.reserve(job.is_deep() ? open_.size() * width * 2 * lanes : 0);
    line = memory.line.data();
    views_ = memory.views.data();
    depths_ = memory.depths.data();
    for (std::size_t view = 0; view < open_.size(); ++view) {
      for (int x = 0; x < job.size.x; x += 64) open_[view].add(x, low_bits(job.size.x - x));
      const auto length_of = [&](float slope) {
        return glm::length(glm::vec3(slope, job.views.rise, 1));
      };
      longer_.push_back(length_of(job.views.slopes[group.first + view]) / length_of(group.slope) -
                        1);
      if (job.is_deep()) begin_depths(static_cast<int>(view));
    }
  }

  /// Finds the columns of a line at this parallax that some view can still see.
  void find_needed(float parallax) {
    needed.clear();
    for (std::size_t view = 0; view < open_.size(); ++view) {
      const int first = static_cast<int>(std::floor(shift_of(view, parallax)));
      for (int word = 0; word < width / 64; ++word)
        needed.add(64 * word + first, open_[view].word(word));
    }
    if (group.spread == 0) return;
    for (int word = needed.word_count() - 1; word >= 0; --word)
      needed.add(64 * word + 1, needed.word(word));
  }

  /// Blends the line into every view, and empties it.
  void blend(const Slab& slab) {
    if (group.spread > 0 && !slab.takes_maximum) sharpen();
    ColumnSet& reach = needed;
    reach = filled;
    if (group.spread > 0) {
      for (int word = 0; word < reach.word_count(); ++word)
        reach.word(word) |= reach.window(64 * word + 1);
    }
    for (std::size_t view = 0; view < open_.size(); ++view) {
      if (slab.takes_maximum) {
        job.is_deep() ? blend_view<true, true>(view, slab, reach)
                      : blend_view<true, false>(view, slab, reach);
      } else {
        job.is_deep() ? blend_view<false, true>(view, slab, reach)
                      : blend_view<false, false>(view, slab, reach);
      }
    }
    for (int word = 0; word < filled.word_count(); ++word) {
      for (std::uint64_t& bits = filled.word(word); bits != 0;)
        store_column({vec3(0.0F), 0.0F}, line + (64 * word + take_bit(bits)) * column_floats);
    }
  }

  /// These give one view of the group. Only touched columns are other than zero.
  [[nodiscard]] float* view_columns(std::size_t view) const {
    return views_ + view * width * column_floats;
  }
  [[nodiscard]] const ColumnSet& touched(std::size_t view) const { return touched_[view]; }
  /// A column has the parallax of the surfaces, and then that at which the media became opaque.
  [[nodiscard]] float* view_depths(std::size_t view) const {
    return depths_ + view * width * 2 * lanes;
  }

  const MediaJob& job;
  const ViewGroup& group;
  int top;
  int origin;
  int width;
  int columns;
  float* line;
  ColumnSet filled;
  ColumnSet needed;

 private:
  // Interpolating between columns blurs a line, and this makes up for that on average.
  void sharpen() {
    constexpr float k = 0.11F;
    for (int word = filled.word_count() - 1; word >= 0; --word)
      filled.add(64 * word + 1, filled.word(word));
    for (int word = 0; word < filled.word_count(); ++word)
      filled.word(word) |= filled.window(64 * word + 1);
    Channels before{vec3(0.0F), 0.0F};
    for (int word = 0; word < filled.word_count(); ++word) {
      for (std::uint64_t bits = filled.word(word); bits != 0;) {
        float* const column = line + (64 * word + take_bit(bits)) * column_floats;
        const Channels own = load_column(column);
        const Channels after = load_column(column + column_floats);
        store_column({own.rgb * (1 + 2 * k) - (before.rgb + after.rgb) * k,
                      own.alpha * (1 + 2 * k) - (before.alpha + after.alpha) * k},
                     column);
        before = own;
      }
    }
  }

  // Returns the line's column that a view's first pixel shows.
  [[nodiscard]] float shift_of(std::size_t view, float parallax) const {
    const float shift = (job.views.slopes[group.first + view] - group.slope) * parallax;
    const auto margin = static_cast<float>(job.margin);
    return static_cast<float>(origin) - std::clamp(shift, -margin, margin);
  }

  void begin_depths(int view) {
    float* const depths = view_depths(view);
    std::fill_n(depths, 2 * lanes * width, -no_depth);
    const Rows* const surfaces = job.surfaces;
    const Rect crop = job.pixel_mask.crop(job.first_view + group.first + view, job.size);
    const auto perspective = static_cast<float>(job.views.focal_plane.perspective);
    const float scale = job.scale().x;
    for (int y = std::max(top, crop.low.y);
         surfaces != nullptr && y < std::min(top + lane_count, crop.high.y); ++y) {
      const float* const row = &surfaces->depth[surfaces->start(y, group.first + view)];
      for (int x = crop.low.x; x < crop.high.x; ++x) {
        if (row[x] != no_depth)
          depths[2 * lanes * x + (y - top)] = -row[x] * scale / (1 - row[x] * perspective);
      }
    }
  }

  template <bool TakesMaximum, bool IsDeep>
  HWY_INLINE void blend_view(std::size_t view, const Slab& slab, const ColumnSet& reach) {
    // What is left behind this is less than half a level.
    constexpr float opaque = 0.998F;
    const float middle = (slab.front + slab.back) / 2;
    const float shift = shift_of(view, middle);
    const auto first = static_cast<int>(shift);
    const real part = shift - static_cast<float>(first);
    const real per_parallax = 1 / std::max(slab.back - slab.front, 1e-3F);
    const real solid = job.style.min_alpha;
    const real longer = slab.is_volume ? longer_[view] : 0;
    for (int word = 0; word < width / 64; ++word) {
      std::uint64_t bits = reach.window(64 * word + first) & open_[view].word(word);
      if (bits == 0) continue;
      touched_[view].word(word) |= bits;
      const float* const from = line + (64 * word + first) * column_floats;
      float* const to = view_columns(view) + 64 * column_floats * word;
      std::uint64_t closed = 0;
      while (bits != 0) {
        const int x = take_bit(bits);
        const Channels left = load_column(from + x * column_floats);
        const Channels right = load_column(from + (x + 1) * column_floats);
        Channels sum = load_column(to + x * column_floats);
        const real before = sum.alpha;
        real weight = TakesMaximum ? real(1.0F) : 1.0F - before;
        float* const depths = IsDeep ? view_depths(view) + 2 * lanes * (64 * word + x) : nullptr;
        if constexpr (IsDeep)
          weight = weight * up_to((real(load(depths)) - slab.front) * per_parallax, 1.0F);
        if constexpr (!TakesMaximum) {
          // Sharpening can leave an alpha below 0, whose error would grow from line to line. To
          // first order, a longer way raises 1 - alpha to a power.
          const real alpha = mix(left.alpha, right.alpha, part);
          weight = pick(0.0F < alpha, max(weight, 0.0F) * (1.0F + longer - longer * alpha), 0.0F);
        }
        const real second = weight * part;
        weight = weight - second;
        if constexpr (TakesMaximum) {
          sum = {max(sum.rgb, left.rgb * weight + right.rgb * second),
                 max(before, left.alpha * weight + right.alpha * second)};
        } else {
          sum = {sum.rgb + left.rgb * weight + right.rgb * second,
                 before + left.alpha * weight + right.alpha * second};
          closed |= std::uint64_t{hn::AllTrue(df, opaque < sum.alpha)} << x;
        }
        store_column(sum, to + x * column_floats);
        if constexpr (IsDeep)
          store(pick(hn::AndNot(sum.alpha < solid, before < solid), middle, load(depths + lanes)).v,
                depths + lanes);
      }
      open_[view].word(word) &= ~closed;
    }
  }

  /// Each view has the columns that are not yet opaque, and those that anything was blended into.
  std::vector<ColumnSet> open_;
  std::vector<ColumnSet> touched_;
  /// A view's rays are longer than those of the group's middle view by this part.
  std::vector<float> longer_;
  float* views_;
  float* depths_;
};

/// Cuts one medium into lines, from front to back.
class LineSource {
 public:
  LineSource() = default;
  LineSource(const LineSource&) = delete;
  LineSource& operator=(const LineSource&) = delete;
  virtual ~LineSource() = default;

  /// Returns the parallax at which the next line begins. It is infinite if there is none.
  [[nodiscard]] virtual float next() const = 0;
  /// Makes that line, and blends it. It need not reach past `until`, where another medium goes on.
  virtual void draw_line(float until) = 0;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
