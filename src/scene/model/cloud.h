#pragma once

#include <span>

#include "scene/model/model_data.h"

namespace epipole {

/// Says how the three columns of a table are related.
struct TableAxes {
  std::array<std::string, 3> titles{};
  /// Columns of one kind have one unit. A negative kind is not known.
  std::array<int, 3> kinds{};
  /// This is true unless the columns are places in space.
  bool is_plot = false;
};

/// Holds points as users have them. Each attribute is empty, or has one value for each position.
struct Cloud {
  std::vector<glm::dvec3> positions{};
  /// The colours are sRGB, from 0 to `colour_scale`.
  std::vector<glm::vec3> colours{};
  /// If this is 0, the scale is the smallest of 1, 255 and 65,535 that holds the colours.
  float colour_scale = 0;
  /// The values go through a colour map if there are no colours.
  std::vector<double> values{};
  std::vector<glm::vec3> normals{};
  std::vector<float> radii{};
  /// Each edge of a graph has two indices into `positions`.
  std::vector<std::uint32_t> edges{};
  /// Only a table has these.
  std::optional<TableAxes> table_axes{};
  /// It has the title of the values, or the categories of the colours.
  Legend legend{};
  /// The values are a plot's heights, which are coloured as any heights are.
  bool values_are_heights = false;
  /// model_of() adds the legend to these.
  Annotations annotations{};
};

/// Throws OptionError for a bad option.
void validate(const DataOptions& options);

/// Returns true if the options make a scale logarithmic. 0 to 2 are the axes, and 3 is colour.
bool is_logarithmic(const DataOptions& options, std::size_t scale);

/// Warns if colours whose largest channel is `most` pass one scale, but are far from filling the
/// next.
void warn_if_dark(float most, const Warn& warn);

/// Returns true unless the cloud has colours of its own, or is to have none.
bool uses_colour_map(const Cloud& cloud, const DataOptions& options);

/// Returns where the value at each position lies in the options' colour map, which runs from 0
/// to 1. A value may lie outside it, and a missing one gives NaN. `legend` gets the range and the
/// colours.
std::vector<float> places_in_colour_map(std::span<const glm::dvec3> positions,
                                        std::span<const double> values, const DataOptions& options,
                                        Legend& legend, const Warn& warn);

/// Returns the range for the colours of all these clouds' values. It may be empty.
glm::dvec2 shared_range(const std::vector<Cloud*>& clouds, const DataOptions& options,
                        const Warn& warn);

/// Returns the middle of most of the finite positions, even if a few lie far from the rest.
glm::dvec3 middle_of(std::span<const glm::dvec3> positions);

/// Makes one mesh of the points, and another of any edges. Their positions count from their middle,
/// so that map coordinates keep their precision. Heights are along `up`.
ModelData model_of(Cloud cloud, const DataOptions& options, const glm::dvec3& up, const Warn& warn);

/// Does the same, but reads `positions` where they lie, in place of the cloud's own.
ModelData model_of(std::span<const glm::dvec3> positions, Cloud cloud, const DataOptions& options,
                   const glm::dvec3& up, const Warn& warn);

}  // namespace epipole
