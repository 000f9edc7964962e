#include <fmt/format.h>

#include "display/packing/packer.h"
#include "support/support.h"

namespace epipole::test {
namespace {

std::string calibration(std::string_view serial, double pitch, double slope, double centre, int dpi,
                        glm::ivec2 size, std::string_view more = "") {
  return fmt::format(
      R"({{"configVersion": "3.0", "serial": "{}", "pitch": {{"value": {}}}, "slope": {{"value": {}}},
          "center": {{"value": {}}}, "fringe": {{"value": 0.0}}, "DPI": {{"value": {}.0}},
          "screenW": {{"value": {}.0}}, "screenH": {{"value": {}.0}}, "viewCone": {{"value": 40.0}}{}}})",
      serial, pitch, slope, centre, dpi, size.x, size.y, more);
}

std::string portrait(std::string_view more = "") {
  return calibration("LKG-P00000", 52.594383239746094, -7.21152925491333, 0.40277382731437683, 324,
                     {1536, 2048}, more);
}

const std::string with_cells = calibration(
    "LKG-J00000", 44.75058319896644, -6.874565686767793, 0.16935753461833172, 283, {3840, 2160},
    R"(, "invView": {"value": 0.0}, "CellPatternMode": {"value": 2.0}, "subpixelCells": [
    {"ROffsetX": -0.31, "ROffsetY": 0.25, "GOffsetX": 0.28, "GOffsetY": 0.25, "BOffsetX": 0.0, "BOffsetY": -0.25},
    {"ROffsetX": -0.31, "ROffsetY": -0.25, "GOffsetX": 0.28, "GOffsetY": -0.25, "BOffsetX": 0.0, "BOffsetY": 0.25}])");

Display open(const std::string& text, const DisplaySettings& settings = {}) {
  return Display(Folder().write("visual.json", text), settings);
}

// The packed picture of views that each show their own number.
Image numbered(const Display& display) {
  const glm::ivec2 size = display.view_size();
  Image rows({size.x, display.view_count()});
  for (int view = 0; view < display.view_count(); ++view) {
    const auto number = static_cast<std::uint8_t>(view);
    std::fill_n(rows.row(view), size.x, Rgba8{number, number, number});
  }
  Packer packer(display.model());
  for (int y = 0; y < size.y; ++y)
    packer.take({0, 0, display.view_count(), y, size.x, rows.row(0)});
  return packer.finish().front();
}

struct Vector {
  glm::ivec2 pixel;
  glm::dvec3 t;
  Rgba8 views;
};

void expect_vectors(const Display& display, const std::vector<Vector>& vectors) {
  const Image picture = numbered(display);
  const auto& lenses = std::get<LenticularPacking>(display.model().packing);
  for (const auto& [pixel, t, views] : vectors) {
    EXPECT_EQ(picture.at(pixel.x, pixel.y), views);
    for (int k = 0; k < 3; ++k)
      EXPECT_NEAR(lenses.position(pixel.x, picture.height() - 1 - pixel.y, k), t[k], 1e-4);
  }
}

TEST(Panel, FirstGenerationTestVectors) {
  expect_vectors(open(calibration("00000", 49.81804275512695, 5.044347763061523, 0.176902174949646,
                                  338, {2560, 1600})),
                 {{{0, 0}, {0.2610, 0.2128, 0.1646}, {11, 9, 7}},
                  {{1, 0}, {0.1164, 0.0682, 0.0200}, {5, 3, 0}},
                  {{0, 1}, {0.2897, 0.2415, 0.1933}, {13, 10, 8}},
                  {{1280, 800}, {0.1313, 0.0831, 0.0349}, {5, 3, 1}},
                  {{2559, 1599}, {0.1175, 0.0693, 0.0211}, {5, 3, 0}}});
}

TEST(Panel, PortraitTestVectors) {
  expect_vectors(open(portrait()), {{{0, 0}, {0.9739, 0.9203, 0.8667}, {46, 44, 41}},
                                    {{1, 0}, {0.8131, 0.7595, 0.7059}, {39, 36, 33}},
                                    {{0, 1}, {0.9516, 0.8980, 0.8444}, {45, 43, 40}},
                                    {{768, 1024}, {0.6560, 0.6024, 0.5488}, {31, 28, 26}},
                                    {{1535, 2047}, {0.5211, 0.4675, 0.4139}, {25, 22, 19}}});
}

TEST(Panel, SubpixelCellTestVectors) {
  expect_vectors(open(with_cells, {{"grid", "8x6"}}),
                 {{{0, 0}, {0.3010, 0.2086, 0.2411}, {14, 10, 11}},
                  {{1, 0}, {0.1331, 0.0408, 0.0960}, {6, 1, 4}},
                  {{0, 1}, {0.2782, 0.1859, 0.2183}, {13, 8, 10}},
                  {{1920, 1080}, {0.2713, 0.1790, 0.2114}, {13, 8, 10}},
                  {{3839, 2159}, {0.4095, 0.3172, 0.3723}, {19, 15, 17}}});
  EXPECT_EQ(numbered(open(with_cells, {{"grid", "8x6"}, {"cell_rule", "later"}})).at(0, 0),
            (Rgba8{13, 9, 12}));
}

TEST(Panel, FlagsReverseViewsAndSubpixels) {
  EXPECT_EQ(numbered(open(portrait(R"(, "invView": 0)"))).at(0, 0), (Rgba8{1, 3, 6}));
  EXPECT_EQ(numbered(open(portrait(), {{"reverse_views", "yes"}})).at(0, 0), (Rgba8{1, 3, 6}));
  EXPECT_EQ(numbered(open(portrait(R"(, "flipSubp": {"value": 1.0})"))).at(0, 0),
            (Rgba8{41, 44, 46}));
}

TEST(Panel, ReadsAFileAsAnEditorSavesIt) {
  std::string text = "\xEF\xBB\xBF// mine\r\n" + portrait() + "\r\n\r\n";
  text.replace(text.find("pitch"), 5, "Pitch");
  EXPECT_EQ(numbered(open(text)).at(1, 0), (Rgba8{39, 36, 33}));
}

TEST(Panel, RefusesADamagedCalibration) {
  EXPECT_THAT(error_of([] {
                open(calibration("", 50, 0, 0, 324, {100, 100}));
              }),
              HasSubstr("visual.json: 'slope' is 0"));
  EXPECT_THAT(error_of([] {
                open(calibration("", 50, 5, 0, 0, {100, 100}));
              }),
              HasSubstr("'DPI' must be"));
  EXPECT_THAT(error_of([] {
                open(calibration("", 50, 5, 0, 300, {60'000, 60'000}));
              }),
              HasSubstr("past the limit"));
  EXPECT_THAT(error_of([] { open(R"({"pitch": 50, "slope": 5})"); }),
              HasSubstr("'screenW' is missing"));
  EXPECT_THAT(error_of([] { open(portrait().substr(0, 150)); }), HasSubstr("line 2"));
}

// Eq. 3.24 and 3.25 as printed, with x in subpixels.
int thesis_view(int x, int y) {
  const double shifted = x - 3 - 5.0 * y;
  const double pov =
      (shifted > 0 ? std::fmod(shifted, 4.5) : 4.5 - std::fmod(-shifted, 4.5)) * 2 + 1;
  return static_cast<int>(8 - (pov - 1) + 2) % 9;
}

TEST(Lenticular, FollowsTheThesis) {
  const Image picture = numbered(Display("lenticular-9"));
  EXPECT_EQ(picture.at(0, 1079), (Rgba8{7, 5, 3}));
  EXPECT_EQ(picture.at(1, 1078), (Rgba8{2, 0, 7}));
  EXPECT_EQ(picture.at(2, 1077), (Rgba8{6, 4, 2}));
  for (int y = 0; y < 1080; ++y) {
    for (int x = 0; x < 1920; ++x) {
      const Rgba8 p = picture.at(x, 1079 - y);
      ASSERT_TRUE(p.r == thesis_view(3 * x, y) && p.g == thesis_view(3 * x + 1, y) &&
                  p.b == thesis_view(3 * x + 2, y))
          << x << " " << y;
    }
  }
}

TEST(Lenticular, CanShareViews) {
  const Display display("lenticular-9", {{"drawn_views", "4"}});
  EXPECT_EQ(display.view_count(), 4);
  EXPECT_EQ(numbered(display).at(0, 1079), (Rgba8{3, 2, 1}));
}

}  // namespace
}  // namespace epipole::test
