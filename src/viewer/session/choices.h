#pragma once

#include "display/packing/panel_simulator.h"
#include "epipole/view.h"
#include "viewer/session/live_source.h"
#include "viewer/session/quilt_player.h"

namespace epipole::viewer {

/// All that a window's user has settled on. It is cheap to copy, so that a change can be undone.
struct Choices {
  SceneOptions scene{};
  /// At most one of these.
  std::shared_ptr<LiveSource> source{};
  std::shared_ptr<const PackedPicture> quilt{};
  /// Where the next quilts come from, if they are a video's or the file is watched.
  std::shared_ptr<QuiltPlayer> player{};
  /// The feed's latest, and a count that rises when one begins a new scene.
  Frame frame{};
  int scene_number = 0;

  /// As it was named, before a window gives it a size.
  Display display{};
  CueOptions cues{};
  /// These two are in the upright scene: how it begins, and where the user has taken it since.
  CameraOptions home{};
  std::optional<Viewpoint> camera{};

  bool test_picture = false;
  /// How much of each view, from the left, is shown without depth cues.
  double compared = 0;
  /// The eye before a simulated panel.
  std::optional<SimulatedEye> simulated_eye{};

  /// Replaces the scene by these inputs. Throws OptionError or Error, and has then changed nothing.
  void open(const std::vector<std::string>& inputs, bool watch, const Warn& warn);
  /// Keeps the camera's direction and target. Throws OptionError for one that no window can show.
  void switch_to(const Display& next);

  [[nodiscard]] bool shows_scene() const { return !test_picture && source && source->has_frame(); }
  /// That of the picture: a quilt's own, unless it is shown on a panel.
  [[nodiscard]] const DisplayModel& shown_display() const;
  /// Whether an simulated eye is wanted, and the shown display allows one.
  [[nodiscard]] bool simulates() const;
  /// The user's camera as options, if there is one.
  [[nodiscard]] std::optional<CameraOptions> camera_options() const;
};

/// Whether a window can show its picture.
bool suits_window(const Display& display);

}  // namespace epipole::viewer
