// These tests cover the viewer's camera, controls and screens.

#include <csignal>

#include "base/json.h"
#include "display/packing/test_picture.h"
#include "support/compare.h"
#include "support/file_drop.h"
#include "viewer/viewing.h"

namespace epipole::test {
namespace {

TEST_F(Viewing, ShowsExactlyWhatRenderWrites) {
  for (const std::string renderer : {"cpu", "gpu"}) {
    const std::string arguments =
        "demo:shapes --display anaglyph --size 320x240 --renderer " + renderer;
    open(arguments, {320, 240});
    see(rendered(arguments));
    view->signal(SIGINT);
    EXPECT_EQ(view->wait(), 0);
  }
}

TEST_F(Viewing, DraggingOrbitsAndTheCopiedCommandGivesTheSamePicture) {
  for (const std::string renderer : {"cpu", "gpu"}) {
    const std::string scene = "demo:shapes --renderer " + renderer;
    const Image first = rendered(scene + own_size);
    open(scene);
    see(first);
    act("mousemove 200 400 mousedown 1 mousemove 150 420 mousemove 100 460 mouseup 1");
    const Image moved = rendered(copied() + own_size);
    see(moved, 200);
    EXPECT_LT(reference::psnr(first, moved), 30);
    // From 25 and 12 degrees, at 0.3 degrees a pixel.
    const glm::dvec3 back =
        glm::normalize(vector_after("--camera-position") - vector_after("--camera-focal-point"));
    EXPECT_NEAR(glm::degrees(std::atan2(back.x, back.z)), 55, 0.01);
    EXPECT_NEAR(glm::degrees(std::asin(back.y)), 30, 0.01);
    act("key Return");
    see(first, 200);
    act("key q");
    EXPECT_EQ(view->wait(), 0);
  }
}

TEST_F(Viewing, PansZoomsAndFocusesOnWhatIsClicked) {
  // A wall at z = -3 behind a tile at z = 1.
  folder.write("steps.obj",
               "v -9 -9 -3\nv 9 -9 -3\nv 9 9 -3\nv -9 9 -3\nf 1 2 3 4\n"
               "v -.2 -.2 1\nv .2 -.2 1\nv .2 .2 1\nv -.2 .2 1\nf 5 6 7 8\n");
  const std::string scene =
      "steps.obj --cues none --camera-position 0,0,10 --camera-focal-point 0,0,0";
  open(scene);
  see(rendered(scene + own_size));
  const auto expect_camera = [&](glm::dvec3 position, glm::dvec3 target) {
    copied();
    EXPECT_LT(glm::distance(vector_after("--camera-position"), position), 2e-3) << command;
    EXPECT_LT(glm::distance(vector_after("--camera-focal-point"), target), 2e-3) << command;
  };
  act("mousemove 210 480 click --repeat 2 --delay 30 1");
  expect_camera({0, 0, 10}, {0, 0, 1});
  act("mousemove 50 100 click --repeat 2 --delay 30 1");
  expect_camera({0, 0, 10}, {0, 0, -3});
  act("click 4");
  expect_camera({0, 0, 13 / 1.15 - 3}, {0, 0, -3});
  act("key minus mousemove 100 300 mousedown 2 mousemove 196 300 mouseup 2");
  const double tenth = 0.2 * 13 * tan_of_half(30);
  expect_camera({-tenth, 0, 10}, {-tenth, 0, -3});
  act("key --repeat 18 Left");
  expect_camera({13 - tenth, 0, -3}, {-tenth, 0, -3});
}

TEST_F(Viewing, ThePanelSwitchesMethodsTasksAndDisplays) {
  const std::string scene = "demo:shapes --task shape";
  const Image first = rendered(scene + own_size);
  open(scene);
  see(first);
  click(shadow_switch);
  const Image unshadowed = rendered(scene + own_size + " --cues auto,-shadow");
  ASSERT_NE(first, unshadowed);
  see(unshadowed);
  click(shadow_switch);
  see(first);

  click(shape_slider_start);
  const Image idle = rendered("demo:shapes --task shape=0 --cues auto,shadow" + own_size);
  ASSERT_NE(first, idle);
  see(idle);
  const Image before_click = screen->fitted({{420, 140}, {800, 170}});
  click(manual_button);
  await("the button", [&] { return screen->fitted({{420, 140}, {800, 170}}) != before_click; });
  pause_for(0.3);
  const std::string manual = copied();
  EXPECT_THAT(manual, HasSubstr("--cues none,"));
  EXPECT_EQ(rendered(manual + own_size), idle);

  const Image closed = screen->fitted({{420, 200}, {800, 400}});
  click(display_list);
  await("the list", [&] { return screen->fitted({{420, 200}, {800, 400}}) != closed; });
  click(second_display);
  see(rendered(manual + own_size + " --display anaglyph"), 200);
  act("mousemove 200 100 key d d");
  see(rendered(manual + own_size + " --display interleaved"), 200);
}

TEST_F(Viewing, ComparesHelpsSavesAndHidesItsControls) {
  const Image after = rendered("demo:shapes" + own_size);
  const Image before = rendered("demo:shapes --cues none" + own_size);
  open("demo:shapes");
  see(after);
  act("key b");
  await("both halves", [&] {
    const Image now = screen->fitted(picture_area);
    for (int y = 100; y < 960; ++y) {
      if (!std::equal(now.row(y), now.row(y) + 209, before.row(y)) ||
          !std::equal(now.row(y) + 210, now.row(y) + 420, after.row(y) + 210))
        return false;
    }
    return true;
  });
  act("key b");
  see(after);
  act("key h");
  await("the help", [&] { return screen->fitted(picture_area) != after; });
  act("key Escape");
  see(after);

  folder.write("shapes_001.png", "somebody's");
  act("key s");
  await("the file", [&] { return !folder.read("shapes_002.png").empty(); });
  EXPECT_EQ(read_image(folder.path("shapes_002.png")), after);
  EXPECT_EQ(folder.read("shapes_001.png"), "somebody's");
  act("key Tab");
  see(rendered("demo:shapes --size 800x960"), 200);
}

TEST_F(Viewing, AChoiceThatFailsOnlyOnceDrawnIsUndone) {
  const std::string scene = "demo:shapes --cues gooch@1";
  open(scene);
  const Image first = rendered(scene + own_size);
  see(first);
  drop_file(screen->name(), folder.write("one.obj", pyramid));
  await("the error", [&] { return shows_error(); });
  EXPECT_THAT(view->err(), HasSubstr("gooch names object 1"));
  act("key Escape");
  see(first);
}

TEST_F(Viewing, AMountedPanelFillsItsScreenPixelForPixel) {
  std::filesystem::create_directories(folder.path("media/user/LKG-P1/LKG_calibration"));
  std::filesystem::copy(panel_file, folder.path("media/user/LKG-P1/LKG_calibration/visual.json"));
  for (const std::string renderer : {"cpu", "gpu"}) {
    const std::string scene = "demo:shapes --renderer " + renderer;
    open(scene + " --display looking-glass", {320, 240}, "EPIPOLE_DRIVES=media");
    const Image first = rendered(fmt::format("{} --display {}", scene, panel_file));
    see(first);
    EXPECT_EQ(split(trim(screen->run("xdotool search --onlyvisible --name Epipole")), "\n").size(),
              2);
    act("key t");
    see(test_picture(Display(panel_file).model()));
    act("key t");
    see(first);
    // The controls' window comes out from under it.
    act("key f");
    await("the controls", [&] { return screen->fitted({{0, 0}, first.size()}) != first; });
    act("key f");
    see(first);
  }
}

TEST_F(Viewing, UnderAWindowManagerTheFullScreenIsExactTooAndEscapeLeavesIt) {
  const Image expected = rendered("demo:shapes --display " + panel_file);
  screen.emplace(expected.size());
  const auto manager = screen->start("openbox");
  wait_until("the manager", [&] { return screen->start("xdotool get_num_desktops")->wait() == 0; });
  for (int start = 0; start < 3; ++start) {
    view = screen->start("epipole view demo:shapes --fullscreen --display " + panel_file);
    see(expected);
    pause_for(0.3);
    see(expected);
  }
  act("key Escape");
  await("the controls", [&] { return screen->fitted({{0, 0}, expected.size()}) != expected; });
}

TEST_F(Viewing, KeysMoveTheEyeBeforeASimulatedPanel) {
  open("--display lenticular-9 --test-picture --simulate");
  const DisplayModel display = Display("lenticular-9").model();
  const auto see_view = [&](int number) {
    std::vector<Rgba8> row(8);
    paint_numbered_row(display, number, 0, row);
    await("a view", [&] { return screen->fitted(picture_area).at(30, 400) == row[0]; });
  };
  see_view(4);
  act("key period period");
  see_view(6);
  act("key --repeat 5 comma");
  see_view(1);
}

TEST_F(Viewing, FollowsAHostAndRestsWhenNothingChanges) {
  folder.write("model.obj", pyramid);
  Process host({built_program("epipole"), "serve", "model.obj", "--listen", "tcp://127.0.0.1:0"},
               folder.path());
  const std::string address = "tcp://" + host.word_after("tcp://");
  open(address + " --json");
  see(rendered(address + own_size));
  act("mousemove 10 10 mousemove 500 30");
  pause_for(1);
  act("key q");
  ASSERT_EQ(view->wait(), 0);
  // The host repeats its frame, and only the first is drawn.
  const std::vector<double> times = Json::parse(view->out())["frame_ms"];
  EXPECT_GT(times.size(), 2);
  EXPECT_EQ(std::ranges::count(times, 0), times.size() - 1);
}

TEST_F(Viewing, AFaceInAVideoMovesTheViewWhichThenEasesBack) {
  SKIP_WITHOUT_SHARED_DATA();
  // The face is to the left of the camera's middle.
  const std::string video = folder.path("face.mp4");
  // Twice over, so that it outlasts a slow start.
  ASSERT_EQ(Process({"ffmpeg", "-stream_loop", "1", "-i", shared_file("video/face_frontal.mp4"),
                     "-an", "-c", "copy", video})
                .wait(),
            0);
  const Image still = rendered("demo:shapes --cues none" + own_size);
  for (const std::string mode : {"window", "offset"}) {
    open(fmt::format("demo:shapes --cues none --json --face {} --face-mode {}", video, mode));
    await("another view", [&] {
      const Image now = screen->fitted(picture_area);
      return now.at(0, 0) == still.at(0, 0) && now.at(210, 0) == still.at(0, 0) &&
             reference::psnr(now, still) < 35;
    });
    see(still);
    act("key q");
    ASSERT_EQ(view->wait(), 0);
    EXPECT_GT(Json::parse(view->out())["frames"].size(), 5);
  }
}

TEST_F(Viewing, SaysWhatToDoWithoutAScreenACameraOrTheRightResolution) {
  Process blind({"env", "-u", "DISPLAY", built_program("epipole"), "view", "demo:shapes"});
  EXPECT_EQ(blind.wait(), 1);
  EXPECT_THAT(blind.err(), HasSubstr("cannot open a window"));

  folder.write("empty.mp4", "nonsense");
  screen.emplace(screen_size);
  for (const auto& [words, status, message] :
       std::vector<std::tuple<std::string, int, std::string>>{
           {"epipole view --face /dev/video987", 1, "there is no such camera; plug one in"},
           {"epipole view --face empty.mp4", 1, "empty.mp4: ffmpeg cannot read video"},
           {"PATH=/nowhere epipole view --face empty.mp4", 1, "cannot start the ffmpeg program"},
           {"EPIPOLE_DRIVES=. epipole view --display looking-glass", 1, "mount its drive"},
           {"epipole view --fullscreen --display " + panel_file, 1, "needs exactly 320x240 pixels"},
           {"epipole view --screen 2", 2, "there is no screen '2' (1 is"},
           {"epipole view --simulate", 2, "try --display sample-panel"}}) {
    view = screen->start(words, folder.path());
    EXPECT_EQ(view->wait(), status) << words;
    EXPECT_THAT(view->err(), HasSubstr(message));
    EXPECT_EQ(std::ranges::count(view->err(), '\n'), 1) << view->err();
  }
}

TEST_F(Viewing, ASliderMovesAVolumesLevel) {
  std::string voxels;
  for (int i = 0; i < 4096; ++i)
    voxels += static_cast<char>(
        120 - 9 * glm::distance(glm::dvec3(glm::ivec3(i, i / 16, i / 256) % 16), glm::dvec3(7.5)));
  folder.write("a.nrrd",
               "NRRD0004\ntype: uchar\nsizes: 16 16 16\nencoding: raw\nspace: LPS\nspace "
               "directions: (1,0,0) (0,1,0) (0,0,1)\n\n" +
                   voxels);
  const std::string camera = " --camera-position 7,-80,7 --camera-focal-point 7,7,7";
  open("a.nrrd" + camera);
  const Image first = rendered("a.nrrd" + camera + own_size);
  see(first);
  act("mousemove 640 240 mousedown 1 sleep 0.3 mouseup 1 mousemove 200 100");
  const std::string arguments = copied();
  EXPECT_THAT(arguments, HasSubstr("--window-level"));
  const Image later = rendered(arguments + own_size);
  EXPECT_LT(reference::psnr(first, later), 25);
  see(later);
}

}  // namespace
}  // namespace epipole::test
