// Times textured quilts, with and without sharing between the views.

#include <fmt/format.h>

#include <filesystem>

#include "epipole/pipeline.h"
#include "jobs/inputs/file_scene.h"
#include "support/compare.h"
#include "timing.h"

namespace epipole::bench {
namespace {

void time_quilt(const std::string& model, const Settings& settings) {
  const std::string path = EPIPOLE_SHARED_DATA "/models/" + model;
  if (!std::filesystem::exists(path)) return;
  const Frame frame = load_frame({.inputs = {path}}, {});
  fmt::print("| {} |", std::filesystem::path(model).stem().string());
  for (const auto& [anti_aliasing, cues] : {std::pair{1, "none"}, {2, "auto"}}) {
    RenderOptions options{.anti_aliasing = anti_aliasing,
                          .camera = {.turntable = true},
                          .cues = {cues},
                          .accelerations = {.reuse = false}};
    Pipeline shared(Display("lkg-portrait"), options);
    options.accelerations.sharing = false;
    Pipeline alone(Display("lkg-portrait"), options);
    const auto times =
        race(settings.seconds, {[&](double degrees) { shared.render(frame, degrees); },
                                [&](double degrees) { alone.render(frame, degrees); }});
    fmt::print(" {:.2f} | {:.0f} |", times[1] / times[0],
               reference::psnr(shared.render(frame).front(), alone.render(frame).front()));
  }
  fmt::print("\n");
}

}  // namespace

void time_sharing(const Settings& settings) {
  if (std::string("sharing").find(settings.only) == std::string::npos) return;
  fmt::print(
      "\n| Quilt | Gain of sharing, plain | dB | With defaults | dB |\n|---|--:|--:|--:|--:|\n");
  for (const char* model :
       {"FlightHelmet/FlightHelmet.gltf", "ToyCar/ToyCar.gltf", "GlamVelvetSofa.glb"})
    time_quilt(model, settings);
}

}  // namespace epipole::bench
