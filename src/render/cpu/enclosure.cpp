#include "render/cpu/enclosure.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <tuple>

namespace epipole::cpu {
namespace {

// The box around the edges that no other triangle runs along the opposite way.
Box rim_of(const Mesh& mesh) {
  // Places are compared by their bytes, and adding 0 turns -0 into 0.
  std::vector<glm::vec3> positions = mesh.positions;
  for (glm::vec3& position : positions) position += 0.0F;
  std::vector<std::uint32_t> places(positions.size());
  std::vector<std::uint64_t> balances(meshopt_generateVertexRemap(
      places.data(), nullptr, places.size(), positions.data(), places.size(), sizeof(glm::vec3)));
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

struct Crossing {
  int ray;
  float depth;
  int inwards;  // 1 through a front, and -1 through a back.
};

// Rays run along +z through whole x and y.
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

// Whether rays that run beside the slab across `axis` always enter before they leave.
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

}  // namespace

std::optional<Box> find_opening(const Mesh& mesh, const Box& bounds) {
  constexpr std::size_t worth_a_search = 1024;
  if (mesh.indices.size() < 3 * worth_a_search ||
      glm::any(glm::equal(bounds.size(), glm::dvec3(0))))
    return std::nullopt;
  const Box rim = rim_of(mesh);
  Box slab;
  int axis = 0;
  if (!rim.empty()) {
    const glm::dvec3 part = rim.size() / bounds.size();
    axis = part.x <= std::min(part.y, part.z) ? 0 : (part.y <= part.z ? 1 : 2);
    if (part[axis] > 0.25) return std::nullopt;
    slab = bounds;
    slab.low[axis] = rim.low[axis];
    slab.high[axis] = rim.high[axis];
  }
  return faces_outwards(mesh, bounds, slab, axis) ? std::optional(slab) : std::nullopt;
}

}  // namespace epipole::cpu
