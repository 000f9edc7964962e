#pragma once

// This header shows live pictures in a window or in a headset. Link epipole::viewer.

#include "epipole/job.h"
#include "epipole/platform.h"
#include "epipole/rig.h"

namespace epipole {

/// Reports one frame that a ViewJob showed.
struct ViewedFrame {
  RendererKind renderer = RendererKind::cpu;
  std::vector<std::string> methods{};
  double milliseconds = 0;
  Work work{};
  std::optional<Stamp> stamp{};
  /// The file that the frame was saved to. It is empty if the frame was not saved.
  std::string output{};
  /// These describe a headset in the upright scene: its left and right eyes, the length of one of
  /// the room's metres, and the controllers that are tracked.
  std::vector<Eye> eyes{};
  double metre = 1;
  std::vector<Pose> hands{};
  /// The models' upward axis, as in RenderReport. It is empty if the frame shows no scene.
  std::string up{};
};

enum class FaceTrackerKind : std::uint8_t {
  /// Uses OpenCV's Haar cascade with optical flow, and needs no colour.
  cascade,
  /// Finds the face by the colour of skin, as in Çipiloğlu's thesis.
  colour,
};

enum class HeadUse : std::uint8_t {
  /// The head is the viewpoint, and the screen a window on the scene.
  window,
  /// The head swings the mouse's camera round its target.
  offset,
};

/// Says how the viewer's face is tracked, and what its movement does.
struct FaceOptions {
  /// Opens the camera at the start. Otherwise only the user opens it.
  bool follows = false;
  /// A camera or a video file.
  std::string video = first_camera;
  FaceTrackerKind tracker = FaceTrackerKind::cascade;
  HeadUse use = HeadUse::window;

  bool operator==(const FaceOptions&) const = default;
};

/// Says how a window begins. Its user can change all but `screen` and `coarsens`. See
/// docs/using/view.md.
struct WindowOptions {
  /// Fills a screen with the picture, and keeps the controls in a second window. A `screen` or the
  /// display "looking-glass" implies it.
  bool full_screen = false;
  /// The screen to fill, by its name or its number from 1. By default it is a screen of the
  /// picture's size, or else the first.
  std::string screen{};
  /// Shows numbered views in place of the scene.
  bool test_picture = false;
  /// Shows what one eye would see of a panel, in place of the panel's picture.
  bool simulates = false;
  /// Lets the picture be coarser while it moves. With `frames` or `output` it never is.
  bool coarsens = true;
  FaceOptions face{};

  bool operator==(const WindowOptions&) const = default;
};

/// Describes all that `epipole view` does.
struct ViewJob {
  /// A window also takes one quilt picture or video as its input, or none.
  SceneOptions scene{};
  Display display{};
  /// In a headset the camera is unused, and the frame rate is by default the headset's own.
  RenderOptions options{};
  /// Replaces the options' renderer. By default it is the GPU, unless that is only software.
  std::optional<RendererKind> renderer{};
  /// Shows the scene at its true size in a headset, in place of a size that suits the hands.
  bool true_scale = false;
  /// Loads the files again when one that was read changes.
  bool watch = false;
  /// The job ends after this many frames.
  std::optional<int> frames{};
  /// If this is not empty, each frame is also saved. It is named as RenderJob::output is.
  std::string output{};
  std::function<void(const ViewedFrame&)> on_frame{};
  ShouldStop should_stop{};
  WindowOptions window{};
  /// Lets a numbered output replace a file that Epipole did not write.
  bool force = false;
  /// Shows the inputs, and the files of any folder among them, one after another in a window.
  bool is_playlist = false;
  /// A playlist shows each item for this long, or until its clip or animation has played once.
  double item_seconds = 10;
};

/// Call it on the main thread. Returns when the user ends it. Throws OptionError or Error.
void run(const ViewJob& job, const Warn& warn = {});

/// Shows pictures that are made elsewhere, such as by an ar::CompositeJob, in a plain window. Use
/// it on the main thread, and not while a ViewJob runs.
class PictureWindow {
 public:
  /// The window opens with its first picture. Throws Error if there is no desktop.
  explicit PictureWindow(std::string title);
  ~PictureWindow();
  PictureWindow(const PictureWindow&) = delete;
  PictureWindow& operator=(const PictureWindow&) = delete;

  /// Shows a picture once `seconds` have passed since the first one, and waits until then. Throws
  /// Error.
  void show(const Image& picture, double seconds = 0);
  /// Returns false once the user has closed the window, or pressed Esc or Q. It waits at most
  /// `seconds` for that to happen.
  bool is_open(double seconds = 0);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace epipole
