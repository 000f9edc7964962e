// Here, as these tests are built only with OpenCV.

#include "scene/model/colour_maps.h"

#include <opencv2/imgproc.hpp>

#include "support/support.h"

namespace epipole::test {
namespace {

TEST(ColourMaps, FollowOpenCvsTables) {
  for (const auto& [name, code] : {std::pair{"viridis", cv::COLORMAP_VIRIDIS},
                                   {"magma", cv::COLORMAP_MAGMA},
                                   {"plasma", cv::COLORMAP_PLASMA},
                                   {"cividis", cv::COLORMAP_CIVIDIS}}) {
    const ColourMap map(name);
    for (int value = 0; value < 256; value += 32) {
      cv::Mat colour;
      cv::applyColorMap(cv::Mat(1, 1, CV_8U, value), colour, code);
      const cv::Vec3b bgr = colour.at<cv::Vec3b>(0);
      EXPECT_THAT(encoded(map(value / 256.0)), IsNear(Rgba8{bgr[2], bgr[1], bgr[0]}, 2))
          << name << value;
    }
  }
}

}  // namespace
}  // namespace epipole::test
