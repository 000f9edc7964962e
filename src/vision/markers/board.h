#pragma once

#include <array>
#include <glm/glm.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace epipole::vision {

/// A marker's top left, top right, bottom right and bottom left.
using Quad = std::array<glm::dvec2, 4>;

/// With these on each side, and its top towards +y.
Quad square_at(glm::dvec2 centre, double side, double radians = 0);
glm::dvec2 centre_of(const Quad& quad);

/// A flat sheet of markers. Places are metres from its middle: x to the right, y up the sheet, and
/// z out of it.
struct Board {
  /// Such as "6x6_250". If it is empty, the footage must tell.
  std::string family{};
  /// By id. If there are none, the footage must tell where markers of `marker_side` lie.
  std::map<int, Quad> markers{};
  double marker_side = 0;

  /// Of a ChArUco board or a chessboard: its squares, across and down, and their side.
  glm::ivec2 squares{0};
  double square_side = 0;
  /// Whether the top left square is white.
  bool begins_white = false;

  [[nodiscard]] bool is_chessboard() const { return marker_side == 0; }
  /// Of all that is printed.
  [[nodiscard]] glm::dvec2 size() const;
  /// Counted from the top left.
  [[nodiscard]] glm::dvec2 square_corner(glm::ivec2 corner) const;
  /// The black squares and the markers.
  [[nodiscard]] std::vector<Quad> printed_parts() const;
  /// Moves the markers so that their middle is the origin.
  void centre();
};

/// A board file, or a description as in docs/ar-markers.md. Throws OptionError, or Error for a bad
/// file.
Board parse_board(const std::string& text);

}  // namespace epipole::vision
