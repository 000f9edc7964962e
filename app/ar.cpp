// The `ar` commands that prepare for compositing.

#include <fmt/format.h>

#include "ar/reports.h"
#include "ar_commands.h"
#include "io/outputs.h"
#include "options/option_group.h"
#include "options/options.h"

namespace epipole::app {
namespace {

// Gives a command `--json`. `run` returns the report, and says the same in words if there
// is to be none.
template <class Job, class Run>
void finish(CLI::App& command, const std::shared_ptr<Job>& job, Run run) {
  const CLI::Option* json =
      command.add_flag("--json")->description("Print a report as one JSON object");
  command.callback([job, json, run] {
    std::string words;
    Json report = run(*job, words);
    if (!report.contains("outputs")) report["outputs"] = {job->output};
    if (json->count() > 0) return print_json(report);
    fmt::print("{}", words);
    std::fflush(stdout);
    for (const std::string output : report["outputs"]) say_written({output});
  });
}

void add_marker_command(CLI::App& parent) {
  CLI::App& command = *parent.add_subcommand("marker", "Write a board to print at true size");
  const auto job = std::make_shared<ar::MarkerJob>();
  command
      .add_option("SPEC,--marker", job->marker,
                  fmt::format("The board (default {})", ar::usual_board))
      ->type_name("");
  command.add_option("--paper", job->paper, "a4 (default), letter, a3 or fit")->type_name("NAME");
  add_output_option(command, job->output, job->force, "A .pdf (default marker.pdf), .svg or .png");
  finish(command, job, [](const ar::MarkerJob& chosen, std::string& words) {
    const glm::dvec2 size = run(chosen);
    words = fmt::format("{:.0f} by {:.0f} mm. Print it at 100%, lay it flat, and use --marker {}\n",
                        1000 * size.x, 1000 * size.y, one_line(chosen.marker));
    return Json{{"marker", chosen.marker}, {"size", {size.x, size.y}}};
  });
}

void add_calibrate_command(CLI::App& parent) {
  CLI::App& command =
      *parent.add_subcommand("calibrate", "Find a camera's parameters from pictures of a board");
  const auto job = std::make_shared<ar::CalibrationJob>();
  command.add_option("INPUT", job->inputs, "Pictures, or a video")->type_name("");
  command
      .add_option("--marker", job->marker,
                  "That of 'ar marker' (default), chessboard:9x6:0.025, or another")
      ->type_name("SPEC");
  add_output_option(command, job->output, job->force, "OpenCV's YAML (default camera.yml)");
  finish(command, job, [](const ar::CalibrationJob& chosen, std::string& words) {
    const auto [camera, views, error] = run(chosen, print_warning);
    words = fmt::format(
        "focal length {:.1f}, {:.1f}; centre {:.1f}, {:.1f}; error {:.2f} pixels over {} "
        "views\n",
        camera.focal.x, camera.focal.y, camera.centre.x, camera.centre.y, error, views);
    return Json{{"camera", to_json(camera)}, {"views", views}, {"error", error}};
  });
}

void add_merge_command(CLI::App& parent) {
  CLI::App& command =
      *parent.add_subcommand("merge", "Make an HDR picture or a map from an exposure bracket");
  const auto job = std::make_shared<ar::MergeJob>();
  command.add_option("INPUT", job->inputs, "The bracket's pictures, or one HDR picture of a probe")
      ->type_name("");
  command
      .add_option("--times", job->times,
                  "Seconds, as in 2,0.5,1/8, or a file of them (default: EXIF)")
      ->type_name("LIST|FILE");
  Group group(command, "Options");
  group.flag("--no-align", "The camera stood still", [job] { job->aligns = false; });
  group.text("--probe", "KIND", "mirror-ball or fisheye, to make a latitude-longitude map",
             [job](const std::string& kind) {
               job->probe = static_cast<ar::Probe>(
                   find_name("probe", kind, {"none", "mirror-ball", "fisheye"}));
             });
  group.vector("--circle", "The probe's middle and radius, in pixels", job->circle);
  command.get_option("--circle")->type_name("X,Y,R");
  group.number<double>("--fisheye-angle", "DEGREES", "Across its circle (default 180)",
                       job->fisheye_degrees);
  group.number<double>("--elevation", "DEGREES", "How far up the camera looks (fisheye 90, ball 0)",
                       job->elevation);
  add_output_option(command, job->output, job->force, "A .hdr (default merged.hdr) or .exr");
  finish(command, job, [](const ar::MergeJob& chosen, std::string& /*words*/) {
    const auto [size, seconds, clipped] = run(chosen, print_warning);
    return Json{{"size", {size.x, size.y}}, {"seconds", seconds}, {"clipped", clipped}};
  });
}

void add_lights_command(CLI::App& parent) {
  CLI::App& command = *parent.add_subcommand("lights", "Extract directional lights from a map");
  const auto job = std::make_shared<ar::LightsJob>();
  command.add_option("MAP,--hdri", job->map, "A latitude-longitude HDR or EXR")
      ->type_name("")
      ->required();
  Group(command, "Options")
      .number<int>("--lights,--count,-n", "N", "From 1 to 1024 (default 16)", job->count);
  command
      .add_option("--picture", job->picture, "Where they sit (default: the output's name, as .png)")
      ->type_name("FILE");
  command.add_option("-o,--output", job->output, "JSON (default MAP_lights.json)")
      ->type_name("FILE");
  const auto force = std::make_shared<bool>(false);
  add_force_option(command, *force);
  finish(command, job, [force](ar::LightsJob chosen, std::string& /*words*/) {
    using std::filesystem::path;
    Outputs outputs(*force);
    outputs.add_inputs({chosen.map});
    if (chosen.output.empty())
      chosen.output = outputs.free_name(path(chosen.map).stem().string() + "_lights", ".json");
    if (chosen.picture.empty())
      chosen.picture = outputs.free_name(path(chosen.output).replace_extension(), ".png");
    Json report = ar::to_json(run(chosen, print_warning));
    report["outputs"] = Json::array({chosen.output, chosen.picture});
    return report;
  });
}

void add_noise_command(CLI::App& parent) {
  CLI::App& command = *parent.add_subcommand(
      "noise", "Measure a camera's noise from a clip in which it stands still");
  const auto job = std::make_shared<ar::NoiseJob>();
  command.add_option("FOOTAGE,--footage", job->footage, "A video, or a camera such as /dev/video0")
      ->type_name("")
      ->required();
  Group(command, "Options").number<int>("--frames", "N", "At most (default 50)", job->frames);
  add_output_option(command, job->output, job->force, "JSON (default noise.json)");
  finish(command, job, [](const ar::NoiseJob& chosen, std::string& words) {
    const std::vector<ar::NoiseLevel> levels = run(chosen);
    words = "brightness   red  green   blue  (deviations, of 255)\n";
    for (const auto& [brightness, matrix] : levels)
      words += fmt::format("{:10.0f}{:6.2f}{:7.2f}{:7.2f}\n", brightness, std::sqrt(matrix[0][0]),
                           std::sqrt(matrix[1][1]), std::sqrt(matrix[2][2]));
    return ar::to_json(levels);
  });
}

}  // namespace

Json to_json(const ar::CameraParameters& camera) {
  return {{"size", {camera.size.x, camera.size.y}},
          {"focal", {camera.focal.x, camera.focal.y}},
          {"centre", {camera.centre.x, camera.centre.y}},
          {"distortion", camera.distortion}};
}

void add_ar_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("ar", "Set virtual objects into camera footage");
  command.require_subcommand(1);
  add_marker_command(command);
  add_calibrate_command(command);
  add_merge_command(command);
  add_lights_command(command);
  add_noise_command(command);
  add_composite_command(command);
}

}  // namespace epipole::app
