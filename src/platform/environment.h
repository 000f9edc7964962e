#pragma once

#include <optional>
#include <string>

namespace epipole {

/// Returns the value of an environment variable, or nothing if it is not set.
std::optional<std::string> environment_variable(const char* name);

}  // namespace epipole
