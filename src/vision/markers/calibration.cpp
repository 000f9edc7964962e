#include "vision/markers/calibration.h"

#include <opencv2/calib3d.hpp>

#include "base/fail.h"
#include "io/image/mats.h"
#include "vision/markers/bundle.h"

namespace epipole::vision {
namespace {

Matches corners_of(const Board& board, const Sighting& sighting) {
  return matches_of({.markers = board.markers}, sighting, {});
}

// Returns the square on the board that a marker's picture comes closest to, if it is about the
// right size.
std::optional<Quad> square_under(const Quad& pixels, const BoardPose& pose, const Lens& lens,
                                 double side) {
  const std::vector<glm::dvec2> rays = lens.rays_of({pixels.begin(), pixels.end()});
  const glm::dvec3 eye = pose.eye();
  Quad quad;
  for (std::size_t k = 0; k < 4; ++k) {
    const glm::dvec3 way = glm::inverse(pose.turn) * glm::dvec3(rays[k], 1);
    if (way.z >= 0) return std::nullopt;
    quad[k] = eye - way * (eye.z / way.z);
  }
  const glm::dvec2 right = (quad[1] + quad[2] - quad[0] - quad[3]) / 2.0;
  const glm::dvec2 up = (quad[0] + quad[1] - quad[2] - quad[3]) / 2.0;
  const glm::dvec2 along = (right + glm::dvec2(up.y, -up.x)) / 2.0;
  constexpr double max_log_size_error = 0.3;
  if (std::abs(std::log(glm::length(along) / side)) > max_log_size_error) return std::nullopt;
  return square_at(centre_of(quad), side, std::atan2(along.y, along.x));
}

// Each round places the markers that are next to known ones, whose pose then reaches further.
void spread(Board& board, const std::vector<Sighting>& sightings, const std::map<int, int>& counts,
            const Lens& lens, std::size_t most) {
  for (bool grew = true; grew && board.markers.size() < most;) {
    grew = false;
    for (const Sighting& sighting : sightings) {
      const Matches known = corners_of(board, sighting);
      const std::optional<PoseFit> fit =
          known.size() < 4 * sighting.size() ? fit_pose(known, lens) : std::nullopt;
      if (!fit) continue;
      std::multimap<double, std::pair<int, Quad>> candidates;
      for (const auto& [id, pixels] : sighting) {
        // A marker that is seen only once or twice in a clip is taken for a misreading.
        if (board.markers.contains(id) || counts.at(id) < std::min<int>(3, std::ssize(sightings)))
          continue;
        if (const auto quad = square_under(pixels, fit->pose, lens, board.marker_side))
          candidates.emplace(glm::length(centre_of(*quad)), std::pair(id, *quad));
      }
      if (candidates.empty() || board.markers.size() == most) continue;
      board.markers.insert(candidates.begin()->second);
      grew = true;
    }
  }
}

// Drops the markers that are mostly seen away from where the others put them.
void drop_strays(Board& board, const std::vector<Sighting>& sightings, const Lens& lens, int kept) {
  std::map<int, std::vector<double>> errors;
  for (const Sighting& sighting : sightings) {
    const std::optional<PoseFit> fit = fit_pose(corners_of(board, sighting), lens);
    for (const auto& [id, pixels] : fit ? sighting : Sighting{}) {
      if (!board.markers.contains(id)) continue;
      const Quad& quad = board.markers.at(id);
      errors[id].push_back(glm::distance(pixels_of({quad[0]}, fit->pose, lens)[0], pixels[0]) /
                           glm::distance(pixels[0], pixels[2]));
    }
  }
  // Errors are fractions of the marker's diagonal in the picture.
  constexpr double max_median_error = 0.08;
  std::erase_if(board.markers, [&](const auto& marker) {
    return marker.first != kept &&
           (errors[marker.first].empty() || quantile(errors[marker.first], 0.5) > max_median_error);
  });
}

}  // namespace

Calibration calibrate(const std::vector<Matches>& views, glm::ivec2 size) {
  std::vector<std::vector<cv::Point3f>> places(views.size());
  std::vector<std::vector<cv::Point2f>> pixels(views.size());
  for (std::size_t i = 0; i < views.size(); ++i) {
    for (const glm::dvec2& place : views[i].places) places[i].emplace_back(place.x, place.y, 0);
    std::ranges::transform(views[i].pixels, std::back_inserter(pixels[i]), point_of);
  }
  cv::Matx33d matrix;
  std::vector<double> distortion;
  cv::Mat deviations;
  double error = 0;
  try {
    // With few views, the third radial term runs wild outside the boards.
    error = cv::calibrateCamera(places, pixels, {size.x, size.y}, matrix, distortion, cv::noArray(),
                                cv::noArray(), deviations, cv::noArray(), cv::noArray(),
                                cv::CALIB_USE_LU | (views.size() < 10 ? cv::CALIB_FIX_K3 : 0));
  } catch (const cv::Exception&) {
    fail("the pictures do not settle the camera; tilt the board differently in each");
  }
  return {{size, {matrix(0, 0), matrix(1, 1)}, {matrix(0, 2), matrix(1, 2)}, distortion},
          error,
          deviations.at<double>(0) / matrix(0, 0)};
}

std::optional<Calibration> self_calibrate(const std::vector<Matches>& views, const Lens& guess) {
  Bundle bundle{.lens = guess};
  for (const Matches& matches : views) {
    const std::optional<PoseFit> fit = fit_pose(matches, guess);
    if (!fit) continue;
    for (std::size_t i = 0; i < matches.size(); ++i)
      bundle.points.push_back(
          {bundle.poses.size(), std::nullopt, matches.places[i], matches.pixels[i]});
    bundle.poses.push_back(fit->pose);
  }
  if (bundle.poses.empty()) return std::nullopt;
  const Bundle::Fit fit = bundle.adjust(true);
  return Calibration{bundle.lens, fit.error, fit.focal_doubt};
}

std::optional<Calibration> lay_out(Board& board, const std::vector<Sighting>& sightings,
                                   const Lens& lens, bool is_known) {
  std::map<int, int> counts;
  std::map<int, double> areas;
  for (const Sighting& sighting : sightings) {
    for (const auto& [id, quad] : sighting) {
      ++counts[id];
      areas[id] += std::abs(glm::determinant(glm::dmat2(quad[2] - quad[0], quad[3] - quad[1])));
    }
  }
  if (areas.empty()) return std::nullopt;
  const int anchor =
      std::ranges::max_element(areas, {}, &std::pair<const int, double>::second)->first;
  board.markers = {{anchor, square_at({0, 0}, board.marker_side)}};
  Calibration result{lens};
  // One marker gives a poor plane, so the board grows by steps, each from a better plane and lens.
  // The last is a second chance for those that were misplaced.
  for (const std::size_t most : {3, 8, 40, 40}) {
    spread(board, sightings, counts, result.lens, most);
    Bundle bundle{.lens = result.lens, .guess = lens};
    for (const auto& [id, quad] : board.markers)
      bundle.markers.emplace_back(centre_of(quad),
                                  std::atan2(quad[1].y - quad[0].y, quad[1].x - quad[0].x));
    for (const Sighting& sighting : sightings) {
      const std::optional<PoseFit> fit = fit_pose(corners_of(board, sighting), result.lens);
      if (!fit) continue;
      for (const auto& [id, pixels] : sighting) {
        const auto known = board.markers.find(id);
        for (std::size_t k = 0; k < 4 && known != board.markers.end(); ++k) {
          bundle.points.push_back({bundle.poses.size(), std::distance(board.markers.begin(), known),
                                   square_at({0, 0}, board.marker_side)[k], pixels[k]});
        }
      }
      bundle.poses.push_back(fit->pose);
    }
    if (bundle.poses.empty()) return std::nullopt;
    const Bundle::Fit fit = bundle.adjust(!is_known);
    result = {bundle.lens, fit.error, fit.focal_doubt};
    auto place = bundle.markers.begin();
    for (auto& [id, quad] : board.markers) {
      quad = square_at(*place, board.marker_side, place->z);
      ++place;
    }
    drop_strays(board, sightings, result.lens, anchor);
  }
  board.centre();
  return result;
}

}  // namespace epipole::vision
