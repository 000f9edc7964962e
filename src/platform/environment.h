#pragma once

#include <optional>
#include <string>

namespace epipole {

/// Returns the value of an environment variable, or nothing if it is not set.
std::optional<std::string> environment_variable(const char* name);

/// Returns the folder for what Epipole remembers between runs, as cache_folder() does for caches.
std::string state_folder();

}  // namespace epipole
