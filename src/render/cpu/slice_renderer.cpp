// Eyes on one line share their epipolar planes: an image row shows the same cut through the scene
// in every view. So the scene is cut once for each row, and each view only shifts the cut.
// docs/internals/renderer.md follows a frame through the steps.

#include <tbb/enumerable_thread_specific.h>

#include <cassert>
#include "base/parallel.h"
#include "render/common/renderer.h"
#include "render/cpu/band_renderer.h"
#include "render/cpu/photo_rows.h"
#include "render/cpu/raster/stage_geometry.h"
#include "render/cpu/slice_renderer.h"

namespace epipole {
namespace {

using namespace cpu;

// Even if everything crossed every row, the bins of a group of lines would keep within 256 MB.
std::size_t lines_at_once(const Stage& stage) {
  const std::size_t entries = (stage.triangles.size() + stage.radii.size()) * stage.grid.pixels.y;
  return std::clamp<std::size_t>((std::size_t{1} << 27U) / (entries + 1), 1, 16);
}

/// Draws a rig on the CPU. It stages the frame, bins it for each line, and draws bands in parallel.
class SliceRenderer final : public Renderer {
 public:
  DrawStats draw(const Frame& frame, const Rig& rig, const Style& style, ViewSink& sink,
                 const PixelMask& pixel_mask) override {
    assert(style.linear == sink.wants_linear() && !(style.linear && style.tone_mapping));
    assert(style.draws.empty() || style.draws.size() == frame.draws.size());
    assert(pixel_mask.crops.empty() || std::ssize(pixel_mask.crops) == rig.view_count());
    assert(!style.shadow || style.shadow->depths);
    cache_.sweep();
    if (const auto photo = draw_photo_rows(frame, rig, style, sink, pixel_mask)) return *photo;
    DrawStats stats;
    const std::vector<int> first_views = rig.first_views();
    try {
      // Lines that share a focal plane share its staged vertices too.
      for (std::size_t first = 0, end = 0; first < rig.lines.size(); first = end) {
        const FocalPlane& focal_plane = rig.lines[first].focal_plane;
        while (end < rig.lines.size() && rig.lines[end].focal_plane == focal_plane) ++end;
        stats.triangles += draw_lines(frame, rig, first, end, first_views, style, sink, pixel_mask);
      }
    } catch (...) {
      workers_.clear();  // A worker may hold half a row.
      throw;
    }
    for (BandRenderer& worker : workers_) stats.pixels += worker.take_pixel_count();
    return stats;
  }

 private:
  // Draws the rig's lines from `first` up to `end`. Returns the number of staged triangles.
  std::size_t draw_lines(const Frame& frame, const Rig& rig, std::size_t first, std::size_t end,
                         std::span<const int> first_views, const Style& style, ViewSink& sink,
                         const PixelMask& asked) {
    const auto lines = std::span(rig.lines).subspan(first, end - first);
    const FocalPlane& focal_plane = lines[0].focal_plane;
    const auto surfaces =
        stage_surfaces(frame, focal_plane, style, sink.wants_colour(), cache_, stage_);
    const bool reprojects = sink.wants_colour() && choose_reprojected_surfaces(lines, stage_);
    // A change in a key view also changes the pixels that are reprojected from it.
    std::optional<PixelMask> wider;
    if (reprojects) wider = with_reprojected_pixels(asked, focal_plane, rig.view_size);
    const PixelMask& pixel_mask = wider ? *wider : asked;
    CullVolume cull_volume = cull_volume_of(lines, first_views[first], rig.view_size, pixel_mask);
    if (reprojects)
      cull_volume = with_key_views(std::move(cull_volume), focal_plane, rig.view_size);
    const auto [slabs, bounds] =
        find_slabs(frame, surfaces, lines, rig.view_size.y, style.culling, cache_);
    std::size_t triangles = 0;
    for (const Slab& slab : slabs) {
      stage_geometry({frame, surfaces, slab.draws, bounds}, lines, rig.view_size, cull_volume,
                     cache_, stage_);
      triangles += stage_.triangles.size();
      const std::size_t at_once = lines_at_once(stage_);
      for (std::size_t from = first; from < end; from += at_once) {
        std::vector<std::optional<LineJob>> jobs(std::min(at_once, end - from));
        bins_.resize(std::max(bins_.size(), jobs.size()));
        parallel_for(jobs.size(), [&](std::size_t k) {
          const std::size_t i = from + k;
          if (rig.lines[i].slopes.empty()) return;
          jobs[k].emplace(stage_, rig.lines[i], static_cast<int>(i), first_views[i], pixel_mask,
                          slab.rows, reprojects, bins_[k], sink);
        });
        draw_bands(jobs);
      }
    }
    return triangles;
  }

  // Neighbouring lines have nearly the same triangles in a band, so each band is drawn for all of
  // them while those are in cache.
  void draw_bands(std::span<const std::optional<LineJob>> jobs) {
    std::vector<std::pair<int, const LineJob*>> bands;
    for (const std::optional<LineJob>& job : jobs) {
      if (!job) continue;
      for (const int band : job->bands) bands.emplace_back(band, &*job);
    }
    std::ranges::sort(bands);
    parallel_for(bands.size(),
                 [&](std::size_t i) { workers_.local().draw(*bands[i].second, bands[i].first); });
  }

  ResourceCache cache_;
  Stage stage_;
  std::vector<LineBins> bins_;
  tbb::enumerable_thread_specific<BandRenderer> workers_;
};

}  // namespace

std::unique_ptr<Renderer> make_slice_renderer() { return std::make_unique<SliceRenderer>(); }

}  // namespace epipole
