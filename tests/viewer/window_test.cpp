// The real program on a virtual screen, driven by real events. `epipole render` gives the answers.

#include <fmt/format.h>

#include <csignal>

#include "base/geometry.h"
#include "base/json.h"
#include "base/text.h"
#include "display/packing/test_picture.h"
#include "epipole/image_file.h"
#include "support/compare.h"
#include "support/file_drop.h"
#include "support/support.h"
#include "support/virtual_screen.h"

namespace epipole::test {
namespace {

// The window fills this screen: a picture of 420x960, and the controls to its right.
constexpr glm::ivec2 screen_size(800, 960);
constexpr Rect picture_area{{0, 0}, {420, 960}};
const std::string own_size = " --size 420x960";
// Widgets, from the screen's top left.
constexpr const char* shadow_switch = "440 786";
constexpr const char* export_button = "730 152";
constexpr const char* manual_button = "540 155";
constexpr const char* display_list = "500 86";
constexpr const char* second_display = "500 131";
constexpr const char* shape_slider_start = "436 246";

const std::string pyramid = "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 2 0\nf 1 4 2\nf 2 4 3\nf 3 4 1\n";
const std::string panel_file = EPIPOLE_SOURCE_DIR "/tests/render/panel.json";

class Viewing : public testing::Test {
 protected:
  void open(const std::string& arguments, glm::ivec2 size = screen_size,
            const std::string& variables = "") {
    view.reset();
    screen.emplace(size);
    view = screen->start(variables + " epipole view " + arguments, folder.path());
    screen->run("xdotool mousemove 200 100");
  }

  Image rendered(const std::string& arguments) {
    const Outcome outcome = run_program(folder, "render -o expected.png " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_image(folder.path("expected.png"));
  }

  void await(const std::string& what, const std::function<bool()>& done) {
    wait_until(what, [&] {
      if (!view->is_running()) throw Error("the viewer ended: " + view->err());
      return done();
    });
  }

  // Notices may cover the lowest `hidden` rows.
  void see(const Image& expected, int hidden = 0) {
    const Rect part{{0, 0}, expected.size() - glm::ivec2(0, hidden)};
    await("the picture", [&] {
      return std::ranges::equal(screen->fitted(part).pixels(),
                                expected.pixels().first(part.area()));
    });
  }

  void act(const std::string& actions) { screen->run("xdotool " + actions); }
  void click(const char* place) { act(fmt::format("mousemove {} click 1", place)); }

  // The arguments of the copied command, once it differs from the one before.
  std::string copied() {
    act("key c");
    const std::string before = command;
    await("a command", [&] {
      const auto paste = screen->start("xclip -o -selection clipboard");
      paste->wait();
      command = paste->out();
      return !command.empty() && command != before;
    });
    EXPECT_THAT(command, testing::StartsWith("epipole view "));
    return command.substr(13);
  }

  // Of the last copied command.
  [[nodiscard]] glm::dvec3 vector_after(const std::string& option) const {
    std::string_view rest =
        std::string_view(command).substr(command.find(option) + option.size() + 1);
    const auto numbers = split(take_word(rest), ",");
    return {*parse_number(numbers[0]), *parse_number(numbers[1]), *parse_number(numbers[2])};
  }

  [[nodiscard]] bool shows_error() const {
    return std::ranges::count_if(
               screen->fitted({{0, 800}, picture_area.high}).pixels(),
               [](Rgba8 pixel) { return pixel.r > 200 && pixel.g < 135 && pixel.b < 125; }) > 100;
  }

  Folder folder;
  std::optional<VirtualScreen> screen;
  std::unique_ptr<Process> view;
  std::string command;
};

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

}  // namespace
}  // namespace epipole::test
