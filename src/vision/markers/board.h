#pragma once

#include <array>
#include <glm/glm.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace epipole::vision {

/// A Quad lists a marker's corners: top left, top right, bottom right and bottom left.
using Quad = std::array<glm::dvec2, 4>;

/// Returns a square of this side, turned by `radians`. Unturned, its top is towards +y.
Quad square_at(glm::dvec2 centre, double side, double radians = 0);
glm::dvec2 centre_of(const Quad& quad);

/// Describes a flat sheet of markers. Places are metres from its middle: x to the right, y up the
/// sheet, and z out of it.
struct Board {
  /// The family of markers, such as "6x6_250". If it is empty, it is found from the footage.
  std::string family{};
  /// The markers by their ids. If there are none, the footage must show where markers of
  /// `marker_side` lie.
  std::map<int, Quad> markers{};
  double marker_side = 0;

  /// A ChArUco board or a chessboard has this many squares across and down, each `square_side`
  /// wide.
  glm::ivec2 squares{0};
  double square_side = 0;
  /// This is true if the top left square is white.
  bool begins_white = false;

  [[nodiscard]] bool is_chessboard() const { return marker_side == 0; }
  /// Returns the size of all that is printed.
  [[nodiscard]] glm::dvec2 size() const;
  /// Returns the place of a corner of the squares. Corners are counted from the top left.
  [[nodiscard]] glm::dvec2 square_corner(glm::ivec2 corner) const;
  /// Returns the black squares and the markers.
  [[nodiscard]] std::vector<Quad> printed_parts() const;
  /// Moves the markers so that their middle is the origin.
  void centre();
};

/// Reads a board file, or a description as in docs/using/ar-markers.md. Throws OptionError, or
/// Error for a bad file.
Board parse_board(const std::string& text);

}  // namespace epipole::vision
