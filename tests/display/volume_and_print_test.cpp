#include <fmt/format.h>

#include "base/colour.h"
#include "base/geometry.h"
#include "base/json.h"
#include "display/display_model.h"
#include "display/packing/packer.h"
#include "display/packing/printing.h"
#include "epipole/image_file.h"
#include "epipole/job.h"
#include "epipole/shapes.h"
#include "support/support.h"

namespace epipole::test {
namespace {

// The distances of a slice's lit pixels from its middle, and how many of 36 directions have one.
std::pair<Box, std::size_t> ring_in(const Image& slice) {
  Box radii;
  std::set<int> directions;
  for (int i = 0; i < std::ssize(slice.pixels()); ++i) {
    if (slice.pixels()[i].r == 0) continue;
    const glm::dvec2 place =
        glm::dvec2(i % slice.width(), i / slice.width()) + 0.5 - glm::dvec2(slice.size()) / 2.0;
    radii.add(glm::dvec3(glm::length(place)));
    directions.insert(static_cast<int>((std::atan2(place.y, place.x) + pi) / pi * 17.999));
  }
  return {radii, directions.size()};
}

TEST(Volumes, CutASphereIntoRingsOfTheRightRadii) {
  const Folder folder;
  for (const Mesh& sphere :
       {shapes::sphere(3),
        Mesh{.positions = {{0, 0, 0}}, .primitive = Primitive::points, .radius = 3}}) {
    for (const char* name : {"volume", "volume-rotating"}) {
      RenderJob job;
      job.scene.frames = {frame_of({{sphere, {}, moved({5, 6, 7})}})};
      job.display = Display(name, {{"size", "128x128"}, {"slices", "40"}});
      job.output = folder.path("s.png");
      run(job);
      const Json description = Json::parse(folder.read("s.json"));
      ASSERT_EQ(description["slices"].size(), 40);
      EXPECT_NEAR(description["centre"][2], 7, 1e-3);
      const double pixel = description["pixel_size"];
      const double half = description.value("thickness", 0.0) / 2;
      for (const Json& slice : description["slices"]) {
        const auto [radii, directions] = ring_in(read_image(folder.path(slice["file"])));
        const double offset = std::abs(slice.value("offset", 0.0));
        const auto radius_at = [&](double z) {
          return std::sqrt(std::max(9 - z * z, 0.0)) / pixel;
        };
        EXPECT_EQ(directions, offset - half < 3 ? 36 : 0) << slice;
        if (radii.empty()) continue;
        EXPECT_NEAR(radii.high.x, radius_at(std::max(offset - half, 0.0)), 1) << slice;
        EXPECT_NEAR(radii.low.x, radius_at(offset + half), 1) << slice;
      }
    }
  }
}

TEST(Volumes, KeepFacesThatAreSeenEdgeOn) {
  Pipeline pipeline(Display("volume", {{"size", "100x100"}, {"slices", "10"}}));
  const Image& middle = pipeline.render(frame_of({{shapes::cube()}}))[5];
  for (int i = 5; i < 95; ++i) {
    EXPECT_GT(middle.at(i, 3).r + middle.at(i, 4).r, 0) << i;
    EXPECT_GT(middle.at(95, i).r + middle.at(96, i).r, 0) << i;
  }
  EXPECT_EQ(middle.at(50, 50), Rgba8{});
}

TEST(Volumes, TurnTheirSlicesCounterClockwise) {
  Frame frame = frame_of(
      {{{.positions = {{0.5, 0.2, -0.5}}, .primitive = Primitive::points, .radius = 1e-4F}}});
  frame.view_volume = ViewVolume{.size = glm::dvec3(2)};
  Pipeline pipeline(Display("volume-rotating", {{"size", "101x101"}, {"slices", "8"}}));
  const std::vector<Image>& slices = pipeline.render(frame);
  EXPECT_GT(slices[2].at(86, 40).r, 0);
  EXPECT_EQ(std::ranges::count(slices, Image({101, 101})), 7);
}

// The middle of each run of light, in pixels.
std::vector<double> middles_of_light(const Image& image, int y) {
  std::vector<double> middles;
  glm::dvec2 sum(0);
  for (int x = 0; x < image.width(); ++x) {
    const double light = linear_from_srgb(static_cast<float>(image.at(x, y).g) / 255);
    sum += glm::dvec2(x + 0.5, 1) * light;
    if (light > 0 || sum.y == 0) continue;
    middles.push_back(sum.x / sum.y);
    sum = glm::dvec2(0);
  }
  return middles;
}

TEST(Prints, KeepTheirLensesPhaseAcrossTenInches) {
  const Display display(
      "print",
      {{"lpi", "59.87"}, {"dpi", "720"}, {"width", "10in"}, {"height", "0.1in"}, {"views", "8"}});
  ASSERT_EQ(display.picture_size(), glm::ivec2(7200, 72));
  Packer packer(display.model());
  const int width = display.view_size().x;
  std::vector<Rgba8> row(std::size_t{8} * width);
  std::fill_n(&row[std::size_t{2} * width], width, Rgba8{255, 255, 255});
  for (int y = 0; y < display.view_size().y; ++y)
    packer.take({.view_count = 8, .y = y, .stride = width, .colour = row.data()});
  const std::vector<double> middles = middles_of_light(packer.finish()[0], 30);
  EXPECT_NEAR(middles.size(), 598.7, 1);
  // The lens inverts, so view 2 of 8 has the sixth strip.
  for (const double middle : middles)
    EXPECT_NEAR(std::remainder((middle - 3600) * 59.87 / 720 + 0.5 - 5.5 / 8, 1), 0, 0.01)
        << middle;
}

TEST(Prints, StateTheirResolutionAndAllowForTheViewer) {
  const Folder folder;
  ASSERT_EQ(run_program(folder,
                        "render demo:shapes --display print --set width=1in --set height=1in "
                        "--cues none -o p.png")
                .status,
            0);
  ASSERT_EQ(run_program(folder, "pitch-test --lpi 50 --step 0.2 --width 4in").status, 0);
  // 23,622 pixels a metre.
  for (const char* name : {"p.png", "pitch-test.png"})
    EXPECT_THAT(folder.read(name), HasSubstr(std::string("pHYs\0\0\x5C\x46\0\0\x5C\x46\1", 13)));
  const Image sheet = read_image(folder.path("pitch-test.png"));
  for (int band = 0; band < 11; ++band) {
    const std::vector<double> middles =
        middles_of_light(sheet, sheet.height() * (2 * band + 1) / 22);
    EXPECT_NEAR(600 * 150 / (middles[160] - middles[10]), 49 + 0.2 * band, 0.005);
  }
  const Display near("print", {{"thickness", "1.56mm"}, {"viewing_distance", "0.5"}});
  EXPECT_NEAR(std::get<PrintPacking>(near.model().packing).lenses_in_pixel * 600, 60 / 1.002, 1e-9);
}

TEST(Repacking, GivesWhatWouldHaveBeenDrawn) {
  Folder folder;
  const auto made = [&](const std::string& arguments, const std::string& name) {
    const Outcome outcome = run_program(folder, fmt::format("{} -o {}", arguments, name));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_image(folder.path(name));
  };
  const std::string views = " --size 60x80 --grid 4x3";
  const std::string panel = " --display " EPIPOLE_SOURCE_DIR "/tests/render/panel.json" + views;
  const Image native = made("render demo:shapes --cues none" + panel, "native.png");
  std::filesystem::create_directory(folder.path("views"));
  run_program(folder, "render demo:shapes --cues none --separate-views -o views/v.png" + panel);
  // Unpadded numbers sort by their value.
  std::filesystem::rename(folder.path("views/v_view02.png"), folder.path("views/v_view2.png"));
  EXPECT_EQ(made("repack views" + panel, "a.png"), native);
  const Image quilt = made("repack views --display quilt" + views, "q_qs4x3.png");
  EXPECT_EQ(quilt.at(3 * 60 + 30, 40), read_image(folder.path("views/v_view11.png")).at(30, 40));
  EXPECT_EQ(made("repack q_qs4x3.png" + panel, "b.png"), native);
  const Image pair =
      made("repack q_qs4x3.png --display side-by-side --size 60x80 --input-cone 22", "c.png");
  for (const auto& [x, name] : {std::pair{0, "views/v_view04.png"}, {60, "views/v_view07.png"}}) {
    const Image view = read_image(folder.path(name));
    EXPECT_TRUE(std::equal(view.row(40), view.row(41), &pair.at(x, 40)));
  }
  EXPECT_THAT(run_program(folder, "repack views --display hogel").err, HasSubstr("needs depth"));
}

}  // namespace
}  // namespace epipole::test
