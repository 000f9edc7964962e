#pragma once

#include "epipole/scene.h"

namespace epipole {

/// Halves edges until none is longer than `longest` metres in the world, without opening cracks.
/// Returns the draw's own mesh if nothing is that long.
std::shared_ptr<const Mesh> tessellate(const Draw& draw, double longest);

/// Returns an upper estimate of the number of triangles that tessellate() would add.
double added_triangles(const Draw& draw, double longest);

/// Halves the marked edges. Each corner has a mark for the edge to the next one, and an edge's
/// triangles must agree. New vertices come after the old ones. Returns null if no edge is halved.
std::shared_ptr<const Mesh> halve_edges(const Mesh& mesh, std::vector<std::uint8_t> marks);

/// Returns an edge length for tessellate() that is at least `shortest`, and adds a bounded number
/// of triangles.
double edge_limit(const std::vector<Draw>& draws, double shortest);

}  // namespace epipole
