#include "io/photos/depth_photo.h"

#include <optional>
#include "base/fail.h"
#include "epipole/limits.h"
#include "io/image/mats.h"

namespace epipole {
namespace {

constexpr std::array opposite_sides{DepthSide::left, DepthSide::right, DepthSide::top,
                                    DepthSide::bottom};

cv::Mat half_of(const Image& picture, DepthSide side) {
  const int width = picture.width();
  const int height = picture.height();
  if (std::min(width, height) < 4) fail("it is too small to hold two pictures");
  const std::array<cv::Rect, 4> halves{{{width - width / 2, 0, width / 2, height},
                                        {0, 0, width / 2, height},
                                        {0, height - height / 2, width, height / 2},
                                        {0, 0, width, height / 2}}};
  return mat_of(picture)(halves[static_cast<std::size_t>(side)]);
}

Image copy_of_half(const Image& picture, DepthSide side) {
  return reduced_to(half_of(picture, side), limits::picture_side);
}

}  // namespace

DepthSide depth_side_of(const Image& picture) {
  std::optional<DepthSide> best;
  double least = 0;
  for (const DepthSide side :
       {DepthSide::right, DepthSide::left, DepthSide::bottom, DepthSide::top}) {
    const Image half = reduced_to(half_of(picture, side), 256);
    double colour = 0;
    double roughness = 0;
    Rgba8 last = half.at(0, 0);
    for (const Rgba8 pixel : half.pixels()) {
      colour += std::abs(pixel.r - pixel.g) + std::abs(pixel.b - pixel.g);
      roughness += std::min(std::abs(pixel.g - std::exchange(last, pixel).g), 8);
    }
    // A codec leaves a little colour in grey. In a grey photo, only roughness tells the halves
    // apart, and the usual side is kept unless another is clearly smoother.
    const double score = roughness + 10 * colour;
    if (colour < 3.0 * static_cast<double>(half.pixels().size()) && (!best || score < 0.8 * least))
      std::tie(best, least) = std::pair(side, score);
  }
  if (!best) fail("no half of it is a grey depth picture; if it is a stereo pair, add --as stereo");
  return *best;
}

DepthPhoto split_rgbd(const Image& picture, DepthSide side) {
  return {copy_of_half(picture, opposite_sides[static_cast<std::size_t>(side)]),
          {},
          nearness_of(copy_of_half(picture, side))};
}

DepthPhoto split_pair(const Image& picture) {
  return {copy_of_half(picture, DepthSide::left), copy_of_half(picture, DepthSide::right)};
}

Raster<float> nearness_of(const Image& grey) {
  Raster<float> nearness(grey.size());
  std::ranges::transform(grey.pixels(), nearness.row(0),
                         [](Rgba8 pixel) { return static_cast<float>(pixel.g) / 255; });
  return nearness;
}

void invert(DepthPhoto& photo) {
  if (!photo.right.empty()) std::swap(photo.colour, photo.right);
  for (float& value : photo.nearness.pixels()) value = -value;
}

}  // namespace epipole
