#pragma once

#include "commands.h"
#include "epipole/ar.h"

namespace epipole::app {

void add_composite_command(CLI::App& ar);

Json to_json(const ar::CameraParameters& camera);

}  // namespace epipole::app
