#pragma once

#include <string_view>

namespace epipole {

/// Returns a file of data/ that cmake/Embed.cmake compiled into the library, or an empty view if
/// there is none.
std::string_view embedded_file(std::string_view name);

}  // namespace epipole
