// Times the OpenGL renderer beside one pass for each view. It needs few libraries and reads models
// only as recordings, so that scripts/pack-gpu-bench can make it easy to copy.
// Usage: epipole-gpu-bench [ThreeGraces.eprec]

#include <fmt/format.h>

#include <glm/ext/matrix_transform.hpp>
#include <random>

#include "../baselines.h"
#include "../timing.h"
#include "epipole/recording.h"
#include "epipole/shapes.h"
#include "pipeline/frame_pipeline.h"
#include "render/cpu/slice_renderer.h"
#include "support/compare.h"

namespace {

using namespace epipole;
using namespace epipole::bench;

Frame torus() {
  Scene scene;
  const auto mesh = scene.cache(shapes::torus(0.5F, 0.2F, 43, 17));
  scene.clear();
  scene.draw(mesh, glm::rotate(glm::dmat4(1), 1.0, {1, 0, 0}));
  return scene.finish();
}

Frame cloud() {
  Mesh mesh{.primitive = Primitive::points};
  std::mt19937 pipeline(1);
  std::normal_distribution<float> normal;
  for (int i = 0; i < 1'000'000; ++i)
    mesh.positions.push_back(
        glm::normalize(glm::vec3{normal(pipeline), normal(pipeline), normal(pipeline)}));
  Scene scene;
  const auto points = scene.cache(std::move(mesh));
  scene.clear();
  scene.draw(points);
  return scene.finish();
}

RenderOptions options_for(int anti_aliasing, bool levels_of_detail) {
  return {.anti_aliasing = anti_aliasing,
          .camera = {.turntable = true},
          .cues = {"none"},
          .accelerations = {.reuse = false, .levels_of_detail = levels_of_detail},
          .renderer = RendererKind::gpu};
}

// Draws as far as the packed picture on the device. Like the loop, it makes its context current
// once a frame.
Contestant live(const Frame& frame, const Display& display, const RenderOptions& options) {
  const auto context = gpu::Context::headless();
  const auto pipeline = std::make_shared<FramePipeline>(display, options, Warn{}, context);
  return [&frame, context, pipeline, frames = 0](double degrees) mutable {
    const gpu::Context::Scope scope(*context);
    // The scene never stands still, so that a shadow map must be made for every frame.
    PackedFrame& packed =
        *pipeline->render(frame, {.turn = degrees + 0.01 * (++frames % 2)}).packed;
    dynamic_cast<RenderTarget&>(packed).device_milliseconds();
  };
}

// `gain` is the aim against the loop, or 0 if the aim is `max_milliseconds`.
bool row(const char* name, const Frame& frame, const Display& display, double gain,
         double max_milliseconds) {
  const RenderOptions defaults{.camera = {.turntable = true}, .renderer = RendererKind::gpu};
  std::vector<Contestant> contestants{
      live(frame, display, options_for(1, false)), live(frame, display, options_for(1, true)),
      live(frame, display, options_for(2, false)), live(frame, display, defaults)};
  const FittedCamera fitted(frame, display, {.turntable = true}, *make_slice_renderer(), {});
  Style style{.background = RenderOptions{}.background};
  LightChooser().apply(Lighting::studio, frame, fitted.bounds(), fitted.focal_plane(frame, 0), 0,
                       style);
  if (gain > 0) {
    contestants.emplace_back([&, loop = std::shared_ptr(make_opengl_loop(
                                     frame, style, display.picture_size()))](double degrees) {
      loop->draw(display.model().rig(fitted.focal_plane(frame, degrees), fitted.depth()), style);
    });
  }
  const std::vector<double> times = race(1, contestants);
  RenderOptions on_cpu = options_for(1, false);
  on_cpu.renderer = RendererKind::cpu;
  const double agreement =
      reference::psnr(Pipeline(display, options_for(1, false)).render(frame).front(),
                      Pipeline(display, on_cpu).render(frame).front());
  const bool met =
      agreement >= 38 && (gain > 0 ? times[4] / times[0] >= gain : times[0] < max_milliseconds);
  fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {} | {} | {:.0f} |{}\n", name, times[0],
             times[1], times[2], times[3],
             gain > 0 ? fmt::format("{:.2f} | {:.1f}", times[4], times[4] / times[0]) : "| ",
             gain > 0 ? fmt::format("{} times", gain) : fmt::format("{} ms", max_milliseconds),
             agreement, met ? "" : " MISSED");
  return met;
}

}  // namespace

int main(int count, char** words) try {
  const auto context = gpu::Context::headless();
  fmt::print("{}{}\n\n", context->name,
             context->is_software ? ": software, so the aims do not apply" : "");
  fmt::print(
      "| Workload | Epipole, ms | with `--lod` | with `--aa 2` | with defaults | OpenGL loop | "
      "Times faster | Aim "
      "| dB against the CPU |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  const Frame ring = torus();
  bool met =
      row("torus-80x16", ring, Display("grid", {{"grid", "80x16"}, {"size", "56x56"}}), 10, 0);
  const Frame model = count > 1 ? Recording(words[1]).read(0).frame : ring;
  if (count > 1) met &= row("graces-quilt", model, Display("lkg-portrait"), 3, 0);
  const Display panel("lenticular-9",
                      {{"panel", "3840x2160"}, {"views", "45"}, {"size", "820x455"}});
  met &= row(count > 1 ? "graces-4k-panel" : "torus-4k-panel", model, panel, 0, 8);
  met &= row("million-points-quilt", cloud(), Display("lkg-portrait"), 0, 300);
  return met || context->is_software ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
