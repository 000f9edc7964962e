#pragma once

#include <string>

#include "epipole/cues.h"
#include "epipole/image.h"

namespace epipole {

/// Returns one HTML page that needs no other file. `title` may be any text.
std::string advice_page(std::string_view title, const Advice& advice, const Image& before,
                        const Image& after);

/// Returns a line such as "Task shape=1. 1 object, 0.55 to 0.68 m from the viewer.".
std::string describe_scene(const Advice& advice);
/// Describes the plan's frame times. The text is empty if the plan has no budget.
std::string describe_budget(const Advice& advice);
/// Returns the reason for a method's verdict, with its strength and objects if it is taken.
std::string describe_verdict(const MethodAdvice& method);

}  // namespace epipole
