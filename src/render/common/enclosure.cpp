#include "render/common/enclosure.h"

#include <algorithm>
#include <tuple>

#include "base/disjoint_sets.h"
#include "base/parallel.h"
#include "scene/geometry/fans.h"

namespace epipole::staging {
namespace {

// Returns the box around the open edges, along which no other triangle runs the opposite way.
Box rim_of(const Mesh& mesh, const Places& numbered) {
  const std::vector<std::uint32_t>& places = numbered.of_vertex;
  std::vector<std::uint64_t> balances(numbered.count);
  // Around an inner vertex, each neighbour is added once and taken away once.
  const auto scrambled = [](std::uint64_t place) {
    place = (place + 1) * 0x9E3779B97F4A7C15U;
    return (place ^ place >> 29U) * 0xBF58476D1CE4E5B9U;
  };
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    for (std::size_t k = 0; k < 3; ++k) {
      const std::uint32_t from = places[mesh.indices[i + k]];
      const std::uint32_t to = places[mesh.indices[i + (k + 1) % 3]];
      balances[from] += scrambled(to);
      balances[to] -= scrambled(from);
    }
  }
  Box rim;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (balances[places[i]] != 0) rim.add(mesh.positions[i]);
  }
  return rim;
}

/// Records where a probing ray passes through a triangle.
struct Crossing {
  int ray;
  float depth;
  int inwards;  // This is 1 through a front, and -1 through a back.
};

// Adds the crossings of one triangle. The rays run along +z through whole x and y.
void add_crossings(const std::array<glm::dvec3, 3>& corners, int side, std::size_t& tries,
                   std::vector<Crossing>& crossings) {
  const auto& [a, b, c] = corners;
  const glm::ivec2 first = glm::ivec2(glm::min(a, glm::min(b, c)) + 1.0);
  const glm::ivec2 last = glm::ivec2(glm::max(a, glm::max(b, c)));
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x, ++tries) {
      const auto area = [ray = glm::dvec3(x, y, 0)](const glm::dvec3& from, const glm::dvec3& to) {
        return glm::cross(from - ray, to - ray).z;
      };
      const glm::dvec3 weights(area(b, c), area(c, a), area(a, b));
      const double sum = weights.x + weights.y + weights.z;
      if (!glm::all(glm::greaterThan(weights * sum, glm::dvec3(0)))) continue;
      crossings.push_back({y * (side + 1) + x,
                           static_cast<float>(glm::dot(weights, {a.z, b.z, c.z}) / sum),
                           sum < 0 ? 1 : -1});
    }
  }
}

// Returns whether the rays that pass beside the slab across `axis` always enter before they leave.
bool faces_outwards(const Mesh& mesh, const Box& bounds, const Box& slab, int axis) {
  const std::size_t triangles = mesh.indices.size() / 3;
  const int side = std::clamp(static_cast<int>(std::sqrt(triangles / 2)), 24, 400);
  // The odd offset keeps rays off the edges of regular meshes.
  const auto placed = [&, scale = static_cast<double>(side) /
                                  bounds.size()](const glm::dvec3& position) {
    const glm::dvec3 cell = (position - bounds.low) * scale;
    return glm::dvec3(cell[axis] + 0.3137, cell[(axis + 1) % 3] + 0.5931, cell[(axis + 2) % 3]);
  };
  std::vector<Crossing> crossings;
  std::size_t tries = 0;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](std::size_t k) { return placed(mesh.positions[mesh.indices[i + k]]); };
    add_crossings({corner(0), corner(1), corner(2)}, side, tries, crossings);
    if (tries > 32 * triangles) return false;  // Many large triangles are not worth the search.
  }
  std::ranges::sort(crossings, {}, [](const Crossing& crossing) {
    return std::tuple(crossing.ray, crossing.depth, crossing.inwards);
  });
  const double slab_first = slab.empty() ? 0 : placed(slab.low).x;
  const double slab_last = slab.empty() ? 0 : placed(slab.high).x;
  int inside = 0;
  std::size_t folds = 0;
  for (std::size_t i = 0; i + 1 < crossings.size(); ++i) {
    const int x = crossings[i].ray % (side + 1);
    if (x >= slab_first && x <= slab_last) continue;
    inside += crossings[i].inwards;
    if (inside >= 0) continue;
    // Scans have a few folds that are far thinner than a triangle.
    if (crossings[i + 1].depth - crossings[i].depth > 0.25F || ++folds > crossings.size() / 20'000)
      return false;
  }
  return true;
}

// Joins the triangles across each edge that just two of them share, so that solids which touch at
// a corner or along an edge stay apart.
DisjointSets pieces_of(const Mesh& mesh, const Places& places) {
  constexpr std::size_t most = 64;  // Every pair in a fan is tried, so larger fans are left out.
  const Fans fans(mesh, places);
  DisjointSets pieces(mesh.indices.size() / 3);
  std::array<std::uint32_t, most> after{};
  std::array<std::uint32_t, most> before{};
  for (std::size_t place = 0; place < fans.size(); ++place) {
    const auto fan = fans[place];
    if (fan.size() > most) continue;
    for (std::size_t i = 0; i < fan.size(); ++i) {
      const std::uint32_t* const corners = &mesh.indices[fan[i] - fan[i] % 3];
      after[i] = places.of_vertex[corners[(fan[i] + 1) % 3]];
      before[i] = places.of_vertex[corners[(fan[i] + 2) % 3]];
    }
    const auto arriving = std::span(before).first(fan.size());
    for (std::size_t i = 0; i < fan.size(); ++i) {
      const bool is_done = after[i] < place && fans[after[i]].size() <= most;
      if (is_done || std::ranges::count(arriving, after[i]) != 1) continue;
      pieces.join(fan[i] / 3, fan[std::ranges::find(arriving, after[i]) - arriving.begin()] / 3);
    }
  }
  return pieces;
}

// Returns whether a piece is inside out. However small or thin, such a piece has a negative volume.
bool has_inside_out_piece(const Mesh& mesh, const Places& places, const Box& slab, int axis) {
  DisjointSets pieces = pieces_of(mesh, places);
  const std::size_t triangles = mesh.indices.size() / 3;
  std::vector<double> volumes(triangles);
  std::vector<bool> leaves_slab(triangles);
  for (std::size_t i = 0; i < triangles; ++i) {
    const std::size_t piece = pieces.root(i);
    // Measuring from the slab closes an open piece there.
    glm::dvec3 origin = mesh.positions[mesh.indices[3 * piece]];
    if (!slab.empty()) origin[axis] = slab.centre()[axis];
    glm::dmat3 corners;
    for (int k = 0; k < 3; ++k) {
      const glm::dvec3 corner = mesh.positions[mesh.indices[3 * i + k]];
      if (corner[axis] < slab.low[axis] || corner[axis] > slab.high[axis])
        leaves_slab[piece] = true;
      corners[k] = corner - origin;
    }
    volumes[piece] += glm::determinant(corners);
  }
  for (std::size_t i = 0; i < triangles; ++i) {
    if (volumes[i] < 0 && leaves_slab[i]) return true;
  }
  return false;
}

}  // namespace

std::optional<Box> find_opening(const Mesh& mesh, const Box& bounds) {
  constexpr std::size_t worth_a_search = 1024;
  if (mesh.indices.size() < 3 * worth_a_search ||
      glm::any(glm::equal(bounds.size(), glm::dvec3(0))))
    return std::nullopt;
  const Places places(mesh);
  const Box rim = rim_of(mesh, places);
  Box slab;
  int axis = 0;
  if (!rim.empty()) {
    const glm::dvec3 part = rim.size() / bounds.size();
    axis = part.x <= std::min(part.y, part.z) ? 0 : (part.y <= part.z ? 1 : 2);
    constexpr double max_slab_share = 0.25;
    if (part[axis] > max_slab_share) return std::nullopt;
    slab = bounds;
    slab.low[axis] = rim.low[axis];
    slab.high[axis] = rim.high[axis];
  }
  std::array<bool, 2> passed{};
  parallel_for(passed.size(), [&](std::size_t test) {
    passed[test] = test == 0 ? faces_outwards(mesh, bounds, slab, axis)
                             : !has_inside_out_piece(mesh, places, slab, axis);
  });
  return passed[0] && passed[1] ? std::optional(slab) : std::nullopt;
}

}  // namespace epipole::staging
