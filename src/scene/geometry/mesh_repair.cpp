#include "scene/geometry/mesh_repair.h"

#include <meshoptimizer.h>

#include "base/fail.h"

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

}  // namespace

void drop_unused_vertices(Mesh& mesh) {
  Indices new_from_old(mesh.positions.size());
  const std::size_t count = meshopt_optimizeVertexFetchRemap(
      new_from_old.data(), mesh.indices.data(), mesh.indices.size(), mesh.positions.size());
  renumber(mesh, new_from_old, count);
}

void refuse_radii(const Mesh& mesh) {
  if (!mesh.radii.empty()) fail("only points have radii");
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

}  // namespace epipole
