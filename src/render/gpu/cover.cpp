#include "render/gpu/cover.h"

namespace epipole::gpu {

Cover::Cover(Context& context, std::string_view file, const std::string& defines)
    : Program(context.computes ? Program({file, "cover.comp"}, defines)
                               : Program({"cover.vert"}, {file, "cover.frag"}, defines)),
      context_(context) {}

void Cover::run(const Rect& area, const Plane& target, const Plane* second) {
  if (!context_.computes) {
    framebuffer_.target(area, target.id(), second == nullptr ? 0 : second->id());
    framebuffer_.cover();
    return;
  }
  target.bind_image(0);
  if (second != nullptr) second->bind_image(1);
  set("area_low", area.low);
  set("area_high", area.high);
  dispatch(area.size(), {16, 16});
  finish_images();
  ++context_.counts.computed_covers;
}

}  // namespace epipole::gpu
