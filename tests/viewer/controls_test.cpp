#include "base/colour.h"
#include "epipole/image_file.h"
#include "epipole/options.h"
#include "epipole/view.h"
#include "support/support.h"
#include "viewer/desktop/screen_choice.h"
#include "viewer/session/orbit.h"

namespace epipole::test {
namespace {

using namespace viewer;

TEST(Orbit, KeepsItsDistanceAndHorizonAndNeverPassesAPole) {
  Random random(1);
  Viewpoint camera = levelled({{1, 5, 3}, {1, 2, -1}, {0, 0.8, -0.6}});
  for (int i = 0; i < 500; ++i) {
    camera = orbited(panned(camera, random.point(1)), random.point(200));
    ASSERT_NEAR(glm::distance(camera.position, camera.target), 5, 1e-9);
    ASSERT_EQ(camera.up, glm::dvec3(0, 1, 0));
    ASSERT_LT(std::abs(camera.position.y - camera.target.y), 4.9993);
  }
  EXPECT_NEAR(glm::distance(zoomed(camera, 1e99, 5).position, camera.target), 5e-4, 1e-9);
}

TEST(Screens, APanelGetsTheScreenOfItsSize) {
  const std::vector<Screen> screens{
      {"DP-1", {3840, 2160}}, {"HDMI-1", {1536, 2048}}, {"DP-2", {3840, 2160}}};
  const auto name_for = [&](const Display& display, const std::string& wanted = "") {
    return choose_screen(screens, wanted, display.model()).name;
  };
  EXPECT_EQ(name_for(Display("sample-panel")), "HDMI-1");
  EXPECT_EQ(name_for(Display("lenticular-9", {{"panel", "3840x2160"}})), "DP-2");
  EXPECT_EQ(name_for(Display("monitor")), "DP-1");
  EXPECT_EQ(name_for(Display("interleaved"), "hdmi-1"), "HDMI-1");
  EXPECT_EQ(name_for(Display("side-by-side"), "3"), "DP-2");
  EXPECT_THAT(
      error_of([&] { name_for(Display("sample-panel"), "1"); }),
      HasSubstr(
          "needs exactly 1536x2048 pixels, which DP-1 does not have (1 is DP-1, 3840x2160; 2 is"));
  EXPECT_THAT(error_of([&] {
                name_for(Display("lenticular-9", {{"panel", "2048x1536"}}));
              }),
              HasSubstr("undo its rotation"));
}

TEST(CopiedCommand, GivesTheSamePictureThroughAShellWhateverTheNames) {
  Folder folder;
  const std::string name = "-it's $(touch hit) `a` \"b\" *.obj";
  folder.write(name, "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 2 0\nf 1 4 2\nf 2 4 3\nf 3 4 1\n");
  ViewJob job;
  job.scene = {.inputs = {name, "demo:shapes"},
               .up = "-z",
               .colour = parse_colour("#c08040"),
               .metallic = 0,
               .roughness = 0.3F};
  job.display = Display("quilt", {{"grid", "3x1"}, {"size", "60x50"}, {"cone", "20"}});
  job.options = {
      .anti_aliasing = 3,
      .background = parse_colour("0.1,0.25,0.3"),
      .lighting = Lighting::studio,
      .exposure = 1.3F,
      .tone_mapping = false,
      .camera = {
          .view_angle = 40, .azimuth = -20, .elevation = 0, .zoom = 0.9, .focus = 0, .depth = 0.5}};
  job.options.cues = {.methods = "auto,-ground,gooch=0.5@0",
                      .tasks = {{"paths", 0.5}, {"up", 1}, {"shape", 0}},
                      .rules = "thesis",
                      .distances = {{5, 40}}};
  job.renderer = RendererKind::cpu;
  const Outcome outcome =
      run_program(folder, "render -o copied.png" + command_line_of(job).substr(12));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  job.scene.inputs[0] = folder.path(name);
  run(RenderJob{.scene = job.scene,
                .display = job.display,
                .options = job.options,
                .output = folder.path("own.png")});
  EXPECT_EQ(read_image(folder.path("copied.png")), read_image(folder.path("own.png")));
  EXPECT_EQ(folder.names().size(), 3);
  ViewJob plain;
  plain.scene.inputs = {"a.glb"};
  EXPECT_EQ(command_line_of(plain), "epipole view a.glb");
}

}  // namespace
}  // namespace epipole::test
