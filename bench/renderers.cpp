// Times Epipole beside an OpenGL loop and Embree, with its defaults and without them.

#include <fmt/format.h>
#include <hwy/targets.h>

#include <glm/ext/matrix_transform.hpp>

#include "base/parallel.h"
#include "baselines.h"
#include "display/packing/packer.h"
#include "epipole/image_file.h"
#include "epipole/shapes.h"
#include "jobs/inputs/file_scene.h"
#include "pipeline/frame_pipeline.h"
#include "render/cpu/slice_renderer.h"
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
  /// Epipole is to be this many times as fast as the loop.
  double target;

  [[nodiscard]] bool is_plain() const { return name.starts_with("plain-"); }
};

std::vector<Workload> workloads() {
  const std::string graces = EPIPOLE_SHARED_DATA "/models/ThreeGraces.ply";
  const std::string helmet = EPIPOLE_SHARED_DATA "/models/FlightHelmet/FlightHelmet.gltf";
  const DisplaySettings paper{{"grid", "80x16"}, {"size", "56x56"}};
  return {{"default-bunny-1080p", bunny, "monitor", {}, 2},
          {"default-bunny-quilt", bunny, "lkg-portrait", {}, 2},
          {"default-graces-quilt", graces, "lkg-portrait", {}, 2},
          {"default-helmet-quilt", helmet, "lkg-portrait", {}, 2},
          {"plain-bunny-1080p", bunny, "monitor", {}, 2.5},
          {"plain-bunny-quilt", bunny, "lkg-portrait", {}, 22},
          {"plain-graces-quilt", graces, "lkg-portrait", {}, 50},
          {"plain-helmet-quilt", helmet, "lkg-portrait", {}, 25},
          {"plain-torus-80x16", "", "grid", paper, 20},
          {"plain-bunny-80x16", bunny, "grid", paper, 130},
          {"plain-bunny-hogels", bunny, "hogel", {}, 35}};
}

Frame load(const Workload& workload) {
  if (!workload.model.empty()) return load_frame({.inputs = {workload.model}}, {});
  Scene scene;
  const auto torus = scene.cache(shapes::torus(0.5F, 0.2F, 43, 17));
  scene.clear();
  scene.draw(torus, glm::rotate(glm::dmat4(1), 1.0, {1, 0, 0}));
  return scene.finish();
}

/// Gives a baseline the camera, the lights and the baked data that a pipeline would use.
class SetUp {
 public:
  SetUp(const Frame& frame, const Display& display, const RenderOptions& options, cues::Plan plan)
      : preparer_(deferring(options), baker_),
        plan_(std::move(plan)),
        frame_(preparer_.drawable(frame, display.view_size().y)),
        camera_(frame_, display, options.camera, *baker_, {}) {
    preparer_.begin_scene(frame_, camera_);
    // The loop cannot fill the ground's layers, which no turn changes, so the CPU does that once.
    FramePreparer on_cpu(options, baker_);
    on_cpu.begin_scene(frame_, camera_);
    if (const auto ground = prepared_by(on_cpu, 0).second.style.backdrop.ground)
      ground_layers_ = ground->recipe.layers;
  }

  std::pair<Rig, PreparedFrame> at(double degrees) {
    auto result = prepared_by(preparer_, degrees);
    if (auto& ground = result.second.style.backdrop.ground) {
      auto filled = std::make_shared<GroundShadow>(*ground);
      filled->recipe.layers = ground_layers_;
      ground = std::move(filled);
    }
    return result;
  }

 private:
  std::pair<Rig, PreparedFrame> prepared_by(FramePreparer& preparer, double degrees) const {
    const Viewing viewing =
        viewing_of(camera_, camera_.display().model(), frame_, plan_, degrees, {});
    return {viewing.rig,
            preparer.prepare(frame_, plan_, camera_, viewing, FramePreparer::Detail::full)};
  }

  // The loop draws its own shadow map.
  static RenderOptions deferring(RenderOptions options) {
    options.renderer = RendererKind::gpu;
    return options;
  }

  std::shared_ptr<Renderer> baker_ = make_slice_renderer();
  FramePreparer preparer_;
  cues::Plan plan_;
  Frame frame_;
  FittedCamera camera_;
  std::shared_ptr<const GroundLayers> ground_layers_;
};

// Packs a baseline's tiles as the display wants them.
Image packed(const Image& tiles, const Rig& rig, const Display& display) {
  Packer packer(display.model());
  const glm::ivec2 size = rig.view_size;
  const int columns = tiles.width() / size.x;
  const std::vector<int> first_views = rig.first_views();
  for (int line = 0; line < std::ssize(rig.lines); ++line) {
    const int first = first_views[line];
    Image row({size.x, first_views[line + 1] - first});
    for (int y = 0; y < size.y; ++y) {
      for (int k = 0; k < row.height(); ++k) {
        const glm::ivec2 corner = glm::ivec2((first + k) % columns, (first + k) / columns) * size;
        std::copy_n(&tiles.at(corner.x, corner.y + y), size.x, row.row(k));
      }
      packer.take({line, first, row.height(), y, size.x, row.row(0)});
    }
  }
  return packer.finish().front();
}

Contestant turning(const Frame& frame, const Display& display, const RenderOptions& options) {
  return [&frame, pipeline = std::make_shared<Pipeline>(display, options)](double degrees) {
    pipeline->render(frame, degrees);
  };
}

const char* mark_of(bool met) { return met ? "" : " MISSED"; }

// Prints the time with anti-aliasing and the gain of two threads, given Epipole as it is.
bool print_scaling(const Frame& frame, const Display& display, RenderOptions options,
                   const Contestant& ours, const Settings& settings) {
  RenderOptions smoothed = options;
  smoothed.anti_aliasing = 2;
  options.threads = 1;
  const std::array alone{turning(frame, display, options), turning(frame, display, options)};
  // These share no data, so only the machine keeps them from taking as long as one.
  const auto side_by_side = [&](double degrees) {
    parallel_for(2, [&](std::size_t i) { alone[i](degrees); });
  };
  const auto times =
      race(settings.seconds, {ours, turning(frame, display, smoothed), alone[0], side_by_side});
  const double smoothing = times[1] / times[0];
  const double gain = times[2] / times[0];
  fmt::print(" {:.2f}{} | {:.2f}{} | {:.2f} |", smoothing, mark_of(smoothing <= 2), gain,
             mark_of(gain >= 1.8), 2 * times[2] / times[3]);
  return smoothing <= 2 && gain >= 1.8;
}

bool compare(const Workload& workload, const Settings& settings, double allowance) {
  const Frame frame = load(workload);
  const Display display(workload.display, workload.settings);
  RenderOptions options{.camera = {.turntable = true}, .accelerations = {.reuse = false}};
  if (workload.is_plain()) {
    options.anti_aliasing = 1;
    options.cues.methods = "none";
  }
  FramePipeline pipeline(display, options, {});
  const auto draw_ours = [&](double degrees) -> const Image& {
    return pipeline.render(frame, {.turn = degrees}).packed->pictures().front();
  };
  draw_ours(0);

  SetUp set_up(frame, display, options, pipeline.plan());
  const auto [rig, first] = set_up.at(0);
  const auto opengl = make_opengl_loop(first.frame, first.style, display.picture_size());
  const auto embree = make_embree_loop(frame, display.picture_size());
  std::vector<Contestant> contestants{draw_ours};
  for (Baseline* baseline : {opengl.get(), embree.get()}) {
    contestants.emplace_back([&, baseline](double degrees) {
      const auto [turned, prepared] = set_up.at(degrees);
      baseline->draw(turned, prepared.style);
    });
  }
  const auto times = race(settings.seconds, contestants);

  // A ratio means nothing unless both drew the same picture.
  const Image theirs = packed(opengl->picture(), rig, display);
  const Image& ours = draw_ours(last_turn);
  const double agreement = reference::psnr(ours, theirs);
  if (!settings.pictures.empty()) {
    const std::string stem = settings.pictures + "/" + workload.name;
    write_image(stem + "-epipole.png", ours);
    write_image(stem + "-opengl.png", theirs);
    write_image(stem + "-embree.png", packed(embree->picture(), rig, display));
  }
  const double gain = times[1] / times[0];
  bool met = gain >= workload.target * allowance && times[2] > times[0] && agreement > 35;
  fmt::print("| {} | {:.1f} | {:.0f} | {:.1f}{} | {:.0f} | {:.1f} | {:.0f} |", workload.name,
             times[0], times[1], gain, mark_of(met), times[2], times[2] / times[0], agreement);
  if (workload.is_plain()) met = print_scaling(frame, display, options, draw_ours, settings) && met;
  fmt::print("\n");
  std::fflush(stdout);
  return met;
}

}  // namespace

bool compare_renderers(const Settings& settings) {
  const double allowance = hwy::SupportedAndGeneratedTargets().front() <= HWY_AVX3 ? 1 : 0.75;
  bool met = true;
  std::optional<bool> table;
  for (const Workload& workload : workloads()) {
    if (workload.name.find(settings.only) == std::string::npos) continue;
    if (const bool is_plain = workload.is_plain(); std::exchange(table, is_plain) != is_plain) {
      fmt::print(
          "\n| Workload | Epipole, ms | OpenGL loop, ms | Times faster | Embree, ms | Times faster "
          "| dB against the loop |{}\n|---|--:|--:|--:|--:|--:|--:|{}\n",
          is_plain ? " `--aa 2`, times as long | Gain of two threads | Gain of two separate jobs |"
                   : "",
          is_plain ? "--:|--:|--:|" : "");
    }
    met = compare(workload, settings, allowance) && met;
  }
  return met;
}

}  // namespace epipole::bench
