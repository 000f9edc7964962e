#include "pipeline/easels.h"

#include "base/fail.h"
#include "display/tiles.h"

namespace epipole {

Easels::Easels(Display display, std::shared_ptr<Renderer> renderer,
               std::shared_ptr<gpu::Context> context, bool double_frustum)
    : display_(std::move(display)),
      renderer_(std::move(renderer)),
      context_(std::move(context)),
      double_frustum_(double_frustum) {}

void Easels::restrict_to(const Rect& part) {
  easels_.clear();
  part_ = part;
}

Easels::Easel& Easels::get(int halvings, bool plain) {
  while (halvings > 0 && !coarsened(display_.model(), 1 << halvings)) --halvings;
  Easel& easel = easels_[{halvings, plain}];
  if (easel.painter) return easel;
  easel.display = halvings > 0 ? *coarsened(display_.model(), 1 << halvings) : display_.model();
  if (part_) easel.display.region = part_;
  check_limit(easel.display.drawn_part().area(), limits::picture_pixels,
              "pixels in a picture that is held whole");
  easel.painter = easel.display.volume ? make_volume_painter(easel.display)
                  : context_           ? make_gpu_painter(easel.display, context_, double_frustum_)
                                       : make_row_painter(easel.display, renderer_);
  return easel;
}

}  // namespace epipole
