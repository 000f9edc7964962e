#include "render/gpu/gl/full_screen_pass.h"

namespace epipole::gpu {

FullScreenPass::FullScreenPass(Context& context, std::string_view file, const std::string& defines,
                               std::string_view library)
    : Program(context.computes
                  ? Program({library, file, "full_screen.comp"}, defines)
                  : Program({"full_screen.vert"}, {library, file, "full_screen.frag"}, defines)),
      context_(context) {}

void FullScreenPass::run(const Rect& area, const Texture2d& target, const Texture2d* second) {
  if (!context_.computes) {
    framebuffer_.target(area, target.id(), second == nullptr ? 0 : second->id());
    framebuffer_.pass();
    return;
  }
  target.bind_image(0);
  if (second != nullptr) second->bind_image(1);
  set("area_low", area.low);
  set("area_high", area.high);
  dispatch(area.size(), {16, 16});
  finish_images();
  ++context_.counts.computed_passes;
}

}  // namespace epipole::gpu
