// Measures what glass and the image effects add to a quilt's time.

#include <fmt/format.h>

#include "epipole/pipeline.h"
#include "jobs/inputs/file_scene.h"
#include "timing.h"

namespace epipole::bench {
namespace {

Contestant turning_quilt(const Frame& frame, const std::string& cues) {
  const RenderOptions options{
      .camera = {.turntable = true}, .cues = {cues}, .accelerations = {.reuse = false}};
  return [frame, pipeline = std::make_shared<Pipeline>(Display("lkg-portrait"), options)](
             double degrees) { pipeline->render(frame, degrees); };
}

Frame made_opaque(Frame frame) {
  for (Draw& draw : frame.draws) {
    auto surface = std::make_shared<Surface>(*draw.surface);
    surface->material.transmission = 0;
    surface->material.alpha_mode = AlphaMode::opaque;
    draw.surface = surface;
  }
  return frame;
}

void print_cost(std::string_view what, const Contestant& with, const Contestant& without,
                const Settings& settings) {
  const auto times = race(settings.seconds, {with, without});
  fmt::print("| {} | {:.0f} | {:.2f} |\n", what, times[0], times[0] / times[1]);
}

}  // namespace

void time_effects(const Settings& settings) {
  if (std::string("effects").find(settings.only) == std::string::npos) return;
  fmt::print("\n| Quilt | ms | Times as long as without |\n|---|--:|--:|\n");
  const Frame frame = load_frame({.inputs = {bunny}}, {});
  for (const std::string cue : {"boundary-enhancement", "depth-of-field"})
    print_cost("Bunny, " + cue, turning_quilt(frame, cue), turning_quilt(frame, "none"), settings);
  const std::string vase = EPIPOLE_SHARED_DATA "/models/GlassVaseFlowers.glb";

  const Frame glass = load_frame({.inputs = {vase}}, {});
  print_cost("GlassVaseFlowers, glass and blending", turning_quilt(glass, "none"),
             turning_quilt(made_opaque(glass), "none"), settings);
}

}  // namespace epipole::bench
