#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "commands.h"
#include "epipole/cues.h"

namespace epipole::app {

void add_methods_command(CLI::App& program) {
  CLI::App* command = program.add_subcommand("methods", "List the depth methods");
  const CLI::Option* json = command->add_flag("--json")->description("Print one JSON object");
  command->callback([json] {
    Json list = Json::array();
    for (const MethodDescription& method : depth_methods()) {
      list.push_back({{"name", method.name},
                      {"description", method.description},
                      {"provides", method.provides}});
      if (json->count() == 0) fmt::print("{:<22}{}\n", method.name, method.description);
    }
    if (json->count() > 0) print_json({{"methods", list}});
  });
}

}  // namespace epipole::app
