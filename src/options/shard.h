#pragma once

#include "epipole/job.h"

namespace epipole {

/// Reads a shard from text such as "2/8", or for "auto" from a launcher's environment variables.
/// Throws OptionError.
Shard read_shard(const std::string& text);

}  // namespace epipole
