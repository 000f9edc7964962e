// Times volumes and splats on a Looking Glass Portrait, and holds them against exact pictures.

#include <fmt/format.h>

#include <fstream>
#include <random>

#include "base/fail.h"
#include "base/json.h"
#include "base/parallel.h"
#include "base/text.h"
#include "epipole/frame_loop.h"
#include "epipole/image_file.h"
#include "jobs/inputs/file_scene.h"
#include "render/cpu/slice_renderer.h"
#include "render/media/media_renderer.h"
#include "splat_quads.h"
#include "support/compare.h"
#include "support/media_reference.h"
#include "support/process.h"
#include "timing.h"

namespace epipole::bench {
namespace {

constexpr const char* cranium = "/usr/share/doc/invesalius-examples/examples/Cranium.inv3";

bool print_at_least(const std::string& name, double figure, double target) {
  fmt::print("| {} | {:.1f} | at least {} |{}\n", name, figure, target,
             figure >= target ? "" : " MISSED");
  return figure >= target;
}

/// Holds an input with the rig that the defaults give it.
struct MediaCase {
  explicit MediaCase(const std::string& input)
      : frame(load_frame({{input}}, {})),
        pipeline(Display("lkg-portrait"), {.accelerations = {.reuse = false}}) {
    drawn = draw(pipeline, frame, {});
    style.key.direction = {0.4, -0.7, -0.6};
  }

  ViewImages& draw_views() {
    renderer->draw(frame, drawn.rig, style, views);
    return views;
  }
  [[nodiscard]] reference::MediaView view(std::size_t index) const {
    return {drawn.rig.lines[0], index, drawn.rig.view_size};
  }

  Frame frame;
  Pipeline pipeline;
  DrawnFrame drawn;
  Style style;
  std::shared_ptr<Renderer> renderer = with_media(make_slice_renderer());
  ViewImages views{{420, 560}, 48, ViewImages::Keeps::colour};
};

void keep_picture(const Settings& settings, const std::string& name, const Image& picture) {
  if (!settings.pictures.empty()) write_image(settings.pictures + "/" + name + ".png", picture);
}

double time_vtk(const std::string& file, const MediaCase& head, double voxels_in_step) {
  const Viewpoint& camera = head.drawn.framing.viewpoint;
  // VTK's reader leaves out the file's mirroring of y, so the camera takes it.
  const auto in_file = [](const glm::dvec3& point) { return Json{point.x, point.z, point.y}; };
  Json given{{"step", 0.957 * voxels_in_step},
             {"position", in_file(camera.position)},
             {"target", in_file(camera.target)},
             {"up", in_file(camera.up)},
             {"angle", camera.view_angle}};
  for (const TransferPoint& point : head.frame.draws[0].mesh->voxels->transfer)
    given["transfer"].push_back(
        {point.value, point.colour.r, point.colour.g, point.colour.b, point.opacity});
  test::Process vtk({"xvfb-run", "-a", "/usr/bin/python3",
                     std::string(EPIPOLE_SOURCE_DIR) + "/bench/vtk_volume.py", file, given.dump()});
  if (vtk.wait() != 0) fail("VTK failed; it needs python3-vtk9: {}", vtk.err());
  return parse_number(trim(vtk.out())).value_or(0);
}

bool time_head(const Settings& settings, test::Folder& folder) {
  run_quietly({"/usr/bin/env", "tar", "-xf", cranium, "-C", folder.path(), "--strip-components=1"});
  const std::string file = folder.write(
      "head.mhd",
      "NDims = 3\nDimSize = 256 256 108\nElementSpacing = 0.957 0.957 1.5\nTransformMatrix = 1 0 0 "
      "0 -1 0 0 0 1\nElementType = MET_SHORT\nElementDataFile = matrix.dat\n");
  MediaCase head(file);
  const double ours =
      race(settings.seconds, {[&](double) { head.pipeline.render(head.frame); }})[0];
  const double theirs = time_vtk(file, head, 0.375);
  const double coarse = time_vtk(file, head, 1);
  const bool met = print_at_least(
      fmt::format("Head CT, times VTK at equal sampling ({:.0f} and {:.0f} ms)", ours, theirs),
      theirs / ours, 25);
  fmt::print("| The same, with VTK at one sample to a voxel ({:.0f} ms) | {:.1f} | |\n", coarse,
             coarse / ours);
  double worst = infinity;
  for (const int view : {0, 12, 24, 47}) {
    const auto exact = reference::cast_through_voxels(head.frame.draws[0], head.view(view),
                                                      -head.style.key.direction);
    worst = std::min(worst, reference::covered_psnr(head.draw_views().colours[view], exact, {}));
    keep_picture(settings, fmt::format("head-{}", view), head.views.colours[view]);
    keep_picture(settings, fmt::format("head-{}-exact", view),
                 reference::over_background(exact, {}));
  }
  return print_at_least("The same, dB over covered pixels, worst of four views", worst, 35) && met;
}

// Returns the largest change in the mean error of a channel from one view to the next, in levels.
double largest_step(const std::vector<Image>& ours, const std::vector<Raster<glm::vec4>>& exact) {
  double largest = 0;
  glm::dvec3 last(0);
  for (std::size_t view = 0; view < ours.size(); ++view) {
    const Image own = reference::over_background(exact[view], {});
    glm::dvec4 sum(0);
    for (std::size_t i = 0; i < own.pixels().size(); ++i) {
      const Rgba8 a = ours[view].pixels()[i];
      const Rgba8 b = own.pixels()[i];
      if (exact[view].pixels()[i].a >= 0.1F) sum += glm::dvec4(a.r - b.r, a.g - b.g, a.b - b.b, 1);
    }
    const glm::dvec3 change =
        glm::abs(glm::dvec3(sum) / sum.w - std::exchange(last, glm::dvec3(sum) / sum.w));
    if (view > 0) largest = std::max({largest, change.r, change.g, change.b});
  }
  return largest;
}

bool time_splats(const Settings& settings, const std::string& name) {
  MediaCase capture(EPIPOLE_SHARED_DATA "/splats/" + name);
  const Rig& rig = capture.drawn.rig;
  SplatQuads quads(capture.frame.draws[0], rig.view_size);
  Rig apart{rig.view_size};
  for (const float slope : rig.lines[0].slopes)
    apart.lines.push_back({rig.lines[0].focal_plane, 0, {slope}});
  const std::vector<double> times =
      race(settings.seconds, {[&](double) { capture.pipeline.render(capture.frame); },
                              [&](double) {
                                capture.renderer->draw(capture.frame, apart, capture.style,
                                                       capture.views);
                              }});
  quads.draw(apart.lines[0]);
  const double theirs =
      milliseconds([&] { keep_picture(settings, name + "-opengl", quads.draw(rig.lines[0])); });
  bool met = print_at_least(
      fmt::format("{}, times drawing each view ({:.0f} and {:.0f} ms)", name, times[0], times[1]),
      times[1] / times[0], 15);
  met &= print_at_least(fmt::format("The same, times sorted quads on llvmpipe ({:.0f} ms)", theirs),
                        theirs / times[0], 60);

  std::vector<Raster<glm::vec4>> exact(48);
  parallel_for(exact.size(), [&](std::size_t view) {
    exact[view] = reference::blend_splats(capture.frame.draws[0], capture.view(view));
  });
  const std::vector<Image>& ours = capture.draw_views().colours;
  glm::dvec2 worst(infinity);
  for (std::size_t view = 0; view < exact.size(); ++view)
    worst =
        glm::min(worst, {reference::psnr(ours[view], reference::over_background(exact[view], {})),
                         reference::covered_psnr(ours[view], exact[view], {})});
  keep_picture(settings, name, ours.back());
  keep_picture(settings, name + "-exact", reference::over_background(exact.back(), {}));
  met &= print_at_least(
      fmt::format("The same, dB of the worst view ({:.1f} over covered pixels)", worst.y), worst.x,
      42);
  fmt::print("| The same, largest step in the mean colour's error, in levels | {:.2f} | |\n",
             largest_step(ours, exact));
  return met;
}

// Writes a gyroid in a ball, which has surfaces all through.
std::string write_large_volume(const test::Folder& folder, int side) {
  std::ofstream file(folder.path("large.nrrd"), std::ios::binary);
  file << fmt::format(
      "NRRD0004\ntype: ushort\ndimension: 3\nsizes: {0} {0} {0}\nspace: LPS\nspace directions: "
      "(1,0,0) (0,1,0) (0,0,1)\nencoding: raw\n\n",
      side);
  std::vector<std::uint16_t> layer(std::size_t{1} * side * side);
  for (int z = 0; z < side; ++z) {
    parallel_rows(side, [&](int y) {
      for (int x = 0; x < side; ++x) {
        const glm::vec3 at = glm::vec3(x, y, z) * (40.0F / static_cast<float>(side)) - 20.0F;
        layer[y * side + x] =
            glm::length(at) > 20
                ? 0
                : static_cast<std::uint16_t>(
                      30'000 *
                      std::max(glm::dot(glm::sin(at), glm::cos(glm::vec3(at.y, at.z, at.x))),
                               0.0F));
      }
    });
    file.write(reinterpret_cast<const char*>(layer.data()), std::ssize(layer) * 2);
  }
  return folder.path("large.nrrd");
}

// Writes splats with harmonics of degree 3, in a ball.
std::string write_large_capture(const test::Folder& folder, int count) {
  std::ofstream file(folder.path("large.ply"), std::ios::binary);
  file << "ply\nformat binary_little_endian 1.0\nelement vertex " << count << '\n';
  for (const std::string_view name : split("x,y,z,scale_0,scale_1,scale_2,nx,ny,nz,opacity,rot_0,"
                                           "rot_1,rot_2,rot_3,f_dc_0,f_dc_1,f_dc_2",
                                           ","))
    file << "property float " << name << '\n';
  for (int i = 0; i < 45; ++i) file << "property float f_rest_" << i << '\n';
  file << "end_header\n";
  std::minstd_rand engine(count);
  std::uniform_real_distribution<float> random(-1, 1);
  for (int i = 0; i < count; ++i) {
    std::array<float, 62> numbers{};
    for (std::size_t k = 0; k < numbers.size(); ++k)
      numbers[k] = random(engine) * (k < 17 ? 1 : 0.1F) - (k >= 3 && k < 6 ? 5.5F : 0);
    file.write(reinterpret_cast<const char*>(numbers.data()), sizeof numbers);
  }
  return folder.path("large.ply");
}

template <class Write>
bool time_large(const char* name, int small, int large, Write write) {
  std::array<double, 2> times{};
  double memory = 0;
  for (const int size : {small, large}) {
    const test::Folder folder;
    const std::string file = write(folder, size);
    times[size == large ? 1 : 0] = milliseconds([&] {
      memory = run_quietly({EPIPOLE_PROGRAM, "render", file, "--display", "lkg-portrait", "--json",
                            "-o", folder.path("a_qs8x6a0.75.png")});
    });
  }
  const bool met = memory < 1500 && times[1] <= 8 * times[0];
  fmt::print(
      "| The whole command for {} | {:.0f} MB, {:.1f} s; {:.1f} times an eighth of it | 1500 MB; 8 "
      "|{}\n",
      name, memory, times[1] / 1000, times[1] / times[0], met ? "" : " MISSED");
  return met;
}

}  // namespace

bool time_media(const Settings& settings) {
  const auto runs = [&](std::string_view name) {
    return name.find(settings.only) != std::string_view::npos;
  };
  if (!runs("media-memory") && !runs("media-volume") && !runs("media-splats")) return true;
  fmt::print("| Volumes and splats on a Portrait | Figure | Target |\n|---|--:|--:|\n");
  bool met = !runs("media-memory") || time_large("512 cubed voxels", 256, 512, write_large_volume);
  met &= !runs("media-memory") ||
         time_large("3 million splats", 375'000, 3'000'000, write_large_capture);
  if (test::Folder folder; runs("media-volume")) met &= time_head(settings, folder);
  for (const char* name : {"plant.splat", "playbot"}) {
    if (runs("media-splats") && std::filesystem::exists(EPIPOLE_SHARED_DATA))
      met &= time_splats(settings, name);
  }
  fmt::print("\n");
  return met;
}

}  // namespace epipole::bench
