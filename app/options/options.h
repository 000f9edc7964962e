#pragma once

// The options that mean the same in every command that takes them.

#include <CLI/CLI.hpp>

#include "epipole/job.h"

namespace epipole::app {

struct DisplayChoice {
  std::string name = "monitor";
  DisplaySettings settings;

  [[nodiscard]] Display open() const { return Display(name, settings); }
};

void add_display_options(CLI::App& command, DisplayChoice& display);
void add_scene_options(CLI::App& command, SceneOptions& scene);
void add_access_options(CLI::App& command, Access& access);
/// Those two, and all that bear on a picture.
void add_shared_options(CLI::App& command, SceneOptions& scene, DisplayChoice& display,
                        RenderOptions& options);
/// Those of `advise` but --json.
void add_advice_options(CLI::App& command, AdviceJob& job, DisplayChoice& display);

/// CLI11 only lists the words that it did not expect; this adds the nearest known one.
std::string explain(const CLI::App& command, const CLI::ParseError& error);

}  // namespace epipole::app
