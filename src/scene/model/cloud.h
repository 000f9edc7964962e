#pragma once

#include <span>

#include "scene/model/model_data.h"

namespace epipole {

/// Points as users have them. Each attribute is empty, or has one value for each position.
struct Cloud {
  std::vector<glm::dvec3> positions{};
  /// sRGB, from 0 to `colour_scale`.
  std::vector<glm::vec3> colours{};
  /// With 0 it is 1, 255 or 65,535: the least that holds them.
  float colour_scale = 0;
  /// Used where there are no colours.
  std::vector<double> values{};
  std::vector<glm::vec3> normals{};
  std::vector<float> radii{};
  /// Two positions for each edge of a graph.
  std::vector<std::uint32_t> edges{};
};

/// Throws OptionError.
void validate(const DataOptions& options);

/// If colours whose largest channel is `most` pass one scale, but are far from filling the next.
void warn_if_dark(float most, const Warn& warn);

/// Not if it has colours of its own, or is to have none.
bool uses_colour_map(const Cloud& cloud, const DataOptions& options);

/// The middle of most of the finite positions, even if a few lie far from the rest.
glm::dvec3 middle_of(std::span<const glm::dvec3> positions);

/// Its points as one mesh, and then any edges as another. They count from their middle, so that
/// map coordinates keep their precision. Heights are along `up`.
ModelData model_of(Cloud cloud, const DataOptions& options, const glm::dvec3& up, const Warn& warn);

/// The same, with `positions` read where they lie, in place of the cloud's own.
ModelData model_of(std::span<const glm::dvec3> positions, Cloud cloud, const DataOptions& options,
                   const glm::dvec3& up, const Warn& warn);

}  // namespace epipole
