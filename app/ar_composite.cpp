#include "ar_reports.h"
#include "epipole/view.h"

namespace epipole::app {
namespace {

Json report_of(const ar::CompositeReport& report) {
  Json times = Json::array();
  Json frames = Json::array();
  for (const auto& [pose, error, milliseconds, is_held] : report.frames) {
    times.push_back(milliseconds);
    frames.push_back(pose ? Json{{"pose", *pose}, {"error", error}, {"held", is_held}}
                          : Json{{"pose", nullptr}});
  }
  Json lamp;
  if (report.lamp) {
    const glm::dvec3& towards = report.towards_lamp;
    lamp = {{"azimuth", report.lamp->azimuth},
            {"elevation", report.lamp->elevation},
            {"softness", report.lamp->softness},
            {"towards", {towards.x, towards.y, towards.z}}};
  }
  return {{"outputs", report.outputs},
          {"lamp", lamp},
          {"camera", to_json(report.camera)},
          {"triangles", report.triangles},
          {"bake_seconds", report.baking_seconds},
          {"bake_cached", report.baking_was_cached},
          {"tracked_frames", report.frame_count - report.lost_frames},
          {"lost_frames", report.lost_frames},
          {"held_frames", report.held_frames},
          {"frame_ms", times},
          {"frames", frames}};
}

// Makes the job show its pictures in a window. The returned function waits up to a number of
// seconds, and says whether the window is still open.
std::function<bool(double)> show_in_window([[maybe_unused]] ar::CompositeJob& job) {
#if EPIPOLE_WINDOW
  const auto window = std::make_shared<std::optional<PictureWindow>>();
  // A missing camera should be reported before a missing screen.
  if (!names_a_camera(job.footage)) window->emplace("Epipole");
  job.on_picture = [window](const Image& picture, double seconds) {
    if (!*window) window->emplace("Epipole");
    (*window)->show(picture, seconds);
  };
  return [window](double seconds) { return !*window || (*window)->is_open(seconds); };
#else
  throw Error("a window needs a build with EPIPOLE_WINDOW; name a file with -o");
#endif
}

void composite(ar::CompositeJob& job, bool wants_window, bool prints_json) {
  std::function<bool(double)> is_open;
  if (wants_window || (job.output.empty() && names_a_camera(job.footage))) {
    if (job.output.empty()) job.output = "none";
    is_open = show_in_window(job);
  }
  job.should_stop = [&, interrupted = stop_on_interrupt()] {
    return interrupted() || (is_open && !is_open(0));
  };
  std::vector<std::string> assumptions;
  job.on_assumption = [&](const std::string& text) {
    if (!prints_json) fmt::print(stderr, "assumed: {}\n", one_line(text));
    assumptions.push_back(text);
  };
  const ar::CompositeReport report = run(job, print_warning);
  if (prints_json) {
    Json object = report_of(report);
    object["assumptions"] = assumptions;
    print_json(object);
  } else {
    say_written(report.outputs);
  }
  while (is_open && report.frame_count > 0 && !job.frames && !job.should_stop()) is_open(0.1);
}

}  // namespace

Command composite_command() {
  const auto job = std::make_shared<ar::CompositeJob>();
  if (!cache_folder().empty()) job->cache = cache_folder() + "/bakes";
  const auto window = std::make_shared<bool>(false);
  Command command = command_for(
      "composite", "Set a model into a photo, a video or a live camera",
      [window](ar::CompositeJob& chosen, bool json) { composite(chosen, *window, json); }, job);
  command.options.push_back(
      own_flag("window", "Show it in a window (the default for a camera)", *window));
  return command;
}

}  // namespace epipole::app
