#include <cassert>
#include "display/packing/packer.h"
#include "display/region.h"
#include "render/common/changes.h"
#include "render/effects/post_processor.h"
#include "render/targets/render_target.h"
#include "scene/geometry/media.h"

namespace epipole {
namespace {

/// Draws with any Renderer, and then post-processes and packs the rows on the CPU.
class RowTarget final : public RenderTarget {
 public:
  RowTarget(const DisplayModel& display, std::shared_ptr<Renderer> renderer)
      : renderer_(std::move(renderer)), packer_(display) {
    if (display.region) pixel_mask_.crops = crops_of(display, *display.region);
  }

  DrawStats draw(const Frame& frame, const Rig& rig, const Style& style, const Effects& effects,
                 const DepthRange& range, bool reuse) override {
    // A frame with points or media is nearly always drawn whole, and keeping its views would cost a
    // copy.
    reuse = reuse && !(effects.any() && frame.point_count() > 0) && !has_media(frame);
    if (!reuse || effects != effects_ || range != range_) tracker_.forget();
    effects_ = effects;
    range_ = range;
    pixel_mask_.dirty_boxes = tracker_.compare(frame, rig, style);
    DrawStats stats;
    if (!pixel_mask_.dirty_boxes || !pixel_mask_.dirty_boxes->empty()) {
      packer_.set_depth_range(rig.lines[0].focal_plane, range);
      stats =
          post_processor_.draw(*renderer_, frame, rig, style, effects, pixel_mask_, reuse, packer_);
      pictures_ = &packer_.finish();
    }
    if (reuse) tracker_.remember(frame.draws, rig, style);
    return stats;
  }

  const std::vector<Image>& pictures() override {
    assert(pictures_ != nullptr && "a frame must have been drawn");
    return *pictures_;
  }

 private:
  std::shared_ptr<Renderer> renderer_;
  Packer packer_;
  PostProcessor post_processor_;
  ChangeTracker tracker_;
  PixelMask pixel_mask_;
  Effects effects_;
  DepthRange range_;
  const std::vector<Image>* pictures_ = nullptr;
};

}  // namespace

std::unique_ptr<RenderTarget> make_row_target(const DisplayModel& display,
                                              std::shared_ptr<Renderer> renderer) {
  return std::make_unique<RowTarget>(display, std::move(renderer));
}

}  // namespace epipole
