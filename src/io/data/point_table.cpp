#include "io/data/point_table.h"

#include <algorithm>
#include <regex>

#include "base/colour.h"
#include "base/fail.h"
#include "base/geometry.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/data/columns.h"
#include "io/data/units.h"
#include "scene/geometry/outliers.h"
#include "scene/model/colour_maps.h"

namespace epipole {
namespace {

Table table_of(std::string_view text, const DataOptions& options) {
  return {text, [&](const std::vector<std::string>& keys) { return heads_data(keys, options); }};
}

// A spreadsheet may write the id 7 as 7.0 in one table and not in the other.
std::string node_key(std::string_view id) {
  if (id.ends_with(".0") && parse_number(id)) id.remove_suffix(2);
  return std::string(id);
}

// The two tables may spell one name in two encodings.
[[noreturn]] void fail_to_find(std::string_view node, const PointTable& points) {
  const std::string message = fmt::format("there is no node '{}'", node.substr(0, 80));
  check_utf8(node);
  within(message + "; in the table of nodes", [&] {
    for (const auto& [name, index] : points.nodes) check_utf8(name);
  });
  fail("{}", message);
}

std::string why_no_number(std::string_view cell, std::size_t column) {
  if (cell.empty()) return fmt::format("column {} is empty", column + 1);
  if (!is_utf8(cell))
    return fmt::format("the encoding of column {} is not UTF-8; save the table as CSV UTF-8",
                       column + 1);
  const std::string start(cell.substr(0, 40));
  static const std::regex date(R"(\d+([-/.])\w+\1\d+([ T].*)?|\d+:\d\d.*)");
  return fmt::format(
      "'{}' is {}", start,
      std::regex_match(start, date)
          ? "a date or a time, but a scale needs plain numbers, such as days from the first"
          : "not a number");
}

/// Reads a table's rows into a cloud of points.
class Reader {
 public:
  Reader(std::string_view text, const DataOptions& options, bool is_graph, bool is_leica,
         const Warn& warn)
      : table_(table_of(text, options)),
        columns_(find_point_columns(table_, options, is_leica, warn)),
        is_graph_(is_graph),
        warn_(warn) {}

  PointTable read(const std::vector<std::string>& first_categories) {
    for (std::size_t i = 0; columns_.category && i < first_categories.size(); ++i)
      colour_of_category(first_categories[i]);
    std::size_t rows = 0;
    std::size_t unread = 0;
    std::size_t first_unread = 0;
    std::size_t last_line = 0;
    std::string cause;
    try {
      table_.for_each_row([&](std::size_t line, Table::Cells cells) {
        if (std::exchange(last_line, line) == 0 && columns_.has_unit_row) return true;
        if (rows == 0 && table_.header().empty() && counts_columns(cells) &&
            !std::exchange(has_counted_, true))
          return true;
        check_limit(++rows, limits::vertices, "points");
        if (add(cells, rows - 1) || unread++ > 0) return true;
        first_unread = line;
        cause = fault_;
        return true;
      });
    } catch (const Error& error) {
      if (std::string_view(error.what()).starts_with("line ")) throw;
      fail("line {}: {}", last_line, error.what());
    }
    if (rows == 0) fail("there are no rows under the header");
    if (2 * unread > rows)
      fail("{} of its {} rows cannot be read; the first is line {}: {}", unread, rows, first_unread,
           cause);
    if (unread > 0)
      report(warn_, "{} of {} rows cannot be read and are left out; the first is line {}: {}",
             unread, rows, first_unread, cause);
    if (has_counted_) report(warn_, "its first row, which counts from 0, is taken for a header");
    if (is_graph_ && !columns_.id && table_.width() > 3)
      report(warn_, "no column is named id, so edges name its nodes by their rows, from 0");
    drop_missing_heights();
    if (glm::dvec3(columns_.scales) != glm::dvec3(1)) {
      for (glm::dvec3& position : result_.cloud.positions) position *= glm::dvec3(columns_.scales);
    }
    if (columns_.in_degrees) project_degrees(result_.cloud.positions);
    Cloud& cloud = result_.cloud;
    for (std::size_t i = 0; i < labelled_.size(); ++i)
      cloud.annotations.labels[i].position = cloud.positions[labelled_[i]];
    std::erase_if(cloud.annotations.labels,
                  [](const Label& label) { return !is_finite(label.position); });
    cloud.table_axes = columns_.axes;
    cloud.annotations.unit = columns_.unit;
    cloud.legend.scale.title = columns_.legend_title;
    if (categories_.size() > 10)
      report(warn_, "its {} categories share 10 colours", categories_.size());
    return std::move(result_);
  }

 private:
  // Gridded terrain has a row for each cell, even where nothing was measured.
  void drop_missing_heights() {
    std::vector<glm::dvec3>& positions = result_.cloud.positions;
    const auto [low, high] =
        std::ranges::minmax(positions, {}, [](const glm::dvec3& p) { return p.z; });
    const auto mark = find_no_data_mark(
        {positions.size(), [&](std::size_t i) { return positions[i].z; }}, {low.z, high.z});
    if (!mark) return;
    report(warn_, "a height of {:g} is taken to mean no data", *mark);
    for (glm::dvec3& position : positions) {
      if (position.z == *mark) position.z = std::nan("");
    }
  }

  double number(Table::Cells cells, std::size_t column) {
    const std::optional<double> value = table_.number(cells[column]);
    if (!value && fault_.empty()) fault_ = why_no_number(cells[column], column);
    return value.value_or(0);
  }

  glm::dvec3 numbers(Table::Cells cells, const PointColumns::Triple& columns) {
    return {number(cells, columns[0]), number(cells, columns[1]), number(cells, columns[2])};
  }

  glm::vec3 named_colour(std::string_view cell) {
    const auto [entry, is_new] = named_colours_.try_emplace(std::string(cell), glm::vec3(0.5F));
    try {
      if (is_new && !is_missing(cell)) {
        const glm::vec4 linear = parse_colour(cell);
        entry->second = {srgb_from_linear(linear.r), srgb_from_linear(linear.g),
                         srgb_from_linear(linear.b)};
      }
    } catch (const OptionError&) {
      fail("'{}' is no colour such as #ff8800; --color-by takes its column as categories",
           cell.substr(0, 40));
    }
    return entry->second;
  }

  bool add(Table::Cells cells, std::size_t row) {
    fault_.clear();
    if (cells.size() > table_.width())
      fault_ = fmt::format(
          "it has {} cells in place of {}{}{}", cells.size(), table_.width(),
          table_.header().empty() ? "" : "; the header must name every column",
          table_.separator() == ',' ? "; with decimal commas, part cells by semicolons" : "");
    // Where runs of spaces separate the cells, a missing one shifts the rest.
    if (table_.separator() == ' ' && cells.back().empty())
      fault_ =
          fmt::format("it has fewer cells than the {} of its header or first rows", table_.width());
    if (cells[0].size() == 5 && lower_case(cells[0]) == "total") fault_ = "it holds totals";
    const glm::dvec3 position{number(cells, columns_.x), number(cells, columns_.y),
                              columns_.z ? number(cells, *columns_.z) : 0};
    const glm::dvec3 normal = columns_.normal ? numbers(cells, *columns_.normal) : glm::dvec3(0);
    const glm::dvec3 rgb = columns_.rgb ? numbers(cells, *columns_.rgb) : glm::dvec3(0);
    const double radius = columns_.radius ? number(cells, *columns_.radius) * columns_.scales.w : 0;
    const bool has_value = columns_.value && !is_missing(cells[*columns_.value]);
    const double value = has_value ? number(cells, *columns_.value) : std::nan("");
    if (radius < 0 || radius > 1e30) fault_ = "its radius is out of range";
    if (!fault_.empty()) return false;

    Cloud& cloud = result_.cloud;
    if (is_graph_) {
      const std::string id = columns_.id ? node_key(cells[*columns_.id]) : std::to_string(row);
      if (!result_.nodes.try_emplace(id, static_cast<std::uint32_t>(cloud.positions.size())).second)
        fail("the node '{}' is there twice", id);
    }
    cloud.positions.push_back(position);
    if (columns_.normal) cloud.normals.emplace_back(normal);
    if (columns_.radius) cloud.radii.push_back(static_cast<float>(radius));
    if (columns_.value) cloud.values.push_back(value);
    if (columns_.rgb) cloud.colours.emplace_back(rgb);
    if (columns_.colour) cloud.colours.push_back(named_colour(cells[*columns_.colour]));
    if (columns_.category) cloud.colours.push_back(colour_of_category(cells[*columns_.category]));
    if (columns_.label) add_label(cells[*columns_.label]);
    return true;
  }

  // A new category is added to the legend.
  glm::vec3 colour_of_category(std::string_view name) {
    category_encodings_.add(name);
    if (name.empty()) name = "(blank)";
    const auto [entry, is_new] = categories_.try_emplace(lower_case(name), categories_.size());
    if (is_new && categories_.size() <= limits::labels) {
      result_.cloud.legend.categories.emplace_back(name.substr(0, limits::text_bytes));
      result_.cloud.legend.colours.push_back(category_colour(entry->second));
    }
    return category_colour(entry->second);
  }

  void add_label(std::string_view text) {
    if (text.empty()) return;
    labelled_.push_back(result_.cloud.positions.size() - 1);
    check_limit(labelled_.size(), limits::labels, "labels");
    result_.cloud.annotations.labels.push_back({std::string(text.substr(0, limits::text_bytes))});
  }

  Table table_;
  PointColumns columns_;
  bool is_graph_;
  const Warn& warn_;
  PointTable result_;
  /// Says why the current row cannot be read.
  std::string fault_;
  bool has_counted_ = false;
  std::unordered_map<std::string, glm::vec3> named_colours_;
  std::unordered_map<std::string, std::size_t> categories_;
  EncodingCheck category_encodings_;
  /// These are the indices of the points that have labels.
  std::vector<std::size_t> labelled_;
};

}  // namespace

bool is_edge_table(std::string_view text, const Warn& warn) {
  const Table table = table_of(text, {});
  if (find_edge_columns(table)) return true;
  if (warn && could_be_edges(table))
    warn("it is drawn as points; if it holds edges, give it the header source,target");
  return false;
}

PointTable read_point_table(std::string_view text, const DataOptions& options, bool is_graph,
                            bool is_leica, const Warn& warn) {
  return Reader(text, options, is_graph, is_leica, warn).read(options.categories);
}

void read_edge_table(std::string_view text, PointTable& points) {
  const Table table = table_of(text, {});
  const std::array<std::size_t, 2> columns = *find_edge_columns(table);
  std::vector<std::uint32_t>& edges = points.cloud.edges;
  table.for_each_row([&](std::size_t line, Table::Cells cells) {
    std::array<std::uint32_t, 2> ends{};
    for (std::size_t k = 0; k < 2; ++k) {
      const auto node = points.nodes.find(node_key(cells[columns[k]]));
      if (node == points.nodes.end())
        within(fmt::format("line {}", line), [&] { fail_to_find(cells[columns[k]], points); });
      ends[k] = node->second;
    }
    if (ends[0] != ends[1]) edges.insert(edges.end(), ends.begin(), ends.end());
    check_limit(edges.size() / 2, limits::lines, "edges");
    return true;
  });
}

}  // namespace epipole
