#pragma once

#include <glm/vec2.hpp>

#include "base/json.h"

namespace epipole {

/// Returns the settings of a preset in data/displays.json. Throws OptionError for an unknown name.
Json preset_settings(std::string_view name);

/// Returns the settings of the quilt for a Looking Glass, found by its serial number or else by its
/// pixels. They are empty for an unknown device.
Json preset_of_panel(std::string_view serial, glm::ivec2 pixels);

}  // namespace epipole
