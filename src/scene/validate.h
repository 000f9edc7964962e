#pragma once

#include "epipole/resources.h"

namespace epipole {

// Each throws Error, naming the field that is wrong.
void validate(const Mesh& mesh);
void validate(const Texture& texture);
void validate(const Material& material);
void validate(const Light& light);
void validate(const Environment& environment);
void validate(const Viewpoint& viewpoint);
void validate(const ViewVolume& volume);

}  // namespace epipole
