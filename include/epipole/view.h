#pragma once

// Live pictures, in a window or in a headset. Link epipole::viewer.

#include "epipole/job.h"
#include "epipole/platform.h"
#include "epipole/rig.h"

namespace epipole {

struct ViewedFrame {
  RendererKind renderer = RendererKind::cpu;
  std::vector<std::string> methods{};
  double milliseconds = 0;
  Work work{};
  std::optional<Stamp> stamp{};
  /// The file that it was saved to, or empty.
  std::string output{};
  /// Of a headset, in the upright scene: the left eye and the right, the length of one of the
  /// room's metres, and the controllers that are tracked.
  std::vector<Eye> eyes{};
  double metre = 1;
  std::vector<Pose> hands{};
};

enum class FaceTrackerKind : std::uint8_t {
  /// OpenCV's Haar cascade with optical flow. It uses no colour.
  cascade,
  /// By the colour of skin, as in Çipiloğlu's thesis.
  colour,
};

enum class HeadUse : std::uint8_t {
  /// The head is the viewpoint, and the screen a window on the scene.
  window,
  /// The head swings the mouse's camera round its target.
  offset,
};

struct FaceOptions {
  /// Whether to begin with the camera open. Otherwise only the user opens it.
  bool follows = false;
  /// A camera or a video file.
  std::string video = first_camera;
  FaceTrackerKind tracker = FaceTrackerKind::cascade;
  HeadUse use = HeadUse::window;

  bool operator==(const FaceOptions&) const = default;
};

/// How a window begins. Its user can change all but `screen` and `coarsens`. See docs/view.md.
struct WindowOptions {
  /// Fills a screen with the picture, and keeps the controls in a second window. A `screen` or the
  /// display "looking-glass" implies it.
  bool full_screen = false;
  /// By its name, or its number from 1. By default, one of the picture's size, or else the first.
  std::string screen{};
  /// Numbered views in place of the scene.
  bool test_picture = false;
  /// What one eye would see of a panel, in place of the panel's picture.
  bool simulates = false;
  /// Lets the picture be coarser while it moves. With `frames` or `output` it never is.
  bool coarsens = true;
  FaceOptions face{};

  bool operator==(const WindowOptions&) const = default;
};

/// All that `epipole view` does.
struct ViewJob {
  /// A window also takes one quilt picture or video as its input, or none.
  SceneOptions scene{};
  Display display{};
  /// In a headset the camera is unused, and the frame rate is by default the headset's own.
  RenderOptions options{};
  /// Replaces the options' renderer. By default it is the GPU, unless that is only software.
  std::optional<RendererKind> renderer{};
  /// In a headset: a metre of the scene is a metre, in place of a size that suits the hands.
  bool true_scale = false;
  /// As in ServeJob.
  bool watch = false;
  /// Ends after this many.
  std::optional<int> frames{};
  /// If not empty, each frame is saved too, as for RenderJob.
  std::string output{};
  std::function<void(const ViewedFrame&)> on_frame{};
  ShouldStop should_stop{};
  WindowOptions window{};
  /// As in RenderJob.
  bool force = false;
};

/// Call it on the main thread. Returns when the user ends it. Throws OptionError or Error.
void run(const ViewJob& job, const Warn& warn = {});

/// A plain window for pictures that are made elsewhere, such as by an ar::CompositeJob. Use it on
/// the main thread, and not while a ViewJob runs.
class PictureWindow {
 public:
  /// It opens with its first picture. Throws Error if there is no desktop.
  explicit PictureWindow(std::string title);
  ~PictureWindow();
  PictureWindow(const PictureWindow&) = delete;
  PictureWindow& operator=(const PictureWindow&) = delete;

  /// Waits until it is so many seconds since the first picture's. Throws Error.
  void show(const Image& picture, double seconds = 0);
  /// False once the user has closed it, or pressed Esc or Q. It waits at most `seconds` for that.
  bool is_open(double seconds = 0);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace epipole
