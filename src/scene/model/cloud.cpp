#include "scene/model/cloud.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "base/colour.h"
#include "base/fail.h"
#include "base/geometry.h"
#include "base/option_ranges.h"
#include "base/text.h"
#include "scene/geometry/marks.h"
#include "scene/geometry/outliers.h"
#include "scene/model/colour_maps.h"
#include "scene/model/media_models.h"

namespace epipole {
namespace {

// Noise and interpolation take colours a little past 1. As bytes, those would be black.
constexpr float max_overshoot = 2;

// Returns the largest channel of the finite colours, ignoring a few that pass the scale which all
// others keep to.
float brightest(const Cloud& cloud) {
  /// Counts how well the colours keep to one candidate scale.
  struct Scale {
    float white;
    float max_below = 0;
    std::size_t count_above = 0;
  };
  std::array scales{Scale{max_overshoot}, Scale{255}};
  float most = 0;
  bool has_fractions = false;
  for (const glm::vec3& colour : cloud.colours) {
    if (!is_finite(colour)) continue;
    const float own = std::max({colour.r, colour.g, colour.b});
    most = std::max(most, own);
    has_fractions |= own > 0 && own < 1;
    for (Scale& scale : scales) {
      scale.count_above += own > scale.white ? 1 : 0;
      if (own <= scale.white) scale.max_below = std::max(scale.max_below, own);
    }
  }
  // Bytes that are mostly black must not be taken for fractions.
  const auto is_kept_to = [&](const Scale& scale) {
    return 100 * scale.count_above <= cloud.colours.size();
  };
  if (has_fractions && is_kept_to(scales[0])) return scales[0].max_below;
  return scales[1].max_below > max_overshoot && is_kept_to(scales[1]) ? scales[1].max_below : most;
}

std::vector<glm::vec4> decoded(const Cloud& cloud, const Warn& warn) {
  const std::vector<glm::vec3>& colours = cloud.colours;
  float scale = cloud.colour_scale;
  if (scale == 0) {
    const float most = brightest(cloud);
    warn_if_dark(most, warn);
    scale = most <= max_overshoot ? 1 : most <= 255 ? 255 : 65'535;
  }
  const SrgbTables& srgb = SrgbTables::get();
  std::vector<glm::vec4> linear(colours.size());
  std::ranges::transform(colours, linear.begin(), [&](glm::vec3 colour) {
    const glm::u8vec3 bytes =
        glm::clamp(is_finite(colour) ? colour * (255 / scale) : glm::vec3(128), 0.0F, 255.0F) +
        0.5F;
    return glm::vec4(srgb.decode({bytes.r, bytes.g, bytes.b}), 1);
  });
  return linear;
}

// Returns the range of the finite values.
template <class Value>
glm::dvec2 range_of(std::size_t count, Value value) {
  glm::dvec2 range(infinity, -infinity);
  for (std::size_t i = 0; i < count; ++i) {
    const double one = value(i);
    if (one < range.x && one > -infinity) range.x = one;
    if (one > range.y && one < infinity) range.y = one;
  }
  return range;
}

// Returns the value that stands for no data, or else NaN. `range` is that of all finite values.
template <class Value>
double no_data_among(std::size_t count, Value stated, glm::dvec2 range, const Warn& warn) {
  const auto mark = find_no_data_mark({count, stated}, range);
  if (mark) report(warn, "{:g} is taken to mean no data, and is drawn grey", *mark);
  return mark.value_or(std::nan(""));
}

// Returns the values at the ends of the colour map. `range` is as above.
template <class Value>
glm::dvec2 usual_range(std::size_t count, Value stated, glm::dvec2 range, bool is_log,
                       double no_data, const Warn& warn) {
  const auto value = [&](std::size_t i) {
    const double one = stated(i);
    return one == no_data || (is_log && one <= 0) ? std::nan("") : one;
  };
  if (!std::isnan(no_data) || is_log) range = range_of(count, value);
  // On a logarithmic scale, far values are what is expected.
  if (const auto outliers = is_log ? std::nullopt : find_outliers({count, value}, range)) {
    range = {outliers->bounds.low.x, outliers->bounds.high.x};
    report(warn,
           "the colours run from {:g} to {:g}, leaving out {} far value{}; --color-range sets "
           "another range",
           range.x, range.y, outliers->count, outliers->count == 1 ? "" : "s");
  }
  return range;
}

// Finds where each value lies in a colour map, and returns what `convert` makes of that. The part
// of the map below `start` is left out.
template <class Value, class Convert>
auto mapped(std::size_t count, Value stated, const DataOptions& options, double start,
            const Convert& convert, Legend& legend, const Warn& warn) {
  const bool is_log = is_logarithmic(options, 3);
  glm::dvec2 range = range_of(count, stated);
  const double no_data = no_data_among(count, stated, range, warn);
  range = options.colour_range ? *options.colour_range
                               : usual_range(count, stated, range, is_log, no_data, warn);
  legend = {{legend.scale.title, range, is_log}};
  const ColourMap map(options.colour_map);
  for (int i = 0; i <= 32 && std::isfinite(range.y - range.x); ++i) {
    const Rgba8 bytes = SrgbTables::get().encode(glm::vec3(map(std::lerp(start, 1, i / 32.0))));
    legend.colours.push_back(glm::vec3(bytes.r, bytes.g, bytes.b) / 255.0F);
  }
  if (is_log) range = glm::log(range);
  const double scale = range.x == range.y ? 0 : (1 - start) / (range.y - range.x);
  const double first = range.x == range.y ? (1 + start) / 2 : start;
  std::vector<std::decay_t<decltype(convert(0.0))>> results;
  results.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    double value = stated(i);
    if (value == no_data || (is_log && value <= 0)) value = std::nan("");
    const double place = first + ((is_log ? std::log(value) : value) - range.x) * scale;
    results.push_back(convert(start > 0 && place < start ? start : place));
  }
  return results;
}

std::vector<glm::vec4> colours_of(std::span<const glm::dvec3> positions,
                                  const std::vector<glm::vec3>& offsets, Cloud& cloud,
                                  const DataOptions& options, const glm::dvec3& up,
                                  const Warn& warn) {
  const std::size_t count = positions.size();
  if (lower_case(options.colour_by) == "none") return {};
  if (!uses_colour_map(cloud, options)) return decoded(cloud, warn);
  // A point whose offset is not finite will be dropped, and must not set the range. Times 0, such
  // an offset gives NaN.
  const auto if_drawn = [offset = offsets.data()](std::size_t i, double value) {
    return value + (offset[i].x * 0.0F + offset[i].y * 0.0F + offset[i].z * 0.0F);
  };
  const ColourMap map(options.colour_map);
  // The darkest colours would be lost in the background.
  const bool are_heights = cloud.values.empty() || cloud.values_are_heights;
  const double start = are_heights && !options.colour_range ? 0.25 : 0;
  if (!cloud.values.empty())
    return mapped(
        count, [&](std::size_t i) { return if_drawn(i, cloud.values[i]); }, options, start, map,
        cloud.legend, warn);
  const std::string& unit = cloud.annotations.unit;
  cloud.legend.scale.title = unit.empty() ? "height" : "height (" + unit + ")";
  return mapped(
      count, [=](std::size_t i) { return if_drawn(i, glm::dot(positions[i], up)); }, options, start,
      map, cloud.legend, warn);
}

}  // namespace

void warn_if_dark(float most, const Warn& warn) {
  if ((most > max_overshoot && most < 16) || (most > 255 && most < 4096))
    report(warn, "its colours reach {:.4g}, so they count up to {}, and are nearly black", most,
           most > 255 ? "65,535" : "255");
}

bool is_logarithmic(const DataOptions& options, std::size_t scale) {
  bool is_named = false;
  for (const std::string& name : options.logarithmic) {
    is_named |= lower_case(name) == "colour"
                    ? scale == 3
                    : find_name("scale", name, {"x", "y", "z", "color"}) == scale;
  }
  return is_named;
}

bool uses_colour_map(const Cloud& cloud, const DataOptions& options) {
  return cloud.colours.empty() && lower_case(options.colour_by) != "none";
}

std::vector<float> places_in_colour_map(std::span<const glm::dvec3> positions,
                                        std::span<const double> values, const DataOptions& options,
                                        Legend& legend, const Warn& warn) {
  return mapped(
      values.size(),
      [&](std::size_t i) { return is_finite(positions[i]) ? values[i] : std::nan(""); }, options, 0,
      [](double place) { return static_cast<float>(std::clamp(place, -100.0, 100.0)); }, legend,
      warn);
}

glm::dvec2 shared_range(const std::vector<Cloud*>& clouds, const DataOptions& options,
                        const Warn& warn) {
  std::vector<double> all;
  for (const Cloud* const cloud : clouds) {
    const std::vector<double>& values = cloud->values;
    const auto own = [&](std::size_t i) { return values[i]; };
    // Each table may have a mark of its own, and warns of it when it is coloured.
    std::ranges::remove_copy(values, std::back_inserter(all),
                             no_data_among(values.size(), own, range_of(values.size(), own), {}));
  }
  const auto value = [&](std::size_t i) { return all[i]; };
  const glm::dvec2 range = range_of(all.size(), value);
  return usual_range(all.size(), value, range, is_logarithmic(options, 3),
                     no_data_among(all.size(), value, range, {}), warn);
}

void validate(const DataOptions& options) {
  check_limit(options.categories.size(), limits::labels, "categories");
  validate(options.media);
  check_option(options.crease_angle.value_or(0), ranges::crease_angle);
  if (!options.columns.empty() && options.columns.size() != 3 && options.columns.size() != 2)
    fail<OptionError>("name three columns, for x, y and z, or two for flat data");
  const ColourMap map(options.colour_map);
  check_option(options.radius.value_or(1), ranges::point_radius);
  if (const auto range = options.colour_range;
      range && (!is_finite(*range) || range->x == range->y))
    fail<OptionError>("the range of colours needs two different numbers");
  if (const glm::dvec2 range = options.colour_range.value_or(glm::dvec2(1));
      is_logarithmic(options, 3) && std::min(range.x, range.y) <= 0)
    fail<OptionError>("a logarithmic range of colours needs positive numbers");
}

glm::dvec3 middle_of(std::span<const glm::dvec3> positions) {
  glm::dvec3 middle(0);
  for (int k = 0; k < 3; ++k) {
    std::vector<double> some;
    for (std::size_t i = 0; i < positions.size(); i += 1 + positions.size() / 1000) {
      if (is_finite(positions[i])) some.push_back(positions[i][k]);
    }
    const auto median = some.begin() + std::ssize(some) / 2;
    std::ranges::nth_element(some, median);
    if (!some.empty()) middle[k] = *median;
  }
  return middle;
}

ModelData model_of(Cloud cloud, const DataOptions& options, const glm::dvec3& up,
                   const Warn& warn) {
  const std::vector<glm::dvec3> positions = std::move(cloud.positions);
  return model_of(positions, std::move(cloud), options, up, warn);
}

ModelData model_of(std::span<const glm::dvec3> positions, Cloud cloud, const DataOptions& options,
                   const glm::dvec3& up, const Warn& warn) {
  const glm::dvec3 middle = middle_of(positions);
  Mesh points{.normals = std::move(cloud.normals),
              .primitive = Primitive::points,
              .radius = static_cast<float>(options.radius.value_or(0))};
  if (!options.radius) points.radii = std::move(cloud.radii);
  points.positions.reserve(positions.size());
  for (const glm::dvec3& point : positions)
    points.positions.emplace_back(point.x - middle.x, point.y - middle.y, point.z - middle.z);
  points.colours = colours_of(positions, points.positions, cloud, options, up, warn);

  // Highlights on thousands of small balls would only glitter.
  Material material{
      .specular = glm::vec3(points.positions.size() > 10'000 && points.radii.empty() ? 0.2F : 1),
      .roughness = 0.5F};
  if (!points.colours.empty()) material.colour = glm::vec4(0.8F, 0.8F, 0.8F, 1);
  Mesh edges{.indices = std::move(cloud.edges), .primitive = Primitive::lines};
  if (!edges.indices.empty()) {
    edges.positions = points.positions;
    edges.colours = points.colours;
    for (glm::vec4& colour : edges.colours)
      colour = glm::mix(colour, glm::vec4(0.6F, 0.6F, 0.6F, 1), 0.5F);
  }
  const glm::dmat4 place = glm::translate(glm::dmat4(1), middle);
  ModelData data;
  data.annotations = std::move(cloud.annotations);
  if (!cloud.legend.colours.empty()) data.annotations.legends = {std::move(cloud.legend)};
  data.add(std::move(points), material, place);
  if (!edges.indices.empty()) data.add(std::move(edges), material, place);
  return data;
}

}  // namespace epipole
