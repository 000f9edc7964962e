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
void add_access_options(CLI::App& command, Access& access);
/// Those two, and all that bear on a picture.
void add_shared_options(CLI::App& command, SceneOptions& scene, DisplayChoice& display,
                        RenderOptions& options);

const char* name_of(RendererKind renderer);
/// One entry of a report's "frames".
Json to_json(const Work& work, const std::optional<Stamp>& stamp);

}  // namespace epipole::app
