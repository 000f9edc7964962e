#pragma once

#include "base/geometry.h"
#include "scene/model/model_data.h"

namespace epipole {

/// Crops and clips a model as the options say. Those count in parts of `box`, which is first set if
/// it is empty, so that several inputs are cut alike. Throws OptionError.
void crop_model(ModelData& data, const MediaOptions& options, Box& box);

}  // namespace epipole
