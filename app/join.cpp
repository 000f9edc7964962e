#include <CLI/CLI.hpp>

#include "commands.h"
#include "epipole/job.h"
#include "options/options.h"

namespace epipole::app {

void add_join_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand(
      "join", "Make one video or picture of the pieces that shards have drawn");
  const auto name = std::make_shared<std::string>();
  command.add_option("OUTPUT", *name, "The job's output, or its .parts folder")
      ->type_name("")
      ->required();
  const auto force = std::make_shared<bool>(false);
  add_force_option(command, *force);
  command.callback([name, force] { say_written({join(*name, *force, print_warning)}); });
}

}  // namespace epipole::app
