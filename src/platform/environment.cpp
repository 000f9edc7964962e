#include "platform/environment.h"

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif
#include <unistd.h>

#include <cstdlib>

#include "epipole/platform.h"

namespace epipole {
namespace {

std::string user_folder(const char* variable, const char* usual) {
  // The specification says to ignore a relative path.
  const std::string base = environment_variable(variable).value_or("");
  if (base.starts_with('/')) return base + "/epipole";
  const std::string home = environment_variable("HOME").value_or("");
  return home.starts_with('/') ? home + usual + "/epipole" : "";
}

}  // namespace

std::optional<std::string> environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

void set_default_variable(const char* name, const char* value) { setenv(name, value, 0); }

std::string cache_folder() { return user_folder("XDG_CACHE_HOME", "/.cache"); }

std::string state_folder() { return user_folder("XDG_STATE_HOME", "/.local/state"); }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void keep_freed_memory() {
#ifdef M_MMAP_THRESHOLD
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
}

}  // namespace epipole
