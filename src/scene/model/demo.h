#pragma once

#include <string_view>

#include "scene/model/model_data.h"

namespace epipole {

/// Makes the built-in scene "demo:shapes" or "demo:terrain". Throws OptionError for another name.
ModelData demo_scene(std::string_view name);

}  // namespace epipole
