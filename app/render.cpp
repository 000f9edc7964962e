#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "base/fail.h"
#include "base/text.h"
#include "commands.h"
#include "interrupt.h"
#include "options/render_options.h"
#include "options/reports.h"
#include "pipeline/output_names.h"
#include "pipeline/source.h"
#include "progress.h"

namespace epipole::app {
namespace {

void render(RenderArguments& arguments, bool prints_json) {
  RenderJob& job = arguments.settle(print_warning);
  const bool is_stream = has_stream(with_host_of(job.display, job.scene));
  ShouldStop interrupted = is_stream ? stop_on_interrupt() : ShouldStop{};
  job.should_stop = [&] { return stopped(interrupted); };
  RenderReport report;
  {
    ProgressBar bar;
    job.on_progress = [&](std::size_t done, std::size_t count) {
      // Until there is something to keep, Ctrl-C ends it at once.
      if (!interrupted && count != 1) interrupted = stop_on_interrupt();
      bar.show(done, count);
    };
    report = run(job, print_warning);
  }
  if (!report.is_complete && !is_stream)
    fail("stopped; what is finished is kept, and --resume goes on from there");
  if (report.frame_count + report.skipped == 0 && job.shard.count == 1)
    fail("stopped before the first frame came; nothing was written");
  if (report.skipped > 0) fmt::print(stderr, "kept {} from an earlier run\n", report.skipped);
  if (job.shard.count > 1 || report.steps_done < report.steps)
    fmt::print(stderr, "share {}/{}: did {} of the job's {} {}\n", job.shard.index, job.shard.count,
               report.steps_done, report.steps,
               report.pieces.empty() || OutputNames(job, true).is_video() ? "frames" : "bands");
  if (!report.pieces.empty())
    fmt::print(stderr, "its share is in {0}; when all are, 'epipole join {0}' makes one file\n",
               one_line(report.pieces));
  if (prints_json) {
    print_json(to_json(job, report));
  } else {
    say_written(report.outputs);
  }
}

}  // namespace

void add_render_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("render", "Draw pictures for any display");
  const auto arguments = std::make_shared<RenderArguments>();
  add_render_options(command, *arguments);
  const CLI::Option* json =
      command.add_flag("--json")->description("Print a report as one JSON object");
  command.callback([arguments, json] { render(*arguments, json->count() > 0); });
}

}  // namespace epipole::app
