#include "vision/markers/pose_holder.h"

#include <opencv2/video/tracking.hpp>

#include "io/image/mats.h"

namespace epipole::vision {
namespace {

constexpr std::size_t min_corners = 12;
// Corners are found and followed in a picture of at most this many pixels across.
constexpr double max_width = 960;

double scale_for(const cv::Mat& grey) {
  return std::min(max_width / std::max(grey.cols, grey.rows), 1.0);
}

cv::Mat reduced(const cv::Mat& grey) {
  cv::Mat small;
  cv::resize(grey, small, {}, scale_for(grey), scale_for(grey), cv::INTER_AREA);
  return small;
}

// Moves the matches' pixels from one frame to another, and drops those that do not lead back. If
// some are `known` already, the others are looked for only near where those put them.
Matches flowed(const Matches& matches, const cv::Mat& from, const cv::Mat& to,
               const Matches& known = {}) {
  if (matches.size() == 0) return {};
  const double scale = scale_for(from);
  const auto points_of = [](const std::vector<glm::dvec2>& pixels, double factor) {
    std::vector<cv::Point2f> points(pixels.size());
    std::ranges::transform(pixels, points.begin(), [&](glm::dvec2 pixel) {
      return point_of((pixel + 0.5) * factor - 0.5);
    });
    return points;
  };
  const std::vector<cv::Point2f> start = points_of(matches.pixels, scale);
  std::vector<cv::Point2f> there = start;
  std::vector<cv::Point2f> back = start;
  const cv::Mat plane =
      known.size() < min_corners
          ? cv::Mat()
          : cv::findHomography(points_of(known.places, 1), points_of(known.pixels, scale));
  if (!plane.empty()) cv::perspectiveTransform(points_of(matches.places, 1), there, plane);
  const std::array pictures{reduced(from), reduced(to)};
  std::array<std::vector<uchar>, 2> is_found;
  for (const int way : {0, 1}) {
    cv::calcOpticalFlowPyrLK(
        pictures[way], pictures[1 - way], way == 0 ? start : there, way == 0 ? there : back,
        is_found[way], cv::noArray(), {21, 21}, plane.empty() ? 3 : 0,
        {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 30, 0.01}, cv::OPTFLOW_USE_INITIAL_FLOW);
  }
  Matches moved;
  for (std::size_t i = 0; i < start.size(); ++i) {
    if (is_found[0][i] != 0 && is_found[1][i] != 0 && cv::norm(back[i] - start[i]) < 0.5)
      moved.add(matches.places[i], (vector_of(there[i]) + 0.5) / scale - 0.5);
  }
  return moved;
}

}  // namespace

void PoseHolder::remember(const cv::Mat& grey, const BoardPose& pose) {
  constexpr std::size_t kept_frames = 5;
  seen_.push_back({grey, pose});
  if (seen_.size() > kept_frames) seen_.pop_front();
}

// A corner counts only if it moved with the markers while they were seen. The room behind a
// hand-held sheet does not, and nor does a hand.
Matches PoseHolder::corners_on_plane() const {
  const auto& [grey, pose] = seen_.back();
  const double scale = scale_for(grey);
  std::vector<cv::Point2f> found;
  // The corners are kept far apart, or the markers, which are about to go, would have most of them.
  constexpr int count = 400;
  const cv::Mat small = reduced(grey);
  cv::goodFeaturesToTrack(small, found, count, 0.001, 0.8 * std::sqrt(small.size().area() / count));
  std::vector<glm::dvec2> pixels(found.size());
  std::ranges::transform(found, pixels.begin(),
                         [&](cv::Point2f point) { return (vector_of(point) + 0.5) / scale - 0.5; });
  const std::vector<glm::dvec2> rays = lens_.rays_of(pixels);
  const glm::dmat3 place_from_ray = glm::inverse(pose.ray_from_place());
  Matches all;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const auto place = place_along(rays[i], place_from_ray);
    if (place && glm::length(*place) < 4 * glm::length(pose.shift)) all.add(*place, pixels[i]);
  }
  const Matches before = flowed(all, grey, seen_.front().grey);
  const std::vector<glm::dvec2> expected = pixels_of(before.places, seen_.front().pose, lens_);
  const std::vector<glm::dvec2> now = pixels_of(before.places, pose, lens_);
  Matches kept;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (glm::distance(before.pixels[i], expected[i]) < 1.5 / scale)
      kept.add(before.places[i], now[i]);
  }
  return kept;
}

Matches PoseHolder::follow(const cv::Mat& grey) {
  if (!seen_.empty()) {
    corners_ = corners_on_plane();
    first_count_ = corners_.size();
    last_grey_ = seen_.back().grey;
    seen_.clear();
  }
  // What covers the markers misleads the wide first search for many corners round it.
  const double tolerance = 1.5 / scale_for(grey);
  const Matches first = agreeing(flowed(corners_, last_grey_, grey), lens_, tolerance);
  corners_ = agreeing(flowed(corners_, last_grey_, grey, first), lens_, tolerance);
  last_grey_ = grey;
  // The pose of a few corners in one patch would swing about.
  std::vector<cv::Point2f> points(corners_.size());
  std::ranges::transform(corners_.pixels, points.begin(), point_of);
  const cv::Size2f extent = points.empty() ? cv::Size2f() : cv::minAreaRect(points).size;
  if (corners_.size() < std::max(min_corners, first_count_ / 10) ||
      std::min(extent.width, extent.height) < 0.15 * std::min(grey.rows, grey.cols))
    corners_ = {};
  return corners_;
}

}  // namespace epipole::vision
