#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace epipole {

/// The metres in a unit of length, such as "mm", "(ft)" or "Microns".
std::optional<double> metres_in(std::string_view unit);

struct Heading {
  /// As name_key() gives it, without the unit.
  std::string key;
  /// As it is written, or empty.
  std::string unit{};
};

/// Parts "z (mm)" and "z [mm]", and also "z_mm", "z/mm" and "z in mm" where the unit is a length.
Heading split_heading(std::string_view heading);

}  // namespace epipole
