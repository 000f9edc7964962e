#pragma once

#include "epipole/study.h"

namespace epipole::study {

/// Says how the preset of a kind departs from the paper whose experiment it repeats.
std::vector<std::string> departures_of(Kind kind);

}  // namespace epipole::study
