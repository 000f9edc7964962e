// These tests cover how the viewer opens, plays and exports files.

#include "base/json.h"
#include "support/compare.h"
#include "support/file_drop.h"
#include "viewer/viewing.h"

namespace epipole::test {
namespace {

TEST_F(Viewing, PlaysAQuiltVideoOnAPanelInALoop) {
  const std::string job =
      "render demo:shapes --display quilt --grid 4x3 --size 60x80 --cues none --turntable --frames "
      "3 -o ";
  run_program(folder, job + "v_qs4x3a0.75.mkv");
  run_program(folder, job + "f%d_qs4x3a0.75.png");
  open("v_qs4x3a0.75.mkv --frames 5 -o shown%d.png --display " + panel_file);
  ASSERT_EQ(view->wait(), 0) << view->err();
  for (int i = 0; i < 5; ++i) {
    run_program(folder, fmt::format("repack f{}_qs4x3a0.75.png -o expected.png --display {}", i % 3,
                                    panel_file));
    EXPECT_EQ(read_image(folder.path(fmt::format("shown{}.png", i))),
              read_image(folder.path("expected.png")))
        << i;
  }
}

TEST_F(Viewing, PlaysAnAnimationFromAFileOrAHost) {
  const std::string model = assimp_models + "glTF2/simple_skin/simple_skin.gltf";
  Process host({EPIPOLE_PROGRAM, "serve", model, "--listen", "tcp://127.0.0.1:0"});
  const std::string address = host.word_after("serving on ");
  for (const std::string& input : {model, address.substr(0, address.find(';'))}) {
    open(input + " --cues none");
    std::vector<Image> seen;
    await("motion", [&] {
      const Image fitted = screen->fitted(picture_area);
      if (std::ranges::count(seen, fitted) == 0) seen.push_back(fitted);
      return seen.size() > 8;
    });
  }
}

TEST_F(Viewing, ReloadsAndKeepsTheSceneWhenAFileBreaks) {
  folder.write("model.obj", pyramid);
  const Image first = rendered("model.obj" + own_size);
  open("model.obj --watch");
  see(first);
  folder.write("model.obj", "v 0 0 0\nf 1 2 3\n");
  await("the error", [&] { return shows_error(); });
  see(first, 200);
  EXPECT_THAT(view->err(), HasSubstr("model.obj"));
  folder.write("model.obj", pyramid + "v 0 -1 0\nf 1 2 5\nf 2 3 5\nf 3 1 5\n");
  const Image second = rendered("model.obj" + own_size);
  ASSERT_NE(first, second);
  see(second);
}

TEST_F(Viewing, OpensWhatIsDroppedUnlessItIsBroken) {
  open("");
  await("the window", [&] { return screen->fitted({{790, 950}, {791, 951}}).at(0, 0) != Rgba8{}; });
  drop_file(screen->name(), folder.write("model.obj", pyramid));
  const Image model = rendered("model.obj" + own_size);
  see(model);
  for (const char* name :
       {"broken.glb", "broken_qs8x6.png", "broken.json", "broken.hdr", "broken.eprec"}) {
    drop_file(screen->name(), folder.write(name, "nonsense"));
    await("the error", [&] { return shows_error(); });
    see(model, 200);
    EXPECT_THAT(view->err(), HasSubstr(name));
    act("key Escape");
    see(model);
  }
  drop_file(screen->name(), folder.write("glasses.json", R"({"preset": "anaglyph"})"));
  see(rendered("model.obj --display anaglyph" + own_size));
}

TEST_F(Viewing, PlaysAFolderInTurnAndSkipsWhatIsBad) {
  std::filesystem::create_directory(folder.path("show"));
  folder.write("show/1.obj", pyramid);
  folder.write("show/2.glb", "nonsense");
  folder.write("show/notes.txt", "This is no table.");
  rendered("demo:shapes --display rgbd --size 60x80 --cues none");
  std::filesystem::rename(folder.path("expected.png"), folder.path("show/10_rgbd.png"));
  open("show --playlist --seconds 0.2 --frames 5 -o shown%d.png --size 90x120");
  ASSERT_EQ(view->wait(), 0) << view->err();
  const std::array items{rendered("show/1.obj --size 90x120"),
                         rendered("show/10_rgbd.png --size 90x120")};
  for (int i = 0; i < 5; ++i)
    EXPECT_EQ(read_image(folder.path(fmt::format("shown{}.png", i))), items[i % 2]) << i;
  EXPECT_EQ(std::ranges::count(view->err(), '\n'), 1) << view->err();
  EXPECT_THAT(view->err(), testing::AllOf(HasSubstr("show/2.glb"), HasSubstr("skipped")));

  open("show/2.glb --playlist");
  EXPECT_EQ(view->wait(), 1);
  EXPECT_THAT(view->err(), HasSubstr("no file of the playlist can be shown"));
}

TEST_F(Viewing, StepsThroughAFolderAndRemembersEachView) {
  folder.write("a.obj", pyramid);
  folder.write("b.obj", pyramid + "v 2 2 2\nf 1 2 5\n");
  const std::string state = "XDG_STATE_HOME=" + folder.path("state");
  const Image second = rendered("b.obj" + own_size);
  const Image first = rendered("a.obj" + own_size);
  std::filesystem::remove(folder.path("expected.png"));
  open("a.obj", screen_size, state);
  see(first);
  act("key n");
  see(second);
  act("key Left Left");
  const Image turned = rendered(copied() + own_size);
  std::filesystem::remove(folder.path("expected.png"));
  ASSERT_NE(turned, second);
  act("key Prior");
  see(first, 200);
  act("key q");
  ASSERT_EQ(view->wait(), 0);

  open("b.obj a.obj --playlist --seconds 1000", screen_size, state);
  await("the remembered view",
        [&] { return reference::psnr(screen->fitted(picture_area), turned) > 35; });
  EXPECT_EQ(folder.read("a.obj"), pyramid);
}

TEST_F(Viewing, ExportsWhatIsOnShow) {
  folder.write("model.obj", pyramid);
  const Image model = rendered("model.obj" + own_size);
  open("model.obj");
  see(model);
  act("key o");
  await("the export", [&] {
    click(export_button);
    return std::filesystem::exists(folder.path("model_001.png"));
  });
  EXPECT_EQ(read_image(folder.path("model_001.png")), model);
}

TEST_F(Viewing, SavesAndCopiesTheViewOfASceneFileThatHasACameraOfItsOwn) {
  folder.write("model.obj", pyramid);
  const std::string fields = R"({"items": ["model.obj"], "camera_azimuth_angle": 30,
      "camera_zoom_factor": 0.8, "cues": "none", "background": )";
  folder.write("a.scene.json", fields + R"("navy"})");
  open("a.scene.json --watch");
  see(rendered("a.scene.json" + own_size));
  folder.write("a.scene.json", fields + R"("purple:teal"})");
  const Image first = rendered("a.scene.json" + own_size);
  see(first);
  act("key Left Left");
  std::string arguments = copied();
  arguments.erase(arguments.find(" --watch"), 8);
  const Image turned = rendered(arguments + own_size);
  ASSERT_NE(turned, first);
  see(turned, 200);
  act("key o");
  await("the saved scene", [&] {
    // The command above the button takes some lines.
    for (int y = 170; y < 330; y += 12) click(fmt::format("640 {}", y).c_str());
    return std::filesystem::exists(folder.path("a_001.scene.json"));
  });
  EXPECT_EQ(rendered("a_001.scene.json" + own_size), turned);
}

TEST_F(Viewing, JudgesTheUpwardAxisOfEachModel) {
  const std::string upright = "v -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nv 0 0 1\n";
  folder.write("z.obj", upright + "f 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n");
  const std::string camera = " --camera-view-up 0.2,0.5,1";
  open("z.obj" + camera);
  const Image turned = rendered("z.obj --up z" + camera + own_size);
  see(turned);
  drop_file(screen->name(), folder.write("y.obj", pyramid));
  see(rendered("y.obj --up y" + camera + own_size));
  drop_file(screen->name(), folder.path("z.obj"));
  see(turned);
}

TEST_F(Viewing, AQuiltShowsAsItIsAndOnAPanel) {
  const std::string views = " --grid 4x3 --size 80x60 --set cone=40";
  const Image quilt = rendered("demo:shapes --display quilt" + views);
  write_image(folder.path("shapes_qs4x3a1.33333.png"), quilt);
  open("shapes_qs4x3a1.33333.png --fullscreen --size 320x180", quilt.size());
  see(quilt);
  open("shapes_qs4x3a1.33333.png --screen 1 --display " + panel_file, {320, 240});
  const Image panel = rendered("demo:shapes --display " + panel_file + views);
  await("the panel", [&] {
    return reference::psnr(screen->fitted({{0, 0}, {320, 240}}), panel) > 50;
  });
}

TEST_F(Viewing, AWatchedQuiltIsLoadedAgain) {
  const std::string quilt = "demo:shapes --display quilt --grid 4x3 --size 80x60 --cues none";
  const Image first = rendered(quilt);
  write_image(folder.path("a_qs4x3a1.33333.png"), first);
  open("a_qs4x3a1.33333.png --watch --fullscreen --size 320x180", first.size());
  see(first);
  const Image second = rendered(quilt + " --background white");
  write_image(folder.path("a_qs4x3a1.33333.png"), second);
  see(second);
}

}  // namespace
}  // namespace epipole::test
