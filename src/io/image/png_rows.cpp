#include "io/image/png_rows.h"

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include "base/fail.h"
#include "base/parallel.h"
#include "io/image/png_chunks.h"

namespace epipole {
namespace {

// Applies PNG's Up filter, which is cheap and suits renderings.
template <int Channels>
std::vector<std::uint8_t> filtered(const Image& image, int first, int end) {
  const std::ptrdiff_t width = image.width();
  const std::vector<Rgba8> nothing(first == 0 ? width : 0, {0, 0, 0, 0});
  std::vector<std::uint8_t> rows((end - first) * (1 + width * Channels));
  std::uint8_t* out = rows.data();
  for (int y = first; y < end; ++y) {
    const std::uint8_t* row = &image.row(y)->r;
    const std::uint8_t* above = y == 0 ? &nothing.data()->r : &image.row(y - 1)->r;
    *out++ = y == 0 ? 0 : 2;
    for (const std::uint8_t* const stop = row + 4 * width; row != stop; row += 4, above += 4) {
      for (int k = 0; k < Channels; ++k) *out++ = static_cast<std::uint8_t>(row[k] - above[k]);
    }
  }
  return rows;
}

PngRows deflated(std::vector<std::uint8_t> rows) {
  // This uses level 0, with a code fitted to a sample. In ISA-L 2.30, the bytes from levels 1 and 2
  // depend on the stream's address, and level 3 is twice as slow.
  const auto sample = std::make_unique<isal_huff_histogram>();
  const auto code = std::make_unique<isal_hufftables>();
  isal_update_histogram(&rows[rows.size() / 2], static_cast<int>(rows.size() / 8), sample.get());
  isal_create_hufftables(code.get(), sample.get());
  std::vector<std::uint8_t> packed(compressBound(rows.size()) + ISAL_DEF_MAX_HDR_SIZE);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->hufftables = code.get();
  stream->flush = FULL_FLUSH;
  stream->next_in = rows.data();
  stream->avail_in = rows.size();
  stream->next_out = packed.data();
  stream->avail_out = packed.size();
  if (isal_deflate_stateless(stream.get()) != COMP_OK) fail("cannot compress the picture");
  return {
      {packed.data(), stream->next_out}, isal_adler32(1, rows.data(), rows.size()), rows.size()};
}

}  // namespace

void PngRows::count_in(const PngRows& more) {
  checksum = adler32_combine(checksum, more.checksum, static_cast<z_off_t>(more.plain_size));
  plain_size += more.plain_size;
}

std::string PngRows::ending() const {
  std::string end(closing);
  append_big_endian(end, checksum);
  return end;
}

std::string encode_png_file(const Image& image, bool has_alpha, int pixels_in_metre) {
  const int rows = std::max(150'000 / image.width(), 1);
  std::vector<PngRows> strips((image.height() + rows - 1) / rows);
  parallel_for(strips.size(), [&](std::size_t i) {
    const int first = static_cast<int>(i) * rows;
    const int end = std::min(first + rows, image.height());
    strips[i] = deflated((has_alpha ? filtered<4> : filtered<3>)(image, first, end));
  });
  std::string png = png_start(image.size(), has_alpha, pixels_in_metre);
  strips.front().bytes.insert(0, PngRows::opening);
  PngRows all;
  for (const PngRows& strip : strips) all.count_in(strip);
  strips.back().bytes += all.ending();
  for (const PngRows& strip : strips) append_png_data(png, strip.bytes);
  png += png_end();
  return png;
}

}  // namespace epipole
