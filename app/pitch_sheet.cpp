#include "commands.h"
#include "epipole/job.h"
#include "options/option_group.h"
#include "options/options.h"

namespace epipole::app {

void add_pitch_test_command(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("pitch-test", "Write a sheet that measures a print's lenses");
  const auto job = std::make_shared<PitchTestJob>();
  add_output_option(command, job->output, job->force, "A .png (default pitch-test.png)");
  Group group(command, "Options");
  group.number<double>("--lpi", "N", "Lenses an inch in the middle band (default 60)", job->lpi);
  group.number<double>("--step", "N", "From one band to the next (default 0.1)", job->step);
  group.number<double>("--dpi", "N", "The printer's own (default 600)", job->dpi);
  group.text("--width", "LENGTH", "Such as 180mm (default) or 7in",
             [job](const std::string& text) { job->width = parse_length(text); });
  command.callback([job] {
    run(*job);
    say_written({job->output});
  });
}

}  // namespace epipole::app
