#include "platform/shared_library.h"

#include <dlfcn.h>

#include <filesystem>
#include <vector>

namespace epipole {

void* find_function(const char* library, const char* name) {
  void* const handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  return handle == nullptr ? nullptr : dlsym(handle, name);
}

std::string program_beside_library(const std::string& name) {
  static constexpr char anchor = 0;
  Dl_info own{};
  std::error_code ignored;
  std::vector files{std::filesystem::read_symlink("/proc/self/exe", ignored)};
  // For the program itself, that name is only what it was called by.
  if (dladdr(&anchor, &own) != 0 && std::string_view(own.dli_fname).ends_with(".so"))
    files.insert(files.begin(), own.dli_fname);
  for (std::filesystem::path& file : files) {
    if (std::filesystem::is_regular_file(file.replace_filename(name), ignored)) return file;
  }
  return name;
}

}  // namespace epipole
