#pragma once

// Marks are points or lines. These are what mesh_repair.h does for them.

#include "scene/model_data.h"

namespace epipole {

std::size_t repair_marks(Mesh& mesh);
bool has_sound_mark(const Mesh& mesh);

/// Large enough that the points of a surface close up, and small enough to see into those that
/// fill a volume. There is at least one point, and all are finite.
float usual_point_radius(const std::vector<glm::vec3>& points);

/// Of the sound ones, once scaled by `linear`. 0 for a mesh of another kind.
double length_of_lines(const Mesh& mesh, const glm::dmat3& linear = glm::dmat3(1));

/// Gives the lines of a model's meshes one thickness, and a lone point a size, that suit the whole.
void size_marks(ModelData& data);

}  // namespace epipole
