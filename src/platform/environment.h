#pragma once

#include <optional>
#include <string>

namespace epipole {

/// The value of an environment variable, or nothing if it is not set.
std::optional<std::string> environment_variable(const char* name);

}  // namespace epipole
