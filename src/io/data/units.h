#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace epipole {

/// Returns the metres in a unit of length, such as "mm", "(ft)" or "Microns".
std::optional<double> metres_in(std::string_view unit);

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
