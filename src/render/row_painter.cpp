#include "display/packer.h"
#include "display/region.h"
#include "render/changes.h"
#include "render/effects/darkroom.h"
#include "render/painter.h"

namespace epipole {
namespace {

class RowPainter final : public Painter {
 public:
  RowPainter(const DisplayModel& display, std::shared_ptr<Renderer> renderer)
      : renderer_(std::move(renderer)), packer_(display) {
    if (display.region) stencil_.crops = crops_of(display, *display.region);
  }

  Effort paint(const Frame& frame, const Rig& rig, const Style& style, const Effects& effects,
               const DepthRange& range, bool reuse) override {
    if (!reuse || effects != effects_ || range != range_) tracker_.forget();
    effects_ = effects;
    range_ = range;
    stencil_.blots = tracker_.compare(frame, rig, style);
    Effort effort;
    if (!stencil_.blots || !stencil_.blots->empty()) {
      packer_.begin(rig.lines[0].window, range);
      effort = darkroom_.draw(*renderer_, frame, rig, style, effects, stencil_, reuse, packer_);
      pictures_ = &packer_.finish();
    }
    if (reuse) tracker_.remember(frame, rig, style);
    return effort;
  }

  const std::vector<Image>& pictures() override { return *pictures_; }

 private:
  std::shared_ptr<Renderer> renderer_;
  Packer packer_;
  Darkroom darkroom_;
  ChangeTracker tracker_;
  Stencil stencil_;
  Effects effects_;
  DepthRange range_;
  const std::vector<Image>* pictures_ = nullptr;
};

}  // namespace

std::unique_ptr<Painter> make_row_painter(const DisplayModel& display,
                                          std::shared_ptr<Renderer> renderer) {
  return std::make_unique<RowPainter>(display, std::move(renderer));
}

}  // namespace epipole
