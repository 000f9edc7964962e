// These are the commands that write pictures, and that advise on them.

#include "commands.h"
#include "epipole/inputs.h"
#include "epipole/reports.h"
#include "progress.h"

namespace epipole::app {
namespace {

void render(RenderArguments& arguments, bool prints_json) {
  RenderJob& job = arguments.settle(print_warning);
  const bool is_stream = reads_stream(job);
  ShouldStop interrupted = is_stream ? stop_on_interrupt() : ShouldStop{};
  job.should_stop = [&] { return interrupted && interrupted(); };
  RenderReport report;
  {
    ProgressBar bar;
    job.on_progress = [&](std::size_t done, std::size_t count) {
      // Until there is something to keep, Ctrl-C ends the program at once.
      if (!interrupted && count != 1) interrupted = stop_on_interrupt();
      bar.show(done, count);
    };
    report = run(job, print_warning);
  }
  if (!report.is_complete && !is_stream)
    throw Error("stopped; what is finished is kept, and --resume goes on from there");
  if (report.frame_count + report.skipped == 0 && job.shard.count == 1)
    throw Error("stopped before the first frame came; nothing was written");
  if (report.skipped > 0) fmt::print(stderr, "kept {} from an earlier run\n", report.skipped);
  if (job.shard.count > 1 || report.steps_done < report.steps)
    fmt::print(stderr, "share {}/{}: did {} of the job's {} {}\n", job.shard.index, job.shard.count,
               report.steps_done, report.steps, report.has_bands ? "bands" : "frames");
  if (!report.pieces.empty())
    fmt::print(stderr, "its share is in {0}; when all are, 'epipole join {0}' makes one file\n",
               one_line(report.pieces));
  if (prints_json) {
    fmt::print("{}", as_json(job, report));
  } else {
    if (!report.up_note.empty()) fmt::print(stderr, "{}\n", report.up_note);
    say_written(report.outputs);
  }
}

void advise(WithDisplay<AdviceJob>& arguments, bool prints_json) {
  const Advice advice = run(arguments.settle(), print_warning);
  fmt::print("{}", prints_json ? as_json(arguments.job, advice) : as_text(advice));
}

void repack(WithDisplay<RepackJob>& arguments, bool prints_json) {
  const std::vector<std::string> outputs = run(arguments.settle(), print_warning);
  prints_json ? print_json({{"outputs", outputs}}) : say_written(outputs);
}

}  // namespace

Command render_command() {
  return command_for<RenderArguments>("render", "Draw pictures for any display", render);
}

Command advise_command() {
  return command_for<WithDisplay<AdviceJob>>("advise", "Say which depth cues to use, and why",
                                             advise);
}

Command repack_command() {
  return command_for<WithDisplay<RepackJob>>(
      "repack", "Pack a quilt or a folder of views for another display", repack);
}

Command join_command() {
  const auto name = std::make_shared<std::string>();
  const auto force = std::make_shared<bool>(false);
  Option output = own_positional("OUTPUT", "The job's output, or its .parts folder",
                                 [name](const std::string& text) { *name = text; });
  output.is_required = true;
  return {"join",
          "Make one video or picture of the pieces that shards have drawn",
          {output, force_option(*force)},
          [name, force] { say_written({join(*name, *force, print_warning)}); }};
}

Command pitch_test_command() {
  const auto job = std::make_shared<PitchTestJob>();
  return {"pitch-test", "Write a sheet that measures a print's lenses", options_of(*job), [job] {
            run(*job);
            say_written({job->output});
          }};
}

}  // namespace epipole::app
