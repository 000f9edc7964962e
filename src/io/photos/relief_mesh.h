#pragma once

#include "epipole/resources.h"

namespace epipole {

/// Covers each pixel of a raster with triangles, which are large where it is flat to within
/// `tolerance`. The surface is torn where neighbours differ by more than `tear`, and has no other
/// cracks. A position's x and y count pixels from the top left corner, and its z is the value.
/// No triangle crosses the left side of a column among the `seams`, which must be in order.
Mesh relief_mesh(const Raster<float>& values, float tolerance, float tear,
                 std::vector<int> seams = {});

}  // namespace epipole
