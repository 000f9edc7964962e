#pragma once

#include "display/packing/panel_simulator.h"
#include "epipole/view.h"
#include "viewer/session/live_source.h"
#include "viewer/session/quilt_player.h"

namespace epipole::viewer {

/// Holds all that a window's user has chosen. It is cheap to copy, so that a change can be undone.
struct Choices {
  SceneOptions scene{};
  /// At most one of `source` and `quilt` is set.
  std::shared_ptr<LiveSource> source{};
  std::shared_ptr<const PackedPicture> quilt{};
  /// The player gives the next quilts, if they are a video's or the file is watched.
  std::shared_ptr<QuiltPlayer> player{};
  /// These are the live source's latest frame, and a count that rises with each new scene.
  Frame frame{};
  int scene_number = 0;

  /// The display as it was named, before a window gives it a size.
  Display display{};
  CueOptions cues{};
  glm::vec4 background{0};
  BackdropOptions backdrop{};
  /// These say where the camera begins, and where the user has taken it since. Both are in the
  /// upright scene's coordinates.
  CameraOptions home{};
  std::optional<Viewpoint> camera{};
  /// The models' upward axis, by which `home` has been turned.
  std::string up = "y";

  bool test_picture = false;
  /// The fraction of each view, from the left, that is shown without depth cues.
  double compared = 0;
  /// The eye in front of a simulated panel.
  std::optional<SimulatedEye> simulated_eye{};

  /// Replaces the scene by these inputs. Throws OptionError or Error, and has then changed nothing.
  void open(const std::vector<std::string>& inputs, bool watch, const Warn& warn);
  /// Takes the source's frame and its upward axis. `home` keeps its place in the models'
  /// coordinates.
  void take_frame();
  /// Takes from `item` all that belongs to its file, and keeps the rest.
  void take_item(const Choices& item);
  /// Returns how long the animation or the video lasts, or 0.
  [[nodiscard]] double seconds() const;
  /// Changes the display, and keeps the camera's direction and target. Throws OptionError for a
  /// display that no window can show.
  void switch_to(const Display& next);

  [[nodiscard]] bool shows_scene() const { return !test_picture && source && source->has_frame(); }
  /// Returns the display of the picture. A quilt has its own, unless it is shown on a panel.
  [[nodiscard]] const DisplayModel& shown_display() const;
  /// Returns true if a simulated eye is wanted, and the shown display allows one.
  [[nodiscard]] bool simulates() const;
  /// Returns the user's camera as options, if there is one.
  [[nodiscard]] std::optional<CameraOptions> camera_options() const;
};

/// Returns true if a window can show the display's picture.
bool suits_window(const Display& display);

}  // namespace epipole::viewer
