#pragma once

// These functions format jobs' reports as the program prints them. This header is provisional. Link
// epipole::render.

#include "epipole/job.h"

namespace epipole {

struct ViewedFrame;

/// These give the object that `--json` prints, with a line end.
std::string as_json(const RenderJob& job, const RenderReport& report);
std::string as_json(const AdviceJob& job, const Advice& advice);
std::string as_json(const std::vector<ViewedFrame>& frames);

/// Returns the tables that `epipole advise` prints.
std::string as_text(Advice advice);

}  // namespace epipole
