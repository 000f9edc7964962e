#include "io/data/columns.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>

#include "base/fail.h"
#include "base/geometry.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/data/units.h"

namespace epipole {
namespace {

using Triple = PointColumns::Triple;

const Table::Names x_names{"x",        "pos_x",    "position_x", "x_pos", "x_coord",
                           "points:0", "points_0", "easting",    "east"};
const Table::Names y_names{"y",        "pos_y",    "position_y", "y_pos", "y_coord",
                           "points:1", "points_1", "northing",   "north"};
const Table::Names z_names{"z",        "pos_z",     "position_z", "z_pos",  "z_coord", "points:2",
                           "points_2", "elevation", "altitude",   "height", "elev",    "alt"};
const Table::Names longitude_names{"longitude", "lon", "lng", "long"};
const Table::Names latitude_names{"latitude", "lat"};
const Table::Names source_names{"source", "from", "src", "node1", "node_1", "start_id"};
const Table::Names target_names{"target", "to", "dst", "node2", "node_2", "end_id"};

bool has_any(const std::vector<std::string>& keys, Table::Names names) {
  return std::ranges::any_of(keys, [&](const std::string& key) {
    return std::ranges::count(names, key) > 0 ||
           std::ranges::count(names, split_heading(key).key) > 0;
  });
}

std::string trim_brackets(const std::string& unit) {
  return unit.starts_with('(') || unit.starts_with('[') ? unit.substr(1, unit.size() - 2) : unit;
}

// Summarises what the first rows hold in one column.
struct Sample {
  std::vector<double> numbers;
  std::size_t words = 0;
  // This is true if any number is written with a decimal mark, even as 3.0.
  bool has_decimals = false;

  [[nodiscard]] bool is_numeric() const { return numbers.size() > 4 * words; }
  [[nodiscard]] bool is_whole() const {
    return std::ranges::all_of(numbers, [](double number) { return number == std::floor(number); });
  }
  [[nodiscard]] bool lies_within(double least, double most) const {
    return std::ranges::all_of(numbers,
                               [&](double number) { return number >= least && number <= most; });
  }
  [[nodiscard]] bool could_be_ids() const {
    return numbers.size() > 2 && is_whole() &&
           std::set(numbers.begin(), numbers.end()).size() == numbers.size();
  }
  [[nodiscard]] bool counts_rows() const {
    return numbers.size() > 2 && is_whole() &&
           std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) ==
               numbers.end();
  }
};

/// Works out the columns' meanings from the header, the options and the first rows.
class Finder {
 public:
  Finder(const Table& table, const DataOptions& options, bool is_leica, const Warn& warn)
      : table_(table),
        options_(options),
        is_leica_(is_leica),
        warn_(warn),
        samples_(table.width()) {
    std::size_t rows = 0;
    table.for_each_row([&](std::size_t line, Table::Cells cells) {
      if (rows++ == 0 && (counts_columns(cells) || take_unit_row(cells))) return true;
      for (std::size_t i = 0; i < samples_.size(); ++i) {
        if (const auto number =
                within(fmt::format("line {}", line), [&] { return table.number(cells[i]); })) {
          samples_[i].numbers.push_back(*number);
          samples_[i].has_decimals |= cells[i].find_first_of(".,") != std::string_view::npos;
        } else if (!is_missing(cells[i])) {
          ++samples_[i].words;
        }
      }
      return rows < 200;
    });
  }

  PointColumns find() {
    if (!options_.columns.empty()) {
      found_ = {named(options_.columns[0]), named(options_.columns[1])};
      if (options_.columns.size() > 2) found_.z = named(options_.columns[2]);
    } else if (!find_by_names()) {
      find_by_places();
    }
    if (!table_.header().empty()) {
      find_attributes();
      find_scales();
    }
    find_axes();
    if (!options_.label_by.empty()) found_.label = named(options_.label_by);
    if (found_.value) found_.legend_title = title_of(*found_.value);
    found_.has_unit_row = !unit_row_.empty();
    if (options_.colour_by.empty()) return found_;
    found_.rgb.reset();
    found_.colour = found_.value = std::nullopt;
    if (lower_case(options_.colour_by) == "none") return found_;
    const std::size_t column = named(options_.colour_by);
    const bool has_values = samples_[column].is_numeric() && options_.categories.empty();
    (has_values ? found_.value : found_.category) = column;
    found_.legend_title = title_of(column);
    return found_;
  }

 private:
  [[nodiscard]] std::size_t named(const std::string& name) const {
    if (const Column column = table_.column({name_key(name)})) return *column;
    const double number = parse_number(name).value_or(0);
    if (number >= 1 && number <= static_cast<double>(table_.width()))
      return static_cast<std::size_t>(number) - 1;
    if (table_.header().empty())
      fail<OptionError>("it has no header, so '{}' should be a column's number from 1 to {}", name,
                        table_.width());
    for (const std::string& heading : table_.header()) check_utf8(heading);
    throw OptionError(unknown_name("column", name, table_.header()));
  }

  // Finds a column as Table::column() does, but the heading may end in a unit.
  [[nodiscard]] Column length_column(Table::Names names) const {
    if (const Column column = table_.column(names)) return column;
    for (const std::string_view name : names) {
      for (std::size_t i = 0; i < table_.header().size(); ++i) {
        if (split_heading(table_.header()[i]).key == name) return i;
      }
    }
    return std::nullopt;
  }

  // Instruments and Origin write the units in a row of their own.
  bool take_unit_row(Table::Cells cells) {
    const auto is_length = [](std::string_view cell) { return metres_in(cell).has_value(); };
    if (table_.header().empty() || std::ranges::none_of(cells, is_length) ||
        std::ranges::any_of(cells,
                            [](std::string_view cell) { return parse_number(cell).has_value(); }))
      return false;
    unit_row_.assign(cells.begin(), cells.end());
    return true;
  }

  [[nodiscard]] std::string unit_of(std::size_t column) const {
    const std::string unit = split_heading(table_.header()[column]).unit;
    return unit.empty() && column < unit_row_.size() ? unit_row_[column] : unit;
  }

  [[nodiscard]] std::string title_of(std::size_t column) const {
    if (table_.header().empty()) return fmt::format("column {}", column + 1);
    const std::string& heading = table_.header()[column];
    const bool is_apart = split_heading(heading).unit != unit_of(column);
    return (is_apart ? fmt::format("{} ({})", heading, trim_brackets(unit_of(column))) : heading)
        .substr(0, limits::text_bytes);
  }

  // Names such as x, easting, px and X1 are those of coordinates.
  [[nodiscard]] bool names_coordinate(std::size_t column) const {
    static const std::regex pattern("(.*_|[a-z]|pos|coord)?[xyz][0-9]?|[xyz]_.*");
    const std::string key = split_heading(table_.header()[column]).key.substr(0, 100);
    return has_any({key}, x_names) || has_any({key}, y_names) || has_any({key}, z_names) ||
           std::regex_match(key, pattern);
  }

  void find_axes() {
    TableAxes& axes = found_.axes;
    axes.titles = {"x", "y", found_.z ? "z" : ""};
    if (table_.header().empty()) return;
    if (found_.in_degrees) {
      axes.titles = {"east (m)", "north (m)", found_.z ? "height (m)" : ""};
      found_.unit = "m";
      return;
    }
    const std::string base_unit = trim_brackets(unit_of(found_.x));
    if (metres_in(base_unit)) found_.unit = base_unit;
    const std::array<Column, 3> columns{found_.x, found_.y, found_.z};
    std::vector<std::string> kinds;
    for (int k = 0; k < 3 && columns[k]; ++k) {
      const std::string unit = unit_of(*columns[k]);
      const std::string key = split_heading(table_.header()[*columns[k]]).key;
      axes.titles[k] =
          found_.scales[k] == 1 ? title_of(*columns[k]) : fmt::format("{} ({})", key, base_unit);
      // Columns such as PC1 and PC2 differ only in their number.
      const std::string stem = key.substr(0, key.find_last_not_of("0123456789") + 1);
      const bool is_place = names_coordinate(*columns[k]);
      axes.is_plot |= !is_place || (!unit.empty() && !metres_in(unit) && unit != unit_of(found_.x));
      const std::string kind = metres_in(unit) || (is_place && unit.empty()) ? "length"
                               : !unit.empty()                               ? "(" + unit
                               : stem != key                                 ? "#" + stem
                                                                             : "";
      kinds.push_back(kind);
      axes.kinds[k] =
          kind.empty() ? -1 : static_cast<int>(std::ranges::find(kinds, kind) - kinds.begin());
    }
  }

  void find_scales() {
    const std::string base_unit = found_.in_degrees ? "m" : unit_of(found_.x);
    const std::optional<double> base = metres_in(base_unit);
    const std::array<Column, 4> columns{found_.x, found_.y, found_.z, found_.radius};
    for (int k = found_.in_degrees ? 2 : 1; k < 4; ++k) {
      const std::string unit = columns[k] ? unit_of(*columns[k]) : base_unit;
      if (unit == base_unit) continue;
      check_utf8(table_.header()[found_.x] + ' ' + table_.header()[*columns[k]] + ' ' + unit);
      if (base && metres_in(unit)) {
        found_.scales[k] = *metres_in(unit) / *base;
      } else if (metres_in(unit) && base_unit.empty()) {
        report(warn_, "'{}' states no unit, so '{}' is drawn as it is", table_.header()[found_.x],
               table_.header()[*columns[k]]);
      } else if (base && !unit.empty()) {
        report(warn_, "'{}' is no unit of length that is known, so '{}' is drawn as it is", unit,
               table_.header()[*columns[k]]);
      }
    }
  }

  [[nodiscard]] std::vector<std::size_t> other_numbers() const {
    std::vector<std::size_t> columns;
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      if (samples_[i].is_numeric() &&
          (!has_axes_ || (i != found_.x && i != found_.y && i != found_.z)))
        columns.push_back(i);
    }
    return columns;
  }

  bool find_by_names() {
    found_.in_degrees = !length_column(x_names) && table_.column(longitude_names);
    const Column x = length_column(found_.in_degrees ? longitude_names : x_names);
    const Column y = length_column(found_.in_degrees ? latitude_names : y_names);
    has_axes_ = x && y;
    found_.in_degrees &= has_axes_;
    if (!has_axes_) return false;
    found_.x = *x;
    found_.y = *y;
    found_.z = length_column(z_names);
    if (!found_.z)
      report(warn_, "no column is named z, so the points lie flat; --columns names all three");
    return true;
  }

  [[nodiscard]] bool are_normals(const Triple& columns) const {
    for (std::size_t i = 0; i < samples_[columns[0]].numbers.size(); ++i) {
      double square = 0;
      for (const std::size_t column : columns)
        square += i < samples_[column].numbers.size() ? std::pow(samples_[column].numbers[i], 2)
                                                      : infinity;
      if (std::abs(square - 1) > 0.02) return false;
    }
    return true;
  }

  [[nodiscard]] bool are_colours(const Triple& columns) const {
    return std::ranges::all_of(columns,
                               [&](std::size_t i) {
                                 return samples_[i].is_whole() && samples_[i].lies_within(0, 255);
                               }) ||
           std::ranges::all_of(columns,
                               [&](std::size_t i) { return samples_[i].lies_within(0, 1); });
  }

  [[nodiscard]] bool are_whole(std::span<const std::size_t> columns) const {
    return std::ranges::all_of(columns, [&](std::size_t i) { return samples_[i].is_whole(); });
  }

  void take_id_from(std::vector<std::size_t>& numbers) {
    if (numbers.size() <= 3) return;
    const Sample& first = samples_[numbers[0]];
    const bool has_header = !table_.header().empty();
    if (!first.counts_rows() &&
        (has_header || !first.could_be_ids() || are_whole(std::span(numbers).subspan(1, 2))))
      return;
    found_.id = numbers[0];
    numbers.erase(numbers.begin());
    if (!has_header)
      report(warn_, "column {} numbers the rows, and is not taken for x; --columns says otherwise",
             *found_.id + 1);
  }

  void find_by_places() {
    std::vector<std::size_t> numbers = other_numbers();
    take_id_from(numbers);
    for (const std::string& name : {options_.label_by, options_.colour_by}) {
      if (const Column column = table_.column({name_key(name)});
          column && !name.empty() && numbers.size() > 3)
        std::erase(numbers, *column);
    }
    if (numbers.size() < 3)
      fail(
          "it has no columns x, y and z, nor three of numbers; --columns names two for a flat "
          "plot, and a table of edges needs the header source,target");
    if (!table_.header().empty() && numbers.size() > 3) {
      std::vector<std::string> names(numbers.size());
      std::ranges::transform(numbers, names.begin(),
                             [&](std::size_t column) { return table_.header()[column]; });
      fail("any of {} could be x, y and z; name those with --columns", fmt::join(names, ", "));
    }
    found_.x = numbers[0];
    found_.y = numbers[1];
    found_.z = numbers[2];
    if (!found_.id && numbers[0] > 0) found_.id = 0;
    std::span<const std::size_t> rest = std::span(numbers).subspan(3);
    // Decimal commas would make two whole numbers of each coordinate.
    if (table_.separator() == ',' && rest.size() >= 3 && are_whole(numbers)) {
      const char* const doubt =
          "its commas could part cells or decimals; add a header, or save it with semicolons";
      if (!are_colours({rest[0], rest[1], rest[2]})) fail("{}", doubt);
      report(warn_, "{}", doubt);
    }
    find_attributes_by_places({rest.begin(), rest.end()});
  }

  // Returns each run of three neighbours among `columns` that `fit`.
  template <class Fits>
  static std::vector<Triple> triples_among(const std::vector<std::size_t>& columns, Fits fit) {
    std::vector<Triple> triples;
    for (std::size_t i = 0; i + 2 < columns.size(); ++i) {
      const Triple three{columns[i], columns[i + 1], columns[i + 2]};
      if (three[2] == three[0] + 2 && fit(three)) triples.push_back(three);
    }
    return triples;
  }

  // Leica writes an intensity before the colour, and CloudCompare its values after it.
  [[nodiscard]] Triple choose_colour(std::vector<Triple> triples) const {
    const auto prefer = [&](const auto& is_likelier) {
      if (std::ranges::any_of(triples, is_likelier))
        std::erase_if(triples, std::not_fn(is_likelier));
    };
    prefer([&](const Triple& three) {
      return samples_[three[0]].has_decimals == samples_[three[1]].has_decimals &&
             samples_[three[1]].has_decimals == samples_[three[2]].has_decimals;
    });
    if (is_leica_) prefer([&](const Triple& three) { return three[0] == *found_.z + 2; });
    // An alpha that is opaque throughout follows its colour.
    prefer([&](const Triple& three) {
      return three[2] + 1 < samples_.size() && samples_[three[2] + 1].lies_within(255, 255);
    });
    if (triples.size() > 1)
      report(
          warn_,
          "it has no header, and its colour could begin in column {} or {}; the latter is taken, "
          "and a header such as 'x y z r g b value' says otherwise",
          triples[0][0] + 1, triples[1][0] + 1);
    return triples[std::min<std::size_t>(triples.size() - 1, 1)];
  }

  void find_attributes_by_places(std::vector<std::size_t> rest) {
    const auto take = [&](const Triple& three) {
      std::erase_if(rest,
                    [&](std::size_t column) { return column >= three[0] && column <= three[2]; });
      return three;
    };
    const std::vector<Triple> normals = triples_among(
        rest, [&](const Triple& three) { return are_normals(three) && !are_colours(three); });
    if (!normals.empty()) found_.normal = take(normals.front());
    const std::vector<Triple> colours = triples_among(rest, [&](const Triple& three) {
      return are_colours(three) && !(are_normals(three) && !samples_[three[0]].is_whole());
    });
    if (!colours.empty()) found_.rgb = take(choose_colour(colours));
    if (rest.size() == 1 && !found_.rgb) found_.value = rest[0];
    if (rest.size() > 1)
      report(warn_,
             "it has no header, so the first three numbers are x, y and z, and those from column "
             "{} on are unused",
             rest[0] + 1);
  }

  [[nodiscard]] std::optional<Triple> triple(std::initializer_list<Table::Names> names) const {
    Triple columns{};
    for (std::size_t k = 0; k < 3; ++k) {
      const Column column = table_.column(names.begin()[k]);
      if (!column || !samples_[*column].is_numeric()) return std::nullopt;
      columns[k] = *column;
    }
    return columns;
  }

  void find_attributes() {
    const auto numeric = [&](Table::Names names) {
      const Column column = length_column(names);
      if (!column || samples_[*column].is_numeric()) return column;
      if (samples_[*column].words > 0 && options_.colour_by.empty())
        report(warn_, "the column '{}' is left unused, as it should hold plain numbers",
               table_.header()[*column]);
      return Column();
    };
    if (const Column id = table_.column({"id", "node", "node_id", "key", "name", "label", ""}))
      found_.id = id;
    found_.radius = numeric({"radius"});
    found_.normal = triple({{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}});
    found_.rgb = triple({{"red", "r", "rf"}, {"green", "g", "gf"}, {"blue", "b", "bf"}});
    if (found_.rgb) return;
    if (const Column colour = table_.column({"color", "colour"})) {
      (samples_[*colour].is_numeric() ? found_.value : found_.colour) = colour;
    } else {
      found_.value = numeric({"value", "intensity", "scalar"});
    }
  }

  const Table& table_;
  const DataOptions& options_;
  bool is_leica_;
  const Warn& warn_;
  std::vector<std::string> unit_row_;
  std::vector<Sample> samples_;
  PointColumns found_;
  bool has_axes_ = false;
};

}  // namespace

bool heads_data(const std::vector<std::string>& keys, const DataOptions& options) {
  if (has_any(keys, source_names) && has_any(keys, target_names)) return true;
  // A number that is past the last column can only be a name, such as a year.
  if (!options.columns.empty() &&
      parse_number(options.columns[0]).value_or(infinity) > static_cast<double>(keys.size()) &&
      keys.size() > 1)
    return has_any(keys, {name_key(options.columns[0])}) &&
           has_any(keys, {name_key(options.columns[1])});
  return (has_any(keys, x_names) && has_any(keys, y_names)) ||
         (has_any(keys, longitude_names) && has_any(keys, latitude_names));
}

std::optional<std::array<std::size_t, 2>> find_edge_columns(const Table& table) {
  const Column source = table.column(source_names);
  const Column target = table.column(target_names);
  if (!source || !target || table.column(x_names)) return std::nullopt;
  return std::array{*source, *target};
}

bool could_be_edges(const Table& table) {
  if (table.width() < 2 || table.column(x_names) || table.column(longitude_names)) return false;
  bool are_whole = true;
  table.for_each_row([&](std::size_t line, Table::Cells cells) {
    for (const std::string_view cell : cells.first(2))
      are_whole = are_whole && cell.find_first_not_of("0123456789") == std::string_view::npos;
    return are_whole && line < 1000;
  });
  return are_whole;
}

PointColumns find_point_columns(const Table& table, const DataOptions& options, bool is_leica,
                                const Warn& warn) {
  if (table.width() == 0) fail("it has no header with x, y and z, and no row of numbers");
  return Finder(table, options, is_leica, warn).find();
}

bool counts_columns(Table::Cells cells) {
  if (!cells.empty() && cells[0].empty()) cells = cells.subspan(1);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i)) return false;
  }
  return true;
}

}  // namespace epipole
