#include <cstdint>
#include <cstdlib>

#include "epipole/error.h"
#include "targets.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) try {
  static const char* const name = std::getenv("EPIPOLE_FUZZ_TARGET");
  static const auto& target = epipole::test::fuzz_targets().at(name == nullptr ? "wire" : name);
  target({reinterpret_cast<const char*>(bytes), count});
  return 0;
} catch (const epipole::Error&) {
  return 0;
}
