#pragma once

#include <cstddef>
#include <functional>
#include "epipole/checkpoints.h"

namespace epipole {

/// Calls `work(i)` for i from 0 to count - 1, on any threads. Each call should be worth several
/// microseconds. An exception from `work` is thrown again here.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// Calls `work(y)` for each row of a picture in the same way, but gives each thread several at a
/// time.
void parallel_rows(int height, const std::function<void(int)>& work);

}  // namespace epipole
