#pragma once

#include "base/json.h"
#include "epipole/ar.h"

namespace epipole::ar {

/// As their files have them.
Json to_json(const std::vector<MapLight>& lights);
Json to_json(const std::vector<NoiseLevel>& model);

}  // namespace epipole::ar
