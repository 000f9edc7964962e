#pragma once

#include <vector>

#include "epipole/scene.h"

namespace epipole {

/// A facet is a flat, connected set of one draw's triangles that face the same way.
struct Facet {
  std::size_t draw = 0;
  std::vector<std::uint32_t> triangles{};
  /// A twin has a reversed copy, with another look, in the same place.
  bool is_twin = false;
  /// The facet lies on others, and must stand this many metres off them to show whole.
  double lift = 0;

  bool operator==(const Facet&) const = default;
};

/// Finds the facets that lie in one another and look different, where depth cannot tell which is
/// in front. Of two such facets, a see-through one goes on top, or else the smaller one, or else
/// the later one. Scans, and scenes of very many draws or triangles, are not searched.
std::vector<Facet> find_overlaps(const std::vector<Draw>& draws);

/// Returns whether what lies behind a surface may show through it, other than through holes.
bool is_see_through(const Material& material);

}  // namespace epipole
