#pragma once

#include "ar/capture/footage_analysis.h"
#include "ar/observe/foreground.h"

namespace epipole::ar {

/// Keeps a small picture of the scene with nothing passing through it, and compares frames with
/// that. The picture moves with the board's plane. So it holds on the sheet whatever the camera
/// does, and everywhere while the camera stands still.
class Background {
 public:
  /// `sheet` is the size of what is known to be flat, about the board's middle. The samples show
  /// what lies behind anything in the first frame.
  Background(const vision::Lens& lens, glm::dvec2 sheet, std::vector<Sample> samples);

  /// Holds what one frame shows.
  struct Comparison {
    /// The linear factor by which the scene has brightened since the last frame.
    glm::vec3 gain{1};
    Foreground foreground{};
  };

  Comparison compare(const Image& frame, const vision::BoardPose& pose, bool sees_sheet,
                     bool finds_things);

 private:
  /// Holds a picture as it would be seen from another pose.
  struct Warped {
    cv::Mat3b picture;
    cv::Mat1b known;
    /// This gives each pixel's place in the original. It is empty if nothing has moved.
    cv::Mat2f map{};
  };

  [[nodiscard]] cv::Mat3b reduced(const Image& frame) const;
  [[nodiscard]] Warped warped(const cv::Mat3b& picture, const vision::BoardPose& from,
                              const vision::BoardPose& to) const;
  [[nodiscard]] cv::Mat1b sheet_at(const vision::BoardPose& pose) const;
  void begin(const cv::Mat3b& now, const vision::BoardPose& pose);
  void renew(const Foreground::Pictures& pictures, const cv::Mat2f& map,
             const Foreground& foreground);

  /// This is the lens of the small pictures.
  vision::Lens lens_;
  glm::dvec2 sheet_;
  std::vector<Sample> samples_;
  /// These are the rays of a coarse grid of their pixels.
  cv::Size grid_;
  std::vector<glm::dvec2> rays_;

  cv::Mat3b picture_;
  vision::BoardPose pose_;
  /// This counts the renewals for which each pixel has differed, with no thing before it.
  cv::Mat1b ages_;
  /// This counts down the frames since a thing was at each pixel.
  cv::Mat1b recent_;
  /// The last frame was this much brighter than the picture.
  glm::vec3 gain_{1};
  int frames_since_renewal_ = 0;
  int frames_until_still_ = 0;
};

}  // namespace epipole::ar
