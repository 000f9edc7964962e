#pragma once

#include "jobs/inputs/photo_scene.h"
#include "jobs/inputs/scene_setup.h"
#include "jobs/inputs/up_choice.h"

namespace epipole {

/// Loads a job's input files, which must all be models, as one scene. One photo or clip with depth
/// may take their place.
class FileScene {
 public:
  /// With `moves`, an animation plays even if the options name none. `camera` only bears on the
  /// choice of the upward axis. Throws OptionError or Error.
  FileScene(const SceneOptions& options, bool moves, const Warn& warn,
            const CameraOptions& camera = {});

  [[nodiscard]] const UpChoice& up() const { return up_; }

  /// Returns the names of the models' own cameras.
  [[nodiscard]] const std::vector<std::string>& cameras() const { return camera_names_; }

  /// Returns the length of the longest animation that plays, or 0 if none does.
  [[nodiscard]] double seconds() const { return seconds_; }
  /// Returns the frame at a time. Animations begin again past their end. If the scene moves,
  /// Frame::motion holds the whole motion.
  Frame at(double time);

 private:
  void choose_animations(bool plays_first);
  void choose_camera();
  Frame posed(double time);

  SceneOptions options_;
  UpChoice up_;
  Scene scene_;
  Handle<Environment> environment_;
  std::vector<Handle<Light>> lights_;
  std::vector<Model> models_;
  std::vector<std::string> camera_names_;
  std::optional<Viewpoint> viewpoint_;
  std::shared_ptr<PhotoScene> photo_;
  /// These are the animations that play, with one list for each model.
  std::vector<std::vector<std::size_t>> playing_;
  double seconds_ = 0;
  std::shared_ptr<const Frame> motion_;
  /// While animations play, this says for each model which of its parts they move.
  std::vector<std::vector<bool>> moving_parts_;
};

/// Loads the scene's one frame, as a still. The input may also be a scene file, or a layout.
Frame load_frame(const SceneOptions& options, const Warn& warn);

}  // namespace epipole
