#pragma once

#include <span>
#include <string>

namespace epipole {

/// Sorts names so that the numbers in them go by their value, however they are padded.
void sort_naturally(std::span<std::string> names);

}  // namespace epipole
