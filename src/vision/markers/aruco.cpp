#include "vision/markers/aruco.h"

#include <opencv2/aruco.hpp>

#define EPIPOLE_HAS_ARUCO_DETECTOR (CV_VERSION_MAJOR > 4 || CV_VERSION_MINOR >= 7)

namespace epipole::vision {
namespace {

cv::aruco::Dictionary predefined(int number) {
#if EPIPOLE_HAS_ARUCO_DETECTOR
  return cv::aruco::getPredefinedDictionary(number);
#else
  return *cv::aruco::getPredefinedDictionary(number);
#endif
}

}  // namespace

int MarkerDictionary::marker_count() const { return predefined(number_).bytesList.rows; }
int MarkerDictionary::cells() const { return predefined(number_).markerSize; }

cv::Mat1b MarkerDictionary::draw(int id) const {
  cv::Mat1b picture;
#if EPIPOLE_HAS_ARUCO_DETECTOR
  predefined(number_).generateImageMarker(id, cells() + 2, picture);
#else
  predefined(number_).drawMarker(id, cells() + 2, picture);
#endif
  return picture;
}

MarkerDictionary::Found MarkerDictionary::detect(const cv::Mat& grey, const Search& search) const {
  const auto settings = cv::makePtr<cv::aruco::DetectorParameters>();
  settings->adaptiveThreshWinSizeMin = search.min_window;
  settings->adaptiveThreshWinSizeMax = search.max_window;
  settings->adaptiveThreshWinSizeStep = search.window_step;
  settings->minMarkerPerimeterRate = search.min_perimeter / std::max(grey.cols, grey.rows);
  if (!search.corrects_errors) settings->errorCorrectionRate = 0;
  Found found;
#if EPIPOLE_HAS_ARUCO_DETECTOR
  // Newer OpenCV's default of 0.125 takes a marker for the square of the board around it.
  settings->minMarkerDistanceRate = 0.05;
  cv::aruco::ArucoDetector(predefined(number_), *settings)
      .detectMarkers(grey, found.corners, found.ids);
#else
  cv::aruco::detectMarkers(grey, cv::aruco::getPredefinedDictionary(number_), found.corners,
                           found.ids, settings);
#endif
  return found;
}

}  // namespace epipole::vision
