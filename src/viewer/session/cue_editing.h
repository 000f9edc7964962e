#pragma once

// These functions apply the panel's switches to CueOptions::methods.

#include "cues/request.h"
#include "epipole/cues.h"

namespace epipole::viewer {

/// Returns the shortest list that gives the advice's plan in a window, with nothing left to choose.
std::string manual_list(const Advice& advice);

/// Returns the list with one method at this strength, where 0 is off. It keeps the advice's
/// objects.
std::string list_with(const std::string& list, const Advice& advice, cues::Method method,
                      double strength);
/// Returns the list as if it had never named the method.
std::string list_without(const std::string& list, cues::Method method);

}  // namespace epipole::viewer
