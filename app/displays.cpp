#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "commands.h"
#include "epipole/display.h"

namespace epipole::app {
namespace {

std::string size_text(glm::ivec2 size) { return fmt::format("{}x{}", size.x, size.y); }

void list_displays(bool as_json) {
  constexpr std::string_view row = "{:<24}{:>5}  {:<11}{:<11}{}\n";
  if (!as_json) fmt::print(row, "name", "views", "view size", "picture", "description");
  Json list = Json::array();
  for (const DisplayPreset& preset : display_presets()) {
    const Display display(preset.name);
    list.push_back({{"name", preset.name},
                    {"description", preset.description},
                    {"views", display.view_count()},
                    {"view_size", {display.view_size().x, display.view_size().y}},
                    {"picture_size", {display.picture_size().x, display.picture_size().y}}});
    if (as_json) continue;
    fmt::print(row, preset.name, display.view_count(), size_text(display.view_size()),
               size_text(display.picture_size()), preset.description);
  }
  if (as_json) print_json({{"displays", list}});
}

}  // namespace

void add_displays_command(CLI::App& program) {
  CLI::App* command = program.add_subcommand("displays", "List the display presets");
  const CLI::Option* json = command->add_flag("--json")->description("Print one JSON object");
  command->callback([json] { list_displays(json->count() > 0); });
}

}  // namespace epipole::app
