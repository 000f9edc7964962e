// This file declares the options for figures and layouts.

#include "options/shared_options.h"

namespace epipole {
namespace {

Label parse_label(const std::string& text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos)
    fail<OptionError>("a label is a place and a text, as in 0,1.5,0:Head");
  const std::string place = text.substr(0, colon);
  const auto parts = split(place, ",");
  if (parts.size() != 2 && parts.size() != 3)
    fail<OptionError>("a label's place has two or three numbers");
  Label label{text.substr(colon + 1)};
  for (int k = 0; k < std::ssize(parts); ++k) label.position[k] = read_number(parts[k]);
  return label;
}

}  // namespace

void add_figure_options(OptionTable& table, SceneOptions& scene) {
  OptionGroup layout(table, "Layout");
  layout.choice("--layout", "row|grid",
                "Set the inputs side by side, each upright and with its name", MEMBER(scene.layout),
                "layout", {"none", "row", "grid"});
  layout.flag("--equal-size", "Make the inputs of a layout equally large",
              MEMBER(scene.equal_size));
  layout.flag("--no-names", "Leave out the inputs' names", MEMBER(scene.shows_names));

  OptionGroup group(table, "Figure");
  group.flag("--axes,--no-axes", "Draw axes with ticks (the default for plots)",
             MEMBER(scene.figure.axes));
  group.flag("--legend,--no-legend", "Draw a legend or a colour bar (the default for plots)",
             MEMBER(scene.figure.legend));
  group.flag("--scale-bar", "Draw a bar whose length holds on the focal plane",
             MEMBER(scene.figure.scale_bar));
  group.text("--caption", "TEXT", "Write this at the bottom of each view",
             MEMBER(scene.figure.caption));
  std::vector<Label>& labels = scene.figure.labels;
  const auto get_labels = [&] {
    Texts texts;
    for (const auto& [text, at, is_below] : labels)
      texts.push_back(fmt::format("{},{},{}:{}", at.x, at.y, at.z, text));
    return texts;
  };
  group
      .add(
          "--label", OptionType::text, "X,Y,Z:TEXT", "Name a point; may be repeated",
          "scene.figure.labels",
          [&](const std::string& text) { labels.push_back(parse_label(text)); }, get_labels)
      .repeats = true;
  group.words("--axis-titles", "X,Y,Z", "Replace the axes' titles",
              MEMBER(scene.figure.axis_titles));
  group.text("--legend-title", "TEXT", "Replace the legend's title",
             MEMBER(scene.figure.legend_title));
  group.text("--unit", "NAME", "The scene's unit of length, for the scale bar and a model's axes",
             MEMBER(scene.figure.unit));
  group.number("--font-size", "POINTS",
               "The size of the text (default: by the view's size, or 8 on paper)",
               MEMBER(scene.figure.font_size), &ranges::font_size);
}

}  // namespace epipole
