#pragma once

#include <span>

#include "scene/model/colour_maps.h"
#include "scene/model/model_data.h"

namespace epipole {

/// Colours a model of one mesh of triangles or lines, so that values are interpolated before they
/// go through the colour map. `places` has each vertex's place in the map, or NaN where it has no
/// value. A triangle with such a corner is grey.
void colour_by_values(std::span<const float> places, const ColourMap& map, ModelData& data);

}  // namespace epipole
