#include "scene/coplanar/coplanar_faces.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "scene/compare.h"
#include "scene/geometry/mesh_repair.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

// Adds one side of a facet to a mesh that begins with the vertices of `source`. `side` is 1 for the
// front and -1 for the back.
void add_side(const Mesh& source, const Facet& facet, const glm::dmat3& linear, float side,
              Mesh& copies) {
  const glm::dmat3 turn = normal_matrix(linear);
  std::unordered_map<std::uint32_t, std::uint32_t> copy_of;
  for (const std::size_t triangle : facet.triangles) {
    const glm::dvec3 front = area_at(source, 3 * triangle);
    for (std::size_t k = 0; k < 3; ++k) {
      const std::uint32_t vertex = source.indices[3 * triangle + (side > 0 ? k : 2 - k)];
      const auto [copy, is_new] = copy_of.try_emplace(vertex, copies.positions.size());
      copies.indices.push_back(copy->second);
      if (!is_new) continue;
      for_each_attribute(copies, [&](auto& values) { values.push_back(values[vertex]); });
      // Moving along the vertex's normal opens no crack between the facets of a curved decal.
      const glm::dvec3 normal = source.normals[vertex];
      const glm::dvec3 way = glm::dot(normal, front) > 0.7 * glm::length(front) ? normal : front;
      const glm::vec3 offset =
          way * (side * facet.lift / glm::dot(linear * way, glm::normalize(turn * front)));
      if (is_finite(offset)) copies.positions.back() += offset;
      copies.normals.back() *= side;
      if (!copies.tangents.empty()) copies.tangents.back() *= side;
    }
  }
}

std::shared_ptr<const Mesh> compacted(Mesh mesh) {
  if (mesh.indices.empty()) return nullptr;
  drop_unused_vertices(mesh);
  return std::make_shared<Mesh>(std::move(mesh));
}

}  // namespace

void CoplanarFaces::search(const std::vector<Draw>& draws) {
  std::vector<Facet> facets = find_overlaps(draws);
  std::ranges::stable_sort(facets, {}, &Facet::draw);
  std::vector<Parted> before = std::exchange(parted_, {});
  for (Facet& facet : facets) {
    if (parted_.empty() || parted_.back().draw != facet.draw)
      parted_.push_back({facet.draw, {}, draws[facet.draw].world_from_mesh});
    parted_.back().facets.push_back(std::move(facet));
  }
  // Keeping the meshes of what has not changed keeps all that was baked for them.
  for (Parted& parted : parted_) {
    const auto kept = std::ranges::lower_bound(before, parted.draw, {}, &Parted::draw);
    if (kept != before.end() && kept->facets == parted.facets && kept->linear == parted.linear)
      parted = std::move(*kept);
  }
}

void CoplanarFaces::make_meshes(const Draw& draw, Parted& parted) {
  const Mesh& source = *draw.mesh;
  const Material& material = draw.surface->material;
  Mesh copies = source;
  copies.indices.clear();
  std::vector<bool> is_moved(source.indices.size() / 3);
  for (const Facet& facet : parted.facets) {
    add_side(source, facet, parted.linear, 1, copies);
    if (material.two_sided && !facet.is_twin) add_side(source, facet, parted.linear, -1, copies);
    // An opaque facet also stays where it was, hidden by its copies, so that a solid stays closed.
    for (const std::uint32_t triangle : facet.triangles)
      is_moved[triangle] = facet.is_twin || is_see_through(material);
  }
  parted.source = parted.rest = draw.mesh;
  parted.is_two_sided = material.two_sided;
  parted.copies = compacted(std::move(copies));
  if (std::ranges::count(is_moved, true) == 0) return;
  Mesh rest = source;
  rest.indices.clear();
  for (std::size_t i = 0; i < source.indices.size(); ++i) {
    if (!is_moved[i / 3]) rest.indices.push_back(source.indices[i]);
  }
  parted.rest = compacted(std::move(rest));
}

Frame CoplanarFaces::apply(Frame frame) {
  std::vector<std::size_t> counts(frame.draws.size());
  std::ranges::transform(frame.draws, counts.begin(), [](const Draw& draw) {
    return count_of(Primitive::triangles, *draw.mesh);
  });
  // A small scene is searched in well under a millisecond.
  constexpr std::size_t few_triangles = 2000;
  const bool is_small =
      std::reduce(counts.begin(), counts.end()) <= few_triangles && counts.size() <= few_triangles;
  if (counts != triangle_counts_ ||
      (is_small && !std::ranges::equal(frame.draws, small_scene_, same_thing_and_place)))
    search(frame.draws);
  small_scene_ = is_small ? frame.draws : std::vector<Draw>();
  triangle_counts_ = std::move(counts);
  for (Parted& parted : parted_) {
    Draw copy = frame.draws[parted.draw];
    if (copy.mesh != parted.source || copy.surface->material.two_sided != parted.is_two_sided)
      make_meshes(copy, parted);
    Surface one_sided = *copy.surface;
    one_sided.material.two_sided = false;
    if (!parted.one_sided || *parted.one_sided != one_sided)
      parted.one_sided = std::make_shared<Surface>(std::move(one_sided));
    copy.mesh = parted.copies;
    copy.surface = parted.one_sided;
    if (parted.rest) {
      frame.draws[parted.draw].mesh = parted.rest;
      frame.draws.push_back(std::move(copy));
    } else {
      frame.draws[parted.draw] = std::move(copy);
    }
  }
  return frame;
}

}  // namespace epipole
