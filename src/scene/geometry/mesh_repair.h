#pragma once

#include "scene/geometry/geometry.h"

namespace epipole {

/// Calls visit(values) for each attribute that the mesh has.
template <class Visit>
void for_each_attribute(Mesh& mesh, Visit visit) {
  const auto visit_if_present = [&](auto& values) {
    if (!values.empty()) visit(values);
  };
  visit_if_present(mesh.positions);
  visit_if_present(mesh.normals);
  visit_if_present(mesh.uvs[0]);
  visit_if_present(mesh.uvs[1]);
  visit_if_present(mesh.tangents);
  visit_if_present(mesh.colours);
}

/// Returns whether the triangle at that corner has a finite area above 0. repair() drops the
/// others.
bool is_sound(const Mesh& mesh, std::size_t first_corner);

/// Throws Error if the mesh has a radius for each vertex, as only points may.
void refuse_radii(const Mesh& mesh);

/// Drops unused vertices, and puts the rest in the order of their first use. The mesh must be valid
/// and have indices.
void drop_unused_vertices(Mesh& mesh);

/// Merges vertices that are equal in every attribute. The mesh is valid and has indices.
void weld(Mesh& mesh);

}  // namespace epipole
