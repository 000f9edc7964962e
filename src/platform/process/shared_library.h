#pragma once

namespace epipole {

/// Returns a function of a shared library, or null if either is missing. The library is loaded at
/// the first call, and stays. That keeps a heavy library from slowing every start.
void* find_function(const char* library, const char* name);

}  // namespace epipole
