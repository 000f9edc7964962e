// Preloaded into a program, this makes any OpenXR runtime leave an OpenGL error behind at the end
// of each frame, as SteamVR does.

#include <dlfcn.h>
#include <openxr/openxr.h>

#include <cstdio>

// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" XrResult xrEndFrame(XrSession session, const XrFrameEndInfo* info) {
  const XrResult result =
      reinterpret_cast<PFN_xrEndFrame>(dlsym(RTLD_NEXT, "xrEndFrame"))(session, info);
  void* const library = dlopen("libGL.so.1", RTLD_LAZY);
  constexpr unsigned no_capability = 0xDEAD;
  reinterpret_cast<void (*)(unsigned)>(dlsym(library, "glEnable"))(no_capability);
  std::fputs("left an OpenGL error\n", stderr);
  return result;
}
