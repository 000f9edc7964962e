#include "pipeline/painter.h"

#include "display/region.h"

namespace epipole {

Painter::Painter(const DisplayModel& display, Renderer& renderer)
    : renderer_(renderer), packer_(display), stencil_{crops_of(display)} {}

Effort Painter::paint(const Frame& frame, const Rig& rig, const Style& style,
                      const Effects& effects, const DepthRange& range, bool reuse) {
  if (!reuse || effects != effects_ || range != range_) tracker_.forget();
  effects_ = effects;
  range_ = range;
  stencil_.blots = tracker_.compare(frame, rig, style);
  Effort effort;
  if (!stencil_.blots || !stencil_.blots->empty()) {
    packer_.begin(rig.lines[0].window, range);
    effort = darkroom_.draw(renderer_, frame, rig, style, effects, stencil_, packer_);
    pictures_ = &packer_.finish();
  }
  if (reuse) tracker_.remember(frame, rig, style);
  return effort;
}

}  // namespace epipole
