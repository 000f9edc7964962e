#include "base/geometry.h"
#include "display/packing/packer.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

const Rgba8 red{255, 0, 0};
const Rgba8 blue{0, 0, 255};

// Of a left and a right view of one colour each.
Image pack_pair(const std::string& name, DisplaySettings settings, Rgba8 left = red,
                Rgba8 right = blue) {
  settings["size"] = "4x4";
  const Display display(name, settings);
  const std::array<Rgba8, 8> row{left, left, left, left, right, right, right, right};
  Packer packer(display.model());
  for (int y = 0; y < display.view_size().y; ++y) packer.take({0, 0, 2, y, 4, row.data()});
  return packer.finish().front();
}

std::string pattern_of(const Image& image) {
  std::string text;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) text += image.at(x, y) == red ? 'L' : 'R';
    text += ' ';
  }
  return text;
}

TEST(Stereo, Layouts) {
  EXPECT_EQ(pattern_of(pack_pair("side-by-side", {})).substr(0, 9), "LLLLRRRR ");
  EXPECT_EQ(pattern_of(pack_pair("cross-eyed", {})).substr(0, 9), "RRRRLLLL ");
  EXPECT_EQ(pattern_of(pack_pair("half-side-by-side", {})), "LLRR LLRR LLRR LLRR ");
  EXPECT_EQ(pattern_of(pack_pair("half-top-bottom", {})), "LLLL LLLL RRRR RRRR ");
  EXPECT_EQ(pack_pair("top-bottom", {}).size(), glm::ivec2(4, 8));
  EXPECT_EQ(pattern_of(pack_pair("interleaved", {})), "LLLL RRRR LLLL RRRR ");
  EXPECT_EQ(pattern_of(pack_pair("interleaved", {{"pattern", "columns"}, {"swap-eyes", "true"}})),
            "RLRL RLRL RLRL RLRL ");
  EXPECT_EQ(pattern_of(pack_pair("interleaved", {{"pattern", "Checkerboard"}})),
            "LRLR RLRL LRLR RLRL ");
}

TEST(Stereo, DuboisMatricesApplyInLinearLight) {
  const Rgba8 grey = encoded(glm::vec3(0.5F));
  EXPECT_THAT(pack_pair("anaglyph", {}, grey, {}).at(0, 0), IsNear(encoded({0.525F, 0, 0}), 1));
  EXPECT_THAT(pack_pair("anaglyph", {}, red, {0, 255, 255}).at(0, 0),
              IsNear(encoded({0.398F, 0.708F, 1}), 1));
  EXPECT_THAT(pack_pair("anaglyph-green-magenta", {}, grey, {}).at(0, 0),
              IsNear(encoded({0, 0.5475F, 0}), 1));
  EXPECT_THAT(pack_pair("anaglyph-amber-blue", {}, {}, grey).at(0, 0),
              IsNear(encoded({0, 0.0255F, 0.595F}), 1));
}

TEST(Quilts, PresetsMatchTheDevices) {
  struct Device {
    const char* name;
    glm::ivec2 quilt;
    glm::ivec2 tile;
    const char* suffix;
  };
  for (const auto& [name, quilt, tile, suffix] :
       {Device{"lkg-portrait", {3360, 3360}, {420, 560}, "_qs8x6a0.75"},
        Device{"lkg-go", {4092, 4092}, {372, 682}, "_qs11x6a0.5625"},
        Device{"lkg-8.9", {4096, 4096}, {819, 455}, "_qs5x9a1.6"},
        Device{"lkg-16-landscape", {5999, 5999}, {857, 857}, "_qs7x7a1.77778"},
        Device{"lkg-65", {8192, 8192}, {1024, 910}, "_qs8x9a1.77778"}}) {
    const Display display(name);
    EXPECT_EQ(display.picture_size(), quilt);
    EXPECT_EQ(display.view_size(), tile);
    EXPECT_EQ(display.name_suffix(), suffix);
  }
  // Spare pixels lie along the top and the right.
  const auto corners = std::get<TilePacking>(Display("lkg-8.9").model().packing).corners;
  EXPECT_EQ(corners.front(), glm::ivec2(0, 4096 - 455));
  EXPECT_EQ(corners.back(), glm::ivec2(4 * 819, 1));
}

glm::dvec2 centroid(const Image& image, glm::ivec2 corner, glm::ivec2 size,
                    std::uint8_t Rgba8::*channel) {
  glm::dvec3 sum{0};
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      if (image.at(corner.x + x, corner.y + y).*channel > 180)
        sum += glm::dvec3(x + 0.5, y + 0.5, 1);
    }
  }
  return glm::dvec2(sum) / sum.z;
}

// A red mark on the glass and a green one in front, against the vendor's camera formulas.
TEST(Quilts, ViewsRunFromTheBottomLeftAndTheLeftmostCamera) {
  Frame frame = frame_of({{square(0.1F), unlit({1, 0, 0}), moved({0.2, -0.5, 0})},
                          {square(0.1F), unlit({0, 1, 0}), moved({0, 0.4, 0.8})}});
  frame.view_volume = ViewVolume{.size = {1.5, 2, 2}};
  const glm::ivec2 tile(200, 200);
  const Image quilt = render(frame, Display("lkg-portrait", {{"size", "200x200"}, {"grid", "3x2"}}),
                             {.camera = {.depth = 1}});
  const double distance = 1 / tan_of_half(14);
  for (int view = 0; view < 6; ++view) {
    const double eye = distance * std::tan(glm::radians((view / 5.0 - 0.5) * 40));
    const glm::dvec2 clip = glm::dvec2(-eye * 0.8 / 0.75, -0.4 * distance) / (distance - 0.8);
    const glm::ivec2 corner = glm::ivec2(view % 3, 1 - view / 3) * tile;
    EXPECT_LT(glm::distance(centroid(quilt, corner, tile, &Rgba8::g), (clip + 1.0) * 100.0), 0.6);
    EXPECT_LT(glm::distance(centroid(quilt, corner, tile, &Rgba8::r), {100 + 20 / 0.75, 150}), 0.6);
  }
}

TEST(Grids, TheTopLeftTileIsTheTopLeftCamera) {
  Frame frame = frame_of({{square(0.1F, 1), unlit({0, 1, 0})}});
  frame.view_volume = ViewVolume{.size = {2, 2, 2}};
  const Image grid = render(frame, Display("grid", {{"size", "64x64"}, {"grid", "3x3"}}),
                            {.camera = {.depth = 1}});
  const glm::dvec2 seen = centroid(grid, {0, 0}, {64, 64}, &Rgba8::g);
  EXPECT_GT(seen.x, 40);
  EXPECT_GT(seen.y, 40);
}

TEST(Hogels, SlicesAreTheSameRaysTransposed) {
  const Frame frame = frame_of_file("demo:shapes");
  // Rows are transposed in blocks of 4 x 4, which these sizes fill or not.
  for (const int rays : {3, 4, 9}) {
    for (const int across : {30, 32}) {
      const DisplaySettings settings{{"size", std::to_string(rays) + "x3"},
                                     {"grid", std::to_string(across) + "x20"}};
      const Image hogels = render(frame, Display("hogel", settings));
      const Image slices = render(frame, Display("hogel-slices", settings));
      ASSERT_EQ(hogels.size(), glm::ivec2(rays * across, 60));
      for (int y = 0; y < 60; ++y) {
        for (int x = 0; x < rays * across; ++x)
          ASSERT_EQ(hogels.at(x, y), slices.at(x % rays * across + x / rays, y % 3 * 20 + y / 3));
      }
    }
  }
}

TEST(Rgbd, DepthIsInverseDistanceWithWhiteNearest) {
  Frame frame = frame_of({{square(0.2F), {}, moved({-0.6, 0, 2})},
                          {square(0.2F), {}, moved({0, 0, 1})},
                          {square(0.2F), {}, moved({1.8, 0, -2})}});
  frame.viewpoint = Viewpoint{{0, 0, 4}, {0, 0, 0}, {0, 1, 0}, 53.13};
  const Image picture = render(frame, Display("rgbd", {{"size", "100x100"}}));
  ASSERT_EQ(picture.size(), glm::ivec2(200, 100));
  EXPECT_EQ(picture.at(120, 50).r, 255);
  EXPECT_NEAR(picture.at(150, 50).r, 127.5, 1);
  EXPECT_EQ(picture.at(180, 50).r, 0);
  EXPECT_EQ(picture.at(150, 5).r, 0);
}

TEST(Panels, ShowAThingOnTheGlassAsAMonitorDoes) {
  Frame frame = frame_of({{square(0.5F), unlit({0.8F, 0.4F, 0.1F}), rotated(30, {0, 0, 1})}});
  frame.view_volume = ViewVolume{.size = {2, 2, 2}};
  EXPECT_GT(reference::psnr(
                render(frame, Display("lenticular-9", {{"panel", "120x90"}, {"size", "120x90"}})),
                render(frame, Display("monitor", {{"size", "120x90"}}))),
            50);
}

TEST(DisplayFiles, BuildOnPresetsAndNameTheirFaults) {
  Folder folder;
  const auto open = [&](std::string_view text) { return Display(folder.write("mine.json", text)); };
  const Display display =
      open(R"({"version": 1, "Preset": "LKG-Go", "grid": [4, 2], "size": "30 X 50"})");
  EXPECT_EQ(display.picture_size(), glm::ivec2(120, 100));
  EXPECT_EQ(display.name_suffix(), "_qs4x2a0.5625");
  EXPECT_THAT(error_of([&] { open(R"({"kind": "quilt", "cnoe": 30})"); }),
              HasSubstr("did you mean 'cone'"));
  EXPECT_THAT(error_of([&] { open(R"({"kind": "quilt", "cone": "wide"})"); }),
              HasSubstr("'cone' must be"));
  EXPECT_THAT(error_of([&] { open(R"({"kind": "quilt", "version": 2})"); }),
              HasSubstr("later release"));
  EXPECT_THAT(error_of([&] { open(R"({"size": "4x4"})"); }),
              HasSubstr("needs a 'preset' or a 'kind'"));
  EXPECT_THAT(error_of([&] { open(std::string(100'000, '[')); }), HasSubstr("bad JSON"));
}

TEST(Displays, RefuseSizesPastTheLimits) {
  for (const char* name : {"monitor", "lkg-portrait", "hogel", "grid"}) {
    EXPECT_THAT(error_of([&] {
                  Display(name, {{"size", "20000x16000"}});
                }),
                HasSubstr("past the limit"));
  }
  EXPECT_THAT(error_of([] {
                Display("grid", {{"grid", "999999x999999"}});
              }),
              HasSubstr("past the limit"));
}

}  // namespace
}  // namespace epipole::test
