#include "epipole/view.h"

#include "commands.h"
#include "epipole/reports.h"

namespace epipole::app {
namespace {

void view(WithDisplay<ViewJob>& arguments, bool prints_json) {
  // OpenXR's loader would say at length what our own error says in a line.
  set_default_variable("XR_LOADER_DEBUG", "none");
  ViewJob& job = arguments.settle();
  job.should_stop = stop_on_interrupt();
  std::vector<ViewedFrame> frames;
  if (prints_json) job.on_frame = [&](const ViewedFrame& frame) { frames.push_back(frame); };
  run(job, print_warning);
  if (prints_json) fmt::print("{}", as_json(frames));
}

}  // namespace

Command view_command() {
  return command_for<WithDisplay<ViewJob>>("view", "Show a scene live, in a window or a headset",
                                           view);
}

}  // namespace epipole::app
