#include <fmt/format.h>

#include <cstdlib>

#include "ar_commands.h"
#include "epipole/view.h"
#include "interrupt.h"
#include "io/video_reader.h"
#include "options/option_group.h"
#include "options/options.h"

namespace epipole::app {
namespace {

struct CompositeArguments {
  ar::CompositeJob job;
  bool window = false;
  bool caches = true;
  bool json = false;
};

// By the XDG Base Directory Specification.
std::string cache_folder() {
  const char* const base = std::getenv("XDG_CACHE_HOME");
  const char* const home = std::getenv("HOME");
  if (base != nullptr && base[0] == '/') return std::string(base) + "/epipole/bakes";
  return home != nullptr && home[0] == '/' ? std::string(home) + "/.cache/epipole/bakes" : "";
}

void add_tracking_options(CLI::App& command, ar::CompositeJob& job) {
  Group group(command, "Footage");
  group.text("--footage", "FILE|camera",
             "A photo, a video, the first camera, or one such as /dev/video2",
             [&](const std::string& name) {
               job.footage = lower_case(name) == "camera" ? FaceOptions{}.video : name;
             });
  group.text("--marker", "SPEC",
             "A board file, a board such as charuco:5x7:0.04:0.02:6x6_250, or a size such as 40mm",
             [&](const std::string& spec) { job.marker = spec; });
  group.text("--camera", "YAML", "A calibration (default: from the footage)",
             [&](const std::string& file) { job.camera = file; });
  group.number<double>("--view-angle", "DEGREES",
                       "Without one: about how wide the longer side sees", job.view_angle);
  group.text("--pose", "NUMBERS",
             "Without a marker: HEIGHT,DEGREES_DOWN, or OpenCV's RX,RY,RZ,TX,TY,TZ",
             [&](const std::string& list) {
               for (const std::string_view number : split(list, ","))
                 job.pose.push_back(read_number<double>(std::string(number)));
             });
  group.flag("--lock-pose", "Keep the first pose that is found", [&] { job.locks_pose = true; });
  group.flag("--hide-marker", "Paint the print out, and leave blank paper",
             [&] { job.paints_marker_out = true; });
}

void add_model_options(CLI::App& command, ar::CompositeJob& job) {
  Group group(command, "Model");
  ar::Placement& placement = job.placement;
  group.flag("--true-scale", "A metre of the model is a metre (default: fitted to the board)",
             [&] { placement.true_scale = true; });
  group.text("--size", "LENGTH", "Of its longest side, such as 0.12 or 120mm",
             [&](const std::string& size) { placement.size = parse_length(size); });
  group.text(
      "--position", "X,Y[,Z]", "From the board's middle: right, up the sheet, and out of it",
      [&](const std::string& list) {
        const auto numbers = split(list, ",");
        if (numbers.size() != 2 && numbers.size() != 3)
          fail<OptionError>("'{}' should read like 0.05,-2cm", list);
        for (int k = 0; k < std::ssize(numbers); ++k) {
          const bool is_negative = numbers[k].starts_with('-');
          const std::string_view length = numbers[k].substr(is_negative ? 1 : 0);
          const bool is_tiny =
              std::abs(parse_number(length.substr(0, length.find_first_of("cmi"))).value_or(1)) <
              1e-4;
          placement.position[k] = is_tiny ? 0 : parse_length(length) * (is_negative ? -1 : 1);
        }
      });
  group.number<double>("--turn", "DEGREES", "0 faces the bottom of the sheet (default: the camera)",
                       placement.turn);
  group.number<int>("--triangles", "N", "Simplify it to about so many", job.retouching.triangles);
  group.flag("--no-highlights", "Make it matt", [&] { job.retouching.highlights = false; });
  group.text("--match-colours,--match-colors", "PICTURE",
             "Match its textures' HSV histograms to a cut-out of the real object",
             [&](const std::string& file) { job.retouching.match = file; });
  group.flag("--delight", "Divide out the light that it was scanned in",
             [&] { job.retouching.removes_lighting = true; });
}

void add_light_options(CLI::App& command, CompositeArguments& arguments) {
  ar::CompositeJob& job = arguments.job;
  Group group(command, "Light");
  const auto add_lamp_option = [&](const char* name, const char* help, double ar::Lamp::*field) {
    group.text(name, "DEGREES", help, [&job, field](const std::string& value) {
      if (!job.lamp) job.lamp = ar::Lamp{};
      (*job.lamp).*field = read_number<double>(value);
    });
  };
  add_lamp_option("--light-azimuth",
                  "Without a map: from behind the camera, to its right (default -70)",
                  &ar::Lamp::azimuth);
  add_lamp_option("--light-elevation", "Above the table (default 50)", &ar::Lamp::elevation);
  add_lamp_option("--light-softness", "The lamp's radius; the sun's is 0.3 (default 12)",
                  &ar::Lamp::softness);
  group.number<double>("--light-intensity", "FACTOR",
                       "Multiplies what the footage says of the light", job.imitation.exposure);
  group.number<int>("--lights", "N", "Those that shade the model (default 16)", job.lights);
  group.flag("--no-reflections", "Only the lights' highlights, as in the paper",
             [&] { job.reflections = false; });
  group.text("--shadows", "KIND", "baked (default), live, soft or none",
             [&](const std::string& kind) {
               job.shadows = static_cast<ar::Shadows>(
                   find_name("kind of shadow", kind, {"baked", "live", "soft", "none"}));
             });
  group.flag("--no-cache", "Neither read nor keep what is baked",
             [&] { arguments.caches = false; });
}

void add_imitation_options(CLI::App& command, ar::Imitation& imitation) {
  Group group(command, "The camera's faults");
  group.text("--noise", "FILE", "From 'ar noise', or auto (default), or none",
             [&](const std::string& file) { imitation.noise = file; });
  group.number<int>("--aa", "N", "Edges as smooth as with N x N samples (default 3; 1 is off)",
                    imitation.anti_aliasing);
  group.number<double>("--blur", "PIXELS",
                       "A Gaussian's deviation (default: as the markers' edges)", imitation.blur);
  group.number<double>("--shutter", "0..1",
                       "For motion blur: the open part of a frame (default: measured)",
                       imitation.shutter);
  group.number<int>("--seed", "N", "For the noise", imitation.seed);
}

Json report_of(const ar::CompositeReport& report) {
  Json times = Json::array();
  Json frames = Json::array();
  for (const auto& [pose, error, milliseconds] : report.frames) {
    times.push_back(milliseconds);
    frames.push_back(pose ? Json{{"pose", *pose}, {"error", error}} : Json{{"pose", nullptr}});
  }
  return {{"outputs", report.outputs},
          {"camera", app::to_json(report.camera)},
          {"triangles", report.triangles},
          {"bake_seconds", report.baking_seconds},
          {"bake_cached", report.baking_was_cached},
          {"tracked_frames", report.frame_count - report.lost_frames},
          {"lost_frames", report.lost_frames},
          {"frame_ms", times},
          {"frames", frames}};
}

void composite(CompositeArguments& arguments) {
  ar::CompositeJob& job = arguments.job;
  if (arguments.caches) job.cache = cache_folder();
  // Whether the window is still open after so many seconds; empty without one.
  std::function<bool(double)> is_open;
  if (arguments.window || (job.output.empty() && names_a_camera(job.footage))) {
    if (job.output.empty()) job.output = "none";
    // Opened late, so that a missing camera is named before a missing screen.
    if (names_a_camera(job.footage)) probe_video(job.footage);
#if EPIPOLE_WINDOW
    const auto window = std::make_shared<PictureWindow>("Epipole");
    job.on_picture = std::bind_front(&PictureWindow::show, window.get());
    is_open = std::bind_front(&PictureWindow::is_open, window);
#else
    fail("a window needs a build with EPIPOLE_WINDOW; name a file with -o");
#endif
  }
  job.should_stop = [&, interrupted = stop_on_interrupt()] {
    return interrupted() || (is_open && !is_open(0));
  };
  std::vector<std::string> assumptions;
  job.on_assumption = [&](const std::string& text) {
    if (!arguments.json) fmt::print(stderr, "assumed: {}\n", one_line(text));
    assumptions.push_back(text);
  };
  const ar::CompositeReport report = run(job, print_warning);
  if (arguments.json) {
    Json object = report_of(report);
    object["assumptions"] = assumptions;
    print_json(object);
  } else {
    say_written(report.outputs);
  }
  while (is_open && !job.frames && !job.should_stop()) is_open(0.1);
}

}  // namespace

void add_composite_command(CLI::App& ar) {
  CLI::App& command =
      *ar.add_subcommand("composite", "Set a model into a photo, a video or a live camera");
  const auto arguments = std::make_shared<CompositeArguments>();
  ar::CompositeJob& job = arguments->job;
  command
      .add_option("-o,--output", job.output,
                  "A .png, .jpg, .mp4, .mov, .webm or lossless .mkv; or none")
      ->type_name("FILE");
  add_force_option(command, job.force);
  command.add_flag("--window", arguments->window, "Show it in a window (the default for a camera)");
  Group(command, "Options").number<int>("--frames", "N", "At most", job.frames);
  command.add_flag("--json", arguments->json, "Print a report as one JSON object");
  add_tracking_options(command, job);
  add_model_options(command, job);
  add_scene_options(command, job.scene);
  add_light_options(command, *arguments);
  add_imitation_options(command, job.imitation);
  add_access_options(command, job.scene.access);
  command.callback([arguments] { composite(*arguments); });
}

}  // namespace epipole::app
