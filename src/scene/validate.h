#pragma once

#include "epipole/resources.h"

namespace epipole {

// Each of these throws an Error that names the field that is wrong.
void validate(const Mesh& mesh);
void validate(const Texture& texture);
void validate(const Material& material);
void validate(const Light& light);
void validate(const Environment& environment);
void validate(const Viewpoint& viewpoint);
void validate(const ViewVolume& volume);

void check_frame_limits(std::size_t draws, std::size_t triangles, std::size_t vertices);

}  // namespace epipole
