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

// Returns how much more the picture changes across its middle column than across those beside it.
double seam_in(const cv::Mat& picture) {
  const auto change_at = [&](int x) {
    return cv::norm(picture.col(std::max(x - 1, 0)), picture.col(std::min(x + 1, picture.cols - 1)),
                    cv::NORM_L1) /
           picture.rows;
  };
  const int middle = picture.cols / 2;
  const int aside = picture.cols / 40 + 1;
  return change_at(middle) - std::max(change_at(middle - aside), change_at(middle + aside));
}

double roughness_of(const Image& picture) {
  double sum = 0;
  Rgba8 last = picture.at(0, 0);
  // Depth has large steps at outlines too, so only small ones count.
  for (const Rgba8 pixel : picture.pixels())
    sum += std::min(std::abs(pixel.g - std::exchange(last, pixel).g), 8);
  return sum;
}

}  // namespace

bool is_grey(const Image& picture) {
  double colour = 0;
  for (const Rgba8 pixel : picture.pixels())
    colour += std::abs(pixel.r - pixel.g) + std::abs(pixel.b - pixel.g);
  // A codec leaves a little colour in grey.
  return colour < 3.0 * static_cast<double>(picture.pixels().size());
}

double contrast_of(const Image& picture) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(grey_of(picture), mean, deviation);
  return deviation[0];
}

DepthSide depth_side_of(const Image& picture) {
  using enum DepthSide;
  const auto small = [&](DepthSide side) { return reduced_to(half_of(picture, side), 256); };
  std::vector<DepthSide> grey;
  std::ranges::copy_if(std::array{right, left, bottom, top}, std::back_inserter(grey),
                       [&](DepthSide side) { return is_grey(small(side)); });
  if (grey.empty())
    fail("no half of it is a grey depth picture; if it is a stereo pair, add --as stereo");
  if (grey.size() == 1) return grey[0];
  // In a grey photo, the seam says how it is split, and the smoother half is the depth.
  const cv::Mat levels = grey_of(picture);
  const bool is_stacked = seam_in(levels.t()) > std::max(seam_in(levels), 1.0);
  const auto [usual, other] = is_stacked ? std::pair(bottom, top) : std::pair(right, left);
  return roughness_of(small(other)) < 0.8 * roughness_of(small(usual)) ? other : usual;
}

DepthPhoto split_rgbd(const Image& picture, DepthSide side, bool is_squeezed) {
  const bool is_stacked = side == DepthSide::top || side == DepthSide::bottom;
  return {copy_of_half(picture, opposite_sides[static_cast<std::size_t>(side)]),
          {},
          nearness_of(copy_of_half(picture, side)),
          0.4F,
          !is_squeezed ? 1
          : is_stacked ? 0.5
                       : 2};
}

DepthPhoto split_pair(const Image& picture, bool is_squeezed) {
  is_squeezed |= std::abs(9.0 * picture.width() / (16 * picture.height()) - 1) < 0.01;
  return {.colour = copy_of_half(picture, DepthSide::left),
          .right = copy_of_half(picture, DepthSide::right),
          .pixel_aspect = is_squeezed ? 2.0 : 1.0};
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
