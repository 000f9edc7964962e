#pragma once

// What stands around a PNG file's compressed rows.

#include <glm/vec2.hpp>
#include <string>

namespace epipole {

/// All before them. It states a size on paper if there are `pixels_in_metre`.
std::string png_start(glm::ivec2 size, bool has_alpha, int pixels_in_metre);
/// As chunks.
void append_png_data(std::string& out, std::string_view data);
std::string png_end();

/// The reverse, for a file of our own. Throws Error if it is damaged.
std::string png_data_of(std::string_view file);

void append_big_endian(std::string& out, std::size_t value);
/// Of the first four bytes.
std::uint32_t big_endian(std::string_view bytes);

}  // namespace epipole
