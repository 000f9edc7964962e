#pragma once

// For the tests of what the views of a line share.

#include "support/support.h"

namespace epipole::test {

/// One line of views from -reach to reach, but in no order.
Rig fan(int views, float reach, glm::ivec2 size, double perspective, float rise = 0);

std::vector<Image> views_of(const Frame& frame, const Rig& rig, const Style& style,
                            const PixelMask& pixel_mask = {});

Style unshared(Style style);

/// Each channel is from `least` to 255.
Texture noise(Random& random, glm::ivec2 size, int least = 0);

}  // namespace epipole::test
