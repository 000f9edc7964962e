// This file declares the options of the commands that draw, stream or repack.

#include "display/display_model.h"
#include "epipole/stream_job.h"
#include "epipole/view.h"
#include "jobs/inputs/scene_file.h"
#include "jobs/outputs/output_names.h"
#include "jobs/photo_jobs.h"
#include "options/shard.h"
#include "options/shared_options.h"

namespace epipole {
namespace {

void add_window_options(OptionTable& table, WindowOptions& window) {
  OptionGroup group(table, "Window (H there lists the keys)");
  group.flag("--fullscreen", "Fill a screen, and keep the controls in another window",
             MEMBER(window.full_screen));
  group.text("--screen", "NAME|N", "The screen to fill; by default one of the picture's size",
             MEMBER(window.screen));
  group.flag("--test-picture", "Show each view's number, to check a panel's calibration",
             MEMBER(window.test_picture));
  group.flag("--simulate", "Show what one eye would see of a panel", MEMBER(window.simulates));
  group.flag("--no-coarsening", "Keep the picture fine while it moves", MEMBER(window.coarsens));
  FaceOptions& face = window.face;
  const auto follow = [&](const std::string& video) {
    face.follows = true;
    if (lower_case(video) != "camera") face.video = video;
  };
  group.add("--face", OptionType::path, "camera|FILE",
            "Follow a face in the first camera, another, or a video", "window.face.video", follow,
            [&] { return face.follows ? Texts{face.video} : Texts{}; });
  Option& tracker = group.choice("--face-tracker", "NAME",
                                 "The face tracker: cascade (default), or colour for the thesis's",
                                 MEMBER(window.face.tracker), "tracker", {"cascade", "colour"});
  tracker.set = [set = tracker.set](const std::string& name) {
    set(lower_case(name) == "color" ? "colour" : name);
  };
  group.choice("--face-mode", "MODE",
               "What the head does: window (default), or offset to swing the mouse's camera",
               MEMBER(window.face.use), "mode", {"window", "offset"});
}

void set_up_figure(RenderArguments& arguments) {
  DisplaySettings& settings = arguments.display.settings;
  if (lower_case(arguments.display.name) != "monitor")
    fail<OptionError>(
        "--figure-size and --dpi are for one flat picture; a print takes --set dpi=600");
  const double dpi = arguments.dpi.value_or(300);
  settings["dpi"] = fmt::format("{}", dpi);
  if (!arguments.figure_size) return;
  const glm::dvec2 pixels = glm::round(*arguments.figure_size / 25.4 * dpi);
  // A size in pixels prevails.
  settings.try_emplace("size", fmt::format("{:.0f}x{:.0f}", pixels.x, pixels.y));
  // A page is white, unless the user or a scene file says otherwise.
  RenderJob& job = arguments.job;
  if (std::ranges::count(job.scene.stated_options, "background") == 0 &&
      with_scene_file(job.scene, job.options).background == RenderOptions{}.background)
    job.options.background = glm::vec4(1);
}

}  // namespace

RenderJob& RenderArguments::settle(const Warn& warn) {
  if (figure_size || dpi) set_up_figure(*this);
  job.display = display.open();
  job.keeps_clip_rate = !frame_rate;
  job.frame_rate = frame_rate.value_or(job.display.model().wiggles ? wiggle_rate : job.frame_rate);
  if (names_a_folder(job.scene)) return job;
  if (!has_frame_count) choose_frames(job);
  if (job.options.cues.fps > 0 && !frame_rate &&
      OutputNames(job, OutputNames::Formats::linear).is_video())
    report(warn,
           "--fps is the speed that drawing must keep; --frame-rate sets a video's, which is {}",
           job.frame_rate);
  return job;
}

OptionTable options_of(RenderArguments& arguments) {
  RenderJob& job = arguments.job;
  OptionTable table;
  OptionGroup group(table, "Options");
  group.path("-o,--output", "FILE",
             "A .png, .jpg or .exr, where %04d numbers frames; an .mp4, .webm, .mkv or .gif; an "
             ".html page; the "
             "extension alone; or none",
             MEMBER(job.output));
  const auto set_frames = [&](const std::string& count) {
    arguments.has_frame_count = true;
    job.all_frames = lower_case(trim(count)) == "all";
    const double frames = job.all_frames ? turntable_frames : read_number(count, /*is_whole=*/true);
    check_option(frames, ranges::render_frames);
    job.frames = static_cast<int>(frames);
  };
  Option& frames = group.add("--frames", OptionType::integer, "N|all",
                             "Frames to draw (default 1, a turn of 36 or of six seconds of video, "
                             "or all of a recording or animation)",
                             "frames", set_frames);
  frames.range = {ranges::render_frames.min, ranges::render_frames.max};
  frames.choices = OptionGroup::one_of({"all"});
  group.flag("--turntable", "Turn the scene once over the frames",
             MEMBER(job.options.camera.turntable));
  group.number("--frame-rate", "N", "Frames a second of a video, and of an animation (default 30)",
               Member{"frame_rate", arguments.frame_rate}, &ranges::frame_rate);
  const auto set_figure_size = [&](const std::string& text) {
    const std::string lower = lower_case(trim(text));
    const auto sides = split(std::string_view(lower).substr(0, lower.rfind("mm")), "x,");
    if (sides.size() != 2)
      fail<OptionError>("it takes a width and a height in millimetres, as in 85x60");
    constexpr OptionRange range{5, 5000, "a side in millimetres"};
    arguments.figure_size = {read_number(sides[0], false, &range),
                             read_number(sides[1], false, &range)};
  };
  group.add("--figure-size", OptionType::numbers, "WxH", "A figure's size on paper, in millimetres",
            "figure_size", set_figure_size);
  group.number("--dpi", "N", "A figure's dots an inch (default 300)", Member{"dpi", arguments.dpi},
               &ranges::dpi);
  group.flag("--loop", "Fit whole cycles of the animation into the frames", MEMBER(job.loop));
  group.flag("--resume", "Keep the frames or bands that are finished", MEMBER(job.resume));
  table.push_back(force_option(job.force));
  group.add("--shard", OptionType::text, "K/N|auto",
            "Do one share of the frames or bands; auto asks Open MPI or Slurm", "shard",
            [&](const std::string& text) { job.shard = read_shard(text); });
  add_shared_options(table, job.scene, arguments.display, job.options);
  return table;
}

OptionTable options_of(WithDisplay<AdviceJob>& arguments) {
  AdviceJob& job = arguments.job;
  OptionTable table;
  OptionGroup group(table, "Options");
  group.path("-o,--output", "FILE", "Also write an HTML report", MEMBER(job.report));
  group.number("--frames", "N", "Advise for a picture that moves over this many frames",
               MEMBER(job.options.cues.motion_frames));
  group.flag("--turntable", "Advise for a scene that turns", MEMBER(job.options.camera.turntable));
  group.flag("--interactive", "Advise for a picture that a user steers",
             MEMBER(job.options.cues.interactive));
  add_shared_options(table, job.scene, arguments.display, job.options);
  return table;
}

OptionTable options_of(WithDisplay<ViewJob>& arguments) {
  ViewJob& job = arguments.job;
  OptionTable table;
  OptionGroup group(table, "Options");
  group.flag("--true-scale", "In a headset, show a metre as a metre", MEMBER(job.true_scale));
  group.flag("--turntable", "In a window, keep the scene turning",
             MEMBER(job.options.camera.turntable));
  group.flag("--watch", "Load the files again when they change", MEMBER(job.watch));
  group.flag("--playlist", "Show the inputs, or a folder's files, one after another",
             MEMBER(job.is_playlist));
  group.number("--seconds", "S", "How long a playlist shows each item (default 10)",
               MEMBER(job.item_seconds), &ranges::seconds);
  group.number("--frames", "N", "End after this many frames, or when a window's input has no more",
               MEMBER(job.frames), &ranges::frames);
  group.path("-o,--output", "FILE", "Also save each frame; %04d numbers them", MEMBER(job.output));
  table.push_back(force_option(job.force));
  add_window_options(table, job.window);
  add_shared_options(table, job.scene, arguments.display, job.options, &job.renderer);
  return table;
}

OptionTable options_of(WithDisplay<RepackJob>& arguments) {
  RepackJob& job = arguments.job;
  OptionTable table;
  OptionGroup group(table, "Options");
  group.path("INPUT", "", "A picture such as cat_qs8x6a0.75.png, or a folder", MEMBER(job.input))
      .is_required = true;
  group.path("-o,--output", "FILE", "A .png or .jpg, an .html page, or for a wiggle a .gif",
             MEMBER(job.output));
  group.number("--input-cone", "DEGREES",
               "The angle between the input's outermost views (default 40)", MEMBER(job.cone),
               &ranges::input_cone);
  table.push_back(force_option(job.force));
  group.flag("--reverse", "The input's views run from right to left", MEMBER(job.reverse));
  add_display_options(table, arguments.display);
  return table;
}

OptionTable options_of(PitchTestJob& job) {
  OptionTable table;
  add_output_options(table, job.output, job.force,
                     "The .png file to write (default pitch-test.png)");
  OptionGroup group(table, "Options");
  group.number("--lpi", "N", "Lenses an inch in the middle band (default 60)", MEMBER(job.lpi));
  group.number("--step", "N",
               "The change in lenses an inch from one band to the next (default 0.1)",
               MEMBER(job.step));
  group.number("--dpi", "N", "The printer's own dots an inch (default 600)", MEMBER(job.dpi),
               &ranges::dpi);
  group.add("--width", OptionType::text, "LENGTH",
            "The sheet's width, such as 180mm (default) or 7in", "width",
            [&](const std::string& text) { job.width = parse_length(text); });
  return table;
}

OptionTable options_of(ServeJob& job) {
  OptionTable table;
  OptionGroup group(table, "Host");
  group.text(
      "--listen", "ADDRESS",
      fmt::format("Where to listen (default {}); tcp://*:5557 is all interfaces", default_address),
      MEMBER(job.host.address));
  group.flag("--watch", "Load the files again when they change", MEMBER(job.watch));
  group.number("--frame-rate", "N", "Frames a second for a still scene (default 30)",
               MEMBER(job.frame_rate), &ranges::serve_rate);
  group.path("--key", "FILE", "This host's .secret file", MEMBER(job.host.key));
  group.paths("--allow", "FILE", "A display's .public file, or a list of keys; may be repeated",
              MEMBER(job.host.allowed));
  group.flag("--insecure", "Listen beyond loopback with no keys", MEMBER(job.host.insecure));
  // Options are set in the table's order, so the host's own key is known by then.
  group.add("--host-key", OptionType::path, "FILE", "The .public file of a host among the inputs",
            "scene.access.host_key", [&](const std::string& file) {
              job.scene.access = {job.host.key, file};
            });
  add_scene_options(table, job.scene);
  add_figure_options(table, job.scene);
  add_photo_options(table, job.scene);
  return table;
}

OptionTable options_of(RecordJob& job) {
  OptionTable table;
  OptionGroup group(table, "Options");
  group.path("-o,--output", "FILE", "The .eprec file to write", MEMBER(job.output)).is_required =
      true;
  group.number("--frames", "N", "End after this many frames, and not only at Ctrl-C",
               MEMBER(job.frames), &ranges::frames);
  group.number("--seconds", "S", "End after this time", MEMBER(job.seconds), &ranges::seconds);
  add_scene_options(table, job.scene);
  add_figure_options(table, job.scene);
  add_photo_options(table, job.scene);
  add_access_options(table, job.scene);
  return table;
}

}  // namespace epipole
