#pragma once

// These functions handle the chunks around a PNG file's compressed rows.

#include <filesystem>
#include <glm/vec2.hpp>
#include <string>

namespace epipole {

/// Returns all that comes before the rows. It states a size on paper if `pixels_in_metre` is given.
std::string png_start(glm::ivec2 size, bool has_alpha, int pixels_in_metre);
/// Appends compressed rows to `out` as data chunks.
void append_png_data(std::string& out, std::string_view data);
std::string png_end();

/// Adds a comment to a file of our own, within its first 128 bytes if `text` is short.
std::string with_png_comment(std::string png, std::string_view text);

/// Returns true if a file has the chunks that we write and no others, as far as it goes. An editor
/// that keeps our name still adds chunks of its own, or compresses the rows another way.
bool is_own_png(const std::filesystem::path& path);

/// Returns the compressed rows of a file of our own. Throws Error if it is damaged.
std::string png_data_of(std::string_view file);

void append_big_endian(std::string& out, std::size_t value);
/// Reads the first four bytes as a big-endian number.
std::uint32_t big_endian(std::string_view bytes);

}  // namespace epipole
