#include <fmt/format.h>

#include <cstdlib>

#include "epipole/view.h"
#include "io/video/video_reader.h"
#include "support/virtual_screen.h"
#include "timing.h"
#include "vision/faces/head.h"

namespace epipole::bench {
namespace {

/// Holds the measured speed of a live window.
struct Rate {
  double frames_a_second;
  /// The time from the scene to the panel's packed pixels.
  double drawing_milliseconds;
};

// Measures the rate by the clock, with both windows and the X server on the same cores.
Rate live_rate(const Display& panel, const RenderOptions& options, double seconds) {
  constexpr std::size_t warming_frames = 4;
  std::vector<double> moments;
  std::vector<double> times;
  ViewJob job{.scene = {{bunny}},
              .display = panel,
              .options = options,
              .renderer = RendererKind::cpu,
              .window = {.full_screen = true, .coarsens = false}};
  job.options.camera.turntable = true;
  job.on_frame = [&](const ViewedFrame& frame) {
    moments.push_back(test::seconds_now());
    times.push_back(frame.milliseconds);
  };
  job.should_stop = [&] {
    return moments.size() > warming_frames && moments.back() > moments[warming_frames] + seconds;
  };
  run(job);
  return {static_cast<double>(moments.size() - 1 - warming_frames) /
              (moments.back() - moments[warming_frames]),
          median(times)};
}

bool time_live_panel() {
  const Display panel("sample-panel");
  const test::VirtualScreen screen(panel.picture_size());
  setenv("DISPLAY", screen.name().c_str(), 1);
  fmt::print(
      "| Bunny, live on a Portrait | Frames a second | Drawing, ms | Target "
      "|\n|---|--:|--:|--:|\n");
  const auto row = [&](const char* name, int anti_aliasing, const char* cues, double target) {
    constexpr double one_turn_seconds = 12;
    const Rate rate =
        live_rate(panel, {.anti_aliasing = anti_aliasing, .cues = {cues}}, one_turn_seconds);
    const bool met = rate.frames_a_second >= target;
    fmt::print("| {} | {:.1f} | {:.0f} | {} |{}\n", name, rate.frames_a_second,
               rate.drawing_milliseconds, target > 0 ? fmt::format("{}", target) : "",
               met ? "" : " MISSED");
    return met;
  };
  const bool met = row("`--cues none --aa 1`", 1, "none", 12);
  row("`--cues none`", 2, "none", 0);
  row("The defaults", 2, "auto", 0);
  fmt::print("\n");
  return met;
}

bool time_tracker(const char* name, vision::FaceTracker& tracker, const std::string& video) {
  // The video is decoded first, so that ffmpeg does not share the cores.
  std::vector<Image> frames;
  VideoReader reader(EPIPOLE_SHARED_DATA "/video/" + video, {});
  for (Image frame; reader.read(frame);) frames.push_back(frame);
  vision::FaceFilter filter;
  std::optional<vision::Face> last;
  int found = 0;
  int steps = 0;
  double squares = 0;
  double sum = 0;
  double longest = 0;
  for (const Image& frame : frames) {
    std::optional<vision::Face> face;
    const double time = milliseconds([&] { face = filter.smooth(tracker.track(frame), 1.0 / 30); });
    sum += time;
    longest = std::max(longest, time);
    found += face ? 1 : 0;
    steps += face && last ? 1 : 0;
    if (face && last) squares += std::pow(glm::distance(face->centre, last->centre), 2);
    last = face;
  }
  const double mean = sum / static_cast<double>(frames.size());
  fmt::print("| {} | {} | {} of {} | {} | {:.2f} | {:.1f} |{}\n", name, video, found, frames.size(),
             steps > 0 ? fmt::format("{:.2f}", std::sqrt(squares / steps)) : "", mean, longest,
             mean < 8 ? "" : " MISSED");
  return mean < 8;
}

bool time_trackers() {
  fmt::print(
      "| Tracker | Video | Frames with a face | RMS step, pixels | Mean ms (target 8) | Longest "
      "|\n|---|---|--:|--:|--:|--:|\n");
  bool met = true;
  for (const auto& [name, make] : {std::pair("cascade", &vision::make_cascade_tracker),
                                   {"colour", &vision::make_colour_tracker}}) {
    for (const char* video :
         {"face_moving.mp4", "face_frontal.mp4", "static_webcam_person.mkv", "static_table.mp4"})
      met &= time_tracker(name, *make(), video);
  }
  fmt::print("\n");
  return met;
}

}  // namespace

bool time_viewer(const Settings& settings) {
  const auto runs = [&](std::string_view name) {
    return name.find(settings.only) != std::string_view::npos;
  };
  const bool panel = !runs("live-panel") || time_live_panel();
  return (!runs("tracking") || time_trackers()) && panel;
}

}  // namespace epipole::bench
