// Times photos and clips with depth on a Looking Glass Portrait.

#include <fmt/format.h>

#include "base/parallel.h"
#include "epipole/pipeline.h"
#include "epipole/view.h"
#include "jobs/inputs/file_scene.h"
#include "support/process.h"
#include "support/virtual_screen.h"
#include "timing.h"

namespace epipole::bench {
namespace {

const std::string folder_of_photos = EPIPOLE_SHARED_DATA "/depth-photos/";

bool print_figure(const std::string& name, double figure, const char* target, bool met) {
  fmt::print("| {} | {:.1f} | {} |{}\n", name, figure, target, met ? "" : " MISSED");
  return met;
}

bool time_quilt(const Settings& settings, const std::string& name) {
  const Display portrait("lkg-portrait");
  const Frame frame = load_frame({{folder_of_photos + name}}, {});
  Pipeline pipeline(portrait, {.accelerations = {.reuse = false}});
  Image quilt(portrait.picture_size());
  const std::vector<double> times =
      race(settings.seconds, {[&](double) { pipeline.render(frame); },
                              [&](double degrees) {
                                parallel_rows(quilt.height(), [&](int y) {
                                  std::fill_n(quilt.row(y), quilt.width(),
                                              Rgba8{static_cast<std::uint8_t>(degrees / 2), 1, 2});
                                });
                              }});
  return print_figure(fmt::format("A quilt of {}, over writing its pixels ({:.1f} and {:.1f} ms)",
                                  name, times[0], times[1]),
                      times[0] / times[1], "at most 6", times[0] <= 6 * times[1]);
}

// Both windows and the X server share the cores, and OpenGL runs in software.
double live_rate_of(const std::string& clip) {
  ViewJob job;
  job.scene.inputs = {clip};
  job.display = Display("sample-panel");
  job.renderer = RendererKind::cpu;
  job.window.full_screen = true;
  job.window.coarsens = false;
  const test::VirtualScreen screen(job.display.picture_size());
  setenv("DISPLAY", screen.name().c_str(), 1);
  std::vector<double> moments;
  job.on_frame = [&](const ViewedFrame& frame) {
    if (frame.work.pixels > 0) moments.push_back(test::seconds_now());
  };
  job.should_stop = [&] { return moments.size() > 84; };
  run(job);
  return 80 / (moments[84] - moments[4]);
}

// The rate is by the clock, with decoding and the making of each frame's relief.
bool time_clip(const test::Folder& folder) {
  const std::string clip = folder.path("pug_rgbd.mp4");
  run_quietly({"/usr/bin/env", "ffmpeg", "-v", "error", "-loop", "1", "-framerate", "24", "-i",
               folder_of_photos + "pug_rgbd.jpg", "-t", "5", "-vf",
               "scale=2000:1200,crop=1920:1080:40:60+50*sin(2*t)", "-pix_fmt", "yuv420p", clip});
  std::vector<std::chrono::steady_clock::time_point> moments;
  RenderJob job;
  job.scene.inputs = {clip};
  job.display = Display("lkg-portrait");
  job.frames = 120;
  job.output = "none";
  job.frame_rate = 24;
  job.on_pictures = [&](const std::vector<Image>&) {
    moments.push_back(std::chrono::steady_clock::now());
  };
  run(job);
  const double rate = 119 / std::chrono::duration<double>(moments.back() - moments.front()).count();
  const bool met =
      print_figure("Quilts a second of a 1080p RGB-D clip", rate, "at least 24", rate >= 24);
  // The viewer never outruns the clip, so its rate is rounded.
  const double live = live_rate_of(clip);
  return print_figure("Frames a second of that clip in the viewer, on a panel", live, "at least 24",
                      live >= 23.5) &&
         met;
}

}  // namespace

bool time_photos(const Settings& settings) {
  if (std::string_view("photos").find(settings.only) == std::string_view::npos ||
      !std::filesystem::exists(folder_of_photos))
    return true;
  fmt::print("| Photos on a Portrait | Figure | Target |\n|---|--:|--:|\n");
  const test::Folder folder;
  std::vector<double> times(5);
  for (double& time : times) {
    time = milliseconds([&] {
      run_quietly({test::built_program("epipole"), "render", folder_of_photos + "pug.heic",
                   "--display", "lkg-portrait", "-o", folder.path("pug_qs8x6a0.75.png")});
    });
  }
  bool met = print_figure("Seconds for the whole command with pug.heic", median(times) / 1000,
                          "under 3", median(times) < 3000);
  for (const char* name : {"pug_rgbd.jpg", "gdepth.jpg"}) met &= time_quilt(settings, name);
  met &= time_clip(folder);
  fmt::print("\n");
  return met;
}

}  // namespace epipole::bench
