#pragma once

#include <string>

#include "epipole/cues.h"
#include "epipole/image.h"

namespace epipole {

/// One HTML page that needs no other file. `title` may be any text.
std::string advice_page(std::string_view title, const Advice& advice, const Image& before,
                        const Image& after);

/// Such as "Task shape=1. 1 object, 0.55 to 0.68 m from the viewer.".
std::string describe_scene(const Advice& advice);
/// Empty without a budget.
std::string describe_budget(const Advice& advice);
/// Its reason, with its strength and objects if it is taken.
std::string describe_verdict(const MethodAdvice& method);

}  // namespace epipole
