#include "pipeline/steps/render_targets.h"

#include "base/fail.h"
#include "display/packing/tiles.h"
#include "display/region.h"
#include "epipole/limits.h"
#include "render/media/media_renderer.h"

namespace epipole {

bool takes_double_frusta(const Display& display) {
  return display.model().view_angle == 0 && display.picture_count() == 1 &&
         std::holds_alternative<HogelPacking>(display.model().packing);
}

RenderTargets::RenderTargets(Display display, const RenderOptions& options,
                             std::shared_ptr<Renderer> cpu, std::shared_ptr<gpu::Context> context)
    : display_(std::move(display)),
      cpu_(std::move(cpu)),
      reads_back_(context == nullptr),
      double_frustum_(options.double_frustum) {
  if (double_frustum_ && options.renderer != RendererKind::gpu)
    fail<OptionError>("only the GPU draws double frusta; add --renderer gpu");
  if (double_frustum_ && !takes_double_frusta(display_))
    fail<OptionError>("double frusta are for a hogel display, without separate views");
  if (options.renderer == RendererKind::gpu)
    context_ = context ? std::move(context) : gpu::Context::headless();
}

void RenderTargets::set_display(Display display) {
  entries_.clear();
  part_.reset();
  display_ = std::move(display);
}

void RenderTargets::restrict_to(const Rect& part) {
  entries_.clear();
  part_ = part;
}

RenderTargets::Entry& RenderTargets::get(int halvings, bool is_plain, bool needs_rows) {
  while (halvings > 0 && !coarsened(display_.model(), 1 << halvings)) --halvings;
  Entry& entry = entries_[{halvings, is_plain, needs_rows}];
  if (entry.target) return entry;
  entry.display = halvings > 0 ? *coarsened(display_.model(), 1 << halvings) : display_.model();
  if (part_) entry.display.region = part_;
  check_limit(entry.display.drawn_part().area(), limits::picture_pixels,
              "pixels in a picture that is held whole");
  if (entry.display.volume) {
    entry.target = make_volume_target(entry.display);
  } else if (context_ && needs_rows) {
    if (double_frustum_)
      fail<OptionError>("double frusta do not draw voxels, splats, text or axes");
    entry.target = make_row_target(entry.display, with_media(make_gpu_renderer(context_)));
  } else if (context_) {
    entry.target =
        make_gpu_target(entry.display, context_, double_frustum_ && takes_double_frusta(display_));
  } else {
    entry.target = make_row_target(entry.display, cpu_);
  }
  return entry;
}

DrawStats RenderTargets::draw(const PreparedFrame& prepared, const Rig& rig, Entry& entry,
                              bool reuse) const {
  const DrawStats stats = entry.target->draw(prepared.frame, rig, prepared.style, prepared.effects,
                                             prepared.range, reuse);
  if (reads_back_) entry.target->pictures();
  return stats;
}

DrawStats RenderTargets::draw_views(PreparedFrame prepared, const Viewing& viewing,
                                    ViewSink& sink) {
  const DisplayModel& display = display_.model();
  if (display.volume) fail<OptionError>("a volume has slices, and no views");
  if (!view_renderer_) view_renderer_ = context_ ? with_media(make_gpu_renderer(context_)) : cpu_;
  if (sink.wants_linear()) {
    prepared.style.linear = true;
    prepared.style.tone_mapping = false;
  }
  PixelMask wanted;
  if (display.region && !viewing.is_tracked) wanted.crops = crops_of(display, *display.region);
  sink.begin(viewing.rig);
  return post_processor_.draw(*view_renderer_, prepared.frame, viewing.rig, prepared.style,
                              prepared.effects, wanted, /*keeps_views=*/false, sink);
}

}  // namespace epipole
