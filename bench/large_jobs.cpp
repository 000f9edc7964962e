#include <fmt/format.h>

#include <fstream>
#include <glm/gtc/noise.hpp>
#include <random>

#include "epipole/model.h"
#include "epipole/pipeline.h"
#include "support/folder.h"
#include "timing.h"

namespace epipole::bench {
namespace {

// Writes a scan of a bumpy globe, with coloured points in no order.
std::string write_cloud(const test::Folder& folder, std::size_t count) {
  std::string path = folder.path("cloud.ply");
  std::ofstream file(path, std::ios::binary);
  file << fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", count)
       << "property float x\nproperty float y\nproperty float z\nproperty uchar red\nproperty "
          "uchar green\nproperty uchar blue\nend_header\n";
  std::mt19937 engine(1);
  std::normal_distribution<float> normal;
  for (std::size_t i = 0; i < count; ++i) {
    const glm::vec3 way = glm::normalize(glm::vec3{normal(engine), normal(engine), normal(engine)});
    const glm::vec3 position = way * (1 + 0.1F * glm::simplex(2.0F * way));
    const glm::u8vec3 colour = way * 100.0F + 140.0F;
    file.write(reinterpret_cast<const char*>(&position), 12)
        .write(reinterpret_cast<const char*>(&colour), 3);
  }
  return path;
}

bool row(std::string_view what, double value, std::string_view unit, double target) {
  fmt::print("| {} | {:.3g} {} | {}{} |\n", what, value, unit, target,
             value < target ? "" : " MISSED");
  return value < target;
}

// Runs `epipole render`, and returns its seconds and its peak memory in MB.
glm::dvec2 render(std::vector<std::string> words) {
  words.insert(words.begin(), {EPIPOLE_PROGRAM, "render", "--json"});
  double memory = 0;
  const double time = milliseconds([&] { memory = run_quietly(words); });
  return {time / 1000, memory};
}

bool time_points(const Settings& settings, const test::Folder& folder) {
  Scene scene;
  const Model model = load_model(scene, write_cloud(folder, 1'000'000));
  scene.clear();
  model.draw(scene);
  const Frame frame = scene.finish();
  const std::array ways{std::pair{1, "none"}, std::pair{2, "none"}, std::pair{2, "auto"}};
  std::vector<Contestant> contestants;
  contestants.reserve(ways.size());
  for (const auto& [samples, cues] : ways) {
    const auto pipeline = std::make_shared<Pipeline>(
        Display("lkg-portrait"), RenderOptions{.anti_aliasing = samples,
                                               .camera = {.turntable = true},
                                               .cues = {cues},
                                               .accelerations = {.reuse = false}});
    contestants.emplace_back(
        [&frame, pipeline](double degrees) { pipeline->render(frame, degrees); });
  }
  const std::vector<double> times = race(settings.seconds, contestants);
  bool met = true;
  for (std::size_t i = 0; i < ways.size(); ++i)
    met &= row(fmt::format("1 million points, Portrait quilt, --aa {} --cues {}", ways[i].first,
                           ways[i].second),
               times[i] / 1000, "s", 0.3);
  return met;
}

}  // namespace

bool time_large_jobs(const Settings& settings) {
  const auto is_wanted = [&](std::string_view name) {
    return name.find(settings.only) != std::string_view::npos;
  };
  if (std::ranges::none_of(
          std::array{"large-cloud", "large-picture", "large-points", "large-animation"}, is_wanted))
    return true;
  fmt::print("\n| Job | Result | Target |\n|---|--:|--:|\n");
  const test::Folder folder;
  bool met = true;
  if (is_wanted("large-cloud")) {
    const glm::dvec2 cost = render(
        {write_cloud(folder, 10'000'000), "--display", "lkg-portrait", "-o", folder.path("a.png")});
    met &= row(fmt::format("10 million points, loaded and drawn in {:.1f} s", cost.x),
               cost.y / 1000, "GB", 2);
  }
  if (is_wanted("large-picture")) {
    const glm::dvec2 cost =
        render({bunny, "--display", "hogel", "--grid", "1000x1000", "-o", folder.path("b.png")});
    met &= row(fmt::format("1 gigapixel of hogels, written in {:.0f} s", cost.x), cost.y / 1000,
               "GB", 1);
  }
  if (is_wanted("large-animation")) {
    const auto memory_for = [&](const char* frames) {
      return render({"/usr/share/assimp/models/glTF2/simple_skin/simple_skin.gltf", bunny,
                     "--display", "lkg-portrait", "--size", "105x140", "--cues", "ground,shadow",
                     "--turntable", "--frames", frames, "-o", folder.path("c%03d.png")})
          .y;
    };
    const double few = memory_for("50");
    met &= row(fmt::format("Memory for 500 animated frames, over the {:.0f} MB for 50", few),
               memory_for("500") / few, "", 1.1);
  }
  if (is_wanted("large-points")) met &= time_points(settings, folder);
  return met;
}

}  // namespace epipole::bench
