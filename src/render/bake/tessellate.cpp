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

// Far from its origin, a mesh may have no float between two ends.
bool can_be_halved(glm::vec3 a, glm::vec3 b) {
  return glm::distance(a, b) >= 1e-5F * glm::length(a * 0.5F + b * 0.5F);
}

// Returns whether a triangle is to be halved. If so, it is turned so that its longest edge runs
// from the first corner to the second.
bool turn_for_halving(const Mesh& mesh, const glm::dmat3& linear, double longest,
                      Corners& corners) {
  const std::array<double, 3> squares = edge_squares(mesh, linear, corners);
  if (longest_of(squares) <= longest) return false;
  std::ranges::rotate(corners,
                      corners.begin() + (std::ranges::max_element(squares) - squares.begin()));
  return can_be_halved(mesh.positions[corners[0]], mesh.positions[corners[1]]);
}

// Builds a mesh with the vertices of another, and with the midpoints of some of its edges.
class Halver {
 public:
  explicit Halver(const Mesh& source) : mesh_(std::make_shared<Mesh>(source)) {
    mesh_->indices.clear();
  }

  [[nodiscard]] const std::shared_ptr<Mesh>& mesh() const { return mesh_; }

  // Adds the pieces of a triangle. `turn` works as turn_for_halving() does. Whether it halves an
  // edge must depend on that edge alone, so that the edge's two triangles agree.
  template <class Turn>
  void add(const Corners& triangle, Turn turn) {
    open_.push_back(triangle);
    while (!open_.empty()) {
      Corners corners = open_.back();
      open_.pop_back();
      if (!turn(corners)) {
        mesh_->indices.insert(mesh_->indices.end(), corners.begin(), corners.end());
        continue;
      }
      const auto [a, b, c] = corners;
      const std::uint32_t middle = midpoint(a, b);
      open_.push_back({middle, b, c});
      open_.push_back({a, middle, c});
    }
  }

 private:
  std::uint32_t midpoint(std::uint32_t a, std::uint32_t b) {
    const auto [middle, is_new] = midpoints_.try_emplace(
        std::uint64_t{std::min(a, b)} << 32U | std::max(a, b), mesh_->positions.size());
    if (!is_new) return middle->second;
    for_each_attribute(
        *mesh_, [&](auto& values) { values.push_back(values[a] * 0.5F + values[b] * 0.5F); });
    glm::vec3& normal = mesh_->normals.back();
    normal = glm::dot(normal, normal) > 1e-6F ? glm::normalize(normal) : mesh_->normals[a];
    return middle->second;
  }

  std::shared_ptr<Mesh> mesh_;
  std::unordered_map<std::uint64_t, std::uint32_t> midpoints_;
  std::vector<Corners> open_;
};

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
  Halver halver(*draw.mesh);
  const glm::dmat3 linear = draw.world_from_mesh;
  const auto& indices = draw.mesh->indices;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    halver.add({indices[i], indices[i + 1], indices[i + 2]}, [&](Corners& corners) {
      return turn_for_halving(*halver.mesh(), linear, longest, corners);
    });
  }
  return halver.mesh();
}

std::shared_ptr<const Mesh> halve_edges(const Mesh& mesh, std::vector<std::uint8_t> marks) {
  const auto& indices = mesh.indices;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (marks[i] != 0 && !can_be_halved(mesh.positions[indices[i]],
                                        mesh.positions[indices[i % 3 == 2 ? i - 2 : i + 1]]))
      marks[i] = 0;
  }
  if (std::ranges::count(marks, 1) == 0) return nullptr;
  Halver halver(mesh);
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    if (marks[i] + marks[i + 1] + marks[i + 2] == 0) {
      halver.mesh()->indices.insert(halver.mesh()->indices.end(), &indices[i], &indices[i] + 3);
      continue;
    }
    const auto is_marked = [&](std::uint32_t from, std::uint32_t to) {
      for (std::size_t k = 0; k < 3; ++k) {
        if (indices[i + k] == from && indices[i + (k + 1) % 3] == to) return marks[i + k] != 0;
      }
      return false;
    };
    // The longest edge is halved first, which keeps the pieces compact.
    halver.add({indices[i], indices[i + 1], indices[i + 2]}, [&](Corners& corners) {
      std::array<double, 3> squares = edge_squares(*halver.mesh(), glm::dmat3(1), corners);
      for (std::size_t k = 0; k < 3; ++k) {
        if (!is_marked(corners[k], corners[(k + 1) % 3])) squares[k] = 0;
      }
      auto* const longest = std::ranges::max_element(squares);
      std::ranges::rotate(corners,
                          corners.begin() + (*longest > 0 ? longest - squares.begin() : 0));
      return *longest > 0;
    });
  }
  return halver.mesh();
}

double edge_limit(const std::vector<Draw>& draws, double shortest) {
  constexpr double max_added = 400'000;
  for (double longest = shortest;; longest *= 1.5) {
    double added = 0;
    for (const Draw& draw : draws) added += added_triangles(draw, longest);
    if (added <= max_added) return longest;
  }
}

}  // namespace epipole
