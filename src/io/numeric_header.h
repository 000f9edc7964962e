#pragma once

#include <span>
#include <vector>

namespace epipole {

/// Holds a row's numbers. A cell that is missing is NaN, and one that is a word is infinite.
using RowOfNumbers = std::vector<double>;

/// Returns true if the first of these rows is the header of the others although it holds numbers,
/// as a row of years or of wavelengths is. All rows have one width.
bool first_row_is_header(std::span<const RowOfNumbers> rows);

}  // namespace epipole
