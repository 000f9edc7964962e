#include "render/cpu/band_renderer.h"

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

}  // namespace

void BandRenderer::draw(const LineJob& job, int band) {
  reserve(job);
  job.bins.collect(job.stage, band, band_.triangles);
  sort_corners(job.stage, job.line, band_);
  balls_.collect(job.stage, job.line, job.ball_bins, band, band_.triangles);
  band_.find_runs(job.stage);
  resolver_.context = {&job.stage, &band_, job.line.rise};
  resolver_.run = {};
  resolver_.shading = job.sink.wants_colour();
  const int end = std::min((band + 1) << job.band_shift, job.stage.grid.pixels.y);
  for (int y = band << job.band_shift; y < end; ++y) {
    if (!job.stencil.wants_row(y)) continue;
    job.stencil.find_runs(y, runs_);
    if (runs_.empty()) continue;
    draw_row(job, y);
    deliver(job, y);
  }
}

void BandRenderer::reserve(const LineJob& job) {
  const SampleGrid& grid = job.stage.grid;
  const std::size_t stride = whole_vectors(grid.pixels.x);
  const std::size_t pixels = stride * job.views.slopes.size();
  Canvas& canvas = resolver_.canvas;
  canvas.stride = static_cast<int>(stride);
  canvas.background = job.stage.style->background;
  canvas.blank = canvas.background.a > 0
                     ? SrgbTables::get().encode(glm::vec3(canvas.background), 255)
                     : Rgba8{0, 0, 0, 0};
  canvas.sums.reserve(pixels);
  canvas.colour.reserve(pixels);
  depth_.resize(job.sink.wants_depth() ? pixels : 0);
  canvas.nearness = depth_.empty() ? nullptr : depth_.data();
  keys_.reserve(stride * grid.samples * grid.samples);
  summed_.resize(job.views.slopes.size());
}

void BandRenderer::draw_row(const LineJob& job, int y) {
  const int samples = job.stage.grid.samples;
  std::size_t count = 0;
  for (std::size_t pass = 0; pass < pass_count; ++pass) {
    for (int row = 0; row < samples; ++row) {
      if (static_cast<Pass>(pass) == Pass::balls) {
        balls_.slice(job.stage, job.line, y * samples + row, segments_[pass][row]);
      } else {
        slice(band_, job.line, static_cast<Pass>(pass), y * samples + row, segments_[pass][row]);
      }
      if (static_cast<Pass>(pass) == Pass::opaque && job.views.slopes.size() >= 8)
        group_by_width(job.line, segments_[pass][row], spare_segments_);
      count += segments_[pass][row].count;
    }
  }
  std::ranges::fill(depth_, 0);
  for (auto first = runs_.begin(), end = first; first != runs_.end(); first = end) {
    while (end != runs_.end() && end->view == first->view) ++end;
    if (resolver_.shading)
      clear(resolver_.canvas, {first->view, first->first, std::prev(end)->end});
    summed_[first->view] = count == 0 ? Extent{} : draw_view(job, {first, end}, y);
  }
  for (Fragments& queue : resolver_.queues) resolver_.flush(queue);
}

Extent BandRenderer::draw_view(const LineJob& job, std::span<const Run> runs, int y) {
  const SampleGrid& grid = job.stage.grid;
  const int view = runs.front().view;
  const float slope = job.views.slopes[view];
  const KeyRows rows{view, slope, y, keys_.data(),
                     std::ptrdiff_t{resolver_.canvas.stride} * grid.samples};
  // Spans are tried against each of these, so many runs share one.
  std::array<Extent, 12> wanted{};
  const std::size_t wanted_count = job.whole ? 0 : std::min(runs.size(), wanted.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    wanted[i * wanted_count / runs.size()].add(
        {runs[i].first * grid.samples, runs[i].end * grid.samples});
  }
  const ViewShift seen{slope * grid.scale.x, grid.pixels.x * grid.samples,
                       std::span(wanted).first(wanted_count)};
  Extent covered;
  bool has_sums = grid.samples > 1;
  for (const Pass pass : {Pass::opaque, Pass::balls, Pass::masked, Pass::see_through}) {
    bool layered = false;
    for (int row = 0; row < grid.samples; ++row) {
      const Segments& segments = segments_[static_cast<std::size_t>(pass)][row];
      if (segments.count == 0) continue;
      if (pass == Pass::opaque || pass == Pass::balls) {
        covered.add(fill_spans(segments, seen, spans_, rows.row(row)));
      } else {
        covered.add(find_spans(segments, seen, spans_));
        // Nothing is in front of this key, so no layer is shaded between the runs.
        fill_gaps(rows, grid.samples, runs, covered, std::numeric_limits<Key>::max());
        layers_.add(spans_, rows, row);
        layered = true;
      }
    }
    has_sums = has_sums || layered;
    // Without colour, what is at least half opaque counts as a surface.
    if (layered && (pass == Pass::masked || !resolver_.shading))
      layers_.cut_out(resolver_.context, rows);
    if (layered && pass == Pass::see_through && resolver_.shading)
      layers_.blend(resolver_.context, rows, resolver_.canvas);
  }
  if (covered.empty()) return {};
  const Extent pixels{covered.first / grid.samples, (covered.end - 1) / grid.samples + 1};
  if (!job.whole) fill_gaps(rows, grid.samples, runs, covered, 0);
  for (const Run& run : runs) {
    const Extent part{std::max(run.first, pixels.first), std::min(run.end, pixels.end)};
    if (!part.empty()) resolver_.resolve(rows, part);
  }
  return has_sums ? pixels : Extent{};
}

void BandRenderer::deliver(const LineJob& job, int y) {
  Canvas& canvas = resolver_.canvas;
  const auto views = static_cast<int>(summed_.size());
  for (const Run& run : runs_) {
    pixel_count_ += run.end - run.first;
    const Extent summed = std::exchange(summed_[run.view], {});
    if (resolver_.shading && !summed.empty()) encode(canvas, run.view, summed);
    if (depth_.empty()) continue;
    for (float& value :
         std::span(depth_).subspan(run.view * canvas.stride + run.first, run.end - run.first))
      value = value > 0 ? job.stage.grid.z_of(value) : no_depth;
  }
  job.sink.take({job.index, job.first_view, views, y, canvas.stride, canvas.colour.data(),
                 canvas.nearness, job.whole ? std::span<const Run>() : runs_});
}

}  // namespace epipole::cpu
