#include <algorithm>

#include "base/parallel.h"
#include "render/effects/effects.h"
#include "render/effects/focus.h"

namespace epipole {

void blur_by_depth(const ViewPlanes& view, float strength) {
  const FocalPlane& focal_plane = view.focal_plane;
  const double widest = std::max(
      {-focal_plane.parallax(view.range.near), focal_plane.parallax(view.range.far), 1e-3});
  const cpu::FocusBlur blur{view.pixels_for(Effects::blur_radius) * strength,
                            static_cast<float>(widest),
                            static_cast<float>(focal_plane.perspective)};
  const Image sharp = view.colour;
  const int height = sharp.height();
  // Each strip must also blur the rows beside it, so strips are tall compared with the blur.
  const int tall = std::max(128, static_cast<int>(16 * blur.most.y));
  parallel_for((height + tall - 1) / tall, [&](std::size_t strip) {
    const int first = static_cast<int>(strip) * tall;
    cpu::blur_rows(sharp, view.depth, blur, first, std::min(first + tall, height), view.colour);
  });
}

}  // namespace epipole
