#include "render/effects/post_processor.h"

#include <algorithm>

#include <cassert>
#include "base/parallel.h"
#include "render/overlay/overlay.h"

namespace epipole {
namespace {

/// Says which line of the rig a view belongs to.
struct ViewPlace {
  int line;
  int first_view;  // This is the index in the rig of that line's first view.
};

ViewPlace place_of(int view, std::span<const int> first_views) {
  const auto first = std::ranges::upper_bound(first_views, view) - 1;
  return {static_cast<int>(first - first_views.begin()), *first};
}

void apply_effects(const ViewPlanes& view, const Effects& effects) {
  if (effects.boundaries > 0) enhance_boundaries(view, effects.boundaries);
  if (effects.halos > 0) add_halos(view, effects.halos);
  if (effects.depth_of_field > 0) blur_by_depth(view, effects.depth_of_field);
}

// `drawn` is null if the effects may have changed the background.
void deliver_view(const ViewPlanes& view, int index, ViewPlace place, const Rect& crop,
                  const DrawnRuns* drawn, ViewSink& sink) {
  const Run run{index - place.first_view, crop.low.x, crop.high.x};
  parallel_rows(crop.size().y, [&](int row) {
    const int y = crop.low.y + row;
    sink.expect(place.line, place.first_view, run, std::min(y + 2, crop.high.y - 1));
    // With no stride, every view's row is this one.
    ViewRow own{place.line, place.first_view,   run.view + 1,      y,
                0,          view.colour.row(y), view.depth.row(y), std::span(&run, 1)};
    Run part;
    if (drawn != nullptr) {
      part = {run.view, drawn->at(index, y).first, drawn->at(index, y).end};
      own.drawn = {&part, 1};
      own.blank = drawn->blank_at(index, y);
    }
    sink.take(own);
  });
}

}  // namespace

DrawStats PostProcessor::draw(Renderer& renderer, const Frame& frame, const Rig& rig,
                              const Style& style, const Effects& effects,
                              const PixelMask& pixel_mask, bool keeps_views, ViewSink& receiver) {
  std::optional<OverlaySink> blending;
  if (effects.overlay && receiver.wants_colour() && !receiver.wants_linear())
    blending.emplace(*effects.overlay, rig, style.background.a > 0, receiver);
  ViewSink& sink = blending ? *blending : receiver;
  if (!effects.any()) return renderer.draw(frame, rig, style, sink, pixel_mask);
  assert(!style.linear && "the effects work on sRGB");
  assert((!pixel_mask.dirty_boxes || (keeps_views && views_)) &&
         "they need the last frame's views");
  if (!views_ || std::ssize(views_->colours) != rig.view_count() ||
      views_->colours[0].size() != rig.view_size) {
    views_ = std::make_unique<ViewImages>(rig.view_size, rig.view_count(), ViewImages::Keeps::both);
  }
  const PixelMask wider{effects.widened(pixel_mask.crops, rig), pixel_mask.dirty_boxes};
  const DrawStats stats = renderer.draw(frame, rig, style, *views_, wider);

  const std::vector<int> first_views = rig.first_views();
  const bool apart = sink.takes_views_apart();
  DrawnRuns& drawn = views_->drawn;
  copies_.resize(views_->colours.size());
  std::vector<Image>& finished = keeps_views ? copies_ : views_->colours;
  parallel_for(views_->colours.size(), [&](std::size_t i) {
    if (keeps_views) copies_[i] = views_->colours[i];
    if (const Rect crop = pixel_mask.crop(static_cast<int>(i), rig.view_size); !crop.empty()) {
      const ViewPlace place = place_of(static_cast<int>(i), first_views);
      const ViewPlanes view{finished[i], views_->depths[i], rig.lines[place.line].focal_plane,
                            style.range, drawn.bounds(static_cast<int>(i))};
      apply_effects(view, effects);
      for (int y = 0; effects.spread() && !keeps_views && y < rig.view_size.y; ++y)
        drawn.forget(static_cast<int>(i), y);
      if (apart)
        deliver_view(view, static_cast<int>(i), place, crop, effects.spread() ? nullptr : &drawn,
                     sink);
    }
    // Freeing the copy gives the next view its memory, which is still in the cache.
    if (apart) copies_[i] = {};
  });
  if (!apart) deliver(finished, rig, {pixel_mask.crops}, sink);
  return stats;
}

void PostProcessor::deliver(const std::vector<Image>& colours, const Rig& rig,
                            const PixelMask& pixel_mask, ViewSink& sink) const {
  const int width = rig.view_size.x;
  int first = 0;
  for (int line = 0; line < std::ssize(rig.lines); ++line) {
    const auto count = static_cast<int>(rig.lines[line].slopes.size());
    const LineMask wanted(rig.lines[line], first, rig.view_size, pixel_mask);
    parallel_rows(rig.view_size.y, [&](int y) {
      std::vector<Run> runs;
      if (!pixel_mask.whole()) wanted.find_runs(y, runs);
      if (!pixel_mask.whole() && runs.empty()) return;
      const auto gather = [&]<class Pixel>(const std::vector<Raster<Pixel>>& rasters, int views) {
        std::vector<Pixel> rows;
        rows.reserve(static_cast<std::size_t>(views) * width);
        for (int i = 0; i < views; ++i) {
          if (i + 1 < views) prefetch(std::span(rasters[first + i + 1].row(y), width));
          rows.insert(rows.end(), rasters[first + i].row(y), rasters[first + i].row(y) + width);
        }
        return rows;
      };
      sink.take({line, first, count, y, width, gather(colours, count).data(),
                 gather(views_->depths, sink.wants_depth() ? count : 0).data(), runs});
    });
    first += count;
  }
}

}  // namespace epipole
