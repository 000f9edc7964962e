// Times what annotations add to a quilt, and lidar beside the same points as PLY.

#include <fmt/format.h>

#include <fstream>
#include <random>

#include "jobs/inputs/file_scene.h"
#include "support/folder.h"
#include "support/process.h"
#include "timing.h"

namespace epipole::bench {
namespace {

// Most of these labels would overlap, and so are left out.
std::string clustered_table(int count) {
  std::mt19937 random(count);
  std::normal_distribution<double> normal;
  std::string table = "mass (kg),power (kW),range (km),kind,name\n";
  for (int i = 0; i < count; ++i) {
    for (const int scale : {500, 30, 80}) table += fmt::format("{},", scale * (4 + normal(random)));
    table += fmt::format("kind {},{}\n", i % 3, i < 100 ? fmt::format("no. {}", i) : "");
  }
  return table;
}

// The labelled points stand far enough apart for all their labels, on a wall that faces the camera.
std::string spread_table(int count) {
  std::mt19937 random(count);
  std::uniform_real_distribution<double> anywhere(0, 9);
  std::string table = "mass (kg),power (kW),range (km),kind,name\n";
  for (int i = 0; i < count; ++i) {
    table += i < 100 ? fmt::format("{},4.5,{},kind {},{}\n", i % 10, i / 10, i % 3, i)
                     : fmt::format("{},{},{},kind {},\n", anywhere(random), anywhere(random),
                                   anywhere(random), i % 3);
  }
  return table;
}

bool time_annotations(const Settings& settings, const std::string& table, double font_size) {
  // The wall must not turn its edge to the camera. The layout is still made anew for each turn.
  const double reach = font_size > 0 ? 0.01 : 1;
  test::Folder folder;
  SceneOptions scene{.inputs = {folder.write("a.csv", table)},
                     .data = {.colour_by = "kind", .label_by = "name"}};
  if (font_size > 0) scene.figure.font_size = font_size;
  const Frame frame = load_frame(scene, {});
  Frame bare = frame;
  bare.annotations = nullptr;
  const RenderOptions options{.accelerations = {.reuse = false}};
  int left_out = 0;
  Pipeline annotated(Display("lkg-portrait"), options, [&](const std::string& warning) {
    if (warning.find(" labels would") != std::string::npos) left_out = std::stoi(warning);
  });
  Pipeline plain(Display("lkg-portrait"), options);
  // This one is framed for the annotations, so that it draws the points at the same size.
  Pipeline framed(Display("lkg-portrait"), options);
  framed.render(frame);
  const std::vector<double> times =
      race(settings.seconds, {[&](double turn) { annotated.render(frame, turn * reach); },
                              [&](double turn) { plain.render(bare, turn * reach); },
                              [&](double turn) { framed.render(bare, turn * reach); }});
  const bool met = times[0] <= 1.15 * std::min(times[1], times[2]);
  fmt::print(
      "| {} points with axes, a legend and 100 labels, of which {} are drawn | {:.1f} ms; {:.1f} "
      "without, or {:.1f} at "
      "the same size | 15% more |{}\n",
      frame.point_count(), 100 - left_out, times[0], times[1], times[2], met ? "" : " MISSED");
  return met;
}

bool time_lidar() {
  constexpr std::uint32_t count = 10'000'000;
  test::Folder folder;
  const auto put = [](std::ofstream& file, const auto&... values) {
    (file.write(reinterpret_cast<const char*>(&values), sizeof values), ...);
  };
  std::ofstream las(folder.path("a.las"), std::ios::binary);
  std::ofstream ply(folder.path("a.ply"), std::ios::binary);
  las << "LASF" << std::string(20, 0) << "\1\2" << std::string(68, 0);
  put(las, std::uint16_t{227}, 227, 0, std::uint8_t{2}, std::uint16_t{26}, count,
      std::array<int, 5>{}, glm::dvec3(0.001), std::array<double, 9>{});
  ply << "ply\nformat binary_little_endian 1.0\nelement vertex " << count
      << "\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\nproperty "
         "uchar green\nproperty uchar blue\nend_header\n";
  for (std::uint32_t i = 0; i < count; ++i) {
    const glm::ivec2 cell(i % 3163, i / 3163);
    const glm::ivec3 place(100 * cell, 2e4 * std::sin(cell.x / 300.0) * std::cos(cell.y / 400.0));
    const glm::u8vec3 colour(cell / 13, 90);
    put(las, place, std::uint64_t{0}, glm::u16vec3(glm::ivec3(colour) * 257));
    put(ply, glm::vec3(place) / 1000.0F, colour);
  }
  las.close();
  ply.close();
  glm::dvec2 times;
  glm::dvec2 memory;
  for (const int k : {0, 1}) {
    times[k] = milliseconds([&] {
      memory[k] = run_quietly({EPIPOLE_PROGRAM, "render", folder.path(k == 0 ? "a.las" : "a.ply"),
                               "--up", "z", "--display", "lkg-portrait", "--json", "-o", "none"});
    });
  }
  const bool met = times[0] <= 1.25 * times[1] && memory[0] <= 1.25 * memory[1];
  fmt::print(
      "| The whole command for 10 million points of LAS | {:.0f} ms, {:.0f} MB; as PLY {:.0f} ms, "
      "{:.0f} MB | a quarter more |{}\n",
      times[0], memory[0], times[1], memory[1], met ? "" : " MISSED");
  return met;
}

}  // namespace

bool time_figures(const Settings& settings) {
  const bool runs_lidar =
      std::string_view("figures-lidar").find(settings.only) != std::string::npos;
  const bool runs_plots =
      std::string_view("figures-plots").find(settings.only) != std::string::npos;
  if (!runs_lidar && !runs_plots) return true;
  fmt::print("| Figures on a Portrait | Figure | Target |\n|---|--:|--:|\n");
  bool met = !runs_lidar || time_lidar();
  for (const int count : {300, 20'000}) {
    met &= !runs_plots || time_annotations(settings, clustered_table(count), 0);
    met &= !runs_plots || time_annotations(settings, spread_table(count), 6);
  }
  fmt::print("\n");
  return met;
}

}  // namespace epipole::bench
