#include "commands.h"
#include "options/option_group.h"
#include "options/options.h"

namespace epipole::app {

void add_repack_command(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("repack", "Pack a quilt or a folder of views for another display");
  const auto job = std::make_shared<RepackJob>();
  const auto display = std::make_shared<DisplayChoice>();
  command.add_option("INPUT", job->input, "A picture such as cat_qs8x6a0.75.png, or a folder")
      ->type_name("")
      ->required();
  command.add_option("-o,--output", job->output, "A .png or .jpg, or for a wiggle a .gif")
      ->type_name("FILE");
  Group(command, "Options")
      .number<double>("--input-cone", "DEGREES", "Between its outermost views (default 40)",
                      job->cone);
  add_force_option(command, job->force);
  command.add_flag("--reverse", job->reverse, "Its views run from right to left");
  const CLI::Option* json =
      command.add_flag("--json")->description("Print a report as one JSON object");
  add_display_options(command, *display);
  command.callback([job, display, json] {
    job->display = display->open();
    const std::vector<std::string> outputs = run(*job, print_warning);
    json->count() > 0 ? print_json({{"outputs", outputs}}) : say_written(outputs);
  });
}

}  // namespace epipole::app
