#pragma once

#include <openxr/openxr.h>

#include <memory>
#include <string_view>

#include "epipole/view.h"

namespace epipole::viewer {

/// Throws Error for a failure, naming `what` was tried.
void check(XrResult result, std::string_view what);

/// Owns an OpenXR handle, and with it all handles that were made from it.
template <class Handle>
using Held = std::unique_ptr<std::remove_pointer_t<Handle>, XrResult(XRAPI_PTR*)(Handle)>;

/// Sets one of OpenXR's fixed text fields, which must be large enough and hold zeros.
inline void put(char* field, std::string_view text) { text.copy(field, text.size()); }

inline constexpr XrPosef origin{{0, 0, 0, 1}, {0, 0, 0}};

inline Pose pose_of(const XrPosef& pose) {
  const XrQuaternionf& turn = pose.orientation;
  return {{pose.position.x, pose.position.y, pose.position.z},
          glm::normalize(glm::dquat(turn.w, turn.x, turn.y, turn.z))};
}

/// Holds the connection to the OpenXR runtime, and describes its headset.
class Runtime {
 public:
  /// Throws an Error that says what to start.
  Runtime();

  [[nodiscard]] XrInstance instance() const { return instance_.get(); }
  [[nodiscard]] XrSystemId system() const { return system_; }
  /// These are the pixels for one eye that the runtime asks for, and the most that it accepts.
  glm::ivec2 eye_size{0};
  glm::ivec2 max_eye_size{0};

 private:
  Held<XrInstance> instance_{nullptr, xrDestroyInstance};
  XrSystemId system_ = XR_NULL_SYSTEM_ID;
};

}  // namespace epipole::viewer
