#include "viewer/headset/openxr.h"

#include <openxr/openxr_reflection.h>

#include <array>

#include "base/fail.h"

namespace epipole::viewer {
namespace {

std::string_view name_of(XrResult result) {
#define EPIPOLE_NAME(name, value) \
  case name:                      \
    return #name;
  switch (result) { XR_LIST_ENUM_XrResult(EPIPOLE_NAME) default : return "an unknown error"; }
#undef EPIPOLE_NAME
}

}  // namespace

void check(XrResult result, std::string_view what) {
  if (result == XR_ERROR_INSTANCE_LOST || result == XR_ERROR_SESSION_LOST ||
      result == XR_SESSION_LOSS_PENDING)
    fail("the connection to the headset was lost");
  if (XR_FAILED(result)) fail("the OpenXR runtime could not {}: {}", what, name_of(result));
}

Runtime::Runtime() {
  const char* const extension = "XR_KHR_opengl_enable";
  XrInstanceCreateInfo info{.type = XR_TYPE_INSTANCE_CREATE_INFO,
                            .enabledExtensionCount = 1,
                            .enabledExtensionNames = &extension};
  put(info.applicationInfo.applicationName, "Epipole");
  info.applicationInfo.apiVersion = XR_MAKE_VERSION(1, 0, 0);
  XrInstance made = XR_NULL_HANDLE;
  const XrResult result = xrCreateInstance(&info, &made);
  if (result == XR_ERROR_EXTENSION_NOT_PRESENT)
    fail("this OpenXR runtime does not take OpenGL; use SteamVR or Monado");
  if (XR_FAILED(result))
    fail(
        "no OpenXR runtime answers; start SteamVR or monado-service, and make it the active "
        "runtime");
  instance_.reset(made);

  const XrSystemGetInfo wanted{XR_TYPE_SYSTEM_GET_INFO, nullptr,
                               XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY};
  if (XR_FAILED(xrGetSystem(made, &wanted, &system_)))
    fail("the OpenXR runtime finds no headset; connect it, switch it on, and restart the runtime");
  std::array<XrViewConfigurationView, 2> views{
      {{XR_TYPE_VIEW_CONFIGURATION_VIEW}, {XR_TYPE_VIEW_CONFIGURATION_VIEW}}};
  std::uint32_t count = 0;
  check(xrEnumerateViewConfigurationViews(made, system_, XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO,
                                          views.size(), &count, views.data()),
        "describe two eyes");
  eye_size = {views[0].recommendedImageRectWidth, views[0].recommendedImageRectHeight};
  max_eye_size = {views[0].maxImageRectWidth, views[0].maxImageRectHeight};
}

}  // namespace epipole::viewer
