#pragma once

#include "epipole/view.h"

namespace epipole::viewer {

/// Runs a job until the user ends it.
void show_in_window(const ViewJob& job, const Warn& warn);

}  // namespace epipole::viewer
