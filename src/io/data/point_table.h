#pragma once

#include <unordered_map>

#include "scene/model/cloud.h"

namespace epipole {

/// Holds the points of a table. Errors and warnings give the place and the cause, without a path.
struct PointTable {
  Cloud cloud;
  /// Finds a point by its id, or else by its row from 0. It is filled only for a graph.
  std::unordered_map<std::string, std::uint32_t> nodes;
};

/// Returns true for a table of edges. Warns of a table that is not headed as one, but could be one.
bool is_edge_table(std::string_view text, const Warn& warn = {});

/// `is_leica` is for a .pts file.
PointTable read_point_table(std::string_view text, const DataOptions& options, bool is_graph,
                            bool is_leica, const Warn& warn);

/// Adds a table's edges to the cloud. Throws Error for an edge that ends at an unknown node.
void read_edge_table(std::string_view text, PointTable& points);

}  // namespace epipole
