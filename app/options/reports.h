#pragma once

#include "base/json.h"
#include "epipole/job.h"

namespace epipole::app {

const char* name_of(RendererKind renderer);
/// One entry of a report's "frames".
Json to_json(const Work& work, const std::optional<Stamp>& stamp);
Json to_json(const RenderJob& job, const RenderReport& report);
Json to_json(const Advice& advice, const AdviceJob& job);

}  // namespace epipole::app
