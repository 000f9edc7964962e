// These are the commands that list what the program knows.

#include <fmt/ranges.h>

#include "commands.h"

namespace epipole::app {
namespace {

std::string size_text(glm::ivec2 size) { return fmt::format("{}x{}", size.x, size.y); }

void list_displays(bool prints_json) {
  constexpr std::string_view row = "{:<24}{:>5}  {:<11}{:<11}{}\n";
  if (!prints_json) fmt::print(row, "name", "views", "view size", "picture", "description");
  Json list = Json::array();
  for (const DisplayPreset& preset : display_presets()) {
    const Display display(preset.name);
    list.push_back({{"name", preset.name},
                    {"description", preset.description},
                    {"views", display.view_count()},
                    {"view_size", {display.view_size().x, display.view_size().y}},
                    {"picture_size", {display.picture_size().x, display.picture_size().y}}});
    if (prints_json) continue;
    fmt::print(row, preset.name, display.view_count(), size_text(display.view_size()),
               size_text(display.picture_size()), preset.description);
  }
  if (prints_json) print_json({{"displays", list}});
}

void list_methods(bool prints_json) {
  Json list = Json::array();
  for (const MethodDescription& method : depth_methods()) {
    list.push_back({{"name", method.name},
                    {"description", method.description},
                    {"provides", method.provides}});
    if (!prints_json) fmt::print("{:<22}{}\n", method.name, method.description);
  }
  if (prints_json) print_json({{"methods", list}});
}

std::vector<std::string> long_names_of(const Option& option) {
  std::vector<std::string> names;
  if (option.has_name) names.push_back("--" + option.name);
  for (const std::string& alias : option.aliases) names.push_back("--" + alias);
  if (option.has_negation) names.push_back("--no-" + option.name);
  return names;
}

std::vector<std::string> choices_of(const Option& option) {
  return option.choices ? option.choices() : std::vector<std::string>();
}

Json describe_option(const Option& option) {
  // These are in the order of OptionType.
  constexpr std::array types{"flag", "integer", "number", "numbers", "size",
                             "text", "path",    "colour", "list",    "fields"};
  return {{"name", option.name},
          {"spellings", long_names_of(option)},
          {"letter", option.letter == 0 ? "" : std::string(1, option.letter)},
          {"positional", option.positional},
          {"type", types[static_cast<std::size_t>(option.type)]},
          {"value", option.value_name},
          {"repeats", option.repeats},
          {"group", option.group},
          {"help", option.help},
          {"member", option.member},
          {"range", option.range ? Json{option.range->x, option.range->y} : Json()},
          {"choices", choices_of(option)}};
}

// Each line has a command, a tab, one of its options, a tab, and that option's usual values.
void list_options(const Command& parent, const std::string& prefix, Json* report) {
  for (const Command& command : parent.subcommands) {
    const std::string name = prefix + command.name;
    Json options = Json::array();
    if (report == nullptr) fmt::print("{}\t--help\t\n", name);
    for (const Option& option : command.options) {
      if (report != nullptr) {
        options.push_back(describe_option(option));
        continue;
      }
      for (const std::string& spelling : long_names_of(option))
        fmt::print("{}\t{}\t{}\n", name, spelling, fmt::join(choices_of(option), " "));
    }
    if (report != nullptr && command.run)
      report->push_back(
          {{"name", name}, {"description", command.description}, {"options", options}});
    list_options(command, name + " ", report);
  }
}

Command list_command(std::string name, std::string description, std::function<void(bool)> list) {
  const auto json = std::make_shared<bool>(false);
  return {
      std::move(name), std::move(description), {json_flag(*json)}, [json, print = std::move(list)] {
        print(*json);
      }};
}

}  // namespace

Command displays_command() {
  return list_command("displays", "List the display presets", list_displays);
}

Command methods_command() {
  return list_command("methods", "List the depth methods", list_methods);
}

Command options_command(const Command& program) {
  return list_command("options", "List the options of all commands", [&program](bool prints_json) {
    Json commands = Json::array();
    list_options(program, "", prints_json ? &commands : nullptr);
    if (prints_json) print_json({{"commands", commands}});
  });
}

}  // namespace epipole::app
