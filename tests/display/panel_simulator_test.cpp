#include "display/packing/panel_simulator.h"

#include "display/packing/test_picture.h"
#include "display/packing/tiles.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

const std::string panel_file = EPIPOLE_SOURCE_DIR "/tests/render/panel.json";

Rgba8 colour_of(const DisplayModel& display, int view) {
  std::vector<Rgba8> row(8);
  paint_numbered_row(display, view, 0, row);
  return row[0];
}

std::vector<Image> views_of(const Frame& frame, const std::string& name, DisplaySettings settings) {
  settings["separate"] = "true";
  return Pipeline(Display(name, settings), {.cues = {"none"}}).render(frame);
}

TEST(Simulation, ThroughLensesEachViewsNumberFillsTheScreenFromItsPlace) {
  for (const Display& display :
       {Display("sample-panel", {{"screenW", "384"}, {"screenH", "512"}}), Display(panel_file),
        Display(panel_file, {{"reverse_views", "true"}}),
        Display(panel_file, {{"flipImageX", "1"}, {"grid", "9x5"}}),
        Display("lenticular-9", {{"panel", "480x270"}}),
        Display("lenticular-9", {{"panel", "480x270"}, {"drawn_views", "3"}})}) {
    const DisplayModel& model = display.model();
    const Image picture = test_picture(model);
    for (int view = 0; view < model.view_count(); ++view) {
      const Image seen = simulate(model, picture, simulated_eye_of(model, view));
      EXPECT_EQ(view_nearest(model, simulated_eye_of(model, view)), view);
      // Above the number, no other view's light may be mixed in.
      for (int x = 0; x < seen.width(); ++x)
        ASSERT_EQ(seen.at(x, 1), colour_of(model, view)) << model.name << " " << view << " " << x;
    }
  }
}

TEST(Simulation, APanelShowsEachViewOfASceneFromItsPlace) {
  const Frame frame = frame_of_file("demo:shapes");
  const DisplaySettings settings{
      {"screenW", "768"}, {"screenH", "1024"}, {"size", "192x256"}, {"parallax", "8"}};
  const Display display("sample-panel", settings);
  const Image picture = render(frame, display);
  const std::vector<Image> views = views_of(frame, "sample-panel", settings);
  for (int view = 0; view < 48; ++view) {
    const Image seen = simulate(display.model(), picture, simulated_eye_of(display.model(), view));
    const auto best = std::ranges::max_element(
        views, {}, [&](const Image& one) { return reference::psnr(one, seen); });
    EXPECT_EQ(best - views.begin(), view);
    // The panel has a third as many pixels as its views, so edges are softer.
    EXPECT_GT(reference::psnr(views[view], seen), 28);
  }
}

TEST(Simulation, HogelsAndQuiltsShowEachViewExactly) {
  const Frame frame = frame_of_file("demo:shapes");
  for (const auto& [name, settings] :
       std::map<std::string, DisplaySettings>{{"hogel", {{"size", "5x4"}, {"grid", "40x30"}}},
                                              {"quilt", {{"size", "40x30"}, {"grid", "5x4"}}},
                                              {"grid", {{"size", "40x30"}, {"grid", "5x4"}}}}) {
    const Display display(name, settings);
    const Image picture = render(frame, display);
    const std::vector<Image> views = views_of(frame, name, settings);
    for (int view = 0; view < 20; ++view)
      EXPECT_EQ(simulate(display.model(), picture, simulated_eye_of(display.model(), view)),
                views[view])
          << name << view;
  }
}

TEST(Simulation, ANearEyeSeesHogelsAsACameraThereSeesTheScene) {
  Frame frame = frame_of({{square(0.2F, 0.5F), unlit({1, 1, 1})}});
  frame.view_volume = {{0, 0, 0}, {2, 2, 2}};
  const Display display("hogel", {{"size", "48x48"}, {"grid", "100x100"}});
  const Image picture =
      render(frame, display, {.background = {0, 0, 0, 1}, .camera = {.depth = 1}});
  // From (0.6, 0.3, 3), the square's middle falls on the glass at -0.2 of that, 1.2 times as large.
  const Image seen = simulate(display.model(), picture, {{0.2, 0.1}, 1.0 / 3});
  glm::dvec3 sum(0);
  for (int y = 0; y < 100; ++y) {
    for (int x = 0; x < 100; ++x)
      sum += glm::dvec3(x + 0.5, y + 0.5, 1) * (seen.at(x, y).g > 187 ? 1.0 : 0.0);
  }
  EXPECT_NEAR(sum.x / sum.z, 50 - 50 * 0.12, 0.5);
  EXPECT_NEAR(sum.y / sum.z, 50 + 50 * 0.06, 0.5);
  EXPECT_NEAR(std::sqrt(sum.z), 50 * 0.4 * 1.2, 1);
}

TEST(Simulation, PastTheConeLensesRepeatAndHogelsAreDark) {
  const DisplayModel lenses = Display("lenticular-9", {{"panel", "480x270"}}).model();
  SimulatedEye beyond = simulated_eye_of(lenses, 8);
  beyond.lean.x += lenses.slopes[8] - lenses.slopes[7];
  EXPECT_EQ(simulate(lenses, test_picture(lenses), beyond).at(1, 1), colour_of(lenses, 0));
  const DisplayModel hogels = Display("hogel", {{"size", "4x4"}, {"grid", "8x8"}}).model();
  EXPECT_EQ(simulate(hogels, test_picture(hogels), {{2, 0}}), Image({8, 8}));
}

TEST(Tiles, EachViewIsSplitForComparison) {
  const DisplayModel pair = Display("side-by-side", {{"size", "10x2"}}).model();
  const Rgba8 before{9, 0, 0};
  const Image split = split_picture(pair, Image({20, 2}, before), Image({20, 2}), 0.5);
  for (const int x : {0, 3, 10, 13}) EXPECT_EQ(split.at(x, 1), before);
  for (const int x : {5, 9, 15, 19}) EXPECT_EQ(split.at(x, 1), Rgba8{});
}

TEST(Tiles, CoarseViewsStayWithinTheirPicture) {
  for (const DisplayPreset& preset : display_presets()) {
    for (const int divisor : {2, 4, 8}) {
      const auto coarse = coarsened(Display(preset.name).model(), divisor);
      if (!coarse) continue;
      for (const Tile& tile : tiles_of(*coarse))
        ASSERT_EQ(tile.area.within(coarse->drawn_part()), tile.area) << preset.name;
    }
  }
  EXPECT_EQ(coarsened(Display("sample-panel").model(), 2)->picture_size, glm::ivec2(1536, 2048));
  EXPECT_FALSE(coarsened(Display("interleaved").model(), 2));
}

}  // namespace
}  // namespace epipole::test
