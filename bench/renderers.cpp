#include <fmt/format.h>
#include <hwy/targets.h>

#include <filesystem>
#include <glm/ext/matrix_transform.hpp>

#include "base/parallel.h"
#include "baselines.h"
#include "epipole/image_file.h"
#include "epipole/shapes.h"
#include "jobs/inputs/file_scene.h"
#include "pipeline/steps/fitted_camera.h"
#include "pipeline/steps/light_chooser.h"
#include "render/cpu/slice_renderer.h"
#include "render/gpu/gl/context.h"
#include "support/compare.h"
#include "timing.h"

namespace epipole::bench {
namespace {

/// Describes one row of the comparison.
struct Workload {
  std::string name;
  std::string model;  // An empty name stands for the torus.
  std::string display;
  DisplaySettings settings;
  double target;
};

std::vector<Workload> workloads() {
  const std::string models = EPIPOLE_SHARED_DATA "/models/";
  const DisplaySettings paper{{"grid", "80x16"}, {"size", "56x56"}};
  return {{"bunny-1080p", bunny, "monitor", {}, 2.5},
          {"bunny-quilt", bunny, "lkg-portrait", {}, 22},
          {"graces-quilt", models + "ThreeGraces.ply", "lkg-portrait", {}, 50},
          {"helmet-quilt", models + "FlightHelmet/FlightHelmet.gltf", "lkg-portrait", {}, 25},
          {"torus-80x16", "", "grid", paper, 20},
          {"bunny-80x16", bunny, "grid", paper, 130},
          {"bunny-hogels", bunny, "hogel", {}, 35}};
}

Frame load(const Workload& workload) {
  if (!workload.model.empty()) {
    return load_frame(
        {.inputs = {workload.model}, .up = workload.model.ends_with(".ply") ? "z" : "y"}, {});
  }
  Scene scene;
  const auto torus = scene.cache(shapes::torus(0.5F, 0.2F, 43, 17));
  scene.clear();
  scene.draw(torus, glm::rotate(glm::dmat4(1), 1.0, {1, 0, 0}));
  return scene.finish();
}

glm::dmat4 turned(const Box& bounds, double degrees) {
  const glm::dmat4 out = glm::translate(glm::dmat4(1), bounds.centre());
  return glm::translate(out * glm::dmat4(turn_about_y(degrees)), -bounds.centre());
}

// Draws Epipole's views, tiled as the baselines tile theirs.
Image tiled_views(const Frame& frame, const Rig& rig, const Style& style, int columns) {
  ViewImages views(rig.view_size, rig.view_count(), ViewImages::Keeps::colour);
  make_slice_renderer()->draw(frame, rig, style, views);
  Image image(rig.view_size * glm::ivec2(columns, rig.view_count() / columns));
  for (int view = 0; view < rig.view_count(); ++view) {
    const glm::ivec2 corner = glm::ivec2(view % columns, view / columns) * rig.view_size;
    for (int y = 0; y < rig.view_size.y; ++y) {
      std::copy_n(views.colours[view].row(y), rig.view_size.x, &image.at(corner.x, corner.y + y));
    }
  }
  return image;
}

Contestant epipole_contestant(const Frame& frame, const Display& display, RenderOptions options,
                              int anti_aliasing, const Box& bounds) {
  options.anti_aliasing = anti_aliasing;
  options.accelerations.reuse = false;
  return [&frame, bounds, pipeline = std::make_shared<Pipeline>(display, options)](double degrees) {
    Frame moved = frame;
    for (Draw& draw : moved.draws)
      draw.world_from_mesh = turned(bounds, degrees) * draw.world_from_mesh;
    pipeline->render(moved);
  };
}

// Runs two contestants at once. They share no data, so only the machine keeps them from taking as
// long as one.
Contestant side_by_side(const std::array<Contestant, 2>& both) {
  return [both](double degrees) { parallel_for(2, [&](std::size_t i) { both[i](degrees); }); };
}

// Only writes the pixels, which is the least that any renderer must do.
Contestant pixel_writer(glm::ivec2 size) {
  return [image = std::make_shared<Image>(size)](double degrees) {
    const Rgba8 colour{static_cast<std::uint8_t>(degrees / 2), 1, 2};
    parallel_rows(image->height(),
                  [&](int y) { std::fill_n(image->row(y), image->width(), colour); });
  };
}

const char* mark_of(bool met) { return met ? "" : " MISSED"; }

// The times are those of Epipole as it is, with anti-aliasing, on one thread, as two such threads
// side by side, and of only writing the pixels.
bool print_own_times(const Workload& workload, const std::vector<double>& times) {
  const double smoothing = times[1] / times[0];
  const double gain = times[2] / times[0];
  fmt::print("| {} | {:.1f} | {:.1f} | {:.2f}{} | {:.2f}{} | {:.2f} |", workload.name, times[0],
             times[4], smoothing, mark_of(smoothing <= 2), gain, mark_of(gain >= 1.8),
             2 * times[2] / times[3]);
  return smoothing <= 2 && gain >= 1.8;
}

bool compare(const Workload& workload, const Settings& settings, double allowance) {
  Frame frame = load(workload);
  const Display display(workload.display, workload.settings);
  RenderOptions options{.camera = {.turntable = true}, .cues = {.methods = "none"}};
  const FittedCamera fitted(frame, display, options.camera, *make_slice_renderer(), {});
  const Rig rig = display.model().rig(fitted.focal_plane(frame, 0), fitted.depth());
  Style style{.background = options.background};
  LightChooser().apply(Lighting::studio, frame, fitted.bounds(), rig.lines[0].focal_plane, 0,
                       style);
  if (settings.plain) {
    style.environment = nullptr;
    style.lights[0].ambient = glm::vec3(0.4F);
    options.lighting = Lighting::scene;
    const auto lights = std::make_shared<std::vector<Light>>(style.lights);
    for (Draw& draw : frame.draws) draw.lights = lights;
  }

  const glm::ivec2 canvas = display.picture_size();
  RenderOptions one_thread = options;
  one_thread.threads = 1;
  const auto alone = [&] {
    return epipole_contestant(frame, display, one_thread, 1, fitted.bounds());
  };
  std::vector<Contestant> contestants{
      epipole_contestant(frame, display, options, 1, fitted.bounds()),
      epipole_contestant(frame, display, options, 2, fitted.bounds()), alone(),
      side_by_side({alone(), alone()}), pixel_writer(canvas)};
  if (!settings.baselines) {
    const bool met = print_own_times(workload, race(settings.seconds, contestants));
    fmt::print("\n");
    return met;
  }

  const auto opengl = make_opengl_loop(frame, style, canvas);
  const auto embree = make_embree_loop(frame, canvas);
  for (Baseline* baseline : {opengl.get(), embree.get()}) {
    baseline->draw(rig, glm::dmat4(1));
    contestants.emplace_back(
        [&, baseline](double degrees) { baseline->draw(rig, turned(fitted.bounds(), degrees)); });
  }
  const Image expected = tiled_views(frame, rig, style, canvas.x / rig.view_size.x);
  const double agreement = reference::psnr(expected, opengl->picture());
  if (!settings.pictures.empty()) {
    const std::string stem = settings.pictures + "/" + workload.name;
    write_image(stem + "-epipole.png", expected);
    write_image(stem + "-opengl.png", opengl->picture());
    write_image(stem + "-embree.png", embree->picture());
  }
  const auto times = race(settings.seconds, contestants);
  const double ours = times[0];
  const double loop = times[5];
  const double rays = times[6];

  // A ratio means nothing unless both drew the same picture.
  const double target = workload.target * allowance;
  const bool met = loop / ours >= target && rays > ours && agreement > 35;
  const bool scales = print_own_times(workload, times);
  fmt::print(" {:.0f} | {:.1f} | {:.3g}{} | {:.0f} | {:.1f} |\n", loop, loop / ours, target,
             mark_of(met), agreement, rays / ours);
  return met && scales;
}

}  // namespace

bool compare_renderers(const Settings& settings) {
  const auto wanted = [&](const Workload& workload) {
    return workload.name.find(settings.only) != std::string::npos;
  };
  if (std::ranges::none_of(workloads(), wanted)) return true;
  const std::int64_t simd = hwy::SupportedAndGeneratedTargets().front();
  fmt::print("SIMD: {}. OpenGL: {}. Times are milliseconds a frame.\n\n", hwy::TargetName(simd),
             settings.baselines ? gpu::Context::headless()->name : "not run");
  fmt::print(
      "| Workload | Epipole | Writing the pixels | `--aa 2`, times as long | One thread, times as "
      "long | Gain of two separate jobs | OpenGL loop | Times faster | Target | dB between them | "
      "Times faster than Embree |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  bool met = true;
  for (const Workload& workload : workloads()) {
    if (!wanted(workload)) continue;
    if (!workload.model.empty() && !std::filesystem::exists(workload.model)) {
      fmt::print("| {} | skipped: the model is missing |\n", workload.name);
      continue;
    }
    met = compare(workload, settings, simd <= HWY_AVX3 ? 1 : 0.75) && met;
    std::fflush(stdout);
  }
  return met;
}

}  // namespace epipole::bench
