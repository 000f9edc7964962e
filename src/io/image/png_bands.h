#pragma once

// A picture that is larger than memory is a stack of bands. Each is a PNG file of its own, whose
// compressed rows can be joined as they are.

#include <filesystem>
#include <vector>

#include "epipole/image.h"

namespace epipole {

std::string encode_png_band(const Image& band, bool has_alpha);

/// Throws Error, which names the file at fault, and then leaves no new file.
void join_png_bands(const std::vector<std::string>& bands, glm::ivec2 size, bool has_alpha,
                    int pixels_in_metre, const std::string& output);

}  // namespace epipole
