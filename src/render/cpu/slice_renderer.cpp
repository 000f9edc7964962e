// Eyes on one line share their epipolar planes: an image row shows the same cut through the scene
// in every view. So the scene is cut once for each row, and each view only shifts the cut.
// docs/renderer.md follows a frame through the steps.

#include <tbb/enumerable_thread_specific.h>

#include "base/parallel.h"
#include "render/cpu/band_renderer.h"
#include "render/cpu/staging.h"
#include "render/renderer.h"

namespace epipole {
namespace {

using namespace cpu;

// Tall bands share a triangle's set-up among more rows, and short ones keep more lanes busy.
int band_shift_for(const SampleGrid& grid) {
  int shift = 0;
  while ((grid.samples << (shift + 1)) <= 8 && (64 << (shift + 1)) <= grid.pixels.y) ++shift;
  return shift;
}

class SliceRenderer final : public Renderer {
 public:
  Effort draw(const Frame& frame, const Rig& rig, const Style& style, ViewSink& sink,
              const Stencil& stencil) override {
    cache_.sweep();
    Effort effort;
    const std::vector<int> first_views = rig.first_views();
    try {
      // Lines that share a window share its staged vertices too.
      for (std::size_t first = 0, end = 0; first < rig.lines.size(); first = end) {
        const Window& window = rig.lines[first].window;
        while (end < rig.lines.size() && rig.lines[end].window == window) ++end;
        draw_window(frame, rig, first, end, first_views, style, sink, stencil);
        effort.triangles += stage_.triangles.size();
      }
    } catch (...) {
      workers_.clear();  // They may hold half a row.
      throw;
    }
    for (BandRenderer& worker : workers_) effort.pixels += worker.take_pixel_count();
    return effort;
  }

 private:
  // Draws the rig's lines from `first` up to `end`.
  void draw_window(const Frame& frame, const Rig& rig, std::size_t first, std::size_t end,
                   std::span<const int> first_views, const Style& style, ViewSink& sink,
                   const Stencil& asked) {
    const auto lines = std::span(rig.lines).subspan(first, end - first);
    const Window& window = lines[0].window;
    const auto surfaces = stage_surfaces(frame, window, style, cache_, stage_);
    const bool lends = sink.wants_colour() && choose_lending_surfaces(lines, stage_);
    // What has changed in a lender changes those that borrow from it.
    std::optional<Stencil> wider;
    if (lends) wider = with_borrowers(asked, window, rig.view_size);
    const Stencil& stencil = wider ? *wider : asked;
    Sight sight = sight_of(lines, first_views[first], rig.view_size, stencil);
    if (lends) sight = with_lenders(std::move(sight), window, rig.view_size);
    stage_geometry(frame, surfaces, lines, rig.view_size, sight, cache_, stage_);
    parallel_for(lines.size(), [&](std::size_t i) {
      std::optional<Lenders> lenders;
      if (lends) lenders.emplace(lines[i], style);
      draw_line(lines[i], static_cast<int>(first + i), first_views[first + i], stencil,
                lenders && !lenders->gaps().empty() ? &*lenders : nullptr, sink);
    });
  }

  void draw_line(const ViewLine& views, int index, int first_view, const Stencil& stencil,
                 const Lenders* lenders, ViewSink& sink) {
    if (views.slopes.empty()) return;
    const SampleGrid& grid = stage_.grid;
    const LineStencil wanted(views, first_view, grid.pixels, stencil);
    const int shift = band_shift_for(grid);
    std::vector<int> bands;
    for (int y = 0; y < grid.pixels.y; ++y) {
      if (wanted.wants_row(y) && (bands.empty() || bands.back() != y >> shift))
        bands.push_back(y >> shift);
    }
    if (bands.empty()) return;

    const auto [least, most] = std::ranges::minmax(views.slopes);
    const Line line{views.rise,
                    views.rise * grid.scale.y,
                    {least * grid.scale.x, most * grid.scale.x},
                    {least, most}};
    // A thread stays with one line until that is done, so it needs only one set of bins.
    auto& [bins, ball_bins] = bins_.local();
    bins.fill(stage_, line, shift);
    ball_bins.fill(stage_, line, shift);
    const LineJob job{stage_, views,     line,   index,           first_view, shift,
                      bins,   ball_bins, wanted, stencil.whole(), sink,       lenders};
    parallel_for(bands.size(), [&](std::size_t i) { workers_.local().draw(job, bands[i]); });
  }

  ResourceCache cache_;
  Stage stage_;
  tbb::enumerable_thread_specific<std::pair<Bins, BallBins>> bins_;
  tbb::enumerable_thread_specific<BandRenderer> workers_;
};

}  // namespace

std::unique_ptr<Renderer> make_slice_renderer() { return std::make_unique<SliceRenderer>(); }

}  // namespace epipole
