// The real program on a virtual screen, answered by real key and mouse events.

#include <fmt/format.h>

#include <csignal>

#include <regex>
#include "base/json.h"
#include "base/text.h"
#include "epipole/ar.h"
#include "epipole/image_file.h"
#include "epipole/version.h"
#include "platform/file.h"
#include "support/film_set.h"
#include "support/support.h"
#include "support/virtual_screen.h"

namespace epipole::test {
namespace {

using Row = std::map<std::string, std::string>;

constexpr glm::ivec2 screen_size(800, 500);
const std::string pyramid = "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 2 0\nf 1 4 2\nf 2 4 3\nf 3 4 1\n";
constexpr const char* confirm = "mousemove 700 456 click 1";

class Studying : public testing::Test {
 protected:
  void start(const std::string& arguments) {
    program = screen.start("epipole study run -o r.csv " + arguments, folder.path());
    heard = 0;
  }

  // The next step that waits for the participant.
  std::string next_step() {
    std::string step;
    wait_until("the next step", [&] {
      const bool is_running = program->is_running();
      const std::string said = program->err();
      for (std::size_t end = said.find('\n', heard); end != std::string::npos;
           end = said.find('\n', heard)) {
        step = said.substr(heard, end - heard);
        heard = end + 1;
        for (const char* start : {"instr", "refer", "example", "practice", "end of", "trial",
                                  "finish", "set up", "ready"}) {
          if (step.starts_with(start)) return true;
        }
        // Each of these has taken seconds.
        if (step.starts_with("compositing")) return true;
      }
      if (!is_running) throw Error("the study ended: " + said);
      return false;
    });
    return step.starts_with("compositing") ? next_step() : step;
  }

  void act(const std::string& actions) { screen.run("xdotool " + actions); }

  // Until the end, or until so many have been given and the next is on the screen.
  void take_part(const std::function<void(int)>& answer, int most = 1000) {
    for (int given = 0;;) {
      const std::string step = next_step();
      const bool asks = step.starts_with("trial") || step.starts_with("practice");
      if (asks && given == most) return;
      asks ? answer(given++) : act("mousemove 400 200 key Return");
      if (step == "finished") break;
    }
    EXPECT_EQ(program->wait(), 0) << program->err();
  }

  std::vector<Row> rows() {
    const std::string text = folder.read("r.csv");
    const auto lines = split(trim(text), "\n");
    const auto names = split(lines[0], ",");
    std::vector<Row> list(lines.size() - 1);
    for (std::size_t i = 0; i < list.size(); ++i) {
      for (std::size_t k = 0; k < names.size(); ++k)
        list[i][std::string(names[k])] = split(lines[i + 1], ",").at(k);
    }
    return list;
  }

  // The "real" photos have a green corner to know them by.
  void photograph(const std::vector<std::string>& real_names) {
    FilmSet set(ar::usual_board, {384, 288});
    for (int view = 1; view <= 3; ++view) {
      Image photo = set.shoot(FilmSet::Pose::facing(20 * view - 40, 50, 0.36), 1);
      write_image(folder.path(fmt::format("empty-{}.jpg", view)), photo);
      for (int y = 0; y < 32; ++y) std::fill_n(photo.row(y), 32, Rgba8{0, 255, 0});
      for (const std::string& name : real_names)
        write_image(folder.path(fmt::format("{}-{}.jpg", name, view)), photo);
    }
    for (const char* model : {"object", "example", "diffuse", "specular"}) {
      std::filesystem::copy(assimp_models + "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb",
                            folder.path(fmt::format("{}.glb", model)));
    }
  }

  [[nodiscard]] bool shows_green(const Rect& part) const {
    return std::ranges::count_if(screen.fitted(part).pixels(),
                                 [](Rgba8 p) { return p.g > 240 && p.r < 20; }) > 500;
  }

  Folder folder;
  VirtualScreen screen{screen_size};
  std::unique_ptr<Process> program;
  std::size_t heard = 0;
};

TEST_F(Studying, GoesOnWithAnotherVersionsStudyAndSaysSoFirst) {
  const std::string arguments =
      "depth-estimation --set repetitions=1 --set blank=0 --participant A";
  const auto answer_one = [&] {
    start(arguments);
    EXPECT_THAT(next_step(), testing::StartsWith("instr"));
    const std::string before_trials = program->err();
    act("mousemove 400 200 key Return");
    take_part([&](int /*i*/) { act("key Right Return"); }, 1);
    act("key Escape");
    program->wait();
    return before_trials;
  };
  EXPECT_THAT(answer_one(), testing::Not(HasSubstr("another version")));
  EXPECT_EQ(rows().at(0)["drawn_by"], version());

  // Without these, the files are as 0.1.0 left them.
  Json plan = Json::parse(folder.read("r.frozen/plan.json"));
  plan.erase("drawn_by");
  folder.write("r.frozen/plan.json", plan.dump());
  std::string old = folder.read("r.csv");
  old = std::regex_replace(old, std::regex("level,onset_ms,duration_ms,drawn_by,"), "");
  old = std::regex_replace(old, std::regex(",no(,[^,]*){4},"), ",no,");
  folder.write("r.csv", old);
  EXPECT_THAT(answer_one(), testing::AllOf(HasSubstr("0.1.0"), HasSubstr("may look different")));
  EXPECT_THAT(folder.read("r.csv"), testing::StartsWith(old));
  EXPECT_THAT(rows().at(1)["methods"], testing::EndsWith(version()));
}

TEST_F(Studying, EstimatesDepthsAndResumesAfterAKill) {
  const std::string arguments = "depth-estimation --set repetitions=2 --set blank=0 --participant ";
  // The slider runs from x = 160 to 576.
  const auto click_tenth = [&](int tenth) {
    act(fmt::format("key Return mousemove {} 459 click 1 {}", 160 + std::lround(41.6 * tenth),
                    confirm));
  };
  start(arguments + "Ann");
  take_part(click_tenth, 6);
  program->signal(SIGKILL);
  program->wait();
  const std::string before = folder.read("r.csv");
  start(arguments + "ann");
  take_part([&](int i) { click_tenth(i + 1); });
  EXPECT_THAT(folder.read("r.csv"), testing::StartsWith(before));

  std::vector<Row> answers = rows();
  ASSERT_EQ(answers.size(), 13);
  std::map<std::string, std::string> methods;
  for (int i = 0; i < 13; ++i) {
    Row& row = answers[i];
    EXPECT_EQ(row["trial"], std::to_string(i + 1));
    EXPECT_EQ(row["participant"], "Ann");
    EXPECT_NEAR(std::stod(row["answer"]), 5 * (i < 6 ? i : i - 5), 0.15);
    EXPECT_GT(std::stod(row["response_ms"]), 0);
    if (row["phase"] == "main") methods[row["condition"] + row["repetition"]] = row["methods"];
  }
  EXPECT_EQ(methods.size(), 10);
  EXPECT_EQ(methods["no cues1"], "perspective texture");
  EXPECT_THAT(methods["all1"], HasSubstr("shadow"));

  start(arguments + "Bo");
  take_part([&](int /*i*/) { act("key Right Return"); });
  EXPECT_THAT(program->err(), testing::Not(HasSubstr("frozen")));
  answers = rows();
  for (Row& row : std::span(answers).subspan(16)) {
    EXPECT_EQ(row["methods"], methods[row["condition"] + row["repetition"]]);
    EXPECT_EQ(row["answer"], "25.5");
    EXPECT_EQ(row["place"], "2");
  }

  for (const auto& [more, cause] :
       {std::pair{"Bo", "finished already"},
        {"Cy --set fps=30", "differs from the one that r.csv began with, in fps"}}) {
    start(arguments + more);
    EXPECT_EQ(program->wait(), 1);
    EXPECT_THAT(program->err(), HasSubstr(cause));
  }
  EXPECT_EQ(rows().size(), 26);
  // A second station has the plan, and no answers yet.
  std::filesystem::rename(folder.path("r.csv"), folder.path("first.csv"));
  start(arguments + "Cy --set fps=30");
  EXPECT_EQ(program->wait(), 1);
  EXPECT_THAT(run_program(folder, "study analyze first.csv").out, HasSubstr("RMS error"));
}

TEST_F(Studying, AStaircaseGoesOnAfterAKillAndEachShowingIsTimed) {
  const std::string arguments =
      "depth-threshold --set repetitions=5 --set practice=0 --set blank=0.1 --set seconds=0.3 "
      "--participant A";
  const auto say_left = [&](int /*i*/) { act("key Left Return"); };
  start(arguments);
  take_part(say_left, 5);
  program->signal(SIGKILL);
  program->wait();
  start(arguments);
  take_part(say_left);

  std::vector<Row> answers = rows();
  ASSERT_EQ(answers.size(), 10);
  std::map<std::string, std::string> outcomes;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    Row& row = answers[i];
    // Right answers make a step each until the first mistake, and then one for every three.
    const auto runs = split(outcomes[row["condition"]], "x");
    double steps = -static_cast<double>(runs[0].size());
    for (const std::string_view run : std::span(runs).subspan(1))
      steps += 1 - std::floor(static_cast<double>(run.size()) / 3);
    EXPECT_NEAR(std::stod(row["level"]), std::min(20 * std::pow(1.3, steps), 50.0), 1e-3) << i;
    outcomes[row["condition"]] += row["true_value"] == "left" ? '+' : 'x';
    EXPECT_GE(std::stod(row["duration_ms"]), 300);
    if (i % 5 == 0) continue;
    EXPECT_GE(std::stod(row["onset_ms"]), std::stod(answers[i - 1]["onset_ms"]) +
                                              std::stod(answers[i - 1]["duration_ms"]) + 100);
  }
  EXPECT_THAT(run_program(folder, "study analyze r.csv").out, HasSubstr("A: gave the same answer"));
}

TEST_F(Studying, RatesAgainstTheReferenceInStereo) {
  start("rating --participant A --display half-side-by-side --set size=800x500 --set blank=0");
  const Rect picture{{0, 40}, {800, 400}};
  std::optional<Image> reference;
  take_part([&](int i) {
    if (i < 3) {
      const Image own = screen.fitted(picture);
      act("key r");
      wait_until("the reference", [&] {
        return screen.fitted(picture) != own && (!reference || screen.fitted(picture) == reference);
      });
      pause_for(0.5);
      reference = screen.fitted(picture);
    }
    // In the right eye's half, the slider runs from x = 480 to 688.
    act(i % 2 == 0 ? "mousemove 500 459 mousedown 1 mousemove 636 300 mouseup 1 key Return"
                   : "key shift+Left Left Return");
  });
  std::vector<Row> answers = rows();
  ASSERT_EQ(answers.size(), 10);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    EXPECT_EQ(answers[i]["answer"], i % 2 == 0 ? "75" : "44");
    EXPECT_EQ(answers[i]["block"], i < 5 ? "depth" : "shape");
    EXPECT_THAT(answers[i]["methods"], HasSubstr("multi-view"));
  }
}

TEST_F(Studying, JudgesRealOrVirtual) {
  photograph({"real", "example"});
  start("real-or-virtual --participant A --set seconds=0.1 --set blank=0.05");
  take_part([&](int i) {
    act(i % 2 == 0 ? "key Left Return" : fmt::format("mousemove 500 456 click 1 {}", confirm));
  });
  std::vector<Row> answers = rows();
  ASSERT_EQ(answers.size(), 10);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    Row& row = answers[i];
    EXPECT_EQ(row["answer"], i % 2 == 0 ? "real" : "virtual");
    EXPECT_EQ(row["true_value"], row["condition"] == "real" ? "real" : "virtual");
    EXPECT_EQ(row["methods"].find("lights=2 ") != std::string::npos,
              row["condition"] == "2 lights");
  }
  std::set<std::string> pictures;
  for (int i = 2; i <= 10; ++i)
    pictures.insert(folder.read(fmt::format("r.frozen/footage/condition-{}-view-2.png", i)));
  // A box has too few triangles to be simplified.
  EXPECT_GE(pictures.size(), 7);
}

TEST_F(Studying, ShowsEachViewpointForItsTimeWithBlackBetween) {
  photograph({"real"});
  folder.write("p.json", R"({"kind": "real-or-virtual", "question": "?", "seconds": 1, "blank": 1,
      "conditions": [{"name": "real", "real": ["real-1.jpg", "real-2.jpg", "real-3.jpg"]}]})");
  start("p.json --participant A");
  next_step();
  const double begun = seconds_now();
  act("mousemove 400 200 key Return");
  const Rect all{{0, 0}, screen_size};
  for (int view = 1; view <= 3; ++view) {
    const Image photo = read_image(folder.path(fmt::format("real-{}.jpg", view)));
    wait_until("black", [&] { return screen.fitted(all) == Image(screen_size); });
    wait_until("a viewpoint", [&] { return screen.fitted({{208, 106}, {592, 394}}) == photo; });
    act("key Left Return");
  }
  EXPECT_EQ(next_step(), "trial 1 of 1");
  EXPECT_GE(seconds_now() - begun, 6);
  act("key Escape");
  EXPECT_EQ(program->wait(), 0);
  EXPECT_EQ(folder.read("r.csv"), "");
}

TEST_F(Studying, PutsTheRealOneOnTheSideThatItRecords) {
  photograph({"diffuse", "specular"});
  start("side-by-side --participant A --set repetitions=4 --set blank=0");
  take_part([&](int /*i*/) {
    const Image first = screen.fitted({{0, 40}, {800, 400}});
    act("key space");
    wait_until("another viewpoint", [&] { return screen.fitted({{0, 40}, {800, 400}}) != first; });
    act(shows_green({{0, 0}, {400, 400}}) ? "key Left Return" : "key Right Return");
  });
  std::set<std::string> sides;
  for (Row& row : rows()) {
    EXPECT_EQ(row["answer"], row["true_value"]);
    sides.insert(row["answer"]);
  }
  EXPECT_EQ(sides.size(), 2);
  EXPECT_EQ(rows().size(), 8);
}

TEST_F(Studying, FilmsAnewForEachLiveTrial) {
  FilmSet set(ar::usual_board, {384, 288});
  set.film(folder.path("camera.mkv"), std::vector(12, FilmSet::Pose::facing(0, 50, 0.36)), 1);
  folder.write("m.obj", pyramid);
  folder.write(
      "p.json",
      R"({"kind": "real-or-virtual", "question": "?", "seconds": 0.3, "blank": 0, "live": true,
      "conditions": [{"name": "real", "real": "camera.mkv"},
                     {"name": "virtual", "composite": {"footage": "camera.mkv", "model": "m.obj", "marker": "26mm"}}]})");
  start("p.json --participant A");
  take_part([&](int /*i*/) { act("key Left Return"); });
  EXPECT_THAT(program->err(), HasSubstr("set up the empty scene of 'virtual'"));
  EXPECT_EQ(rows().size(), 2);
  EXPECT_NE(folder.read("r.frozen/footage/live-virtual-1.mkv"), "");
}

TEST_F(Studying, ChecksAllStimuliBeforeTheFirstTrial) {
  photograph({"diffuse", "specular"});
  const auto refusal = [&] {
    start("side-by-side --participant A");
    EXPECT_EQ(program->wait(), 1);
    EXPECT_THAT(program->err(), testing::Not(HasSubstr("instructions")));
    EXPECT_FALSE(std::filesystem::exists(folder.path("r.csv")));
    return program->err();
  };
  folder.write("specular.glb", "broken");
  EXPECT_THAT(refusal(), HasSubstr("specular.glb"));
  write_image(folder.path("specular-3.jpg"), Image({100, 100}));
  EXPECT_THAT(refusal(), HasSubstr("specular-3.jpg is a photo of 100x100"));
}

}  // namespace
}  // namespace epipole::test
