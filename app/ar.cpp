// These are the `ar` commands that prepare for compositing.

#include "ar_reports.h"

namespace epipole::app {
namespace {

// Prints the report, or else the same in words and the names of the outputs.
void tell(Json report, const std::string& words, const std::vector<std::string>& outputs,
          bool prints_json) {
  report["outputs"] = outputs;
  if (prints_json) return print_json(report);
  fmt::print("{}", words);
  std::fflush(stdout);
  for (const std::string& output : outputs) say_written({output});
}

void write_marker(const ar::MarkerJob& job, bool prints_json) {
  const glm::dvec2 size = run(job);
  const std::string use = job.marker == ar::light_card_name
                              ? "beside the board"
                              : "and use --marker " + one_line(job.marker);
  tell({{"marker", job.marker}, {"size", {size.x, size.y}}},
       fmt::format("{:.0f} by {:.0f} mm. Print it at 100%, lay it flat, {}\n", 1000 * size.x,
                   1000 * size.y, use),
       {job.output}, prints_json);
}

void calibrate(const ar::CalibrationJob& job, bool prints_json) {
  const auto [camera, views, error] = run(job, print_warning);
  tell(
      {{"camera", to_json(camera)}, {"views", views}, {"error", error}},
      fmt::format(
          "focal length {:.1f}, {:.1f}; centre {:.1f}, {:.1f}; error {:.2f} pixels over {} views\n",
          camera.focal.x, camera.focal.y, camera.centre.x, camera.centre.y, error, views),
      {job.output}, prints_json);
}

void merge_bracket(const ar::MergeJob& job, bool prints_json) {
  const auto [size, seconds, clipped] = run(job, print_warning);
  tell({{"size", {size.x, size.y}}, {"seconds", seconds}, {"clipped", clipped}}, "", {job.output},
       prints_json);
}

/// Holds the arguments of `epipole ar lights`.
struct LightsArguments {
  ar::LightsJob job;
  bool force = false;

  friend OptionTable options_of(LightsArguments& arguments) {
    return epipole::options_of(arguments.job, arguments.force);
  }
};

void extract_lights(const LightsArguments& arguments, bool prints_json) {
  const ar::LightsJob job = with_default_names(arguments.job, arguments.force);
  tell(Json::parse(as_json(run(job, print_warning))), "", {job.output, job.picture}, prints_json);
}

void measure_noise(const ar::NoiseJob& job, bool prints_json) {
  const std::vector<ar::NoiseLevel> levels = run(job);
  std::string words = "brightness   red  green   blue  (deviations, of 255)\n";
  for (const auto& [brightness, matrix] : levels)
    words += fmt::format("{:10.0f}{:6.2f}{:7.2f}{:7.2f}\n", brightness, std::sqrt(matrix[0][0]),
                         std::sqrt(matrix[1][1]), std::sqrt(matrix[2][2]));
  tell(Json::parse(as_json(levels)), words, {job.output}, prints_json);
}

}  // namespace

Command ar_command() {
  return {
      .name = "ar",
      .description = "Set virtual objects into camera footage",
      .subcommands = {
          command_for<ar::MarkerJob>("marker", "Write a board to print at true size", write_marker),
          command_for<ar::CalibrationJob>(
              "calibrate", "Find a camera's parameters from pictures of a board", calibrate),
          command_for<ar::MergeJob>(
              "merge", "Make an HDR picture or a map from an exposure bracket", merge_bracket),
          command_for<LightsArguments>("lights", "Extract directional lights from a map",
                                       extract_lights),
          command_for<ar::NoiseJob>("noise",
                                    "Measure a camera's noise from a clip in which it stands still",
                                    measure_noise),
          composite_command()}};
}

}  // namespace epipole::app
