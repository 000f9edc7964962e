#pragma once

#include "epipole/job.h"

namespace epipole {

/// From "2/8", or for "auto" from a launcher's variables. Throws OptionError.
Shard read_shard(const std::string& text);

}  // namespace epipole
