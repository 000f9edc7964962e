#pragma once

#include "jobs/inputs/scene_setup.h"

namespace epipole {

/// The scene that a job's inputs make together. They are all models.
class FileScene {
 public:
  /// With `moves`, an animation plays even if the options name none. Throws OptionError or Error.
  FileScene(const SceneOptions& options, bool moves, const Warn& warn);

  /// Of the longest animation that plays, or 0.
  [[nodiscard]] double seconds() const { return seconds_; }
  /// Past their end, the animations begin again. If it moves, the frame knows the whole motion.
  Frame at(double time);

 private:
  void choose_animations(bool plays_first);
  Frame posed(double time);

  SceneOptions options_;
  Scene scene_;
  Handle<Environment> environment_;
  std::vector<Handle<Light>> lights_;
  std::vector<Model> models_;
  /// For each model.
  std::vector<std::vector<std::size_t>> playing_;
  double seconds_ = 0;
  std::shared_ptr<const Frame> motion_;
};

/// Its one frame, as a still.
Frame load_frame(const SceneOptions& options, const Warn& warn);

}  // namespace epipole
