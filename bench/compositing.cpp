#include <fmt/format.h>

#include "epipole/ar.h"
#include "support/film_set.h"
#include "timing.h"

namespace epipole::bench {

bool time_compositing(const Settings& settings) {
  if (std::string_view("compositing").find(settings.only) == std::string_view::npos) return true;
  test::Folder folder;
  test::FilmSet set(ar::usual_board, {960, 540});
  std::vector<test::FilmSet::Pose> poses(90);
  for (int i = 0; i < std::ssize(poses); ++i)
    poses[i] = test::FilmSet::Pose::facing(0.5 * i, 45 + 5 * std::sin(i / 9.0), 0.55);
  ar::CompositeJob job;
  job.scene.inputs = {bunny};
  job.retouching.triangles = 50'000;
  job.footage = folder.path("clip.mp4");
  job.marker = ar::usual_board;
  job.camera = folder.write("camera.yml", set.calibration());
  // An arm reaches over the sheet and the model, again and again.
  set.film(job.footage, poses, 2, [](int frame, Image& image) {
    const double tip = 700 - 280 * std::sin(frame / 6.0);
    for (int y = 230; y < 310; ++y) {
      for (int x = 0; x < 960; ++x) {
        if (glm::distance(glm::dvec2(x, y), {std::max<double>(x, tip), 270}) < 40)
          image.at(x, y) = {205, 150, 125};
      }
    }
  });
  job.output = "none";

  fmt::print(
      "| Compositing, 960x540 | Frames a second (target 30) | First frame, s (target 3) |\n"
      "|---|--:|--:|\n");
  const auto row = [&](const char* name) {
    std::vector<std::chrono::steady_clock::time_point> moments;
    job.on_picture = [&](const Image&, double) {
      moments.push_back(std::chrono::steady_clock::now());
    };
    const auto start = std::chrono::steady_clock::now();
    const ar::CompositeReport report = ar::run(job);
    const double wait = std::chrono::duration<double>(moments.front() - start).count();
    const double rate = static_cast<double>(moments.size() - 1) /
                        std::chrono::duration<double>(moments.back() - moments.front()).count();
    const bool met = rate >= 30 && wait < 3 && report.lost_frames == 0;
    fmt::print("| {} | {:.1f} | {:.1f} |{}\n", name, rate, wait, met ? "" : " MISSED");
    return met;
  };
  bool met = row("The defaults");
  job.lamp = {.softness = 0.3};
  job.shadows = ar::Shadows::live;
  job.reflections = false;
  met &= row("A sun with a live shadow, and 16 highlights");
  fmt::print("\n");
  return met;
}

}  // namespace epipole::bench
