#include "scene/annotations.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "base/option_ranges.h"

namespace epipole {
namespace {

void check_text(const std::string& text) {
  check_limit(text.size(), limits::text_bytes, "bytes in one text");
}

void check_scale(const Scale& scale) {
  check_text(scale.title);
  if (!std::isfinite(scale.range.y - scale.range.x) ||
      (scale.is_logarithmic && std::min(scale.range.x, scale.range.y) <= 0))
    fail("a scale's range must be finite, and positive if it is logarithmic");
}

template <class Value>
void add_new(const std::vector<Value>& part, std::vector<Value>& whole) {
  for (const Value& value : part) {
    if (std::ranges::count(whole, value) == 0) whole.push_back(value);
  }
}

}  // namespace

double Scale::place_of(double value) const {
  if (range.x == range.y) return 0.5;
  return is_logarithmic
             ? (std::log(value) - std::log(range.x)) / (std::log(range.y) - std::log(range.x))
             : (value - range.x) / (range.y - range.x);
}

glm::dvec3 Axes::place_of(const glm::dvec3& values) const {
  return transform_point(
      world_from_box,
      {scales[0].place_of(values.x), scales[1].place_of(values.y), scales[2].place_of(values.z)});
}

void validate(const Annotations& annotations) {
  check_text(annotations.caption);
  check_text(annotations.unit);
  check_range(annotations.font_size, 0, ranges::font_size.max, "the font size");
  check_limit(annotations.labels.size(), limits::labels, "labels");
  check_limit(annotations.axes.size(), limits::legends, "sets of axes");
  check_limit(annotations.legends.size(), limits::legends, "legends");
  for (const Label& label : annotations.labels) {
    check_text(label.text);
    if (!is_finite(label.position)) fail("a label's position is not finite");
  }
  for (const Axes& axes : annotations.axes) {
    std::ranges::for_each(axes.scales, check_scale);
    for (int k = 0; k < 4; ++k) {
      if (!is_finite(axes.world_from_box[k])) fail("the box of some axes is not finite");
    }
  }
  for (const Legend& legend : annotations.legends) {
    check_scale(legend.scale);
    std::ranges::for_each(legend.categories, check_text);
    if (legend.colours.empty() ||
        (!legend.categories.empty() && legend.categories.size() != legend.colours.size()))
      fail("a legend needs colours, and one for each category");
    for (const glm::vec3& colour : legend.colours) {
      if (!Box{glm::dvec3(0), glm::dvec3(1)}.contains(colour))
        fail("a legend's colours must be from 0 to 1");
    }
  }
}

void transform(const glm::dmat4& matrix, Annotations& annotations) {
  for (Label& label : annotations.labels) label.position = transform_point(matrix, label.position);
  for (Axes& axes : annotations.axes) axes.world_from_box = matrix * axes.world_from_box;
  for (int k = 0; k < 3; ++k) {
    if (std::abs(glm::length(matrix[k]) - 1) > 1e-6) annotations.unit.clear();
  }
}

void merge(const Annotations& part, Annotations& whole) {
  if (whole.caption.empty()) whole.caption = part.caption;
  if (whole.unit.empty()) whole.unit = part.unit;
  if (whole.font_size == 0) whole.font_size = part.font_size;
  whole.labels.insert(whole.labels.end(), part.labels.begin(), part.labels.end());
  // What is only known gives way to what is shown.
  if (part.shows_axes && !std::exchange(whole.shows_axes, true)) whole.axes.clear();
  if (part.shows_axes == whole.shows_axes) add_new(part.axes, whole.axes);
  if (part.shows_legends && !std::exchange(whole.shows_legends, true)) whole.legends.clear();
  if (part.shows_legends == whole.shows_legends) add_new(part.legends, whole.legends);
  whole.shows_scale_bar |= part.shows_scale_bar;
}

Axes axes_around(const Box& values, const std::array<std::string, 3>& titles) {
  const glm::dvec3 size = values.size();
  const glm::dvec3 margin = glm::sign(size) * 0.04 * std::max({size.x, size.y, size.z});
  Axes axes{glm::scale(glm::translate(glm::dmat4(1), values.low - margin), size + 2.0 * margin)};
  for (int k = 0; k < 3; ++k)
    axes.scales[k] = {titles[k], {values.low[k] - margin[k], values.high[k] + margin[k]}};
  return axes;
}

}  // namespace epipole
