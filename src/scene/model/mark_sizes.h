#pragma once

#include "scene/model/model_data.h"

namespace epipole {

/// Gives the lines of a model's meshes one thickness, and a lone point a size, that suit the whole.
void size_marks(ModelData& data);

}  // namespace epipole
