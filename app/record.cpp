#include <fmt/format.h>

#include "base/text.h"
#include "commands.h"
#include "epipole/stream_job.h"
#include "interrupt.h"
#include "options/option_group.h"
#include "options/options.h"

namespace epipole::app {

void add_record_command(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("record", "Save a stream, to show on any display later");
  const auto job = std::make_shared<RecordJob>();
  const auto json = std::make_shared<bool>(false);
  Group group(command, "Options");
  group
      .text("-o,--output", "FILE", "An .eprec file",
            [job](const std::string& file) { job->output = file; })
      ->required();
  group.number<int>("--frames", "N", "End after this many frames, and not only at Ctrl-C",
                    job->frames);
  group.number<double>("--seconds", "S", "End after this time", job->seconds);
  command.add_flag("--json", *json, "Print a report as one JSON object");
  add_scene_options(command, job->scene);
  add_access_options(command, job->scene.access);
  command.callback([job, json] {
    job->should_stop = stop_on_interrupt();
    const RecordReport report = run(*job, print_warning);
    if (report.frames == 0) fail("stopped before the first frame came; nothing was written");
    if (*json) {
      print_json({{"outputs", {job->output}},
                  {"frames", report.frames},
                  {"missed_frames", report.missed_frames},
                  {"seconds", report.seconds}});
    } else {
      fmt::print(stderr, "wrote {}: {} frame{}, {:.1f} s\n", one_line(job->output), report.frames,
                 report.frames == 1 ? "" : "s", report.seconds);
    }
  });
}

}  // namespace epipole::app
