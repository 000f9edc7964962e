#include "jobs/unused_options.h"

#include "base/fail.h"
#include "base/text.h"
#include "display/display_model.h"
#include "jobs/inputs/input_source.h"

namespace epipole {

void warn_of_unused_options(const RenderOptions& options, const Display& display,
                            const Warn& warn) {
  const DisplayModel& model = display.model();
  const CameraOptions& camera = options.camera;
  if (camera.depth && model.view_count() == 1)
    report(warn, "--depth is unused, as this display has only one view");
  if (camera.view_angle && (model.view_angle == 0 || camera.orthographic) && !camera.position)
    report(warn, "--camera-view-angle is unused, as there is no perspective");
  const BackdropOptions& backdrop = options.backdrop;
  if (backdrop.is_blurred && !backdrop.picture && !backdrop.shows_environment)
    report(warn, "--blur-background is unused, as there is no picture and no --hdri-skybox");
  if (backdrop.shows_environment && (backdrop.picture || backdrop.bottom_colour ||
                                     options.background != RenderOptions{}.background))
    report(warn, "--background is unused, as the environment is shown");
  if (options.cues.seed != 0 &&
      lower_case(options.cues.methods).find("random") == std::string::npos)
    report(warn, "--seed is unused, as the cues are not chosen at random");
}

void warn_of_unused_options(const RenderJob& job, const OutputNames& names,
                            double animation_seconds, const Warn& warn) {
  warn_of_unused_options(job.options, job.display, warn);
  if (job.loop && animation_seconds == 0 && !job.options.camera.turntable)
    report(warn, "--loop is unused, as it needs an animation and --frames or a video");
  const DisplayModel& display = job.display.model();
  if (job.frame_rate != RenderJob{}.frame_rate && !names.is_video() && animation_seconds == 0 &&
      !display.wiggles && !display.volume)
    report(warn, "--frame-rate is unused, as there is no video and no animation plays");
  if (job.resume && !names.writes()) report(warn, "--resume is unused, as nothing is written");
  if (!job.options.cues.tasks.empty() && lower_case(trim(job.options.cues.methods)) == "none")
    report(warn, "--task is unused, as no cues are chosen");
}

}  // namespace epipole
