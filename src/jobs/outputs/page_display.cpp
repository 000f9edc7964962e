#include "jobs/outputs/page_display.h"

#include "base/fail.h"
#include "base/text.h"
#include "display/display_model.h"

namespace epipole {

bool names_a_page(const std::string& output) { return lower_case(output).ends_with(".html"); }

Display page_display(const Display& given, double aspect) {
  const DisplayModel& model = given.model();
  if (model.rises.size() > 1 || model.volume || model.region || model.name.empty() ||
      model.view_count() == 2)
    fail<OptionError>("a page shows a row of many views; leave out --display, or name a quilt");
  if (model.view_count() > 1) {
    DisplaySettings settings = model.settings;
    settings["separate"] = "true";
    return Display(model.name, settings);
  }
  // Views of this area are sharp on a phone, and those of most scenes fit in a few megabytes.
  constexpr double side = 800;
  const glm::dvec2 shape(std::sqrt(std::clamp(aspect, 0.4, 2.5)),
                         1 / std::sqrt(std::clamp(aspect, 0.4, 2.5)));
  const glm::ivec2 size =
      model.follows_window ? glm::ivec2(glm::round(side * shape)) : model.view_size;
  // An odd count has a middle view. With no more parallax than this, two mixed views look like one.
  return Display("grid", {{"grid", "41x1"},
                          {"size", fmt::format("{}x{}", size.x, size.y)},
                          {"cone", "30"},
                          {"parallax", "2.5"},
                          {"separate", "true"}});
}

}  // namespace epipole
