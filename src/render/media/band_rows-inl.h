// This turns the columns of a band into rows, over what lies behind the media.
#if defined(EPIPOLE_BAND_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_BAND_ROWS_INL_H
#undef EPIPOLE_BAND_ROWS_INL_H
#else
#define EPIPOLE_BAND_ROWS_INL_H
#endif

#include "base/colour.h"
#include "render/media/band_views-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Holds the finished rows of one band of all views, and hands them to the sink.
class BandRows {
 public:
  BandRows(const MediaJob& job, int top, Rows& rows)
      : job_(job),
        rows_(rows),
        end_(std::min(top + lane_count, job.size.y)),
        drawn_(job.views.slopes.size()) {
    const glm::vec4& background = job.style.background;
    blank_ = background.a > 0 ? SrgbTables::get().encode(glm::vec3(background)) : Rgba8{0, 0, 0, 0};
    rows.top = top;
    rows.view_count = static_cast<int>(drawn_.size());
    rows.stride = static_cast<int>(whole_vectors(job.size.x));
    const std::size_t count = rows.start(end_, 0);
    if (!rows.colour.empty() && rows.colour[0] != blank_) rows.colour.clear();
    rows.colour.resize(std::max(rows.colour.size(), count), blank_);
    rows.linear.assign(job.sink.wants_linear() ? count : 0, background);
    rows.depth.assign(job.sink.wants_depth() ? count : 0, no_depth);
    for (int view = 0; view < rows.view_count; ++view) {
      drawn_[view] = {view, job.size.x, 0};
      if (job.surfaces != nullptr) copy_surfaces(view);
    }
  }

  /// Blends a group's views over the rows, and leaves their columns zero.
  void take(const BandViews& band) {
    for (int view = band.group.first; view < band.group.end; ++view) {
      const std::size_t own = view - band.group.first;
      for (int x = 0; x < job_.size.x; x += lane_count) {
        if ((band.touched(own).window(x) & low_bits(lane_count)) == 0) continue;
        drawn_[view] = {view, std::min(drawn_[view].first, x),
                        std::max(drawn_[view].end, std::min(x + lane_count, job_.size.x))};
        float* const columns = band.view_columns(own) + x * column_floats;
        if (job_.sink.wants_colour()) blend_block(columns, view, x);
        if (!rows_.depth.empty())
          keep_depths(band.view_depths(own) + 2 * lanes * x + lanes, view, x);
        std::fill_n(columns, lane_count * column_floats, 0.0F);
      }
    }
  }

  /// Hands the wanted pixels to the sink, and leaves the colours blank.
  void deliver(const LineMask& mask) {
    std::vector<Run> runs;
    for (Run& run : drawn_) run.first = std::min(run.first, run.end);
    for (int y = rows_.top; y < end_; ++y) {
      const std::size_t start = rows_.start(y, 0);
      const bool is_whole = job_.pixel_mask.whole();
      if (!is_whole) mask.find_runs(y, runs);
      if (is_whole || !runs.empty()) {
        job_.sink.take({job_.index, job_.first_view, rows_.view_count, y, rows_.stride,
                        &rows_.colour[start], rows_.depth.empty() ? nullptr : &rows_.depth[start],
                        runs, rows_.linear.empty() ? nullptr : &rows_.linear[start], drawn_,
                        blank_});
      }
      for (const Run& run : drawn_)
        std::fill_n(&rows_.colour[rows_.start(y, run.view) + run.first],
                    whole_vectors(run.end) - run.first, blank_);
    }
  }

 private:
  void copy_surfaces(int view) {
    const Rect crop = job_.pixel_mask.crop(job_.first_view + view, job_.size);
    drawn_[view] = {view, 0, job_.size.x};
    for (int y = std::max(rows_.top, crop.low.y); y < std::min(end_, crop.high.y); ++y) {
      const auto copy = [&](const auto& from, auto& to) {
        if (!from.empty() && !to.empty())
          std::copy_n(&from[job_.surfaces->start(y, view)], job_.size.x, &to[rows_.start(y, view)]);
      };
      copy(job_.surfaces->colour, rows_.colour);
      copy(job_.surfaces->linear, rows_.linear);
      copy(job_.surfaces->depth, rows_.depth);
    }
  }

  HWY_INLINE void blend_block(const float* columns, int view, int x) {
    for (int y = rows_.top; y < end_; y += 4) {
      std::array<std::array<real, 4>, 4> planes;
#pragma GCC unroll 4
      for (std::size_t k = 0; k < planes.size(); ++k) {
        const Fields four = load_records([&](std::size_t lane) {
          return columns + lane * column_floats + k * lanes + (y - rows_.top);
        });
        planes[k] = {four.x, four.y, four.z, four.w};
      }
      for (int i = 0; i < std::min(end_ - y, 4); ++i) {
        const Channels over{{planes[0][i], planes[1][i], planes[2][i]}, up_to(planes[3][i], 1.0F)};
        const std::size_t at = rows_.start(y + i, view) + x;
        rows_.linear.empty() ? blend_bytes(over, reinterpret_cast<std::int32_t*>(&rows_.colour[at]))
                             : blend_linear(over, &rows_.linear[at]);
      }
    }
  }

  HWY_INLINE void blend_bytes(const Channels& over, std::int32_t* pixels) const {
    const Channels under = channels_of(load(pixels));
    if (blank_.a == 255)
      return store(pixels_of({over.rgb * 255.0F + under.rgb * (1.0F - over.alpha), 255.0F}),
                   pixels);
    const real through = (1.0F - over.alpha) * under.alpha * (1 / 255.0F);
    const real alpha = over.alpha + through;
    store(pixels_of({(over.rgb * 255.0F + under.rgb * through) * (1.0F / max(alpha, 1e-6F)),
                     alpha * 255.0F}),
          pixels);
  }

  static void blend_linear(const Channels& over, glm::vec4* pixels) {
    std::array<Rgba8, lanes> colours;
    std::array<float, lanes> alphas;
    store(pixels_of({over.rgb * (255.0F / max(over.alpha, 1e-6F)), 0.0F}),
          reinterpret_cast<std::int32_t*>(colours.data()));
    store(over.alpha.v, alphas.data());
    const SrgbTables& srgb = SrgbTables::get();
    for (std::size_t i = 0; i < lanes; ++i)
      pixels[i] = glm::mix(pixels[i], glm::vec4(srgb.decode(colours[i]), 1), alphas[i]);
  }

  void keep_depths(const float* parallaxes, int view, int x) {
    const auto perspective = static_cast<float>(job_.views.focal_plane.perspective);
    const float per_pixel = 1 / job_.scale().x;
    for (int y = rows_.top; y < end_; ++y) {
      float* const depths = &rows_.depth[rows_.start(y, view) + x];
      for (std::size_t i = 0; i < lanes; ++i) {
        const float parallax = parallaxes[2 * lanes * i + (y - rows_.top)] * per_pixel;
        if (std::isfinite(parallax))
          depths[i] = std::max(depths[i], -parallax / std::max(1 - parallax * perspective, 1e-6F));
      }
    }
  }

  const MediaJob& job_;
  Rows& rows_;
  int end_;
  Rgba8 blank_;
  std::vector<Run> drawn_;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
