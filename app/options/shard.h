#pragma once

#include "epipole/job.h"

namespace epipole::app {

/// From "2/8", or for "auto" from a launcher's variables. Throws OptionError.
Shard read_shard(const std::string& text);

}  // namespace epipole::app
