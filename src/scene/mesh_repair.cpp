#include "scene/mesh_repair.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

#include "base/geometry.h"
#include "scene/marks.h"
#include "scene/normals.h"
#include "scene/primitives.h"

namespace epipole {
namespace {

using Indices = std::vector<std::uint32_t>;
constexpr std::uint32_t unused = ~0U;

void renumber(Mesh& mesh, const Indices& new_from_old, std::size_t count) {
  for_each_attribute(mesh, [&](auto& values) {
    std::decay_t<decltype(values)> moved(count);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (new_from_old[i] != unused) moved[new_from_old[i]] = values[i];
    }
    values = std::move(moved);
  });
  for (std::uint32_t& index : mesh.indices) index = new_from_old[index];
}

std::size_t drop_bad_triangles(Mesh& mesh) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    if (!is_sound(mesh, i)) continue;
    for (std::size_t k = 0; k < 3; ++k) mesh.indices[kept++] = mesh.indices[i + k];
  }
  const std::size_t dropped = (mesh.indices.size() - kept) / 3;
  mesh.indices.resize(kept);
  return dropped;
}

void drop_unused_vertices(Mesh& mesh) {
  Indices new_from_old(mesh.positions.size());
  const std::size_t count = meshopt_optimizeVertexFetchRemap(
      new_from_old.data(), mesh.indices.data(), mesh.indices.size(), mesh.positions.size());
  renumber(mesh, new_from_old, count);
}

}  // namespace

bool is_sound(const Mesh& mesh, std::size_t first_corner) {
  const glm::dvec3 area = area_at(mesh, first_corner);
  return is_finite(area) && area != glm::dvec3(0);
}

bool has_sound_primitive(const Mesh& mesh) {
  if (mesh.primitive != Primitive::triangles) return has_sound_mark(mesh);
  for (std::size_t i = 0; i < corner_count(mesh); i += 3) {
    if (is_sound(mesh, i)) return true;
  }
  return false;
}

void weld(Mesh& mesh) {
  if (mesh.indices.empty()) return;
  std::vector<meshopt_Stream> streams;
  for_each_attribute(mesh, [&](auto& values) {
    streams.push_back({values.data(), sizeof(values[0]), sizeof(values[0])});
  });
  Indices new_from_old(mesh.positions.size());
  const std::size_t count = meshopt_generateVertexRemapMulti(
      new_from_old.data(), mesh.indices.data(), mesh.indices.size(), mesh.positions.size(),
      streams.data(), streams.size());
  renumber(mesh, new_from_old, count);
}

std::size_t repair(Mesh& mesh) {
  if (mesh.primitive != Primitive::triangles) return repair_marks(mesh);
  if (mesh.indices.empty()) {
    mesh.indices.resize(mesh.positions.size());
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    weld(mesh);
  }
  const std::size_t dropped = drop_bad_triangles(mesh);
  if (mesh.indices.empty()) {
    mesh = Mesh{};
    return dropped;
  }
  drop_unused_vertices(mesh);
  complete_normals(mesh);
  for_each_attribute(mesh, [](auto& values) {
    for (auto& value : values) {
      if (!is_finite(value)) value = {};
    }
  });
  return dropped;
}

}  // namespace epipole
