#pragma once

#include "study/design/protocol.h"

namespace epipole::study {

/// Estimates the power of each test of a protocol's first block, from many simulated studies.
/// `report` must have its participants and its group size.
std::vector<PowerEstimate> estimate_power(const Protocol& protocol, const SimulationJob& job,
                                          const SimulationReport& report);

}  // namespace epipole::study
