#pragma once

#include "display/display_model.h"

namespace epipole {

/// Checks a rig that a program has made. Throws OptionError, or Error past a limit.
void validate(const Rig& rig);

/// Throws OptionError unless the display's packing can take the rig's views.
void check_rig_fits(const Rig& rig, const DisplayModel& display);

/// Returns whether the rig's focal planes face such different ways that their depths cannot be
/// compared, as the walls of a CAVE do.
bool is_surrounding(const Rig& rig);

}  // namespace epipole
