#pragma once

#include <algorithm>
#include <glm/glm.hpp>

#include "base/colour.h"

namespace epipole::ar {

/// Samples a raster bilinearly, with a pixel's middle at whole coordinates. Coordinates that are
/// past the edges or NaN take an edge's value. `read` turns a pixel into a vector of floats.
template <class Pixel, class Read>
auto sample(const Raster<Pixel>& raster, glm::vec2 at, Read read) {
  const glm::vec2 last = raster.size() - 1;
  at = {at.x > 0 ? std::min(at.x, last.x) : 0, at.y > 0 ? std::min(at.y, last.y) : 0};
  const glm::ivec2 first = at;
  const glm::ivec2 second = glm::min(first + 1, raster.size() - 1);
  const glm::vec2 part = at - glm::vec2(first);
  const auto along = [&](int y) {
    return glm::mix(read(raster.at(first.x, y)), read(raster.at(second.x, y)), part.x);
  };
  return glm::mix(along(first.y), along(second.y), part.y);
}

template <class Pixel>
Pixel sample(const Raster<Pixel>& raster, glm::vec2 at) {
  return sample(raster, at, [](const Pixel& pixel) { return pixel; });
}

inline glm::vec3 linear_at(const Image& image, glm::vec2 at) {
  return sample(image, at, [&srgb = SrgbTables::get()](Rgba8 pixel) { return srgb.decode(pixel); });
}

}  // namespace epipole::ar
