#include <fmt/ranges.h>

#include "base/json.h"
#include "display/display_model.h"
#include "epipole/frame_loop.h"
#include "epipole/image_file.h"
#include "platform/file.h"
#include "support/support.h"

namespace epipole::test {
namespace {

TEST(Advise, GivesPrioritiesAndReasons) {
  const Folder folder;
  const Json advice = Json::parse(run_program(folder,
                                              "advise demo:shapes --rules thesis --task paths "
                                              "--distances 5,40 --display anaglyph --json")
                                      .out);
  EXPECT_EQ(advice["cues"].size(), 15);
  EXPECT_NEAR(advice["cues"]["binocular_disparity"].get<double>(), 0.84, 0.01);
  EXPECT_THAT(advice["methods"].get<std::vector<std::string>>(), testing::Contains("multi-view"));
  EXPECT_TRUE(advice["verdicts"]["shadow"]["cost_ms"].is_null());
  const std::string text = run_program(folder, "advise demo:shapes").out;
  EXPECT_THAT(text, HasSubstr("then shadow is strong"));
  EXPECT_THAT(text, HasSubstr("left: the display has one view"));
}

TEST(Advise, AgreesWithWhatIsDrawn) {
  const Folder folder;
  for (const std::string options :
       {" demo:shapes --task points",
        " demo:shapes --task shape --display anaglyph --size 400x300"}) {
    const Json advice = Json::parse(run_program(folder, "advise --json" + options).out);
    const Json drawn = Json::parse(run_program(folder, "render --json -o a.png" + options).out);
    EXPECT_EQ(advice["methods"], drawn["methods"]);
    std::string cues = "none";
    for (const auto& [name, verdict] : advice["verdicts"].items()) {
      cues += fmt::format(",{}={}", name,
                          verdict["taken"] == true ? verdict["strength"].get<float>() : 0);
      if (verdict["taken"] == true && !verdict["objects"].empty())
        cues += fmt::format("@{}", fmt::join(verdict["objects"].get<std::vector<int>>(), "+"));
    }
    run_program(folder, fmt::format("render -o b.png --cues {}{}", cues, options));
    EXPECT_TRUE(read_image(folder.path("a.png")) == read_image(folder.path("b.png"))) << cues;
  }
}

// The eyes' rays through the two pictures of a point meet at the distance that is advised.
TEST(Advise, GivesTheDistancesAtWhichTheViewsPutThings) {
  const Frame frame =
      frame_of({{square(0.1F), {}, moved({0, 0, 0.5})}, {square(1), {}, moved({0, 0, -2})}});
  const Display stereo("side-by-side", {{"size", "200x150"}});
  const DisplayModel& model = stereo.model();
  Pipeline pipeline(stereo, {.camera = {.azimuth = 0, .elevation = 0, .depth = 0.7},
                             .cues = {"none,multi-view=0.8"}});
  const ViewLine line = draw(pipeline, frame, {}).rig.lines[0];
  const double z = transform_point(line.focal_plane.focal_from_world(), {0, 0, -2}).z;
  const double on_glass =
      (line.slopes[1] - line.slopes[0]) * line.focal_plane.parallax(z) * model.picture_height / 2;
  const double eyes = (model.slopes[1] - model.slopes[0]) * model.viewing_distance;
  const double expected = model.viewing_distance * eyes / (eyes - on_glass);
  EXPECT_NEAR(pipeline.advise(frame).distances.y, expected,
              0.02 * (expected - model.viewing_distance));
}

TEST(Advise, WritesAPageThatNeedsNoOtherFileAndKeepsNamesAsText) {
  Folder folder;
  folder.write("<b>&.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  ASSERT_EQ(run_program(folder, "advise '<b>&.obj' -o report.html").status, 0);
  const std::string page = read_file(folder.path("report.html"));
  EXPECT_THAT(page, HasSubstr("&#60;b&#62;&#38;.obj"));
  EXPECT_THAT(page, testing::Not(HasSubstr("<b>")));
  EXPECT_THAT(page, HasSubstr("src=\"data:image/jpeg;base64,/9j/"));
  EXPECT_THAT(page, testing::Not(HasSubstr("http:")));
}

TEST(Advise, AnUnreachableRateWarnsAndStillDraws) {
  const Folder folder;
  const Outcome outcome =
      run_program(folder, "render demo:shapes --size 300x300 --fps 1000000 --json");
  EXPECT_THAT(outcome.err, HasSubstr("cannot be reached; this scene allows about"));
  EXPECT_EQ(Json::parse(outcome.out)["methods"], Json::array({"perspective", "texture"}));
  EXPECT_THAT(folder.names(), testing::ElementsAre("shapes.png"));
}

TEST(Advise, WithoutARateTheBytesRepeat) {
  const Folder folder;
  run_program(folder,
              "render demo:shapes --size 300x300 --task presence --task shape=0.8 -o a.png");
  run_program(
      folder,
      "render demo:shapes --size 300x300 --task presence --task shape=0.8 -o b.png --threads 1");
  EXPECT_EQ(read_file(folder.path("a.png")), read_file(folder.path("b.png")));
}

TEST(Advise, WrongNamesListTheRightOnes) {
  Folder folder;
  folder.write("bad.fcl", "FUNCTION_BLOCK x\n  VAR_INPUT scene REAL;");
  for (const auto& [arguments, status, message] :
       std::vector<std::tuple<std::string, int, std::string>>{
           {"--task shap", 2, "(known: positions, reaching, shape,"},
           {"--task shape=1.5", 2, "from 0 to 1"},
           {"--cues shadwo", 2, "did you mean 'shadow'? (known: perspective,"},
           {"--cues fog=2", 2, "from 0 to 1"},
           {"--cues halos@1", 2, "whole picture"},
           {"--cues gooch@40", 2, "numbered 0 to 5"},
           {"--cues gooch@0,2 --cues fog", 2, "commas part methods"},
           {"--fps 0", 2, "--fps: the frame rate must be from 0.001"},
           {"--rules thesys", 2, "did you mean 'thesis'"},
           {"--rules bad.fcl", 1, "bad.fcl: line 2, column 19"}}) {
    const Outcome outcome = run_program(folder, "advise demo:shapes " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace epipole::test
