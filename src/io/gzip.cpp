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

}  // namespace epipole
