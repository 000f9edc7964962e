#include "base/json.h"
#include "epipole/image_file.h"
#include "platform/file.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

using testing::ElementsAre;

TEST(CommandLine, NamesAQuiltAfterItsInputAndReportsAsJson) {
  const Folder folder;
  const Outcome outcome = run_program(
      folder, "render demo:shapes --display lkg-portrait --size 42x56 --cues none --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json report = Json::parse(outcome.out);
  EXPECT_EQ(report["outputs"], Json::array({"shapes_qs8x6a0.75.png"}));
  EXPECT_EQ(report["views"], 48);
  EXPECT_EQ(report["triangles"], frame_of_file("demo:shapes").triangle_count());
  EXPECT_EQ(report["renderer"], "cpu");
  EXPECT_EQ(report["frame_ms"].size(), 1);
  EXPECT_EQ(read_image(folder.path("shapes_qs8x6a0.75.png")),
            render(frame_of_file("demo:shapes"), Display("lkg-portrait", {{"size", "42x56"}})));
}

TEST(CommandLine, EveryPresetDrawsSomething) {
  const Folder folder;
  const Json displays = Json::parse(run_program(folder, "displays --json").out)["displays"];
  ASSERT_EQ(displays.size(), display_presets().size());
  const Frame frame = frame_of_file("demo:shapes");
  for (const Json& preset : displays) {
    Pipeline pipeline(Display(preset["name"], {{"size", "12x10"}}),
                      {.anti_aliasing = 1, .cues = {"none"}});
    const std::vector<Image>& pictures = pipeline.render(frame);
    const Image& picture = pictures[pictures.size() / 2];
    EXPECT_LT(std::ranges::count(picture.pixels(), picture.at(0, 0)), picture.pixels().size())
        << preset;
  }
}

TEST(CommandLine, NumbersFramesAndViews) {
  const Folder folder;
  EXPECT_EQ(
      run_program(folder,
                  "render demo:shapes --size 20x20 --frames 2 --turntable -o '100%%_%s_%03d.jpg'")
          .status,
      0);
  EXPECT_EQ(
      run_program(folder,
                  "render demo:shapes --size 20x20 --display anaglyph --separate-views -o eye.png")
          .status,
      0);
  EXPECT_EQ(run_program(folder, "render demo:shapes --size 20x20 --frames 2 -o none").status, 0);
  EXPECT_THAT(folder.names(), ElementsAre("100%_%s_000.jpg", "100%_%s_001.jpg", "eye_view00.png",
                                          "eye_view01.png"));
}

TEST(CommandLine, ADefaultNameNeverReplacesSomeoneElsesPicture) {
  Folder folder;
  folder.write("shapes.png", "a texture");
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(run_program(folder, "render demo:shapes --size 20x20").status, 0);
  EXPECT_THAT(folder.names(), ElementsAre("shapes.png", "shapes_render.png"));
  EXPECT_EQ(read_file(folder.path("shapes.png")), "a texture");
}

TEST(CommandLine, AVolumesDescriptionReplacesOnlyAnEarlierOne) {
  Folder folder;
  folder.write("shapes.json", R"({"mine": 1})");
  const std::string command = "render demo:shapes --display volume --size 9x9 --set slices=2";
  for (int run = 0; run < 2; ++run) EXPECT_EQ(run_program(folder, command).status, 0);
  EXPECT_THAT(run_program(folder, command + " -o shapes.png").err, HasSubstr("would replace"));
  EXPECT_THAT(folder.names(),
              ElementsAre("shapes.json", "shapes_render.json", "shapes_render_slice00.png",
                          "shapes_render_slice01.png"));
  EXPECT_EQ(read_file(folder.path("shapes.json")), R"({"mine": 1})");
}

TEST(CommandLine, WarnsOfUnusedOptionsAndOfANameWithAnotherQuiltsLayout) {
  Folder folder;
  folder.write("points.csv", "x,y,z\n0,0,0\n1,1,1\n");
  const auto messages = [&](const std::string& words) {
    return run_program(folder, "render --size 9x12 --cues none " + words).err;
  };
  for (const std::string option :
       {"--colormap magma", "--point-radius 1", "--hdri-rotation 9", "--loop"})
    EXPECT_THAT(messages("demo:shapes " + option), HasSubstr("unused")) << option;
  EXPECT_THAT(messages("demo:shapes points.csv --colormap magma"), Not(HasSubstr("warning")));
  EXPECT_THAT(messages("demo:shapes --color red"), Not(HasSubstr("warning")));
  const std::string quilt = "demo:shapes --display lkg-portrait -o ";
  for (const std::string name : {"a_qs5x9a0.75.png", "a_qs8x6a1.png"})
    EXPECT_THAT(messages(quilt + name), HasSubstr("should end in _qs8x6a0.75")) << name;
  for (const std::string name : {"a_qs8x6a0.75.png", "a_qs8x6.png", "a.png"})
    EXPECT_THAT(messages(quilt + name), Not(HasSubstr("warning"))) << name;
}

TEST(CommandLine, AFaintModelIsFramedLikeAnOpaqueOne) {
  Folder folder;
  folder.write("a.obj",
               "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\n");
  std::vector<Json> cameras;
  for (const std::string opacity : {"1", "0.3"}) {
    folder.write("a.mtl", "newmtl a\nKd 1 1 1\nd " + opacity + "\n");
    const Outcome outcome =
        run_program(folder, "render a.obj --display anaglyph --size 40x40 --cues none --json");
    EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));
    cameras.push_back(Json::parse(outcome.out)["camera"]);
  }
  EXPECT_EQ(cameras[0], cameras[1]);
}

TEST(CommandLine, UpTurnsTheModelAndBackgroundIsExact) {
  Folder folder;
  folder.write("y.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\n");
  folder.write("z.obj", "v 0 0 0\nv 1 0 0\nv 0 0 2\nv 0 -1 0\nf 1 2 3\nf 1 3 4\n");
  run_program(folder, "render y.obj --size 50x50 --background '#20a0F1'");
  run_program(folder, "render z.obj --size 50x50 --background '#20a0F1' --up +Z");
  const Image upright = read_image(folder.path("y.png"));
  EXPECT_EQ(upright.at(49, 0), (Rgba8{0x20, 0xA0, 0xF1}));
  EXPECT_GT(reference::psnr(upright, read_image(folder.path("z.png"))), 50);
}

TEST(CommandLine, AFaultIsOneLineWithItsStatusAndWritesNothing) {
  Folder folder;
  folder.write("empty.glb", "");
  folder.write("old.png", "old");
  folder.write(
      "visual.json",
      R"({"pitch": 50, "slope": 0, "center": 0, "DPI": 324, "screenW": 64, "screenH": 64})");
  struct Fault {
    const char* arguments;
    int status;
    const char* message;
  };
  for (const auto& [arguments, status, message] : std::vector<Fault>{
           {"render gone.glb -o old.png", 1, "gone.glb: no such file"},
           {"render empty.glb", 1, "empty.glb: the file is empty"},
           {"render demo:shapes --display visual.json", 1, "'slope' is 0"},
           {"render demo:shapes --size 99999x99999", 1, "past the limit"},
           {"render demo:shapes --hdri old.png", 1, "not a Radiance HDR or OpenEXR"},
           {"render demo:shapes -o nowhere/a.png", 1, "does not exist"},
           {"render demo:shapes --display lkg-portait", 2, "did you mean 'lkg-portrait'"},
           {"render demo:shapse", 2, "did you mean 'demo:shapes'"},
           {"render demo:shapes --dispaly hogel", 2, "did you mean '--display'"},
           {"rendr demo:shapes", 2, "did you mean 'render'"},
           {"render", 2, "INPUT is required"},
           {"render demo:shapes --size 640", 2, "such as 640x480"},
           {"render demo:shapes --aa 0", 2, "from 1 to 8"},
           {"render demo:shapes --background blak", 2, "did you mean 'black'"},
           {"render demo:shapes --background white:transparent", 2, "cannot be transparent"},
           {"render demo:shapes --background sky.hdr", 2, "--hdri-skybox"},
           {"render demo:shapes --frames 3 -o a.png", 2, "need a number"},
           {"render demo:shapes -o a.tiff", 2, ".png, .jpg or .jpeg"},
           {"render demo:shapes --display lenticular-9 -o a.jpg", 2, "JPEG would mix"}}) {
    const Outcome outcome = run_program(folder, arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_THAT(folder.names(), ElementsAre("empty.glb", "old.png", "visual.json"));
  EXPECT_EQ(read_file(folder.path("old.png")), "old");
}

}  // namespace
}  // namespace epipole::test
