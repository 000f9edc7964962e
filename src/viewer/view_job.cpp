#include "base/fail.h"
#include "base/option_ranges.h"
#include "display/display_model.h"
#include "jobs/inputs/scene_file.h"
#include "jobs/unused_options.h"
#include "viewer/headset/headset_viewer.h"
#include "viewer/window_viewer.h"

namespace epipole {

void run(const ViewJob& job, const Warn& warn) {
  check_option(job.frames.value_or(1), ranges::frames);
  if (job.display.picture_count() > 1)
    fail<OptionError>(
        "separate views are files, which 'epipole render' writes; --display grid shows several at "
        "once");
  check_option(job.item_seconds, ranges::seconds);
  if (job.display.model().headset == HeadsetSize::no_headset) {
    if (job.true_scale) fail<OptionError>("true scale is for --display headset");
    warn_of_unused_options(job.options, job.display, warn);
    viewer::show_in_window(job, warn);
    return;
  }
  if (job.is_playlist) fail<OptionError>("a playlist needs a window, and not a headset");
  if (job.window != WindowOptions{})
    fail<OptionError>("a headset has no use for a screen, a simulation, a test picture or a face");
  if (job.display.model().region) fail<OptionError>("a headset cannot show a region");
  if (job.options.camera != CameraOptions{})
    report(warn,
           "a headset follows the head, so the camera's options and the turntable are unused");
#if EPIPOLE_HEADSET
  ViewJob complete = job;
  complete.options = with_scene_file(job.scene, job.options);
  viewer::show_in_headset(complete, warn);
#else
  fail("a headset needs a build with EPIPOLE_HEADSET");
#endif
}

}  // namespace epipole
