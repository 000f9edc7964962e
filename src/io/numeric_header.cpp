#include "io/numeric_header.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/geometry.h"

namespace epipole {
namespace {

/// Summarises the numbers under one cell of the first row.
struct ColumnBelow {
  double low = infinity;
  double high = -infinity;
  std::size_t count = 0;
  std::size_t fractions = 0;
};

ColumnBelow column_below(std::span<const RowOfNumbers> rows, std::size_t column) {
  ColumnBelow below;
  for (const RowOfNumbers& row : rows.subspan(1)) {
    const double value = row[column];
    if (!std::isfinite(value)) continue;
    below = {std::min(below.low, value), std::max(below.high, value), below.count + 1,
             below.fractions + (value == std::floor(value) ? 0 : 1)};
  }
  return below;
}

bool is_year(double value) { return value == std::floor(value) && value > 1700 && value < 2200; }

}  // namespace

bool first_row_is_header(std::span<const RowOfNumbers> rows) {
  if (rows.size() < 2) return false;
  const bool follows_word = !std::isfinite(rows[0][0]);
  std::vector<double> names;
  std::size_t words = 0;
  bool are_years = true;
  bool are_far = true;
  bool alone_are_whole = follows_word;
  for (std::size_t i = 0; i < rows[0].size(); ++i) {
    const ColumnBelow below = column_below(rows, i);
    const double name = rows[0][i];
    if (2 * below.count < rows.size() - 1 || std::isnan(name)) continue;
    if (std::isinf(name)) {
      ++words;
      continue;
    }
    names.push_back(name);
    const double beyond = std::max(below.low - name, name - below.high);
    are_years &= is_year(name) && (follows_word ? !is_year(rows[1][i]) : beyond > 300);
    are_far &= below.count >= 4 && beyond > 10 * (below.high - below.low);
    alone_are_whole &=
        name == std::floor(name) && below.count >= 4 && 4 * below.fractions > 3 * below.count;
  }
  if (words > names.size()) return true;
  // Such names are in order, and are unlike the values below them.
  const bool are_in_order = std::ranges::adjacent_find(names, std::less_equal()) == names.end() ||
                            std::ranges::adjacent_find(names, std::greater_equal()) == names.end();
  return names.size() >= (follows_word ? 2 : 3) && are_in_order &&
         (are_years || are_far || alone_are_whole);
}

}  // namespace epipole
