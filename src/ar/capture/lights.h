#pragma once

#include "epipole/ar.h"

namespace epipole::ar {

template <class Number>
Number luminance_of(const glm::vec<3, Number>& colour) {
  return glm::dot(colour, glm::vec<3, Number>(0.2126, 0.7152, 0.0722));
}

/// Returns the map at most `width` texels wide, with black for what is negative or not finite.
HdrImage cleaned(const HdrImage& map, int width);
/// Reads an environment map, and checks its shape. Throws Error.
HdrImage read_map(const std::string& path, const Warn& warn);

/// Cuts a map into lights by Debevec's algorithm. It allows any count, as the region with the most
/// energy is always cut next. Neighbours in the list are mostly neighbours in the map. There are
/// fewer than `count` only if the map has too few texels.
std::vector<MapLight> median_cut(const HdrImage& map, int count);

/// Takes up to `most` dominant lights out of the map. Each is returned as a map of its own, the
/// strongest first.
std::vector<HdrImage> take_lamps(HdrImage& map, int most);

/// Returns a picture of the map as it would be seen, with a ring at each light.
Image picture_of(const HdrImage& map, const std::vector<MapLight>& lights);

}  // namespace epipole::ar
