#pragma once

#include <unordered_map>

#include "scene/model/cloud.h"

namespace epipole {

/// The points of a table. Errors and warnings give the place and the cause, without a path.
struct PointTable {
  Cloud cloud;
  /// By their ids, or else by their rows from 0. Kept only for a graph.
  std::unordered_map<std::string, std::uint32_t> nodes;
};

/// Warns of one that is not headed as such, but could be.
bool is_edge_table(std::string_view text, const Warn& warn = {});

/// `is_leica` is for a .pts file.
PointTable read_point_table(std::string_view text, const DataOptions& options, bool is_graph,
                            bool is_leica, const Warn& warn);

/// Adds a table's edges to the cloud. Throws Error for one that ends at an unknown node.
void read_edge_table(std::string_view text, PointTable& points);

}  // namespace epipole
