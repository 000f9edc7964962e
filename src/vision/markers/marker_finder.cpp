#include "vision/markers/marker_finder.h"

#include <opencv2/calib3d.hpp>
#include <set>

#include "base/geometry.h"
#include "base/parallel.h"
#include "io/image/mats.h"
#include "vision/markers/edge_fit.h"
#include "vision/markers/families.h"

namespace epipole::vision {
namespace {

// Markers are looked for at this size at most. Their corners are then refined in the picture
// itself.
constexpr double max_pixels = 1280.0 * 720;

double shortest_side(const Quad& quad) {
  double side = infinity;
  for (std::size_t k = 0; k < 4; ++k)
    side = std::min(side, glm::distance(quad[k], quad[(k + 1) % 4]));
  return side;
}

// Refines a corner's place. Returns nothing if there is no corner within `reach` pixels.
std::optional<glm::dvec2> refined(const cv::Mat& grey, glm::dvec2 pixel, double reach) {
  const int half = static_cast<int>(std::clamp(reach, 2.0, std::max(grey.rows / 80.0, 6.0)));
  const cv::Rect inside(half + 2, half + 2, grey.cols - 2 * half - 5, grey.rows - 2 * half - 5);
  if (!is_finite(pixel) || inside.empty() || !cv::Rect2d(inside).contains(point_of(pixel)))
    return std::nullopt;
  std::vector<cv::Point2f> points{point_of(pixel)};
  const cv::Point2f start = points[0];
  cv::cornerSubPix(grey, points, {half, half}, {-1, -1},
                   {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 20, 0.005});
  // OpenCV gives the start back when it fails.
  return points[0] == start ? std::nullopt : std::optional(vector_of(points[0]));
}

/// Says how hard markers are looked for. A photo's search also keeps markers with rough corners,
/// which in a video would shake the pose.
enum class Search { quick, thorough, photo };

Sighting detect(const cv::Mat& grey, const cv::Rect& area, const std::string& family, Search search,
                std::optional<int>& repeated_id, double most_pixels = max_pixels) {
  const bool is_thorough = search != Search::quick;
  const double scale = std::min(std::sqrt(most_pixels / area.area()), 1.0);
  if (std::min(area.width, area.height) * scale < 16) return {};
  cv::Mat part = grey(area);
  if (scale < 1) cv::resize(grey(area), part, {}, scale, scale, cv::INTER_AREA);
  const MarkerDictionary dictionary = dictionary_of(family);
  const int cells = dictionary.cells();
  // The windows of a thorough search include those of OpenCV's defaults.
  // A marker of 4 x 4 has so few bits that correcting any would find markers everywhere.
  const auto [corners, ids] = dictionary.detect(part, {.min_window = is_thorough ? 3 : 13,
                                                       .max_window = is_thorough ? 33 : 13,
                                                       .window_step = 10,
                                                       .min_perimeter = 36,
                                                       .corrects_errors = cells > 4});

  Sighting sighting;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    Quad quad;
    for (std::size_t k = 0; k < 4; ++k)
      quad[k] = (vector_of(corners[i][k]) + 0.5) / scale - 0.5 + vector_of(area.tl());
    const auto [entry, is_new] = sighting.emplace(ids[i], quad);
    if (glm::distance(centre_of(quad), centre_of(entry->second)) > shortest_side(quad))
      repeated_id = ids[i];
    if (!is_new && shortest_side(quad) > shortest_side(entry->second)) entry->second = quad;
  }
  Sighting exact;
  for (auto& [id, quad] : sighting) {
    const double cell = shortest_side(quad) / (cells + 2);
    const Quad rough = quad;
    for (glm::dvec2& corner : quad)
      corner = refined(grey, corner, std::max(0.9 * cell, 1.5 / scale)).value_or(corner);
    const double reach = std::clamp(0.55 * cell, 1.5, 3 / scale);
    std::optional<Quad> fitted =
        is_overexposed(grey, quad, reach) ? quad : fit_edges(grey, quad, reach);
    // Another marker close by can pull a corner away, or spoil an edge.
    if (!fitted && search == Search::photo && shows_cells(grey, rough, dictionary.draw(id)))
      fitted = fit_edges(grey, rough, reach).value_or(rough);
    if (fitted) exact[id] = quad = *fitted;
  }
  // The other markers are most likely cut by something that covers them.
  if (exact.size() >= 3 && 3 * exact.size() >= 2 * sighting.size()) return exact;
  return sighting;
}

// Adds a corner of the squares if it lies between two markers that are seen, and so is not covered.
void add_square_corner(const Board& board, const Sighting& sighting, const cv::Mat& grey,
                       glm::dvec2 place, Matches& matches) {
  std::vector<cv::Point2d> from;
  std::vector<cv::Point2d> to;
  for (const auto& [id, quad] : sighting) {
    const auto known = board.markers.find(id);
    if (known == board.markers.end() ||
        glm::distance(centre_of(known->second), place) > board.square_side)
      continue;
    for (std::size_t k = 0; k < 4; ++k) {
      from.push_back(point_of((known->second[k] - place) / board.square_side));
      to.push_back(point_of(quad[k]));
    }
  }
  const cv::Mat homography = from.size() == 8 ? cv::findHomography(from, to) : cv::Mat();
  if (homography.empty()) return;
  const glm::dvec2 guess(homography.at<double>(0, 2), homography.at<double>(1, 2));
  double room = infinity;
  for (const cv::Point2d& corner : to)
    room = std::min(room, glm::distance(guess, vector_of(corner)));
  if (const auto pixel = refined(grey, guess, 0.55 * room)) matches.add(place, *pixel);
}

}  // namespace

Sighting MarkerFinder::find(const cv::Mat& grey) {
  const cv::Rect whole({0, 0}, grey.size());
  Sighting found;
  // Now and then the whole picture is searched, for markers that have come out from under a cover.
  constexpr int whole_search_period = 15;
  if (!last_.empty() && ++frames_ % whole_search_period != 0) {
    std::vector<cv::Point2f> corners;
    for (const auto& [id, quad] : last_)
      std::ranges::transform(quad, std::back_inserter(corners), point_of);
    const cv::Rect box = cv::boundingRect(corners);
    const int margin = std::max(box.width, box.height) / 6 + grey.rows / 16;
    found =
        detect(grey, (box + cv::Size(2 * margin, 2 * margin) - cv::Point(margin, margin)) & whole,
               family_, Search::quick, repeated_id_);
  }
  if (found.empty() || found.size() * 4 < last_.size() * 3)
    found.merge(detect(grey, whole, family_, Search::thorough, repeated_id_));
  // Noise can keep a small marker from being read for a frame, though its edges are still where
  // they were.
  unread_frames_ = found.empty() ? unread_frames_ + 1 : 0;
  for (const auto& [id, quad] : unread_frames_ > 0 && unread_frames_ <= 3 ? last_ : Sighting{}) {
    if (const auto fitted = fit_edges(grey, quad, 2)) found[id] = *fitted;
  }
  return last_ = found;
}

Sighting find_in_photo(const cv::Mat& grey, const std::string& family) {
  std::optional<int> repeated_id;
  Sighting found = detect(grey, {{0, 0}, grey.size()}, family, Search::photo, repeated_id);
  // At this size, the smallest marker that OpenCV's defaults take has two pixels in a cell.
  constexpr double fine_pixels = 5 * max_pixels;
  if (static_cast<double>(grey.total()) > 1.5 * max_pixels)
    found.merge(
        detect(grey, {{0, 0}, grey.size()}, family, Search::photo, repeated_id, fine_pixels));
  return found;
}

Matches matches_of(const Board& board, const Sighting& sighting, const cv::Mat& grey) {
  Matches matches;
  for (int y = 1; y < board.squares.y; ++y) {
    for (int x = 1; x < board.squares.x; ++x)
      add_square_corner(board, sighting, grey, board.square_corner({x, y}), matches);
  }
  // More than two full rows cannot lie on or near one line.
  if (std::cmp_greater(matches.size(), 2 * std::max(board.squares.x, board.squares.y)))
    return matches;
  for (const auto& [id, quad] : sighting) {
    const auto known = board.markers.find(id);
    for (std::size_t k = 0; k < 4 && known != board.markers.end(); ++k)
      matches.add(known->second[k], quad[k]);
  }
  return matches;
}

Matches find_chessboard(const Board& board, const cv::Mat& grey) {
  const cv::Size inner(board.squares.x - 1, board.squares.y - 1);
  const double scale = std::min(std::sqrt(max_pixels / static_cast<double>(grey.total())), 1.0);
  if (std::min(grey.rows, grey.cols) * scale < 32) return {};
  cv::Mat small;
  cv::resize(grey, small, {}, scale, scale, cv::INTER_AREA);
  std::vector<cv::Point2f> corners;
  if (!cv::findChessboardCorners(
          small, inner, corners,
          cv::CALIB_CB_ADAPTIVE_THRESH | cv::CALIB_CB_NORMALIZE_IMAGE | cv::CALIB_CB_FAST_CHECK))
    return {};
  double pitch = infinity;
  for (std::size_t i = 1; i < corners.size(); ++i) {
    pitch = std::min(pitch, cv::norm(corners[i] - corners[i - 1]) / scale);
    if (std::cmp_greater_equal(i, inner.width))
      pitch = std::min(pitch, cv::norm(corners[i] - corners[i - inner.width]) / scale);
  }
  Matches matches;
  for (int i = 0; i < inner.area(); ++i) {
    const glm::dvec2 pixel = (vector_of(corners[i]) + 0.5) / scale - 0.5;
    matches.add(board.square_corner(glm::ivec2(i % inner.width, i / inner.width) + 1),
                refined(grey, pixel, 0.4 * pitch).value_or(pixel));
  }
  return matches;
}

std::vector<std::pair<std::string, std::vector<int>>> families_in(
    const std::vector<cv::Mat>& greys) {
  const std::vector<std::string>& families = widest_families();
  std::vector<std::pair<double, std::set<int>>> seen(families.size());
  parallel_for(families.size(), [&](std::size_t i) {
    // A pattern of few bits is the more likely to be an accident.
    const double weight = std::pow(dictionary_of(families[i]).cells(), 2);
    for (const cv::Mat& grey : greys) {
      for (const auto& [id, quad] : MarkerFinder(families[i]).find(grey)) {
        if ((weight == 16 && shortest_side(quad) < 20) ||
            !shows_cells(grey, quad, dictionary_of(families[i]).draw(id)))
          continue;
        seen[i].first += weight;
        seen[i].second.insert(id);
      }
    }
  });
  std::multimap<double, std::size_t, std::greater<>> order;
  for (std::size_t i = 0; i < families.size(); ++i) order.emplace(seen[i].first, i);
  std::vector<std::pair<std::string, std::vector<int>>> result;
  for (const auto& [score, i] : order) {
    if (score > 0.1 * order.begin()->first)
      result.emplace_back(families[i], std::vector(seen[i].second.begin(), seen[i].second.end()));
  }
  return result;
}

}  // namespace epipole::vision
