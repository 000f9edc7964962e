#pragma once

#include <functional>

#include "epipole/scene.h"

namespace epipole {

/// Halves edges until none is longer than `longest` metres in the world, without opening cracks.
/// Returns the draw's own mesh if nothing is that long.
std::shared_ptr<const Mesh> tessellate(const Draw& draw, double longest);

/// Returns an upper estimate of the number of triangles that tessellate() would add.
double added_triangles(const Draw& draw, double longest);

/// Halves each edge for which `wanted` holds, given its two vertices in either order. New vertices
/// come after the old ones. Returns null if no edge is wanted.
std::shared_ptr<const Mesh> halve_edges(
    const Mesh& mesh, const std::function<bool(std::uint32_t, std::uint32_t)>& wanted);

/// Returns an edge length for tessellate() that is at least `shortest`, and adds a bounded number
/// of triangles.
double edge_limit(const std::vector<Draw>& draws, double shortest);

}  // namespace epipole
