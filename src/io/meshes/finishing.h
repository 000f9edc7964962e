#pragma once

#include "scene/model/model_data.h"

namespace epipole {

/// Some exporters write colours from 0 to 255, where 0 to 1 is usual.
inline bool is_in_bytes(const glm::dvec3& colour) { return colour.r + colour.g + colour.b > 6; }

/// Finishes an OBJ, PLY, STL or FBX model, whose vertex colours are still sRGB. It joins equal
/// vertices, and sizes points and lines. Throws Error.
void finish_meshes(ModelData& data);

/// Replaces placeholder normals, or all normals if there is an angle, and leaves no seam between
/// the parts of one surface. Call it after finish_meshes().
void settle_normals(ModelData& data, std::optional<float> crease_angle);

}  // namespace epipole
