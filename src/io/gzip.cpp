#include "io/gzip.h"

#include <zlib.h>

#include <memory>

#include "base/fail.h"
#include "platform/file.h"

namespace epipole {

std::string read_gzip_file(const std::filesystem::path& path) {
  check_regular_file(path);
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) fail("cannot read: {}", system_error_text());
  std::string bytes;
  std::string block(1 << 18, '\0');
  for (int count = 0; (count = gzread(file.get(), block.data(), block.size())) > 0;) {
    check_limit(bytes.size() + count, limits::file_bytes, "unpacked bytes");
    bytes.append(block, 0, count);
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status != Z_OK) fail("its compressed data is damaged or cut short");
  return bytes;
}

std::string inflate_bytes(std::string_view packed, std::size_t count) {
  // Deflate packs no tighter than this.
  constexpr std::size_t max_ratio = 1032;
  if (count / max_ratio > packed.size()) fail("its compressed data is cut short");
  check_limit(count, limits::file_bytes, "unpacked bytes");
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data())),
                  .avail_in = static_cast<uInt>(packed.size())};
  // The 32 lets the header say which of the two formats it is.
  if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  std::string bytes;
  bytes.reserve(count);
  while (bytes.size() < count) {
    const std::size_t done = bytes.size();
    bytes.resize(std::min(count, done + (std::size_t{1} << 20U)));
    stream.next_out = reinterpret_cast<Bytef*>(&bytes[done]);
    stream.avail_out = static_cast<uInt>(bytes.size() - done);
    const int status = inflate(&stream, Z_SYNC_FLUSH);
    if (stream.avail_out > 0 || (status != Z_OK && status != Z_STREAM_END))
      fail("its compressed data is damaged or cut short");
  }
  return bytes;
}

}  // namespace epipole
