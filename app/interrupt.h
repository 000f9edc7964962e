#pragma once

#include "epipole/job.h"

namespace epipole::app {

/// From now on, the first SIGINT or SIGTERM only makes the result true. A second ends the program.
ShouldStop stop_on_interrupt();

}  // namespace epipole::app
