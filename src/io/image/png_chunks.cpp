#include "io/image/png_chunks.h"

#include <isa-l/crc.h>

#include "base/fail.h"
#include "io/image/png_rows.h"
#include "platform/file.h"

namespace epipole {
namespace {

constexpr std::string_view magic = "\x89PNG\r\n\x1A\n";
constexpr std::string_view signature("Software\0Epipole", 16);
constexpr std::string_view comment_key("Comment\0", 8);
// A chunk's length, type and checksum take four bytes each.
constexpr std::size_t chunk_overhead = 12;
// The signature's chunk follows the header's, whose data is 13 bytes.
constexpr std::size_t signature_end = magic.size() + 13 + signature.size() + 2 * chunk_overhead;

std::uint32_t crc_of(std::string_view bytes) {
  return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

void append_chunk(std::string& out, std::string_view type, std::string_view data) {
  append_big_endian(out, data.size());
  const std::size_t start = out.size();
  out.append(type).append(data);
  append_big_endian(out, crc_of(std::string_view(out).substr(start)));
}

}  // namespace

void append_big_endian(std::string& out, std::size_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) out += static_cast<char>(value >> shift);
}

std::uint32_t big_endian(std::string_view bytes) {
  std::uint32_t value = 0;
  for (const char byte : bytes.substr(0, 4)) value = value << 8U | static_cast<std::uint8_t>(byte);
  return value;
}

std::string png_start(glm::ivec2 size, bool has_alpha, int pixels_in_metre) {
  std::string header;
  append_big_endian(header, size.x);
  append_big_endian(header, size.y);
  header += {8, has_alpha ? '\6' : '\2', 0, 0, 0};
  // There is no colour profile, as a viewer that converted colours would mix a lenticular picture's
  // views.
  std::string png(magic);
  append_chunk(png, "IHDR", header);
  append_chunk(png, "tEXt", signature);
  if (pixels_in_metre > 0) {
    std::string density;
    for (int axis = 0; axis < 2; ++axis) append_big_endian(density, pixels_in_metre);
    append_chunk(png, "pHYs", density + '\1');
  }
  return png;
}

void append_png_data(std::string& out, std::string_view data) {
  constexpr std::size_t chunk = 1 << 20;
  for (std::size_t at = 0; at < data.size(); at += chunk)
    append_chunk(out, "IDAT", data.substr(at, chunk));
}

std::string png_end() {
  std::string end;
  append_chunk(end, "IEND", "");
  return end;
}

std::string png_data_of(std::string_view file) {
  if (!file.starts_with(magic) || !file.ends_with(png_end())) fail("it is damaged or cut short");
  std::string data;
  for (file.remove_prefix(magic.size()); !file.empty();) {
    const std::size_t size = big_endian(file);
    if (size + 12 > file.size() ||
        crc_of(file.substr(4, size + 4)) != big_endian(file.substr(size + 8)))
      fail("it is damaged");
    if (file.substr(4, 4) == "IDAT") data += file.substr(8, size);
    file.remove_prefix(size + 12);
  }
  return data;
}

std::string with_png_comment(std::string png, std::string_view text) {
  std::string chunk;
  append_chunk(chunk, "tEXt", std::string(comment_key).append(text));
  return std::move(png.insert(signature_end, chunk));
}

bool is_own_png(const std::filesystem::path& path) {
  std::string own_chunk;
  append_chunk(own_chunk, "tEXt", signature);
  const std::string start = peek_file(path, 0, signature_end);
  if (!start.starts_with(magic) || !start.ends_with(own_chunk)) return false;
  bool has_data = false;
  for (std::streamoff at = signature_end;;) {
    const std::string chunk = peek_file(path, at, 32);
    if (chunk.size() < chunk_overhead || chunk == png_end()) return true;
    const std::string_view rest = std::string_view(chunk).substr(4);
    if (rest.starts_with("IDAT")) {
      if (!std::exchange(has_data, true) && !rest.substr(4).starts_with(PngRows::opening))
        return false;
    } else if (has_data || !(rest.starts_with("pHYs") ||
                             rest.starts_with(fmt::format("tEXt{}Epipole", comment_key)))) {
      return false;
    }
    at += std::streamoff{big_endian(chunk)} + std::streamoff{chunk_overhead};
  }
}

}  // namespace epipole
