#include "platform/process/shared_library.h"

#include <dlfcn.h>

namespace epipole {

void* find_function(const char* library, const char* name) {
  void* const handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  return handle == nullptr ? nullptr : dlsym(handle, name);
}

}  // namespace epipole
