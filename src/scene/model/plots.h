#pragma once

#include "scene/model/cloud.h"

namespace epipole {

/// Gives the tables among `clouds` one set of axes. If they are plots whose columns differ in unit,
/// it scales their positions, and their labels', to fill a cube of side 1.
void fit_plots(const std::vector<Cloud*>& clouds, const DataOptions& options, const Warn& warn);

/// After that, gives several tables one legend: the last one's categories, or one range of values.
void share_colours(const std::vector<Cloud*>& tables, DataOptions& options, const Warn& warn);

}  // namespace epipole
