#include "render/cpu/band_renderer.h"

#include <cassert>
#include "base/colour.h"

namespace epipole::cpu {
namespace {

// Sets the keys of the samples within `columns` that lie in none of the runs.
void fill_gaps(const KeyRows& rows, int samples, std::span<const Run> runs, Extent columns,
               Key key) {
  int first = columns.first;
  for (std::size_t i = 0; i <= runs.size(); ++i) {
    const int end = i < runs.size() ? std::min(runs[i].first * samples, columns.end) : columns.end;
    for (int row = 0; row < samples && first < end; ++row)
      std::fill(rows.row(row) + first, rows.row(row) + end, key);
    if (i < runs.size()) first = std::max(first, runs[i].end * samples);
  }
}

void expect(const LineJob& job, const Run& run, int y) {
  if (job.sink.wants_colour()) job.sink.expect(job.index, job.first_view, run, y);
}

}  // namespace

/// Lets ViewSharing drive the renderer through one row of pixels.
class BandRenderer::Row final : public RowSteps {
 public:
  Row(BandRenderer& renderer, const LineJob& job, int y) : renderer_(renderer), job_(job), y_(y) {}

  void draw_runs(std::span<const Run> runs) override {
    while (!runs.empty()) renderer_.draw_views(job_, y_, renderer_.take_views(job_, y_, runs));
  }
  void flush_reprojected() override {
    renderer_.layers_.blend(renderer_.queues_);
    renderer_.queues_.flush_reprojected();
  }
  void flush_all() override {
    renderer_.layers_.blend(renderer_.queues_);
    renderer_.queues_.flush_all();
  }
  [[nodiscard]] Extent covered(int view) const override { return renderer_.covered_[view]; }

 private:
  BandRenderer& renderer_;
  const LineJob& job_;
  int y_;
};

void BandRenderer::draw(const LineJob& job, int band) {
  assert(job.stage.grid.samples >= 1 && job.stage.grid.samples <= limits::anti_aliasing);
  reserve(job);
  job.bins.triangles.collect(job.stage, band, band_.triangles);
  sort_corners(job.stage, job.line, band_);
  balls_.collect(job.stage, job.line, job.bins.balls, band, band_.triangles);
  band_.find_runs(job.stage);
  queues_.context = {&job.stage, &band_, job.line.rise};
  if (job.stage.is_shaded || band_.has_layers()) band_.gather_faces(job.stage);
  if (job.stage.is_shaded) band_.gather_balls(job.stage);
  if (job.stage.is_shaded && band_.has_layers()) layers_.begin_band(queues_);
  if (job.stage.is_shaded)
    queues_.context.cells = queues_.sharing.begin_band(job.stage, band_, job.line);
  const int end = std::min((band + 1) << job.band_shift, job.stage.grid.pixels.y);
  for (int y = band << job.band_shift; y < end; ++y) {
    if (!job.pixel_mask.wants_row(y)) continue;
    job.pixel_mask.find_runs(y, runs_);
    if (runs_.empty()) continue;
    if (queues_.row_buffer.has_backdrop) paint_backdrop(job, y);
    draw_row(job, y);
    deliver(job, y);
  }
}

void BandRenderer::reserve(const LineJob& job) {
  const SampleGrid& grid = job.stage.grid;
  const std::size_t stride = whole_vectors(grid.pixels.x);
  const std::size_t pixels = stride * job.views.slopes.size();
  RowBuffer& row_buffer = queues_.row_buffer;
  row_buffer.stride = static_cast<int>(stride);
  row_buffer.background = job.stage.style->background;
  const Rgba8 blank = row_buffer.background.a > 0
                          ? SrgbTables::get().encode(glm::vec3(row_buffer.background), 255)
                          : Rgba8{0, 0, 0, 0};
  if (std::exchange(row_buffer.blank, blank) != blank || blank_pixels_ < pixels) {
    row_buffer.colour.reserve(pixels);
    std::fill_n(row_buffer.colour.data(), pixels, blank);
    blank_pixels_ = pixels;
  }
  row_buffer.sums.reserve(pixels);
  row_buffer.radiances.resize(job.stage.style->linear ? pixels : 0, glm::vec4(0));
  row_buffer.has_backdrop = !job.backdrop_views.empty();
  row_buffer.linear_backdrop.resize(row_buffer.has_backdrop ? row_buffer.radiances.size() : 0);
  queues_.sharing.begin_line(job.views, job.key_views ? &*job.key_views : nullptr,
                             row_buffer.stride);
  depth_.resize(job.sink.wants_depth() ? pixels : 0, no_depth);
  row_buffer.nearness = depth_.empty() ? nullptr : depth_.data();
  const std::size_t view_keys = stride * grid.samples * grid.samples;
  // Take as many views at once as keep their keys in the L1 cache.
  constexpr int cached_keys = 2048;
  views_at_once_ = std::clamp<std::size_t>(cached_keys / view_keys, 1, max_views_at_once);
  keys_.reserve(view_keys * views_at_once_);
  covered_.resize(job.views.slopes.size());
  painted_.resize(covered_.size());
  drawn_.resize(covered_.size());
}

void BandRenderer::paint_backdrop(const LineJob& job, int y) {
  RowBuffer& row_buffer = queues_.row_buffer;
  std::ranges::fill(row_buffer.linear_backdrop, row_buffer.background);
  backdrop_.begin(*job.stage.style, job.backdrop_views, job.stage.grid.pixels, y, row_buffer.blank);
  for (const Run& run : runs_) {
    painted_[run.view].add(backdrop_.paint(run.view, {run.first, run.end}, row_buffer));
  }
}

std::size_t BandRenderer::slice_row(const LineJob& job, int y, int row) {
  const SampleGrid& grid = job.stage.grid;
  // Grouping is done once for a row, so it pays only if enough views use the result.
  constexpr int min_views_to_group = 8;
  const int sample_row = y * grid.samples + row;
  const int columns = grid.pixels.x * grid.samples;
  Cut& cut = cuts_[row];
  slice(band_, job.line, Pass::opaque, sample_row, cut.opaque);
  slice(band_, job.line, Pass::masked, sample_row, cut.masked);
  slice(band_, job.line, Pass::see_through, sample_row, cut.see_through);
  balls_.slice(job.stage, job.line, sample_row, cut.balls, cut.dots);
  cut.trimmed.count = 0;
  if (cut.masked.count > 0 && may_share(job.views, *job.stage.style))
    trimmer_.trim(queues_.context, job.line, sample_row, cut.masked, cut.trimmed);
  if (job.stage.is_shaded) sort_deep_segments(columns, cut.see_through, spare_segments_);
  std::size_t count = cut.masked.count + cut.see_through.count + cut.dots.count();
  for (Segments* const solid : {&cut.opaque, &cut.trimmed, &cut.balls}) {
    if (solid->count > 0 && job.views.slopes.size() >= min_views_to_group)
      group_by_width(job.line, columns, *solid, spare_segments_);
    count += solid->count;
  }
  return count;
}

void BandRenderer::draw_row(const LineJob& job, int y) {
  const int samples = job.stage.grid.samples;
  std::size_t count = 0;
  for (int row = 0; row < samples; ++row) count += slice_row(job, y, row);

  if (count == 0) {
    for (const Run& run : runs_) expect(job, run, y);
    return;
  }
  Row steps(*this, job, y);
  queues_.sharing.draw_row(y, runs_, job.stage.grid, steps);
}

std::size_t BandRenderer::take_views(const LineJob& job, int y, std::span<const Run>& runs) {
  const SampleGrid& grid = job.stage.grid;
  std::size_t count = 0;
  for (; count < views_at_once_ && !runs.empty(); ++count) {
    const int view = runs.front().view;
    std::size_t end = 1;
    while (end < runs.size() && runs[end].view == view) ++end;
    auto& [own, wanted] = wanted_[count];
    own = runs.first(end);
    runs = runs.subspan(end);
    const std::size_t extents = job.whole ? 0 : std::min(own.size(), wanted.size());
    std::fill_n(wanted.begin(), extents, Extent{});
    for (std::size_t i = 0; extents > 0 && i < own.size(); ++i)
      wanted[i * extents / own.size()].add(
          {own[i].first * grid.samples, own[i].end * grid.samples});
    shifts_[count] = {
        job.views.slopes[view] * grid.scale.x, grid.pixels.x * grid.samples,
        std::span(wanted).first(extents),
        static_cast<int>(count) * queues_.row_buffer.stride * grid.samples * grid.samples};
    if (job.whole || !queues_.sharing.draws_extra_pixels())
      expect(job, {view, own.front().first, own.back().end}, y);
  }
  return count;
}

void BandRenderer::draw_views(const LineJob& job, int y, std::size_t count) {
  const int samples = job.stage.grid.samples;
  const std::ptrdiff_t stride = std::ptrdiff_t{queues_.row_buffer.stride} * samples;
  const std::span<ViewShift> views = std::span(shifts_).first(count);
  for (int row = 0; row < samples; ++row) {
    const Cut& cut = cuts_[row];
    for (const Segments* const solid : {&cut.opaque, &cut.trimmed, &cut.balls}) {
      if (solid->count > 0) fill_spans(*solid, views, spans_, &keys_[row * stride]);
    }
    if (cut.dots.count() > 0) cut.dots.fill(views, &keys_[row * stride]);
  }
  const bool has_layers = band_.has_layers();
  for (std::size_t i = 0; i < count; ++i) {
    const std::span<const Run> runs = wanted_[i].runs;
    const int view = runs.front().view;
    const KeyRows rows{view, job.views.slopes[view], y, &keys_[shifts_[i].first_key], stride};
    if (has_layers) draw_layers(rows, runs, shifts_[i]);
    const Extent covered = shifts_[i].covered;
    if (covered.empty()) continue;
    const Extent pixels =
        samples == 1 ? covered : Extent{covered.first / samples, (covered.end - 1) / samples + 1};
    if (!job.whole) fill_gaps(rows, samples, runs, covered, 0);
    for (const Run& run : runs) {
      const Extent part{std::max(run.first, pixels.first), std::min(run.end, pixels.end)};
      if (part.empty()) continue;
      parts_.push_back({rows, part});
      covered_[view].add(part);
    }
  }
  resolve(parts_, job.stage.is_shaded, queues_);
  parts_.clear();
}

void BandRenderer::draw_layers(const KeyRows& rows, std::span<const Run> runs, ViewShift& seen) {
  const Stage& stage = *queues_.context.stage;
  const int samples = stage.grid.samples;
  for (const Pass pass : {Pass::masked, Pass::see_through}) {
    // If only depth is drawn, a surface that is opaque enough is treated as a cut-out.
    const bool blends = pass == Pass::see_through && stage.is_shaded;
    for (int row = 0; row < samples; ++row) {
      const Segments& segments = pass == Pass::masked ? cuts_[row].masked : cuts_[row].see_through;
      if (segments.count == 0) continue;
      find_spans(segments, seen, spans_);
      // Nothing is in front of this key, so no layer is shaded between the runs.
      fill_gaps(rows, samples, runs, seen.covered, std::numeric_limits<Key>::max());
      if (blends) {
        layers_.add(queues_.context, spans_, rows, row);
      } else {
        cut_outs_.add(queues_.context, spans_, rows, row);
      }
    }
    if (blends) {
      layers_.stack(rows, queues_);
    } else {
      cut_outs_.flush(queues_.context, rows);
    }
  }
}

void BandRenderer::deliver(const LineJob& job, int y) {
  RowBuffer& row_buffer = queues_.row_buffer;
  const auto views = static_cast<int>(covered_.size());
  std::vector<glm::vec4>& radiances = row_buffer.radiances;
  for (std::size_t i = 0; i < radiances.size(); ++i)
    radiances[i] += row_buffer.behind(i) * std::max(1 - radiances[i].a, 0.0F);
  if (job.stage.is_shaded && (job.stage.grid.samples > 1 || band_.has_layers()))
    encode(row_buffer, covered_);
  for (const Run& run : runs_) pixel_count_ += run.end - run.first;
  if (!depth_.empty()) find_depths(row_buffer, covered_, job.stage.grid);
  for (int view = 0; view < views; ++view) {
    Extent& drawn = painted_[view];
    drawn.add(covered_[view]);
    drawn_[view] = drawn.empty() ? Run{view} : Run{view, drawn.first, drawn.end};
  }
  job.sink.take({job.index, job.first_view, views, y, row_buffer.stride, row_buffer.colour.data(),
                 row_buffer.nearness, job.whole ? std::span<const Run>() : runs_,
                 radiances.empty() ? nullptr : radiances.data(), drawn_, row_buffer.blank});
  std::ranges::fill(radiances, glm::vec4(0));
  if (job.stage.is_shaded) clear(row_buffer, painted_);
  for (std::size_t view = 0; !depth_.empty() && view < covered_.size(); ++view) {
    if (const Extent own = covered_[view]; !own.empty())
      std::fill_n(&depth_[view * row_buffer.stride + own.first], own.end - own.first, no_depth);
  }
  std::ranges::fill(painted_, Extent{});
  std::ranges::fill(covered_, Extent{});
}

}  // namespace epipole::cpu
