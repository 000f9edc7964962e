#include "render/bake/tessellate.h"

#include <algorithm>
#include <glm/glm.hpp>
#include <unordered_map>

#include "scene/mesh_repair.h"

namespace epipole {
namespace {

using Corners = std::array<std::uint32_t, 3>;

// Turns the corners so that the longest edge runs from the first to the second.
double longest_edge_first(const Mesh& mesh, const glm::dmat3& linear, Corners& corners) {
  std::array<double, 3> squares{};
  for (std::size_t k = 0; k < 3; ++k) {
    const glm::dvec3 edge = linear * (glm::dvec3(mesh.positions[corners[(k + 1) % 3]]) -
                                      glm::dvec3(mesh.positions[corners[k]]));
    squares[k] = glm::dot(edge, edge);
  }
  const auto longest = std::ranges::max_element(squares);
  std::ranges::rotate(corners, corners.begin() + (longest - squares.begin()));
  return std::sqrt(*longest);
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
  double count = 0;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    Corners corners{mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]};
    const double pieces = longest_edge_first(mesh, draw.world_from_mesh, corners) / longest;
    if (pieces > 1) count += 2 * pieces * pieces;
  }
  return count;
}

std::shared_ptr<const Mesh> tessellate(const Draw& draw, double longest) {
  if (added_triangles(draw, longest) == 0) return draw.mesh;
  auto mesh = std::make_shared<Mesh>(*draw.mesh);
  mesh->indices.clear();
  // Whether an edge is halved depends on that edge alone, so its two triangles always agree.
  std::unordered_map<std::uint64_t, std::uint32_t> midpoints;
  std::vector<Corners> open;
  const auto& indices = draw.mesh->indices;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    open.push_back({indices[i], indices[i + 1], indices[i + 2]});
    while (!open.empty()) {
      Corners corners = open.back();
      open.pop_back();
      const bool short_enough = longest_edge_first(*mesh, draw.world_from_mesh, corners) <= longest;
      const auto [a, b, c] = corners;
      // Far from its origin, a mesh may have no float between two ends.
      const glm::vec3 halfway = mesh->positions[a] * 0.5F + mesh->positions[b] * 0.5F;
      const float gap = glm::distance(mesh->positions[a], mesh->positions[b]);
      if (short_enough || gap < 1e-5F * glm::length(halfway)) {
        mesh->indices.insert(mesh->indices.end(), corners.begin(), corners.end());
        continue;
      }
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
