// Axes, labels and saved scenes, against places that are worked out from the camera.

#include "epipole/inputs.h"
#include "jobs/inputs/file_scene.h"
#include "pipeline/annotation/annotator.h"
#include "pipeline/annotation/ticks.h"
#include "support/folder.h"
#include "support/support.h"

namespace epipole::test {
namespace {

TEST(Ticks, AreRoundAndWithinAnyRange) {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const double low = random.number(-5, 5) * std::pow(10, random.whole(-9, 9));
    const double high = low + std::abs(low) * std::pow(10, random.number(-4, 3));
    const std::vector<Tick> ticks = ticks_of({"", {low, high}}, 6);
    ASSERT_TRUE(ticks.size() >= 2 && ticks.size() <= 9) << low << ' ' << high;
    const double step = ticks[1].value - ticks[0].value;
    for (auto [value, text] : ticks) {
      if (value < 0) text.replace(0, 3, "-");
      ASSERT_NEAR(std::stod(text), value, 1e-6 * step);
      ASSERT_NEAR(value, std::clamp(value, low, high), 1e-6 * step);
    }
  }
}

TEST(Axes, HaveTicksWhereTheirValuesAreDrawn) {
  Folder folder;
  const std::string table =
      folder.write("a.csv", "mass (kg),time (s)\n1,0\n10,0\n100,0\n1000,40\n");
  const Frame frame = load_frame(
      {.inputs = {table}, .data = {.columns = {"1", "2"}, .radius = 0.01, .logarithmic = {"x"}}},
      {});
  const Display display("monitor", {{"size", "500x500"}});
  const Image picture = render(frame, display, {.background = glm::vec4(1), .cues = {"none"}});
  // The points are blue. The ticks are dark, and hang from the lowest long dark line.
  const auto is_dark = [&](int x, int y) {
    return picture.at(x, y).b < 175 && picture.at(x, y).b < picture.at(x, y).r + 9;
  };
  std::vector<int> points;
  int axis = 0;
  for (int y = 250; y < 500; ++y) {
    int dark = 0;
    for (int x = 0; x < 500; ++x) {
      dark += is_dark(x, y) ? 1 : 0;
      if (picture.at(x, y).b > picture.at(x, y).r + 40) points.push_back(x);
    }
    if (dark > 250) axis = y;
  }
  ASSERT_GT(points.size(), 60U);
  for (const int x : points) {
    EXPECT_TRUE(std::ranges::any_of(std::array{-4, -3, -2, -1, 0, 1, 2, 3, 4}, [&](int dx) {
      return is_dark(x + dx, axis + 2);
    })) << x;
  }
  int marked = 0;
  for (int x = 0; x < 500; ++x) marked += is_dark(x, axis + 2) ? 1 : 0;
  EXPECT_LT(marked, 30);
}

TEST(Axes, GiveTheValueOfAConstantColumn) {
  Folder folder;
  const std::string table =
      folder.write("a.csv", "mass (kg),time (s),heat (K)\n1,0,293\n9,4,293\n");
  const Frame frame = load_frame({.inputs = {table}}, {});
  const Scale& scale = frame.annotations->axes.at(0).scales[2];
  EXPECT_LT(scale.range.x, scale.range.y);
  EXPECT_NEAR(scale.place_of(293), 0.5, 1e-9);
}

TEST(Labels, HaveTheirPointsParallaxAndNeverOverlap) {
  Random random(2);
  Annotations annotations;
  for (int i = 0; i < 80; ++i)
    annotations.labels.push_back({"<b>&" + std::to_string(i), random.point(0.5)});
  const Display display("lkg-portrait");
  const Rig rig = display.model().rig({.aspect = 0.75, .perspective = 0.1}, 1);
  const auto overlay =
      Annotator({}).overlay_of({.annotations = std::make_shared<Annotations>(annotations)},
                               display.model(), rig, false, glm::vec4(1));
  const std::vector<Sprite>& sprites = overlay->lines()[0].sprites;
  ASSERT_GT(sprites.size(), 12U);
  const double z = annotations.labels[0].position.z;
  EXPECT_NEAR(sprites[0].shift, -z / (1 - 0.1 * z) * rig.view_size.x / 1.5, 0.01);
  for (const float slope : rig.lines[0].slopes) {
    std::vector<Rect> taken;
    for (const Sprite& sprite : sprites) {
      const glm::ivec2 corner(sprite.left + slope * sprite.shift, sprite.top);
      const Rect area = Rect{corner, corner + sprite.picture->size()}.grown({-1, -3});
      EXPECT_EQ(area.within({{0, 0}, rig.view_size}), area);
      for (const Rect& other : taken) EXPECT_TRUE(area.within(other).empty());
      taken.push_back(area);
    }
  }
}

TEST(SceneFile, LoadsARepeatedItemOnceUnlessItsOptionsDiffer) {
  Folder folder;
  folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const std::string path = folder.write("a.scene.json", R"({"layout": "row",
      "items": ["a.obj", {"file": "a.obj", "scale": 2}, {"file": "a.obj", "color": "red"}]})");
  const std::vector<Draw> draws = load_frame({.inputs = {path}}, {}).draws;
  ASSERT_EQ(draws.size(), 3);
  EXPECT_EQ(draws[0].mesh, draws[1].mesh);
  EXPECT_NE(draws[0].world_from_mesh, draws[1].world_from_mesh);
  EXPECT_NE(draws[1].surface->material.colour, draws[2].surface->material.colour);
}

TEST(SceneFile, GivesTheSameBytesAsWhatWasSaved) {
  Folder folder;
  const std::string table = folder.write("a.csv", "a (kg),b,c,d\n1,2,3,u\n50,3,1,v\n9,7,2,u\n");
  const SceneOptions plot{.inputs = {table},
                          .data = {.colour_by = "d"},
                          .figure = {.caption = "\"A\"", .labels = {{"B", {9, 7, 2}}}}};
  for (const SceneOptions& scene : {plot,
                                    {.frames = {load_frame(plot, {})}},
                                    {.inputs = {table, "demo:shapes"}, .layout = Layout::grid}}) {
    std::vector<Image> pictures;
    RenderJob job{
        .scene = scene,
        .display = Display("anaglyph", {{"size", "160x120"}}),
        .options = {.background = glm::vec4(1), .camera = {.azimuth = 10}},
        .output = "none",
        .on_pictures = [&](const std::vector<Image>& own) { pictures.push_back(own[0]); }};
    run(job);
    save_scene(folder.path("a.scene.json"), scene, job.options);
    job.scene = {.inputs = {folder.path("a.scene.json")}};
    job.options = {};
    run(job);
    EXPECT_TRUE(std::ranges::equal(pictures[0].pixels(), pictures[1].pixels()));
  }
}

}  // namespace
}  // namespace epipole::test
