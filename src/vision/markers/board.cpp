#include "vision/markers/board.h"

#include <filesystem>

#include <numbers>
#include "base/fail.h"
#include "base/geometry.h"
#include "base/text.h"
#include "vision/markers/families.h"
#include "vision/markers/storage.h"

namespace epipole::vision {
namespace {

using Fields = std::vector<std::string_view>;

glm::ivec2 parse_grid(std::string_view text, int least) {
  const Fields parts = split(text, "xX");
  glm::ivec2 grid(0);
  for (int k = 0; k < 2; ++k) {
    const double count = parts.size() == 2 ? parse_number(parts[k]).value_or(0) : 0;
    if (count < least || count > 100 || count != std::floor(count))
      fail<OptionError>("'{}' should be two counts from {} to 100, such as 5x7", text, least);
    grid[k] = static_cast<int>(count);
  }
  return grid;
}

int parse_id(std::string_view text) {
  const double id = parse_number(text).value_or(-1);
  if (id < 0 || id > 1e6 || id != std::floor(id))
    fail<OptionError>("'{}' is no marker's number", text);
  return static_cast<int>(id);
}

Box bounds_of(const std::vector<Quad>& quads) {
  Box box;
  for (const Quad& quad : quads) {
    for (const glm::dvec2& corner : quad) box.add({corner, 0});
  }
  return box;
}

bool is_black(const Board& board, glm::ivec2 square) {
  return ((square.x + square.y) % 2 == 0) != board.begins_white;
}

glm::dvec2 square_centre(const Board& board, glm::ivec2 square) {
  return (board.square_corner(square) + board.square_corner(square + 1)) / 2.0;
}

Board make_charuco(const Fields& fields) {
  Board board{.family = fields.size() > 4 ? family_named(fields[4]) : "",
              .marker_side = parse_length(fields[3]),
              .squares = parse_grid(fields[1], 2),
              .square_side = parse_length(fields[2])};
  if (board.marker_side >= board.square_side)
    fail<OptionError>("the square's side comes first, and must be larger than the marker's");
  if (fields.size() > 5) {
    find_name("pattern", fields[5], {"legacy"});
    board.begins_white = board.squares.y % 2 == 0;
  }
  for (int y = 0; y < board.squares.y; ++y) {
    for (int x = 0; x < board.squares.x; ++x) {
      if (!is_black(board, {x, y}))
        board.markers.emplace(board.markers.size(),
                              square_at(square_centre(board, {x, y}), board.marker_side));
    }
  }
  return board;
}

Board make_grid(const Fields& fields) {
  Board board{.family = fields.size() > 4 ? family_named(fields[4]) : "",
              .marker_side = parse_length(fields[2])};
  const glm::ivec2 grid = parse_grid(fields[1], 1);
  const double pitch = board.marker_side + parse_length(fields[3]);
  const int first = fields.size() > 5 ? parse_id(fields[5]) : 0;
  for (int i = 0; i < grid.x * grid.y; ++i)
    board.markers[first + i] =
        square_at(glm::dvec2(glm::ivec2(i % grid.x, -(i / grid.x))) * pitch, board.marker_side);
  board.centre();
  return board;
}

Board make_loose(const Fields& fields, const char* usual_family) {
  Board board{.family = fields.size() > 2 ? family_named(fields[2]) : usual_family,
              .marker_side = parse_length(fields[1])};
  if (fields.size() > 3) board.markers[parse_id(fields[3])] = square_at({0, 0}, board.marker_side);
  return board;
}

Board parse_description(const Fields& fields) {
  if (fields.size() == 1) return {.marker_side = parse_length(fields[0])};
  const std::size_t kind = find_name("kind of marker", fields[0],
                                     {"charuco", "grid", "chessboard", "aruco", "apriltag"});
  constexpr std::array forms{"charuco:5x7:0.04:0.02:6x6_250", "grid:4x5:0.04:0.01:6x6_250",
                             "chessboard:9x6:0.025", "aruco:0.05:6x6_250:23",
                             "apriltag:0.05:36h11:0"};
  constexpr std::array<std::pair<std::size_t, std::size_t>, 5> counts{
      {{4, 6}, {4, 6}, {3, 3}, {2, 4}, {2, 4}}};
  if (fields.size() < counts[kind].first || fields.size() > counts[kind].second)
    fail<OptionError>("it should read like {}", forms[kind]);
  if (kind == 0) return make_charuco(fields);
  if (kind == 1) return make_grid(fields);
  if (kind == 2)
    return {.squares = parse_grid(fields[1], 3) + 1, .square_side = parse_length(fields[2])};
  return make_loose(fields, kind == 3 ? "" : "36h11");
}

Quad quad_of(const cv::FileNode& marker) {
  const std::vector<double> numbers = numbers_of(field_of(marker, "corners"));
  if (numbers.size() != 12) fail("each marker needs four 'corners' of x, y and z");
  Quad quad;
  for (std::size_t k = 0; k < 4; ++k) {
    quad[k] = {numbers[3 * k], numbers[3 * k + 1]};
    if (numbers[3 * k + 2] != 0) fail("the board must be flat, with z = 0");
  }
  // A file may count y up or down the sheet; the order of the corners tells which.
  if (glm::determinant(glm::dmat2(quad[1] - quad[0], quad[3] - quad[0])) > 0) {
    for (glm::dvec2& corner : quad) corner.y = -corner.y;
  }
  return quad;
}

// Reads a board in the form that the ArUco library writes.
Board board_of(const cv::FileNode& top) {
  const cv::FileNode list = field_of(top, "aruco_bc_markers");
  if (!list.isSeq() || list.begin() == list.end())
    fail("a board file needs a list of 'aruco_bc_markers'");
  if (numbers_of(field_of(top, "aruco_bc_mInfoType")) == std::vector{0.0})
    fail("its corners are in pixels; convert them to metres, and set 'aruco_bc_mInfoType' to 1");
  if (const std::vector<double> count = numbers_of(field_of(top, "aruco_bc_nmarkers"));
      !count.empty() && count[0] != static_cast<double>(list.size()))
    fail("it promises {} markers, and has {}", count[0], list.size());
  Board board;
  if (const cv::FileNode name = field_of(top, "aruco_bc_dict"); !name.empty())
    board.family = lower_case(name.string()) == "aruco" ? "original" : family_named(name.string());
  for (const cv::FileNode& marker : list) {
    if (!field_of(marker, "id").isInt()) fail("each marker needs a whole number as its 'id'");
    const int id = field_of(marker, "id");
    const Quad quad = quad_of(marker);
    const double side = glm::distance(quad[0], quad[1]);
    if (side < 1e-3 || side > 10 ||
        std::abs(glm::distance(quad[1], quad[3]) / side - std::numbers::sqrt2) > 0.1)
      fail("marker {} is not a square of 0.001 to 10 metres", id);
    if (!board.markers.emplace(id, quad).second) fail("marker {} is given twice", id);
    board.marker_side = side;
  }
  board.centre();
  return board;
}

}  // namespace

Quad square_at(glm::dvec2 centre, double side, double radians) {
  const glm::dvec2 right = glm::dvec2(std::cos(radians), std::sin(radians)) * side / 2.0;
  const glm::dvec2 up(-right.y, right.x);
  return {centre - right + up, centre + right + up, centre + right - up, centre - right - up};
}

glm::dvec2 centre_of(const Quad& quad) { return (quad[0] + quad[1] + quad[2] + quad[3]) / 4.0; }

glm::dvec2 Board::square_corner(glm::ivec2 corner) const {
  return (glm::dvec2(corner) - glm::dvec2(squares) / 2.0) * glm::dvec2(square_side, -square_side);
}

std::vector<Quad> Board::printed_parts() const {
  std::vector<Quad> parts;
  for (int y = 0; y < squares.y; ++y) {
    for (int x = 0; x < squares.x; ++x) {
      if (is_black(*this, {x, y}))
        parts.push_back(square_at(square_centre(*this, {x, y}), square_side));
    }
  }
  for (const auto& [id, quad] : markers) parts.push_back(quad);
  return parts;
}

glm::dvec2 Board::size() const { return bounds_of(printed_parts()).size(); }

void Board::centre() {
  const glm::dvec2 middle = bounds_of(printed_parts()).centre();
  for (auto& [id, quad] : markers) {
    for (glm::dvec2& corner : quad) corner -= middle;
  }
}

Board parse_board(const std::string& text) {
  Board board;
  std::error_code ignored;
  const bool begins_with_digit = text.find_first_of("0123456789.") == 0 &&
                                 text.find('/') == std::string::npos &&
                                 text.find_first_not_of("0123456789.,cmCMin ") == std::string::npos;
  if (std::filesystem::exists(text, ignored) ||
      (text.find(':') == std::string::npos && !begins_with_digit)) {
    read_storage(text, [&](const cv::FileNode& top) { board = board_of(top); });
  } else {
    board = within(fmt::format("the marker '{}'", text),
                   [&] { return parse_description(split(text, ":")); });
  }
  if (!board.family.empty() && !board.markers.empty() &&
      board.markers.rbegin()->first >= dictionary_of(board.family).marker_count())
    fail<OptionError>("{}: the family {} has no marker {}", text, board.family,
                      board.markers.rbegin()->first);
  return board;
}

}  // namespace epipole::vision
