#pragma once

#include "epipole/view.h"

namespace epipole::present {

/// Each runs a job until the user ends it.
void show_in_window(const ViewJob& job, const Warn& warn);
void show_in_headset(const ViewJob& job, const Warn& warn);

}  // namespace epipole::present
