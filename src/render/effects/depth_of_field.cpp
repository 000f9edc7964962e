#include <algorithm>

#include "base/parallel.h"
#include "render/cpu/focus.h"
#include "render/effects/effects.h"

namespace epipole {

void blur_by_depth(const ViewPlanes& view, float strength) {
  const Window& window = view.window;
  const double widest =
      std::max({-window.parallax(view.range.near), window.parallax(view.range.far), 1e-3});
  const cpu::FocusBlur blur{view.pixels_for(Effects::blur_radius) * strength,
                            static_cast<float>(widest), static_cast<float>(window.perspective)};
  const Image sharp = view.colour;
  const int height = sharp.height();
  // Each strip spreads the rows beside it again.
  const int tall = std::max(128, static_cast<int>(16 * blur.most.y));
  parallel_for((height + tall - 1) / tall, [&](std::size_t strip) {
    const int first = static_cast<int>(strip) * tall;
    cpu::blur_rows(sharp, view.depth, blur, first, std::min(first + tall, height), view.colour);
  });
}

}  // namespace epipole
