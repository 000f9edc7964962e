#pragma once

#include "epipole/resources.h"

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

/// Whether the triangle at that corner has an area, and a finite one. repair() drops the others.
bool is_sound(const Mesh& mesh, std::size_t first_corner);

/// Gives a valid mesh the form that a Draw promises. Returns how many primitives it dropped.
std::size_t repair(Mesh& mesh);

/// Whether repair() would leave anything of this valid mesh.
bool has_sound_primitive(const Mesh& mesh);

/// Merges vertices that are equal in every attribute. The mesh is valid and has indices.
void weld(Mesh& mesh);

}  // namespace epipole
