#include "io/image/metadata.h"

#include <zlib.h>

#include <algorithm>
#include <map>

#include "io/image/png_chunks.h"
#include "io/image/tiff.h"

namespace epipole {
namespace {

constexpr std::string_view exif_mark("Exif\0\0", 6);

// PNG and WebP leave the mark out, but some writers put it there too.
std::string marked_exif(std::string_view data) {
  return std::string(data.starts_with(exif_mark) ? "" : exif_mark).append(data);
}

PictureMetadata jpeg_metadata(std::string_view bytes) {
  constexpr std::string_view profile_mark("ICC_PROFILE\0", 12);
  PictureMetadata metadata;
  // A long profile is spread over numbered segments.
  std::map<std::uint8_t, std::string_view> pieces;
  for (const std::string_view data : jpeg_segments(bytes)) {
    if (data.starts_with(exif_mark) && metadata.exif.empty()) metadata.exif = data;
    if (data.starts_with(profile_mark) && data.size() > profile_mark.size() + 2)
      pieces[data[profile_mark.size()]] = data.substr(profile_mark.size() + 2);
  }
  for (const auto& [number, piece] : pieces) metadata.icc_profile += piece;
  return metadata;
}

// The chunk holds a name, a zero byte, the method's number, and then the compressed profile.
std::string inflated_profile(std::string_view chunk) {
  constexpr uLongf max_bytes = 4 << 20;
  const std::size_t name_end = chunk.find('\0');
  if (name_end == std::string_view::npos || name_end + 2 > chunk.size()) return {};
  chunk.remove_prefix(name_end + 2);
  uLongf size = max_bytes;
  std::string profile(size, '\0');
  const int status = uncompress(reinterpret_cast<Bytef*>(profile.data()), &size,
                                reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
  profile.resize(status == Z_OK ? size : 0);
  return profile;
}

PictureMetadata png_metadata(std::string_view bytes) {
  PictureMetadata metadata;
  std::string_view profile;
  for (std::size_t at = 8; at + 12 <= bytes.size();) {
    const std::string_view data = bytes.substr(at + 8, big_endian(bytes.substr(at)));
    if (bytes.substr(at + 4, 4) == "iCCP") profile = data;
    if (bytes.substr(at + 4, 4) == "eXIf") metadata.exif = marked_exif(data);
    at += 12 + data.size();
  }
  metadata.icc_profile = inflated_profile(profile);
  return metadata;
}

PictureMetadata webp_metadata(std::string_view bytes) {
  PictureMetadata metadata;
  for (std::size_t at = 12; at + 8 <= bytes.size();) {
    std::string length(bytes.substr(at + 4, 4));
    std::ranges::reverse(length);
    const std::string_view data = bytes.substr(at + 8, big_endian(length));
    if (bytes.substr(at, 4) == "ICCP") metadata.icc_profile = data;
    if (bytes.substr(at, 4) == "EXIF") metadata.exif = marked_exif(data);
    at += 8 + data.size() + data.size() % 2;
  }
  return metadata;
}

}  // namespace

std::vector<std::string_view> jpeg_segments(std::string_view bytes) {
  constexpr char start_of_scan = '\xDA';
  std::vector<std::string_view> segments;
  for (std::size_t at = 2; bytes.starts_with("\xFF\xD8") && at + 4 <= bytes.size() &&
                           bytes[at] == '\xFF' && bytes[at + 1] != start_of_scan;) {
    const std::size_t length = std::max<std::size_t>(big_endian(bytes.substr(at + 2, 2)), 2);
    segments.push_back(bytes.substr(at + 4, length - 2));
    at += 2 + length;
  }
  return segments;
}

PictureMetadata read_metadata(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xD8")) return jpeg_metadata(bytes);
  if (bytes.starts_with("\x89PNG")) return png_metadata(bytes);
  if (bytes.starts_with("RIFF")) return webp_metadata(bytes);
  return is_tiff(bytes) ? PictureMetadata{tiff_profile(bytes)} : PictureMetadata{};
}

}  // namespace epipole
