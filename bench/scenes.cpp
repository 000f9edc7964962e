// Times twelve scenes with the default options, and measures what sharing gains and changes.

#include <fmt/format.h>

#include "epipole/pipeline.h"
#include "jobs/inputs/file_scene.h"
#include "support/compare.h"
#include "timing.h"

namespace epipole::bench {
namespace {

/// Draws a scene on a turntable, and plays its animation if it has one.
class Turntable {
 public:
  Turntable(FileScene& scene, const char* display, RenderOptions options)
      : scene_(scene), pipeline_(Display(display), turning(std::move(options))) {
    pipeline_.render(scene_.at(0));
  }

  // The turn and the time change a little with each frame, so that nothing can be kept.
  const Image& draw(double degrees, int frame) {
    return pipeline_.render(scene_.at(degrees / 200 + frame / 30.0), degrees + 0.01 * frame)
        .front();
  }
  Contestant contestant() {
    return [this, frames = 0](double degrees) mutable { draw(degrees, ++frames % 2); };
  }

 private:
  static RenderOptions turning(RenderOptions options) {
    options.camera.turntable = true;
    return options;
  }

  FileScene& scene_;
  Pipeline pipeline_;
};

double covered_share(FileScene& scene) {
  Turntable outlines(scene, "lkg-portrait", {.background = {0, 0, 0, 0}, .cues = {"none"}});
  const auto pixels = outlines.draw(last_turn, 0).pixels();
  const auto covered = std::ranges::count_if(pixels, [](Rgba8 pixel) { return pixel.a > 0; });
  return static_cast<double>(covered) / static_cast<double>(pixels.size());
}

// Returns whether sharing keeps within 40 dB.
bool time_scene(const std::string& name, const std::string& input, const Settings& settings) {
  FileScene scene({.inputs = {input}}, true, {});
  Turntable quilt(scene, "lkg-portrait", {});
  Turntable exact(scene, "lkg-portrait", {.accelerations = {.sharing = false}});
  Turntable monitor(scene, "monitor", {});
  std::vector contestants{quilt.contestant(), exact.contestant(), monitor.contestant()};
  std::optional<FileScene> at_rest;
  std::optional<Turntable> still;
  if (scene.seconds() > 0) {
    at_rest.emplace(SceneOptions{.inputs = {input}}, false, Warn{});
    contestants.push_back(still.emplace(*at_rest, "lkg-portrait", RenderOptions{}).contestant());
  }
  const auto times = race(settings.seconds, contestants);

  const double covered = covered_share(scene);
  const Image& shared = quilt.draw(last_turn, 0);
  const Image& alone = exact.draw(last_turn, 0);
  const double agreement = reference::psnr(shared, alone) + 10 * std::log10(covered);
  fmt::print("| {} | {:.0f} | {:.0f} | {} | {:.2f} | {:.0f}{} | {:.2f}% |\n", name, times[0],
             times[2], still ? fmt::format("{:.2f}", times[0] / times[3]) : "", times[1] / times[0],
             agreement, agreement >= 40 ? "" : " MISSED",
             100 * reference::share_differing(shared, alone, 24) / covered);
  std::fflush(stdout);
  return agreement >= 40;
}

}  // namespace

bool time_scenes(const Settings& settings) {
  if (std::string_view("scenes").find(settings.only) == std::string_view::npos) return true;
  fmt::print(
      "\n| Scene | Quilt, ms | Monitor, ms | Animated, times a still quilt | Gain of sharing | Its "
      "dB | Pixels that it changes by over 24 |\n|---|--:|--:|--:|--:|--:|--:|\n");
  bool met = time_scene("bunny", bunny, settings);
  for (const std::string file :
       {"ThreeGraces.ply", "FlightHelmet/FlightHelmet.gltf", "ToyCar/ToyCar.gltf",
        "GlamVelvetSofa.glb", "GlassVaseFlowers.glb", "LittlestTokyo_draco.glb", "Fox.glb",
        "2LYZ.pdb", "pond_points.ply"}) {
    met = time_scene(file.substr(0, file.find_first_of("./")),
                     EPIPOLE_SHARED_DATA "/models/" + file, settings) &&
          met;
  }
  for (const char* demo : {"demo:shapes", "demo:terrain"})
    met = time_scene(demo, demo, settings) && met;
  return met;
}

}  // namespace epipole::bench
