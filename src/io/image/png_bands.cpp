#include "io/image/png_bands.h"

#include <zlib.h>

#include "base/fail.h"
#include "base/file.h"
#include "base/parallel.h"
#include "io/image/png_chunks.h"

namespace epipole {
namespace {

// Around deflate's blocks: zlib's header, and an empty last block before the checksum.
constexpr std::string_view opening = "\x78\x01";
constexpr std::string_view closing("\x03\x00", 2);

// Blocks that end on a byte and leave the stream open, which libdeflate cannot give.
struct Blocks {
  std::string bytes{};
  uLong checksum = adler32(0, nullptr, 0);
  std::size_t plain_size = 0;

  void count_in(const Blocks& more) {
    checksum = adler32_combine(checksum, more.checksum, static_cast<z_off_t>(more.plain_size));
    plain_size += more.plain_size;
  }

  [[nodiscard]] std::string ending() const {
    std::string end(closing);
    append_big_endian(end, checksum);
    return end;
  }
};

// With the Up filter, but for the band's first row, which must not depend on the one above.
Blocks deflated(const Image& band, int first, int end, int channels) {
  std::vector<Bytef> rows(static_cast<std::size_t>(end - first) * (1 + band.width() * channels));
  Bytef* out = rows.data();
  for (int y = first; y < end; ++y) {
    const std::uint8_t* const row = &band.row(y)->r;
    const std::uint8_t* const above = y == 0 ? nullptr : &band.row(y - 1)->r;
    *out++ = y == 0 ? 0 : 2;
    for (int x = 0; x < 4 * band.width(); x += 4) {
      for (int k = 0; k < channels; ++k)
        *out++ = row[x + k] - (above == nullptr ? 0 : above[x + k]);
    }
  }
  z_stream stream{};
  if (deflateInit2(&stream, 1, Z_DEFLATED, -15, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
  std::vector<Bytef> packed(deflateBound(&stream, rows.size()) + 16);
  stream.next_in = rows.data();
  stream.avail_in = rows.size();
  stream.next_out = packed.data();
  stream.avail_out = packed.size();
  if (deflate(&stream, Z_SYNC_FLUSH) != Z_OK) fail("cannot compress the picture");
  return {{packed.data(), stream.next_out}, adler32_z(1, rows.data(), rows.size()), rows.size()};
}

Blocks blocks_of(const std::string& path, int width, bool has_alpha, int& rows) {
  const std::string file = read_file(path);
  const std::string data = png_data_of(file);
  const auto height = static_cast<int>(
      big_endian(std::string_view(file).substr(std::min<std::size_t>(20, file.size()))));
  if (!file.starts_with(png_start({width, height}, has_alpha, 0)) || data.size() < 8 ||
      !data.starts_with(opening) || data.substr(data.size() - 6, 2) != closing)
    fail("it is no band of this picture");
  rows += height;
  return {data.substr(2, data.size() - 8),
          big_endian(std::string_view(data).substr(data.size() - 4)),
          static_cast<std::size_t>(height) * (1 + width * (has_alpha ? 4 : 3))};
}

}  // namespace

std::string encode_png_band(const Image& band, bool has_alpha) {
  const int rows = std::max(500'000 / band.width(), 1);
  std::vector<Blocks> strips((band.height() + rows - 1) / rows);
  parallel_rows(static_cast<int>(strips.size()), [&](int i) {
    strips[i] =
        deflated(band, i * rows, std::min((i + 1) * rows, band.height()), has_alpha ? 4 : 3);
  });
  Blocks all{std::string(opening)};
  for (const Blocks& strip : strips) {
    all.bytes += strip.bytes;
    all.count_in(strip);
  }
  std::string png = png_start(band.size(), has_alpha, 0);
  append_png_data(png, all.bytes + all.ending());
  return png + png_end();
}

void join_png_bands(const std::vector<std::string>& bands, glm::ivec2 size, bool has_alpha,
                    int pixels_in_metre, const std::string& output) {
  Blocks all;
  std::size_t next = 0;
  int rows = 0;
  std::string piece;
  within(output, [&] {
    write_file_in_pieces(output, [&]() -> std::string_view {
      if (next == bands.size()) return {};
      const Blocks band =
          within(bands[next], [&] { return blocks_of(bands[next], size.x, has_alpha, rows); });
      all.count_in(band);
      piece = next == 0 ? png_start(size, has_alpha, pixels_in_metre) : "";
      append_png_data(piece, next == 0 ? opening : "");
      append_png_data(piece, band.bytes);
      if (++next < bands.size()) return piece;
      if (rows != size.y) fail("its bands have {} rows in place of {}", rows, size.y);
      append_png_data(piece, all.ending());
      return piece += png_end();
    });
  });
}

}  // namespace epipole
