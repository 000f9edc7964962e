#include "render/bake/tessellate.h"

#include <algorithm>
#include <glm/glm.hpp>
#include <numeric>
#include <unordered_map>

#include "base/parallel.h"
#include "scene/geometry/mesh_repair.h"

namespace epipole {
namespace {

using Corners = std::array<std::uint32_t, 3>;

// Returns the squared length of the edge from each corner to the next.
std::array<double, 3> edge_squares(const Mesh& mesh, const glm::dmat3& linear,
                                   const Corners& corners) {
  const auto square = [&](std::size_t from, std::size_t to) {
    const glm::dvec3 edge = linear * (glm::dvec3(mesh.positions[corners[to]]) -
                                      glm::dvec3(mesh.positions[corners[from]]));
    return glm::dot(edge, edge);
  };
  return {square(0, 1), square(1, 2), square(2, 0)};
}

double longest_of(const std::array<double, 3>& squares) {
  return std::sqrt(std::ranges::max(squares));
}

// Returns whether a triangle is to be halved. If so, it is turned so that its longest edge runs
// from the first corner to the second.
bool turn_for_halving(const Mesh& mesh, const glm::dmat3& linear, double longest,
                      Corners& corners) {
  const std::array<double, 3> squares = edge_squares(mesh, linear, corners);
  if (longest_of(squares) <= longest) return false;
  std::ranges::rotate(corners,
                      corners.begin() + (std::ranges::max_element(squares) - squares.begin()));
  const glm::vec3 a = mesh.positions[corners[0]];
  const glm::vec3 b = mesh.positions[corners[1]];
  // Far from its origin, a mesh may have no float between two ends.
  return glm::distance(a, b) >= 1e-5F * glm::length(a * 0.5F + b * 0.5F);
}

std::uint32_t add_midpoint(Mesh& mesh, std::uint32_t a, std::uint32_t b) {
  for_each_attribute(mesh,
                     [&](auto& values) { values.push_back(values[a] * 0.5F + values[b] * 0.5F); });
  glm::vec3& normal = mesh.normals.back();
  normal = glm::dot(normal, normal) > 1e-6F ? glm::normalize(normal) : mesh.normals[a];
  return static_cast<std::uint32_t>(mesh.positions.size() - 1);
}

}  // namespace

double added_triangles(const Draw& draw, double longest) {
  const Mesh& mesh = *draw.mesh;
  const glm::dmat3 linear = draw.world_from_mesh;
  // The shares have a fixed size, so that the sum is the same on any number of threads.
  constexpr std::size_t share = std::size_t{3} * 16'384;
  std::vector<double> counts((mesh.indices.size() + share - 1) / share);
  parallel_for(counts.size(), [&](std::size_t k) {
    double count = 0;
    for (std::size_t i = k * share; i < std::min((k + 1) * share, mesh.indices.size()); i += 3) {
      const Corners corners{mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]};
      const double pieces = longest_of(edge_squares(mesh, linear, corners)) / longest;
      if (pieces > 1) count += 2 * pieces * pieces;
    }
    counts[k] = count;
  });
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

std::shared_ptr<const Mesh> tessellate(const Draw& draw, double longest) {
  if (added_triangles(draw, longest) == 0) return draw.mesh;
  auto mesh = std::make_shared<Mesh>(*draw.mesh);
  mesh->indices.clear();
  // Whether an edge is halved depends on that edge alone, so its two triangles always agree.
  std::unordered_map<std::uint64_t, std::uint32_t> midpoints;
  std::vector<Corners> open;
  const glm::dmat3 linear = draw.world_from_mesh;
  const auto& indices = draw.mesh->indices;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    open.push_back({indices[i], indices[i + 1], indices[i + 2]});
    while (!open.empty()) {
      Corners corners = open.back();
      open.pop_back();
      if (!turn_for_halving(*mesh, linear, longest, corners)) {
        mesh->indices.insert(mesh->indices.end(), corners.begin(), corners.end());
        continue;
      }
      const auto [a, b, c] = corners;
      const auto [middle, added] =
          midpoints.try_emplace(std::uint64_t{std::min(a, b)} << 32U | std::max(a, b));
      if (added) middle->second = add_midpoint(*mesh, a, b);
      open.push_back({middle->second, b, c});
      open.push_back({a, middle->second, c});
    }
  }
  return mesh;
}

}  // namespace epipole
