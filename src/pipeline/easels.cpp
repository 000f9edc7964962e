#include "pipeline/easels.h"

#include "display/tiles.h"

namespace epipole {

Easels::Easels(Display display, std::shared_ptr<Renderer> renderer,
               std::shared_ptr<gpu::Context> context, bool double_frustum)
    : display_(std::move(display)),
      renderer_(std::move(renderer)),
      context_(std::move(context)),
      double_frustum_(double_frustum) {}

Easels::Easel& Easels::get(int halvings, bool plain) {
  while (halvings > 0 && !coarsened(display_.model(), 1 << halvings)) --halvings;
  Easel& easel = easels_[{halvings, plain}];
  if (easel.painter) return easel;
  easel.display = halvings > 0 ? *coarsened(display_.model(), 1 << halvings) : display_.model();
  easel.painter = context_ ? make_gpu_painter(easel.display, context_, double_frustum_)
                           : make_row_painter(easel.display, renderer_);
  return easel;
}

}  // namespace epipole
