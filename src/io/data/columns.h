#pragma once

#include <array>

#include "epipole/model.h"
#include "io/table.h"
#include "scene/model/cloud.h"

namespace epipole {

using Column = std::optional<std::size_t>;

/// Says what the columns of a table of points mean. See docs/using/data.md.
struct PointColumns {
  using Triple = std::array<std::size_t, 3>;

  std::size_t x = 0;
  std::size_t y = 0;
  Column z{};
  /// This is true if x and y are longitude and latitude.
  bool in_degrees = false;
  Column id{};
  Column label{};
  Column radius{};
  std::optional<Triple> normal{};
  /// At most one of these four is set.
  std::optional<Triple> rgb{};
  Column colour{};
  Column value{};
  Column category{};
  /// These factors bring x, y, z and the radius to the unit of x, or to metres if x is in degrees.
  glm::dvec4 scales{1};
  /// This is true if the first row under the header holds units, and no point.
  bool has_unit_row = false;
  TableAxes axes{};
  /// The unit of the coordinates, if it is a length.
  std::string unit{};
  /// The title of the values or the categories.
  std::string legend_title{};
};

/// Returns true if a row with these name_key()s heads a table of points or of edges.
bool heads_data(const std::vector<std::string>& keys, const DataOptions& options);

/// Returns the columns of an edge's two ends, if this is a table of edges.
std::optional<std::array<std::size_t, 2>> find_edge_columns(const Table& table);

/// Returns true if the table has no named coordinates, and its rows begin with what could be two
/// nodes' numbers.
bool could_be_edges(const Table& table);

/// Works out what each column means. `is_leica` is for a .pts file. Throws Error if the columns are
/// in doubt, and OptionError if the options name one that is not there.
PointColumns find_point_columns(const Table& table, const DataOptions& options, bool is_leica,
                                const Warn& warn);

/// Returns true if a row is 0, 1, 2 and so on, as pandas heads a table whose columns have no names.
bool counts_columns(Table::Cells cells);

}  // namespace epipole
