#pragma once

#include <opencv2/core.hpp>

#include "vision/markers/board.h"

namespace epipole::vision {

/// Pairs points of a board with the pixels at which one picture shows them.
struct Matches {
  std::vector<glm::dvec2> places;
  std::vector<glm::dvec2> pixels;

  [[nodiscard]] std::size_t size() const { return places.size(); }
  void add(glm::dvec2 place, glm::dvec2 pixel) {
    places.push_back(place);
    pixels.push_back(pixel);
  }
};

/// A sighting holds the corners of a picture's markers, by id. If two share an id, it has the
/// larger.
using Sighting = std::map<int, Quad>;

/// Finds one family's markers in frame after frame. It looks first where they were last.
class MarkerFinder {
 public:
  explicit MarkerFinder(std::string family) : family_(std::move(family)) {}

  /// Returns the markers in a frame, with their corners refined to a fraction of a pixel.
  Sighting find(const cv::Mat& grey);
  /// Returns the id of a marker that has been seen in two places at once, if any has.
  [[nodiscard]] std::optional<int> repeated_id() const { return repeated_id_; }

 private:
  std::string family_;
  Sighting last_;
  std::optional<int> repeated_id_;
  std::int64_t frames_ = 0;
  std::int64_t unread_frames_ = 0;
};

/// Finds the markers of a single picture. It takes longer than a MarkerFinder, and finds smaller
/// ones.
Sighting find_in_photo(const cv::Mat& grey, const std::string& family);

/// Matches the corners of the board's markers. On a ChArUco board it uses the squares' corners,
/// which are more exact, if there are enough.
Matches matches_of(const Board& board, const Sighting& sighting, const cv::Mat& grey);

/// Finds all of a chessboard's inner corners, or none.
Matches find_chessboard(const Board& board, const cv::Mat& grey);

/// Returns the families that the pictures show, with their ids, the best seen first.
std::vector<std::pair<std::string, std::vector<int>>> families_in(
    const std::vector<cv::Mat>& greys);

}  // namespace epipole::vision
