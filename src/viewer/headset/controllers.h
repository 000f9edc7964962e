#pragma once

#include "viewer/headset/openxr.h"
#include "viewer/session/navigator.h"

namespace epipole::viewer {

/// Reads both hands' controllers, of any common make. Their OpenXR handles are destroyed with the
/// instance and the session.
class Controllers {
 public:
  Controllers(XrInstance instance, XrSession session);

  Hands read(XrSpace room, XrTime time);

 private:
  [[nodiscard]] XrPath path(const std::string& text) const;
  XrAction add_action(std::string_view name, XrActionType type);
  void suggest_bindings();

  XrInstance instance_;
  XrSession session_;
  std::array<XrPath, 2> hands_;
  XrActionSet actions_ = XR_NULL_HANDLE;
  XrAction pose_ = XR_NULL_HANDLE;
  XrAction grab_ = XR_NULL_HANDLE;
  XrAction reset_ = XR_NULL_HANDLE;
  XrAction move_ = XR_NULL_HANDLE;
  std::array<XrSpace, 2> spaces_{};
};

}  // namespace epipole::viewer
