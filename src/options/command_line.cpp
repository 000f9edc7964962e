#include "display/display_model.h"
#include "epipole/view.h"
#include "jobs/inputs/scene_file.h"
#include "options/option_group.h"
#include "options/shell_word.h"

namespace epipole {
namespace {

std::string words_for(const Option& option, const std::string& text) {
  // A value that begins with a dash could be taken for an option.
  const bool has_dash = text.starts_with('-');
  if (!option.positional.empty()) return shell_word(has_dash ? "./" + text : text);
  if (option.type == OptionType::flag) return (text == "true" ? "--" : "--no-") + option.name;
  return "--" + option.name + (has_dash ? "=" : " ") + shell_word(text);
}

}  // namespace

std::string command_line_of(const ViewJob& job) {
  const DisplayModel& display = job.display.model();
  WithDisplay<ViewJob> given{job, {display.name, display.settings}};
  given.job.frames.reset();
  given.job.output.clear();
  given.job.force = false;
  WithDisplay<ViewJob> usual;
  const OptionTable table = options_of(given);
  const OptionTable defaults = options_of(usual);
  std::string inputs;
  std::string options;
  for (std::size_t i = 0; i < table.size(); ++i) {
    const Option& option = table[i];
    // An option that has its default value may still be needed, to prevail over a scene file.
    const bool prevails = has_scene_file(job.scene) && option.type != OptionType::flag &&
                          std::ranges::count(job.scene.stated_options, option.name) > 0;
    if (!option.get || (option.get() == defaults[i].get() && !prevails)) continue;
    for (const std::string& text : option.get())
      (option.positional.empty() ? options : inputs) += " " + words_for(option, text);
  }
  return "epipole view" + inputs + options;
}

}  // namespace epipole
