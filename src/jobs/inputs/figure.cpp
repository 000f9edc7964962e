#include "jobs/inputs/figure.h"

#include "base/option_ranges.h"
#include "jobs/inputs/scene_setup.h"
#include "pipeline/steps/framed_points.h"
#include "scene/annotations.h"

namespace epipole {
namespace {

Axes axes_of_frame(const Frame& frame, const glm::dmat4& world_from_model,
                   const std::string& unit) {
  const Box bounds = FramedPoints(frame.whole_motion(), false).bounds();
  const std::string ending = unit.empty() ? "" : " (" + unit + ")";
  Axes axes = axes_around(bounds.transformed(glm::transpose(world_from_model)),
                          {"x" + ending, "y" + ending, "z" + ending});
  axes.world_from_box = world_from_model * axes.world_from_box;
  return axes;
}

// Returns true if both put the values at the first one's ends within `tolerance` of one place.
bool agree(const Axes& one, const Axes& other, double tolerance) {
  return std::ranges::all_of(std::array{0, 1}, [&](int end) {
    const auto& [x, y, z] = one.scales;
    const glm::dvec3 values(x.range[end], y.range[end], z.range[end]);
    return glm::distance(one.place_of(values), other.place_of(values)) <= tolerance;
  });
}

}  // namespace

void validate(const FigureOptions& options) try {
  check_option(options.font_size.value_or(10), ranges::font_size);
  if (options.axis_titles.size() > 3) fail("there are at most three axes to give titles to");
  Annotations texts{options.caption, options.labels, {}, {}, options.unit};
  for (const std::string& title : options.axis_titles) texts.labels.push_back({title});
  texts.labels.push_back({options.legend_title});
  validate(texts);
} catch (const Error& error) {
  throw OptionError(error.what());
}

bool is_scaled(const Axes& axes) {
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int k) {
    const Scale& scale = axes.scales[k];
    const double length = glm::length(axes.world_from_box[k]);
    return scale.is_logarithmic || std::abs(scale.range.y - scale.range.x - length) > 1e-3 * length;
  });
}

void check_plots_apart(const Frame& frame) {
  if (!frame.annotations || !frame.annotations->shows_axes) return;
  const Box cube{glm::dvec3(0), glm::dvec3(1)};
  for (const Axes& one : frame.annotations->axes) {
    if (!is_scaled(one)) continue;
    const Box own = cube.transformed(one.world_from_box);
    const double size = glm::length(own.size());
    for (const Axes& other : frame.annotations->axes) {
      if (&one == &other) continue;
      const glm::dvec3 middle = cube.transformed(other.world_from_box).centre();
      if (glm::distance(own.centre(), middle) < 0.1 * size && !agree(one, other, 1e-3 * size))
        fail<OptionError>(
            "two plots with different scales would lie in one another; join their tables, or move "
            "one aside");
    }
  }
}

void add_annotations(const Annotations& more, Frame& frame) {
  if (more == Annotations{}) return;
  Annotations all = frame.annotations ? *frame.annotations : Annotations{};
  merge(more, all);
  frame.annotations = std::make_shared<Annotations>(std::move(all));
}

void transform_annotations(const glm::dmat4& matrix, Frame& frame) {
  if (!frame.annotations) return;
  auto moved = std::make_shared<Annotations>(*frame.annotations);
  transform(matrix, *moved);
  frame.annotations = std::move(moved);
}

glm::dvec3 place_in(const Frame& frame, const std::string& up, const glm::dvec3& given,
                    const std::string& what) {
  const Axes* const plot = plot_of(frame);
  const glm::dvec3 place = plot != nullptr ? plot->place_of(given) : world_from_model(up) * given;
  if (!is_finite(place)) fail<OptionError>("{} has no place on these axes", what);
  return place;
}

void annotate(const FigureOptions& options, const std::string& up, const Warn& warn, Frame& frame) {
  if (options == FigureOptions{}) return;
  Annotations own = frame.annotations ? *frame.annotations : Annotations{};
  const glm::dmat4 turn(world_from_model(up));
  std::vector<Label> labels = options.labels;
  for (Label& label : labels)
    label.position = place_in(frame, up, label.position, "the label '" + label.text + "'");
  own.labels.insert(own.labels.begin(), labels.begin(), labels.end());
  if (!options.caption.empty()) own.caption = options.caption;
  if (!options.unit.empty()) own.unit = options.unit;
  own.font_size = options.font_size.value_or(own.font_size);
  own.shows_axes = options.axes.value_or(own.shows_axes || !options.axis_titles.empty());
  own.shows_legends = options.legend.value_or(own.shows_legends || !options.legend_title.empty());
  own.shows_scale_bar |= options.scale_bar;
  if (options.scale_bar && std::ranges::any_of(own.axes, is_scaled))
    fail<OptionError>("a plot that is scaled to its box has no one scale for --scale-bar");
  if (own.shows_axes && own.axes.empty() && !frame.draws.empty())
    own.axes = {axes_of_frame(frame, turn, own.unit)};
  for (Axes& axes : own.axes) {
    for (std::size_t k = 0; k < options.axis_titles.size(); ++k)
      axes.scales[k].title = options.axis_titles[k];
  }
  if (!options.legend_title.empty() && !own.legends.empty())
    own.legends[0].scale.title = options.legend_title;
  if (own.shows_legends && own.legends.empty() && (options.legend || !options.legend_title.empty()))
    report(warn,
           "there is no legend, as no colours stand for values or categories; see --color-by");
  validate(own);
  frame.annotations = std::make_shared<Annotations>(std::move(own));
}

}  // namespace epipole
