#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "commands.h"
#include "epipole/stream.h"

namespace epipole::app {

void add_keys_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("keys", "Make a key pair for a host or a display");
  const auto names = std::make_shared<std::vector<std::string>>();
  const auto json = std::make_shared<bool>(false);
  command.add_option("NAME", *names, "Writes NAME.secret and NAME.public")
      ->type_name("")
      ->required();
  command.add_flag("--json", *json, "Print the files' names as one JSON object");
  command.callback([names, json] {
    Json outputs = Json::array();
    for (const std::string& name : *names) {
      const KeyFiles files = make_keys(name);
      outputs.insert(outputs.end(), {files.secret_key.string(), files.public_key.string()});
      fmt::print(stderr, "wrote {} (keep it to yourself) and {} (hand it out)\n",
                 one_line(files.secret_key.string()), one_line(files.public_key.string()));
    }
    if (*json) print_json({{"outputs", outputs}});
  });
}

}  // namespace epipole::app
