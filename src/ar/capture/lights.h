#pragma once

#include "epipole/ar.h"

namespace epipole::ar {

template <class Number>
Number luminance_of(const glm::vec<3, Number>& colour) {
  return glm::dot(colour, glm::vec<3, Number>(0.2126, 0.7152, 0.0722));
}

/// At most `width` texels wide, with black for what is negative or not finite.
HdrImage cleaned(const HdrImage& map, int width);
/// Reads one, and checks its shape. Throws Error.
HdrImage read_map(const std::string& path, const Warn& warn);

/// Debevec's algorithm, for any count: the region with the most energy is always cut next.
/// Neighbours in the list are mostly neighbours in the map. There are fewer only if the map has too
/// few texels.
std::vector<MapLight> median_cut(const HdrImage& map, int count);

/// Takes at most so many dominant lights out of the map. Each comes as a map of its own, the
/// strongest first.
std::vector<HdrImage> take_lamps(HdrImage& map, int most);

/// The map as it would be seen, with a ring at each light.
Image picture_of(const HdrImage& map, const std::vector<MapLight>& lights);

}  // namespace epipole::ar
