#pragma once

#include <string>

namespace epipole {

/// Returns a function of a shared library, or null if either is missing. The library is loaded at
/// the first call, and stays. That keeps a heavy library from slowing every start.
void* find_function(const char* library, const char* name);

/// Returns the path of a program in the folder of the file that holds this library, which may be a
/// Python module. If there is none, returns its name, to be looked for on the PATH.
std::string program_beside_library(const std::string& name);

}  // namespace epipole
