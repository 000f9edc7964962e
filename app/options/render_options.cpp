#include "options/render_options.h"

#include "display/display_model.h"
#include "options/option_group.h"
#include "options/shard.h"
#include "pipeline/output_names.h"

namespace epipole::app {

RenderJob& RenderArguments::settle(const Warn& warn) {
  job.display = display.open();
  if (!frames_given) choose_frames(job);
  job.frame_rate = frame_rate.value_or(job.display.model().wiggles ? wiggle_rate : job.frame_rate);
  if (job.options.cues.fps > 0 && !frame_rate && OutputNames(job, true).is_video())
    report(warn,
           "--fps is the speed that drawing must keep; --frame-rate sets a video's, which is {}",
           job.frame_rate);
  return job;
}

void add_render_options(CLI::App& command, RenderArguments& arguments) {
  RenderJob& job = arguments.job;
  command
      .add_option("-o,--output", job.output,
                  "A .png or .jpg, where %04d numbers frames; an .mp4, .webm, .mkv or .gif; the "
                  "extension alone; or none")
      ->type_name("FILE");
  Group options(command, "Options");
  options.text("--frames", "N|all",
               "Default 1, 36 on a turntable, or all of a recording or an animation",
               [&](const std::string& count) {
                 arguments.frames_given = true;
                 job.all_frames = lower_case(trim(count)) == "all";
                 job.frames = job.all_frames ? 36 : read_number<int>(count);
               });
  command.add_flag("--turntable", job.options.camera.turntable, "One full turn over the frames");
  options.number<double>("--frame-rate", "N",
                         "Of a video, and of an animation's frames (default 30)",
                         arguments.frame_rate);
  command.add_flag("--loop", job.loop, "Fit whole cycles of the animation into the frames");
  command.add_flag("--resume", job.resume, "Keep the frames or bands that are finished");
  add_force_option(command, job.force);
  options.text("--shard", "K/N|auto",
               "Do one share of the frames or bands; auto asks Open MPI or Slurm",
               [&job](const std::string& text) { job.shard = read_shard(text); });
  add_shared_options(command, job.scene, arguments.display, job.options);
}

}  // namespace epipole::app
