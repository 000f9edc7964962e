#pragma once

// A picture that is larger than memory is a stack of bands. Each is a PNG file from
// encode_png_file(), whose compressed rows can be joined as they are.

#include <filesystem>
#include <vector>

#include "io/image/png_rows.h"

namespace epipole {

/// Joins the bands into one PNG file. Throws Error, which names the file at fault, and then leaves
/// no new file.
void join_png_bands(const std::vector<std::string>& bands, glm::ivec2 size, bool has_alpha,
                    int pixels_in_metre, const std::string& output);

}  // namespace epipole
