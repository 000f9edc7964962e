#include "io/image/png_bands.h"

#include "base/fail.h"
#include "io/image/png_chunks.h"
#include "io/image/png_rows.h"
#include "platform/file.h"
#include "platform/pending_file.h"

namespace epipole {
namespace {

PngRows blocks_of(const std::string& path, int width, bool has_alpha, int& rows) {
  const std::string file = read_file(path);
  const std::string data = png_data_of(file);
  const auto height = static_cast<int>(
      big_endian(std::string_view(file).substr(std::min<std::size_t>(20, file.size()))));
  if (!file.starts_with(png_start({width, height}, has_alpha, 0)) || data.size() < 8 ||
      !data.starts_with(PngRows::opening) || data.substr(data.size() - 6, 2) != PngRows::closing)
    fail("it is no band of this picture");
  rows += height;
  return {data.substr(2, data.size() - 8),
          big_endian(std::string_view(data).substr(data.size() - 4)),
          static_cast<std::size_t>(height) * (1 + width * (has_alpha ? 4 : 3))};
}

}  // namespace

void join_png_bands(const std::vector<std::string>& bands, glm::ivec2 size, bool has_alpha,
                    int pixels_in_metre, const std::string& output) {
  within(output, [&] {
    PendingFile file(output);
    PngRows all;
    int rows = 0;
    std::string piece = png_start(size, has_alpha, pixels_in_metre);
    append_png_data(piece, PngRows::opening);
    for (const std::string& name : bands) {
      const PngRows band = within(name, [&] { return blocks_of(name, size.x, has_alpha, rows); });
      all.count_in(band);
      append_png_data(piece, band.bytes);
      file.write(std::exchange(piece, {}));
    }
    if (rows != size.y) fail("its bands have {} rows in place of {}", rows, size.y);
    append_png_data(piece, all.ending());
    file.write(piece + png_end());
    file.commit();
  });
}

}  // namespace epipole
