#pragma once

// This header wraps OpenCV's ArUco markers, whose interface changed in version 4.7.

#include <opencv2/core.hpp>
#include <vector>

namespace epipole::vision {

/// Draws and detects the markers of one of OpenCV's predefined sets.
class MarkerDictionary {
 public:
  /// `number` is its place in OpenCV's enumeration.
  explicit MarkerDictionary(int number) : number_(number) {}

  [[nodiscard]] int marker_count() const;
  /// Returns the number of cells along a marker's side, without the black border.
  [[nodiscard]] int cells() const;
  /// Draws a marker with its border, at one pixel for each cell.
  [[nodiscard]] cv::Mat1b draw(int id) const;

  /// Holds the settings of one search for markers.
  struct Search {
    /// The sides of the windows for thresholding, in pixels.
    int min_window = 0;
    int max_window = 0;
    int window_step = 0;
    /// The shortest perimeter of a marker, in pixels.
    double min_perimeter = 0;
    bool corrects_errors = true;
  };
  /// Holds the corners and the ids of the markers that were found.
  struct Found {
    std::vector<std::vector<cv::Point2f>> corners;
    std::vector<int> ids;
  };
  [[nodiscard]] Found detect(const cv::Mat& grey, const Search& search) const;

 private:
  int number_;
};

}  // namespace epipole::vision
