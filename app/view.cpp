#include "epipole/view.h"

#include <cstdlib>

#include "commands.h"
#include "interrupt.h"
#include "options/option_group.h"
#include "options/options.h"
#include "options/reports.h"

namespace epipole::app {
namespace {

struct ViewArguments {
  ViewJob job;
  DisplayChoice display;
  bool json = false;
};

Json describe(const Pose& pose) {
  const auto& [at, turn] = pose;
  return {{"position", {at.x, at.y, at.z}}, {"orientation", {turn.x, turn.y, turn.z, turn.w}}};
}

void add_to(Json& report, const ViewedFrame& viewed) {
  report["renderer"] = name_of(viewed.renderer);
  report["methods"] = viewed.methods;
  report["frame_ms"].push_back(viewed.milliseconds);
  if (!viewed.output.empty()) report["outputs"].push_back(viewed.output);
  Json& frame = report["frames"].emplace_back(to_json(viewed.work, viewed.stamp));
  if (viewed.eyes.empty()) return;
  frame.update({{"metre", viewed.metre}, {"hands", Json::array()}});
  for (const Pose& hand : viewed.hands) frame["hands"].push_back(describe(hand));
  for (const Eye& eye : viewed.eyes)
    frame["eyes"].emplace_back(describe(eye.pose))["angles"] = {eye.left, eye.right, eye.down,
                                                                eye.up};
}

void add_window_options(CLI::App& command, WindowOptions& window) {
  Group group(command, "Window (H there lists the keys)");
  group.flag("--fullscreen", "Fill a screen, and keep the controls in another window",
             [&] { window.full_screen = true; });
  group.text("--screen", "NAME|N", "The screen to fill; by default one of the picture's size",
             [&](const std::string& screen) { window.screen = screen; });
  group.flag("--test-picture", "Show each view's number, to check a panel's calibration",
             [&] { window.test_picture = true; });
  group.flag("--simulate", "Show what one eye would see of a panel",
             [&] { window.simulates = true; });
  group.flag("--no-coarsening", "Keep the picture fine while it moves",
             [&] { window.coarsens = false; });
  FaceOptions& face = window.face;
  group.text("--face", "camera|FILE", "Follow a face in the first camera, another, or a video",
             [&](const std::string& video) {
               face.follows = true;
               if (lower_case(video) != "camera") face.video = video;
             });
  group.text("--face-tracker", "NAME", "cascade (default), or colour for the thesis's",
             [&](const std::string& name) {
               face.tracker = find_name("tracker", name, {"cascade", "colour", "color"}) == 0
                                  ? FaceTrackerKind::cascade
                                  : FaceTrackerKind::colour;
             });
  group.text("--face-mode", "MODE", "window (default), or offset to swing the mouse's camera",
             [&](const std::string& name) {
               face.use = static_cast<HeadUse>(find_name("mode", name, {"window", "offset"}));
             });
}

}  // namespace

void add_view_command(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("view", "Show a scene live, in a window or a headset");
  const auto arguments = std::make_shared<ViewArguments>();
  ViewJob& job = arguments->job;
  command.add_flag("--true-scale", job.true_scale, "In a headset, show a metre as a metre");
  command.add_flag("--turntable", job.options.camera.turntable,
                   "In a window, keep the scene turning");
  command.add_flag("--watch", job.watch, "Load the files again when they change");
  Group(command, "Options")
      .number<int>("--frames", "N", "End after this many, or when a window's input has no more",
                   job.frames);
  command.add_option("-o,--output", job.output, "Also save each frame; %04d numbers them")
      ->type_name("FILE");
  add_force_option(command, job.force);
  command.add_flag("--json", arguments->json, "At the end, print a report as one JSON object");
  add_window_options(command, job.window);
  add_shared_options(command, job.scene, arguments->display, job.options);
  command.callback([arguments, &job, &command] {
    // The loader would say at length what our own error says in a line.
    setenv("XR_LOADER_DEBUG", "none", 0);
    job.display = arguments->display.open();
    if (command.count("--renderer") > 0) job.renderer = job.options.renderer;
    job.should_stop = stop_on_interrupt();
    Json report{{"outputs", Json::array()}, {"frames", Json::array()}, {"frame_ms", Json::array()}};
    if (arguments->json) job.on_frame = [&](const ViewedFrame& frame) { add_to(report, frame); };
    run(job, print_warning);
    if (arguments->json) print_json(report);
  });
}

}  // namespace epipole::app
