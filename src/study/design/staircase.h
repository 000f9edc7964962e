#pragma once

#include <map>

#include "study/design/design.h"

namespace epipole::study {

/// A staircase stays above this part of the protocol's range.
inline constexpr double min_level = 1e-4;

/// Says whether each of a participant's answers was the true value. The keys number the trials
/// from 1.
using Outcomes = std::map<std::size_t, bool>;

/// Returns the trial at `index`, with its level if it is a forced choice. Each condition has a
/// staircase of its own, whose state follows from the outcomes of the trials before.
Trial with_level(const Protocol& protocol, const std::vector<Trial>& trials, std::size_t index,
                 const Outcomes& outcomes);

}  // namespace epipole::study
