#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace epipole {

/// Returns the metres in a unit of length, such as "mm", "(ft)" or "Microns".
std::optional<double> metres_in(std::string_view unit);

/// Turns longitude and latitude into metres east and north of the middle. That suits a town but not
/// a continent.
void project_degrees(std::vector<glm::dvec3>& positions);

/// Holds a column's heading, split into its name and its unit.
struct Heading {
  /// The name as name_key() gives it, without the unit.
  std::string key;
  /// The unit as it is written. It is empty if there is none.
  std::string unit{};
};

/// Splits "z (mm)" and "z [mm]", and also "z_mm", "z/mm" and "z in mm" where the unit is a length.
Heading split_heading(std::string_view heading);

}  // namespace epipole
