#pragma once

#include "epipole/view.h"

namespace epipole::viewer {

/// Runs a job until the wearer ends it.
void show_in_headset(const ViewJob& job, const Warn& warn);

}  // namespace epipole::viewer
