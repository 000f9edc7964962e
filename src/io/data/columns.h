#pragma once

#include <array>

#include "epipole/model.h"
#include "io/table.h"

namespace epipole {

using Column = std::optional<std::size_t>;

/// What the columns of a table of points mean. See docs/data.md.
struct PointColumns {
  using Triple = std::array<std::size_t, 3>;

  std::size_t x = 0;
  std::size_t y = 0;
  Column z{};
  /// Whether x and y are longitude and latitude.
  bool in_degrees = false;
  Column id{};
  Column radius{};
  std::optional<Triple> normal{};
  /// At most one of these four.
  std::optional<Triple> rgb{};
  Column colour{};
  Column value{};
  Column category{};
  /// They bring x, y, z and the radius to the unit of x, or to metres beside degrees.
  glm::dvec4 scales{1};
  /// Whether the first row under the header holds units, and no point.
  bool has_unit_row = false;
};

/// Whether a row with these name_key()s heads a table of points or of edges.
bool heads_data(const std::vector<std::string>& keys, const DataOptions& options);

/// Those of its two ends, if it is a table of edges.
std::optional<std::array<std::size_t, 2>> find_edge_columns(const Table& table);

/// Whether it has no named coordinates, and its rows begin with what could be two nodes' numbers.
bool could_be_edges(const Table& table);

/// `is_leica` is for a .pts file. Throws Error if they are in doubt, and OptionError if the options
/// name one that is not there.
PointColumns find_point_columns(const Table& table, const DataOptions& options, bool is_leica,
                                const Warn& warn);

/// Whether a row is 0, 1, 2 and so on, as pandas heads a table whose columns have no names.
bool counts_columns(Table::Cells cells);

}  // namespace epipole
