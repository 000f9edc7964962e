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

void add_force_option(CLI::App& command, bool& force);
/// `-o` and `--force`, for a job whose one output has a fixed default. Typing even that name
/// counts as forcing it.
void add_output_option(CLI::App& command, std::string& output, bool& force,
                       const std::string& help);
void add_display_options(CLI::App& command, DisplayChoice& display);
void add_scene_options(CLI::App& command, SceneOptions& scene);
void add_access_options(CLI::App& command, Access& access);
/// Those two, and all that bear on a picture.
void add_shared_options(CLI::App& command, SceneOptions& scene, DisplayChoice& display,
                        RenderOptions& options);
/// Those of `advise` but --json.
void add_advice_options(CLI::App& command, AdviceJob& job, DisplayChoice& display);

/// Warns of each option of the parsed command whose value a later one has replaced.
void warn_of_repeats(const CLI::App& command, const Warn& warn);

/// CLI11 only lists the words that it did not expect; this adds the nearest known one.
std::string explain(const CLI::App& command, const CLI::ParseError& error);

}  // namespace epipole::app
