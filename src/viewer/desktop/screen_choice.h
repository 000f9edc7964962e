#pragma once

#include "display/display_model.h"
#include "viewer/desktop/desktop.h"

namespace epipole::viewer {

/// Returns true if the display's picture is of use only on a screen of exactly its size.
bool needs_own_size(const DisplayModel& display);

/// Picks the screen to fill. `wanted` is a name, a number from 1, or empty for the default. Throws
/// OptionError for an unknown screen, and an Error that says what to do if the screen would spoil
/// the display's picture.
Screen choose_screen(const std::vector<Screen>& screens, const std::string& wanted,
                     const DisplayModel& display, const Warn& warn = {});

}  // namespace epipole::viewer
