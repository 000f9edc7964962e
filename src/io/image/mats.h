#pragma once

// These functions convert between our types and OpenCV's.

#include <algorithm>
#include <glm/glm.hpp>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "base/quantile.h"
#include "epipole/image.h"

namespace epipole {

/// Returns a matrix that shares the raster's pixels, so write to it only if the raster may be
/// changed. Pixels are Rgba8, or floats.
template <class Pixel>
cv::Mat mat_of(const Raster<Pixel>& raster) {
  constexpr int type = std::is_same_v<Pixel, Rgba8> ? CV_8UC4 : CV_32FC(sizeof(Pixel) / 4);
  return {raster.height(), raster.width(), type, const_cast<Pixel*>(raster.row(0))};
}

inline cv::Mat grey_of(const Image& image) {
  cv::Mat grey;
  cv::cvtColor(mat_of(image), grey, cv::COLOR_RGBA2GRAY);
  return grey;
}

/// Returns a copy of RGBA pixels, made smaller if a side has more than `max_side`.
inline Image reduced_to(const cv::Mat& pixels, int max_side) {
  const glm::dvec2 size(pixels.cols, pixels.rows);
  Image image(glm::max(glm::round(size * std::min(max_side / std::max(size.x, size.y), 1.0)), 1.0));
  cv::resize(pixels, mat_of(image), {image.width(), image.height()}, 0, 0, cv::INTER_AREA);
  return image;
}

inline glm::dvec2 vector_of(cv::Point2d point) { return {point.x, point.y}; }
inline cv::Point2d point_of(glm::dvec2 vector) { return {vector.x, vector.y}; }

}  // namespace epipole
