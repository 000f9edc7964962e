#pragma once

#include <string_view>

namespace epipole {

/// A file of data/, compiled into the library by cmake/Embed.cmake. Empty if there is none.
std::string_view embedded_file(std::string_view name);

}  // namespace epipole
