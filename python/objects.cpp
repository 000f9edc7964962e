// These functions do the heavy work of taking other libraries' objects apart.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "binding.h"

namespace epipole::python {
namespace {

using TableColumn = std::variant<py::buffer, std::vector<std::string>>;

// Writes rows of CSV many times as fast as pandas does. Texts must be quoted already.
py::bytes table_rows(const std::vector<TableColumn>& columns, std::size_t count) {
  std::vector<std::vector<double>> numbers;
  for (const TableColumn& column : columns) {
    const auto* const texts = std::get_if<1>(&column);
    numbers.push_back(copy_of<double, double>(texts == nullptr ? std::get<0>(column) : Array()));
    if ((texts == nullptr ? numbers.back().size() : texts->size()) != count)
      throw py::type_error("the columns differ in length");
  }
  std::string text;
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (numbers[k].empty()) {
        text += std::get<1>(columns[k])[row];
      } else if (!std::isnan(numbers[k][row])) {
        std::array<char, 32> digits{};
        text.append(digits.data(),
                    std::to_chars(digits.begin(), digits.end(), numbers[k][row]).ptr);
      }
      text += k + 1 < columns.size() ? ',' : '\n';
    }
  }
  return text;
}

// Returns a byte for each face, which is 1 if no other face has the same corners. The faces are
// grouped by their lowest corner, so that only a few are ever compared.
py::bytes find_outer_faces(const py::buffer& faces, std::size_t corner_count,
                           std::size_t point_count) {
  const py::buffer_info info = faces.request();
  const std::span corners = values_in<std::uint32_t, std::uint32_t>(info);
  const std::size_t count = corners.size() / corner_count;
  const auto face = [&](std::size_t i) { return corners.subspan(i * corner_count, corner_count); };
  std::vector<std::size_t> starts(point_count + 1);
  for (std::size_t i = 0; i < count; ++i) ++starts.at(std::ranges::min(face(i)));
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  // Each face's number follows a hash of its corners that does not depend on their order.
  std::vector<std::pair<std::uint64_t, std::size_t>> sorted(count);
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t hash = 0;
    for (const std::uint64_t corner : face(i)) hash += corner * corner * (corner + 0x9E3779B9);
    sorted[--starts[std::ranges::min(face(i))]] = {hash, i};
  }
  std::string is_outer(count, 1);
  for (std::size_t point = 0; point < point_count; ++point) {
    const auto own = std::span(sorted).subspan(starts[point], starts[point + 1] - starts[point]);
    std::ranges::sort(own);
    for (std::size_t i = 1; i < own.size(); ++i) {
      if (own[i].first == own[i - 1].first &&
          std::ranges::is_permutation(face(own[i].second), face(own[i - 1].second)))
        is_outer[own[i].second] = is_outer[own[i - 1].second] = 0;
    }
  }
  return is_outer;
}

}  // namespace

void bind_objects(py::module_& module) {
  module.def("table_rows", table_rows);
  module.def("find_outer_faces", find_outer_faces);
}

}  // namespace epipole::python
