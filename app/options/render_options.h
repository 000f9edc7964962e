#pragma once

#include "options/options.h"

namespace epipole::app {

struct RenderArguments {
  RenderJob job;
  DisplayChoice display;
  bool frames_given = false;
  std::optional<double> frame_rate;

  /// Once they are parsed: opens the display, and fills in what depends on it and on the output.
  RenderJob& settle(const Warn& warn);
};

/// Those of `render` but --json. `arguments` must outlive the command.
void add_render_options(CLI::App& command, RenderArguments& arguments);

}  // namespace epipole::app
