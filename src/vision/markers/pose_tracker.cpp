#include "vision/markers/pose_tracker.h"

#include <opencv2/calib3d.hpp>

#include "base/geometry.h"
#include "io/image/mats.h"

namespace epipole::vision {
namespace {

std::vector<double> errors_of(const Matches& matches, const BoardPose& pose, const Lens& lens) {
  const std::vector<glm::dvec2> pixels = pixels_of(matches.places, pose, lens);
  std::vector<double> errors(pixels.size());
  for (std::size_t i = 0; i < errors.size(); ++i)
    errors[i] = glm::distance(pixels[i], matches.pixels[i]);
  return errors;
}

double root_mean_square(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += value * value;
  return std::sqrt(sum / static_cast<double>(values.size()));
}

std::optional<PoseFit> fit_all(const Matches& matches, const Lens& lens, const BoardPose* last) {
  std::vector<cv::Point3d> places;
  places.reserve(matches.size());
  for (const glm::dvec2& place : matches.places) places.emplace_back(place.x, place.y, 0);
  std::vector<cv::Point2d> rays(matches.size());
  std::ranges::transform(lens.rays_of(matches.pixels), rays.begin(), point_of);
  std::vector<cv::Mat> rotations;
  std::vector<cv::Mat> shifts;
  const cv::Matx33d plain = cv::Matx33d::eye();
  cv::solvePnPGeneric(places, rays, plain, cv::noArray(), rotations, shifts, false,
                      cv::SOLVEPNP_IPPE);

  std::vector<PoseFit> fits;
  for (std::size_t i = 0; i < rotations.size(); ++i) {
    cv::solvePnP(places, rays, plain, cv::noArray(), rotations[i], shifts[i], true);
    const BoardPose pose =
        BoardPose::from_vectors(rotations[i].at<glm::dvec3>(), shifts[i].at<glm::dvec3>());
    const double error = root_mean_square(errors_of(matches, pose, lens));
    if (std::isfinite(error) && pose.eye().z > 0 && pose.seen({matches.places[0], 0}).z > 0)
      fits.push_back({pose, error});
  }
  if (fits.empty()) return std::nullopt;
  std::ranges::sort(fits, {}, &PoseFit::error);
  // Corners are good to about a quarter of a pixel.
  std::erase_if(
      fits, [least = fits[0].error](const PoseFit& fit) { return fit.error > 1.5 * least + 0.25; });
  const glm::dvec3 wanted =
      last != nullptr ? last->turn * glm::dvec3(0, 0, 1) : glm::dvec3(0, -1, 0);
  return std::ranges::max(fits, {}, [&](const PoseFit& fit) {
    return glm::dot(fit.pose.turn * glm::dvec3(0, 0, 1), wanted);
  });
}

}  // namespace

Matches agreeing(const Matches& matches, const Lens& lens, double tolerance) {
  if (matches.size() < 12) return matches;
  std::vector<cv::Point2d> places(matches.size());
  std::vector<cv::Point2d> rays(matches.size());
  std::ranges::transform(matches.places, places.begin(), point_of);
  std::ranges::transform(lens.rays_of(matches.pixels), rays.begin(), point_of);
  std::vector<uchar> agrees;
  Matches kept;
  if (cv::findHomography(places, rays, cv::RANSAC, tolerance / lens.focal.x, agrees).empty())
    return kept;
  for (std::size_t i = 0; i < agrees.size(); ++i) {
    if (agrees[i] != 0) kept.add(matches.places[i], matches.pixels[i]);
  }
  return kept;
}

std::vector<glm::dvec2> pixels_of(const std::vector<glm::dvec2>& places, const BoardPose& pose,
                                  const Lens& lens) {
  std::vector<glm::dvec3> points(places.size());
  std::ranges::transform(places, points.begin(), [&](glm::dvec2 place) {
    return pose.seen({place, 0});
  });
  return lens.pixels_of(points);
}

std::optional<PoseFit> fit_pose(const Matches& matches, const Lens& lens, const BoardPose* last) {
  if (matches.size() < 4) return std::nullopt;
  // The tolerance leaves room for paper that curls, and for a lens that is only guessed.
  const double tolerance = 0.015 * std::max(lens.size.x, lens.size.y);
  std::optional<PoseFit> fit = fit_all(matches, lens, last);
  if (!fit || std::ranges::max(errors_of(matches, fit->pose, lens)) > tolerance / 2) {
    const Matches kept = agreeing(matches, lens, tolerance / 2);
    if (kept.size() * 3 < matches.size() * 2)
      return fit && fit->error < tolerance ? fit : std::nullopt;
    fit = fit_all(kept, lens, last);
  }
  return fit && fit->error < tolerance ? fit : std::nullopt;
}

std::optional<PoseFit> PoseTracker::track(const Matches& matches) {
  std::optional<PoseFit> fit = fit_pose(matches, lens_, last_ ? &*last_ : nullptr);
  if (!fit) return fit;
  if (last_) {
    const double pixel = std::max(std::min(lens_.size.x, lens_.size.y) / 540.0, 1.0);
    const double moved =
        root_mean_square(errors_of({matches.places, pixels_of(matches.places, fit->pose, lens_)},
                                   *last_, lens_)) /
        pixel;
    // A smaller movement is taken for noise, and a larger one is believed at once.
    constexpr double jitter_pixels = 0.15;
    constexpr double motion_pixels = 0.45;
    const double belief = glm::smoothstep(jitter_pixels, motion_pixels, moved);
    steady_frames_ = belief > 0.5 ? 0 : std::min(steady_frames_ + 1, 11);
    const double share = glm::mix(1.0 / (steady_frames_ + 1), 1.0, belief);
    fit->pose = {glm::normalize(glm::slerp(last_->turn, fit->pose.turn, share)),
                 glm::mix(last_->shift, fit->pose.shift, share)};
  }
  last_ = fit->pose;
  return fit;
}

}  // namespace epipole::vision
