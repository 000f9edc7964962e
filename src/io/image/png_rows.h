#pragma once

// This header filters and compresses a PNG file's rows in pieces that can be joined as they are.

#include <string>
#include <string_view>

#include "epipole/image.h"

namespace epipole {

/// Holds deflate blocks that end on a byte and leave the stream open.
struct PngRows {
  /// `opening` is zlib's header, which goes before the blocks. `closing` is an empty last block,
  /// which goes before the checksum.
  static constexpr std::string_view opening = "\x78\x01";
  static constexpr std::string_view closing{"\x03\x00", 2};

  std::string bytes{};
  std::uint32_t checksum = 1;
  std::size_t plain_size = 0;

  /// Adds to the checksum and the size, but not to the bytes.
  void count_in(const PngRows& more);
  /// Returns the bytes that end a stream of these blocks.
  [[nodiscard]] std::string ending() const;
};

/// Encodes a whole file, on all threads. Its first row depends on none above, so it can be a band
/// too.
std::string encode_png_file(const Image& image, bool has_alpha, int pixels_in_metre = 0);

}  // namespace epipole
