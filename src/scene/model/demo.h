#pragma once

#include <string_view>

#include "base/text.h"
#include "scene/model/model_data.h"

namespace epipole {

/// Returns true if an input is meant as a built-in scene, and not as a file.
inline bool names_a_demo(std::string_view input) { return lower_case(input).starts_with("demo:"); }

/// Makes the built-in scene "demo:shapes" or "demo:terrain". Throws OptionError for another name.
ModelData demo_scene(std::string_view name);

}  // namespace epipole
