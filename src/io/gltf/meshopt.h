#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

namespace epipole::gltf {

/// Decodes a buffer view under EXT_meshopt_compression or KHR_meshopt_compression. The caller must
/// have bounded the extension's `count`. Throws Error.
std::string decode_meshopt(std::string_view source, const Json& extension);

}  // namespace epipole::gltf
