#pragma once

#include <functional>

#include "viewer/desktop/window.h"
#include "viewer/headset/controllers.h"

namespace epipole::viewer {

/// Runs an OpenXR session on a window's OpenGL context. The runtime and the window must outlive it.
class Headset {
 public:
  /// Holds what the runtime predicts for the moment at which a frame will be seen. Poses are in the
  /// room's coordinates.
  struct Moment {
    std::array<Eye, 2> eyes;
    Hands hands;
    double frame_seconds = 0;
    /// The time since the last moment.
    double seconds = 0;

    [[nodiscard]] Pose head() const;
  };

  Headset(const Runtime& runtime, DesktopWindow& window, glm::ivec2 eye_size);
  ~Headset();
  Headset(const Headset&) = delete;
  Headset& operator=(const Headset&) = delete;

  /// Returns false once the wearer or the runtime has ended the session. Throws Error if the
  /// connection is lost.
  bool is_open();

  /// Waits until the next frame is due. Returns nothing if no picture is wanted; otherwise
  /// end_frame() must follow.
  std::optional<Moment> begin_frame();
  /// `texture` has both eyes side by side, or is 0 to show nothing. If `copy` is not null, it gets
  /// what the runtime is handed.
  void end_frame(GLuint texture, Image* copy = nullptr);

 private:
  /// Holds one eye's swapchain and its textures.
  struct Swapchain {
    XrSwapchain handle = XR_NULL_HANDLE;
    std::vector<GLuint> textures;
  };

  /// Makes a call that may use the OpenGL context, and checks its result. SteamVR leaves errors in
  /// the context, which are not ours.
  void call_with_context(const std::function<XrResult()>& call, std::string_view what) const;
  void open_session();
  [[nodiscard]] Swapchain make_swapchain() const;
  void hand_over(GLuint texture, int eye, Image* copy);

  const Runtime& runtime_;
  DesktopWindow& window_;
  glm::ivec2 eye_size_;
  Held<XrSession> session_{nullptr, xrDestroySession};
  XrSpace room_ = XR_NULL_HANDLE;
  std::array<Swapchain, 2> swapchains_;
  std::optional<Controllers> controllers_;
  bool running_ = false;
  XrTime time_ = 0;
  std::array<XrView, 2> views_{{{XR_TYPE_VIEW}, {XR_TYPE_VIEW}}};
};

}  // namespace epipole::viewer
