#pragma once

#include "display/display_model.h"
#include "viewer/desktop/desktop.h"

namespace epipole::viewer {

/// Whether the display's picture is of use only on a screen of its very size.
bool needs_own_size(const DisplayModel& display);

/// `wanted` is as WindowOptions::screen. Throws OptionError for an unknown one, and Error with what
/// to do if the screen would spoil the display's picture.
Screen choose_screen(const std::vector<Screen>& screens, const std::string& wanted,
                     const DisplayModel& display, const Warn& warn = {});

}  // namespace epipole::viewer
