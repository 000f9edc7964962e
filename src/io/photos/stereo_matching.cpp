#include "io/photos/stereo_matching.h"

#include <opencv2/calib3d.hpp>

#include "io/image/mats.h"

namespace epipole {
namespace {

// Runs Hirschmüller's semi-global matching from `least` to `most` pixels.
cv::Mat1f disparities_between(const Image& left, const Image& right, int least, int most) {
  const int count = (most - least) / 16 * 16 + 16;
  // OpenCV gives nothing for columns in which a part of the range would leave the picture.
  const int before = std::max(least + count, 0) + 8;
  const int after = std::max(-least, 0) + 8;
  std::array<cv::Mat, 2> eyes;
  for (const int eye : {0, 1}) {
    cv::Mat colour;
    cv::cvtColor(mat_of(eye == 0 ? left : right), colour, cv::COLOR_RGBA2RGB);
    cv::copyMakeBorder(colour, eyes[eye], 0, 0, before, after, cv::BORDER_REPLICATE);
  }
  constexpr int block = 3;
  constexpr int samples = 3 * block * block;
  cv::Mat sixteenths;
  cv::StereoSGBM::create(least, count, block, 4 * samples, 24 * samples, 1, 31, 8, 60, 1,
                         cv::StereoSGBM::MODE_SGBM_3WAY)
      ->compute(eyes[0], eyes[1], sixteenths);
  cv::Mat1f disparities;
  sixteenths({before, 0, left.width(), left.height()}).convertTo(disparities, CV_32F, 1.0 / 16);
  for (int y = 0; y < disparities.rows; ++y) {
    for (int x = 0; x < disparities.cols; ++x) {
      float& value = disparities(y, x);
      const float there = static_cast<float>(x) - value;
      if (value < static_cast<float>(least) || there < 0 ||
          there >= static_cast<float>(disparities.cols))
        value = std::numeric_limits<float>::quiet_NaN();
    }
  }
  return disparities;
}

}  // namespace

Raster<float> match_eyes(const Image& left, const Image& right) {
  // A wide search in small pictures finds the range. A narrow range then makes fewer false matches.
  constexpr int small_side = 200;
  const Image small = reduced_to(mat_of(left), small_side);
  const cv::Mat1f rough = disparities_between(small, reduced_to(mat_of(right), small_side),
                                              -small.width() / 8, small.width() / 4);
  std::vector<float> found;
  std::ranges::copy_if(std::span(rough[0], rough.total()), std::back_inserter(found),
                       [](float value) { return !std::isnan(value); });
  if (found.empty()) found = {0};
  const double scale = 1.0 * left.width() / small.width();
  const double low = quantile(found, 0.01);
  const double high = quantile(found, 0.995);
  const double spare = 1.5 + 0.1 * (high - low);
  Raster<float> disparities(left.size());
  disparities_between(left, right, static_cast<int>(std::floor((low - spare) * scale)),
                      static_cast<int>((high + spare) * scale))
      .copyTo(mat_of(disparities));
  return disparities;
}

}  // namespace epipole
