#pragma once

// ArUco markers through OpenCV, whose interface for them changed in version 4.7.

#include <opencv2/core.hpp>
#include <vector>

namespace epipole::vision {

/// One of OpenCV's predefined sets of markers.
class MarkerDictionary {
 public:
  /// `number` is its place in OpenCV's enumeration.
  explicit MarkerDictionary(int number) : number_(number) {}

  [[nodiscard]] int marker_count() const;
  /// Along a side, without the black border.
  [[nodiscard]] int cells() const;
  /// One pixel for each cell, with the border.
  [[nodiscard]] cv::Mat1b draw(int id) const;

  struct Search {
    /// The sides of the windows for thresholding, in pixels.
    int min_window = 0;
    int max_window = 0;
    int window_step = 0;
    /// In pixels.
    double min_perimeter = 0;
    bool corrects_errors = true;
  };
  struct Found {
    std::vector<std::vector<cv::Point2f>> corners;
    std::vector<int> ids;
  };
  [[nodiscard]] Found detect(const cv::Mat& grey, const Search& search) const;

 private:
  int number_;
};

}  // namespace epipole::vision
