#pragma once

// The options that mean the same in every command that takes them.

#include "commands.h"
#include "epipole/job.h"

namespace epipole::app {

struct DisplayChoice {
  std::string name = "monitor";
  DisplaySettings settings;

  [[nodiscard]] Display open() const { return Display(name, settings); }
};

void add_scene_options(CLI::App& command, SceneOptions& scene);
void add_display_options(CLI::App& command, DisplayChoice& display);
void add_camera_options(CLI::App& command, CameraOptions& camera);
void add_picture_options(CLI::App& command, RenderOptions& options);

}  // namespace epipole::app
