#include "scene/model/plots.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "scene/annotations.h"
#include "scene/model/colour_maps.h"

namespace epipole {
namespace {

// Returns the factor for each axis. Columns of one kind share theirs, and so keep their shape.
glm::dvec3 factors_for(const glm::dvec3& spans, std::array<int, 3> kinds, PlotShape shape) {
  if (shape == PlotShape::true_shape) return glm::dvec3(1);
  if (shape == PlotShape::cube) kinds = {0, 1, 2};
  const double longest = std::max({spans.x, spans.y, spans.z});
  glm::dvec3 factors(1);
  bool are_alike = true;
  for (int k = 0; k < 3; ++k) {
    if (spans[k] == 0) continue;
    double span = spans[k];
    for (int other = 0; other < 3; ++other) {
      if (spans[other] > 0 && kinds[other] == kinds[k] && kinds[k] >= 0)
        span = std::max(span, spans[other]);
      are_alike &= spans[other] == 0 || kinds[other] == kinds[k];
    }
    // Columns with no stated units are taken to share one if they are about as long.
    are_alike &= kinds[k] >= 0 || 4 * span > longest;
    factors[k] = 1 / span;
  }
  return are_alike ? glm::dvec3(1) : factors;
}

template <class Change>
void change_positions(Cloud& cloud, Change change) {
  for (glm::dvec3& position : cloud.positions) position = change(position);
  for (Label& label : cloud.annotations.labels) label.position = change(label.position);
  std::erase_if(cloud.annotations.labels,
                [](const Label& label) { return !is_finite(label.position); });
}

// Colours a plot that has no colours of its own, while its positions are still its values.
void colour_plot(Cloud& cloud, std::size_t number, bool is_flat, const DataOptions& options) {
  if (!uses_colour_map(cloud, options) || !cloud.values.empty()) return;
  if (is_flat && !options.colour_range) {
    cloud.colours.assign(cloud.positions.size(), category_colour(number));
    return;
  }
  cloud.values_are_heights = true;
  cloud.legend.scale.title = cloud.table_axes->titles[is_flat ? 1 : 2];
  cloud.values.reserve(cloud.positions.size());
  for (const glm::dvec3& position : cloud.positions)
    cloud.values.push_back(position[is_flat ? 1 : 2]);
}

void choose_what_shows(bool is_plot, const DataOptions& options, Cloud& cloud) {
  // A long table that is coloured by a column is more likely a scan than a plot.
  const bool is_coloured = !options.colour_by.empty() && lower_case(options.colour_by) != "none" &&
                           cloud.positions.size() <= 20'000;
  cloud.annotations.shows_axes = is_plot || (is_coloured && cloud.edges.empty());
  cloud.annotations.shows_legends = is_coloured || (is_plot && !cloud.values.empty());
}

void check_titles(const std::vector<Cloud*>& plots) {
  for (const Cloud* const plot : plots) {
    for (std::size_t k = 0; k < 3; ++k) {
      const std::string& first = plots[0]->table_axes->titles[k];
      if (const std::string& own = plot->table_axes->titles[k];
          lower_case(own) != lower_case(first))
        fail(
            "the tables' columns '{}' and '{}' cannot share an axis; name the same with --columns, "
            "or add --layout row",
            first, own);
    }
  }
}

bool is_on_scale(const glm::dvec3& position, glm::bvec3 is_log) {
  return !glm::any(glm::lessThanEqual(position, glm::dvec3(0)) && is_log);
}

// Leaves out the points that a logarithmic axis has no place for. A graph's are left to the mesh's
// repair, which also drops their edges.
void drop_points_off_scale(Cloud& cloud, glm::bvec3 is_log) {
  if (!cloud.edges.empty() || !glm::any(is_log)) return;
  const auto drop_from = [&](auto& values) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (is_on_scale(cloud.positions[i], is_log)) values[kept++] = values[i];
    }
    values.resize(kept);
  };
  drop_from(cloud.colours);
  drop_from(cloud.values);
  drop_from(cloud.normals);
  drop_from(cloud.radii);
  drop_from(cloud.positions);
}

Box box_of_values(const std::vector<Cloud*>& tables, glm::bvec3 is_log, const Warn& warn) {
  Box box;
  std::size_t left_out = 0;
  for (const Cloud* const cloud : tables) {
    for (const glm::dvec3& position : cloud->positions) {
      if (!is_on_scale(position, is_log)) {
        ++left_out;
      } else if (is_finite(position)) {
        box.add(position);
      }
    }
  }
  if (left_out > 0 && box.empty())
    fail<OptionError>("--log needs values above 0, but there are none");
  if (left_out > 0)
    report(warn, "a logarithmic axis needs values above 0, so it leaves out {} point{}", left_out,
           left_out == 1 ? "" : "s");
  return box;
}

// Gives some length to the axis of a column that has only one value, so that the value shows.
// A lone point stays where it is.
void widen_constant_columns(const TableAxes& axes, Box& box) {
  if (box.low == box.high) return;
  for (int k = 0; k < 3; ++k) {
    if (box.size()[k] > 0 || axes.titles[k].empty()) continue;
    const double margin = box.low[k] == 0 ? 1 : 0.05 * std::abs(box.low[k]);
    box.low[k] -= margin;
    box.high[k] += margin;
  }
}

}  // namespace

void fit_plots(const std::vector<Cloud*>& clouds, const DataOptions& options, const Warn& warn) {
  std::vector<Cloud*> tables = clouds;
  std::erase_if(tables, [](const Cloud* cloud) { return !cloud->table_axes; });
  const glm::bvec3 is_log(is_logarithmic(options, 0), is_logarithmic(options, 1),
                          is_logarithmic(options, 2));
  const bool is_asked = glm::any(is_log) || options.plot_shape == PlotShape::cube;
  if (tables.empty() && is_asked) report(warn, "only a table's axes can be scaled or logarithmic");
  Box values = box_of_values(tables, is_log, warn);
  if (values.empty() || !is_finite(values.size() * 2.0)) return;
  TableAxes own = *tables[0]->table_axes;
  own.is_plot = is_asked || std::ranges::all_of(tables, [](const Cloud* cloud) {
                  return cloud->table_axes->is_plot;
                });
  if (own.is_plot) {
    check_titles(tables);
    widen_constant_columns(own, values);
  }
  const auto logged = [&](const glm::dvec3& value) {
    return glm::mix(value, glm::log(value), is_log);
  };
  const Box box{logged(values.low), logged(values.high)};
  for (int k = 0; k < 3; ++k) own.kinds[k] = is_log[k] ? 100 + k : own.kinds[k];
  const glm::dvec3 factors =
      own.is_plot ? factors_for(box.size(), own.kinds, options.plot_shape) : glm::dvec3(1);
  if (!is_finite(factors)) return;
  const bool is_scaled = factors != glm::dvec3(1) || glm::any(is_log);
  const glm::dvec3 origin = is_scaled ? box.low : glm::dvec3(0);
  Axes axes =
      axes_around({(box.low - origin) * factors, (box.high - origin) * factors}, own.titles);
  for (int k = 0; k < 3; ++k) {
    Scale& scale = axes.scales[k];
    scale.range = scale.range / factors[k] + origin[k];
    if (is_log[k]) scale = {scale.title, glm::exp(glm::clamp(scale.range, -700.0, 700.0)), true};
  }
  // A plot of two columns stands upright, and faces the viewer.
  const bool stands = own.is_plot && own.titles[2].empty();
  const glm::dmat3 turn = stands ? glm::dmat3(1, 0, 0, 0, 0, 1, 0, -1, 0) : glm::dmat3(1);
  axes.world_from_box = glm::dmat4(turn) * axes.world_from_box;

  for (std::size_t i = 0; i < tables.size(); ++i) {
    Cloud& cloud = *tables[i];
    Annotations& annotations = cloud.annotations;
    annotations.axes = {axes};
    choose_what_shows(own.is_plot, options, cloud);
    if (!own.is_plot) continue;
    drop_points_off_scale(cloud, is_log);
    if (is_scaled || stands) colour_plot(cloud, i, stands, options);
    change_positions(cloud, [&](const glm::dvec3& value) {
      return turn * ((logged(value) - origin) * factors);
    });
    if (is_scaled) annotations.unit.clear();
    for (float& radius : cloud.radii) radius *= static_cast<float>(factors.x);
  }
}

void share_colours(const std::vector<Cloud*>& tables, DataOptions& options, const Warn& warn) {
  if (tables.size() < 2) return;
  for (Cloud* const cloud : tables) {
    if (!cloud->legend.categories.empty() && !tables.back()->legend.categories.empty())
      cloud->legend = tables.back()->legend;
  }
  // A range of values would not suit a table that is coloured by its heights.
  if (options.colour_range || std::ranges::any_of(tables, [&](const Cloud* cloud) {
        return uses_colour_map(*cloud, options) && cloud->values.empty();
      }))
    return;
  if (const glm::dvec2 range = shared_range(tables, options, warn); range.x < range.y)
    options.colour_range = range;
}

}  // namespace epipole
