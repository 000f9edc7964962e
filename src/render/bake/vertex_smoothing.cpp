#include "render/bake/vertex_smoothing.h"

#include <algorithm>
#include <glm/glm.hpp>
#include <numeric>
#include <utility>

#include "render/shading/scalar_formulas.h"
#include "scene/geometry/fans.h"

namespace epipole {
namespace {

// A vertex counts for this much, beside all of its neighbours together.
constexpr float own_weight = 0.7F;

// Returns, for each vertex, the first one in its place whose normal is within about 55 degrees.
std::vector<std::uint32_t> welded_vertices(const Mesh& mesh) {
  constexpr std::uint32_t none = ~0U;
  const Places places(mesh);
  // The first vertices of each place are linked in a list.
  std::vector<std::uint32_t> heads(places.count, none);
  std::vector<std::uint32_t> next(mesh.positions.size());
  std::vector<std::uint32_t> welded(mesh.positions.size());
  for (std::uint32_t v = 0; v < welded.size(); ++v) {
    std::uint32_t& head = heads[places.of_vertex[v]];
    std::uint32_t other = head;
    while (other != none && glm::dot(mesh.normals[v], mesh.normals[other]) < 0.55F)
      other = next[other];
    if (other == none) next[v] = std::exchange(head, v);
    welded[v] = other == none ? v : other;
  }
  return welded;
}

// Returns Floater's mean value weights: for each corner, those of the next corner and the one
// after.
std::vector<glm::vec2> mean_value_weights(const Mesh& mesh) {
  std::vector<glm::vec2> weights(mesh.indices.size());
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](std::size_t k) {
      return glm::dvec3(mesh.positions[mesh.indices[i + k % 3]]);
    };
    const std::array sides{glm::distance(corner(0), corner(1)), glm::distance(corner(1), corner(2)),
                           glm::distance(corner(2), corner(0))};
    const double half = (sides[0] + sides[1] + sides[2]) / 2;
    const double inradius =
        std::sqrt(std::max((half - sides[0]) * (half - sides[1]) * (half - sides[2]) / half, 0.0));
    for (std::size_t k = 0; k < 3; ++k) {
      // This is the tangent of half the corner's angle, limited for angles near 180 degrees.
      const double tangent =
          inradius / std::max(half - sides[(k + 1) % 3], 0.1 * inradius + 1e-300);
      weights[i + k] = glm::min(tangent / (glm::dvec2(sides[k], sides[(k + 2) % 3]) + 1e-30), 1e30);
    }
  }
  return weights;
}

glm::vec4 term_of(glm::vec2 value) {
  const glm::vec2 weight(scalar::sky_weight(value.x), scalar::sky_weight(value.y));
  return {value * weight, weight};
}

glm::vec2 mean_of(const glm::vec4& sum) { return glm::vec2(sum) / glm::vec2(sum.z, sum.w); }

// Calls link(vertex, other, weight) for each term of each welded vertex's mean of its neighbours.
template <class Link>
void for_each_neighbour(const Mesh& mesh, const std::vector<std::uint32_t>& welded,
                        const std::vector<glm::vec2>& weights, Link link) {
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const std::uint32_t* const corners = &mesh.indices[i];
    for (std::size_t k = 0; k < 3; ++k) {
      const glm::vec2 weight = weights[i + k];
      const std::uint32_t vertex = welded[corners[k]];
      link(vertex, corners[(k + 1) % 3], weight.x);
      link(vertex, corners[(k + 2) % 3], weight.y);
      link(vertex, corners[k], own_weight * (weight.x + weight.y));
    }
  }
}

}  // namespace

SmoothingRows smoothing_rows_of(const Mesh& mesh) {
  const std::vector<std::uint32_t> welded = welded_vertices(mesh);
  const std::vector<glm::vec2> weights = mean_value_weights(mesh);
  // A welded vertex has two lists: its members, and then its neighbours.
  const auto for_each_link = [&](auto link) {
    for (std::uint32_t v = 0; v < welded.size(); ++v) link(2 * welded[v], v, 1.0F);
    for_each_neighbour(mesh, welded, weights,
                       [&](std::uint32_t vertex, std::uint32_t other, float weight) {
                         link(2 * vertex + 1, other, weight);
                       });
  };
  std::vector<std::uint32_t> starts(2 * welded.size() + 1);
  for_each_link([&](std::size_t list, std::uint32_t, float) { ++starts[list]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  SmoothingRows made{{}, std::vector<SmoothingRows::Link>(starts.back())};
  for_each_link([&](std::size_t list, std::uint32_t other, float weight) {
    made.links[--starts[list]] = {other, weight};
  });
  made.rows.reserve(welded.size());
  for (const std::size_t v : welded)
    made.rows.emplace_back(starts[2 * v], starts[2 * v + 1], starts[2 * v + 1], starts[2 * v + 2]);
  return made;
}

void smooth_over_triangles(const Mesh& mesh, std::vector<glm::vec2>& values) {
  const std::vector<std::uint32_t> welded = welded_vertices(mesh);
  const std::vector<glm::vec2> weights = mean_value_weights(mesh);
  // A sum holds the weighted values of both sides in x and y, and their weights in z and w.
  std::vector<glm::vec4> sums(values.size(), glm::vec4(0));
  for (std::size_t v = 0; v < values.size(); ++v) sums[welded[v]] += term_of(values[v]);
  for (std::size_t v = 0; v < values.size(); ++v) values[v] = mean_of(sums[welded[v]]);
  std::vector<glm::vec4> terms(values.size());
  for (int pass = 0; pass < smoothing_passes; ++pass) {
    std::ranges::transform(values, terms.begin(), term_of);
    // A vertex with no neighbours keeps its value.
    std::ranges::transform(terms, sums.begin(),
                           [](const glm::vec4& term) { return term * 1e-20F; });
    for_each_neighbour(mesh, welded, weights,
                       [&](std::uint32_t vertex, std::uint32_t other, float weight) {
                         sums[vertex] += terms[other] * weight;
                       });
    for (std::size_t v = 0; v < values.size(); ++v) values[v] = mean_of(sums[welded[v]]);
  }
}

}  // namespace epipole
