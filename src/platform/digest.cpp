#include "platform/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fstream>

#include "base/fail.h"
#include "platform/file.h"

namespace epipole {

std::string digest_of(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

std::string digest_of_file(const std::filesystem::path& path, std::uintmax_t count) {
  std::ifstream file(path, std::ios::binary);
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  for (std::string block(1 << 18, '\0'); count > 0 && file; count -= file.gcount()) {
    file.read(block.data(),
              static_cast<std::streamsize>(std::min<std::uintmax_t>(block.size(), count)));
    XXH3_64bits_update(&state, block.data(), file.gcount());
  }
  if (!file && !file.eof()) fail("cannot read: {}", system_error_text());
  return fmt::format("{:016x}", XXH3_64bits_digest(&state));
}

}  // namespace epipole
