#include "study/design/design.h"

#include <fmt/format.h>

#include "display/display_model.h"
#include "epipole/version.h"
#include "platform/file.h"
#include "study/design/drawing_version.h"
#include "study/design/results_file.h"
#include "support/support.h"

namespace epipole::test {
namespace {

using namespace study;

template <class Key>
bool is_even(const std::map<Key, int>& counts, std::size_t keys) {
  return counts.size() == keys && std::ranges::all_of(counts, [&](const auto& entry) {
           return entry.second == counts.begin()->second;
         });
}

TEST(Design, BalancesPlacesAndNeighboursOverAGroup) {
  for (std::size_t count = 2; count <= 9; ++count) {
    const Protocol protocol{.seed = static_cast<std::uint32_t>(count),
                            .repetitions = 2,
                            .blocks = std::vector<Block>(1 + count % 3),
                            .conditions = std::vector<Condition>(count)};
    std::map<std::array<std::size_t, 3>, int> places;
    std::map<std::array<std::size_t, 3>, int> neighbours;
    for (int place = 1; place <= group_size(protocol); ++place) {
      const std::vector<Trial> trials = trials_for(protocol, place);
      for (std::size_t i = 0; i < trials.size(); ++i) {
        ++places[{i, trials[i].block, trials[i].condition}];
        if (i % count > 0) ++neighbours[{i / count, trials[i - 1].condition, trials[i].condition}];
      }
    }
    const std::size_t blocks = protocol.blocks.size();
    EXPECT_TRUE(is_even(places, 2 * count * blocks * blocks * count)) << count;
    EXPECT_TRUE(is_even(neighbours, 2 * blocks * count * (count - 1))) << count;
  }
}

TEST(Design, SpreadsDepthsAndSidesByTheSeed) {
  const Protocol protocol = read_protocol({"depth-estimation"});
  std::map<std::pair<std::size_t, int>, int> quarters;
  int on_left = 0;
  for (int place = 1; place <= 20; ++place) {
    for (const Trial& trial : trials_for(protocol, place)) {
      if (trial.is_practice) continue;
      ++quarters[{trial.condition, std::min(static_cast<int>(trial.depth / 12.5), 3)}];
      on_left += trial.is_real_on_left ? 1 : 0;
    }
  }
  EXPECT_TRUE(is_even(quarters, 20));
  EXPECT_NEAR(on_left, 200, 30);
  EXPECT_NE(trials_for(protocol, 3)[5].seed,
            trials_for(read_protocol({"depth-estimation", {{"seed", "2"}}}), 3)[5].seed);
}

TEST(Protocols, GiveAStereoDisplayTheEyesOwnCone) {
  const Protocol protocol = read_protocol(
      {"rating",
       {{"display", "anaglyph"}, {"viewing_distance", "80cm"}, {"eye_separation", "64mm"}}});
  EXPECT_NEAR(protocol.display.model().slopes[1], 0.032 / 0.8, 1e-7);
}

TEST(Protocols, NameTheFieldThatIsWrong) {
  Folder folder;
  const auto refusal = [&](const std::string& fields) {
    return error_of([&] {
      check_files(read_protocol({folder.write("p.json", R"({"question": "?", )" + fields + "}")}));
    });
  };
  EXPECT_THAT(
      refusal(R"("kind": "depth", "conditions": [{"name": "a", "cues": "shadwo"}])"),
      HasSubstr(
          "entry 1 of 'conditions': 'cues': unknown method 'shadwo'; did you mean 'shadow'?"));
  EXPECT_THAT(
      refusal(R"("kind": "depth", "repetitons": 2, "conditions": [{"name": "a", "cues": "none"}])"),
      HasSubstr("did you mean 'repetitions'?"));
  EXPECT_THAT(refusal(R"("kind": "depth", "screen_width": 53)"), HasSubstr("needs a unit"));
  EXPECT_THAT(
      refusal(
          R"("kind": "depth", "conditions": [{"name": "a", "cues": "none"}, {"name": "A", "cues": "all"}])"),
      HasSubstr("used twice"));
  EXPECT_THAT(
      refusal(R"("kind": "real-or-virtual", "conditions": [{"name": "a", "real": "gone.jpg"}])"),
      HasSubstr("gone.jpg"));
  EXPECT_THAT(refusal(R"("version": 2)"), HasSubstr("later release"));
}

TEST(ResultsFiles, KeepNamesAsTextAndMendATornRow) {
  Folder folder;
  const Protocol protocol = read_protocol({"depth-estimation"});
  const std::string name = "=HYPERLINK(\"x\",1)";
  const std::string row = results_row(protocol, {name, 1}, 1, {}, {"7", "", 1.5});
  ResultsFile(folder.path("r.csv"), protocol, {}).add(row);
  const std::string whole = folder.read("r.csv");
  EXPECT_THAT(whole, HasSubstr(R"csv(,"'=HYPERLINK(""x"",1)",)csv"));
  for (const std::string& text : {whole + row.substr(0, 40), whole.substr(0, whole.size() - 1)}) {
    const ResultsFile results(folder.write("r.csv", text), protocol, {});
    EXPECT_EQ(folder.read("r.csv"), whole);
    EXPECT_EQ(results.answered_by(results.enrol(name, {})), (Outcomes{{1, false}}));
    EXPECT_EQ(results.enrol("other", {}).place, 2);
    EXPECT_THAT(error_of([&] { const ResultsFile second(folder.path("r.csv"), protocol, {}); }),
                HasSubstr("another run"));
  }
  EXPECT_THAT(
      error_of([&] { const ResultsFile other(folder.write("mine.csv", "a;b\n"), protocol, {}); }),
      HasSubstr("nothing is added"));
  EXPECT_EQ(folder.read("mine.csv"), "a;b\n");
}

TEST(ResultsFiles, NameTheVersionThatDrewEachRow) {
  Folder folder;
  const Protocol protocol = read_protocol({"depth-estimation"});
  const auto add_row = [&](const std::string& name, const std::string& participant) {
    ResultsFile results(folder.path(name), protocol, {});
    results.add(
        results_row(protocol, {participant, 2}, 1, {}, {"7", "shadow", 1.5}, results.columns()));
  };
  const auto versions_in = [&](const std::string& name) {
    return ResultsFile(folder.path(name), protocol, {}).drawn_by();
  };
  const auto notes_on = [&](const std::string& names) {
    const Outcome outcome = run_program(folder, "study analyze " + names);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  };
  add_row("new.csv", "Bo");
  EXPECT_THAT(folder.read("new.csv"), HasSubstr(",drawn_by,"));
  EXPECT_THAT(versions_in("new.csv"), testing::ElementsAre(version()));

  const std::string released = read_file(EPIPOLE_SOURCE_DIR "/tests/study/version-1.csv");
  const std::string old = fmt::format(
      "{}1,{},depth,Ann,1,4,main,,all,1,1,shadow,20.00,23,50,18,900,0,no,2026-01-31T12:00:00Z\n",
      released.substr(0, released.find('\n') + 1), protocol.name);
  folder.write("old.csv", old);
  EXPECT_THAT(versions_in("old.csv"), testing::ElementsAre("0.1.0"));
  EXPECT_THAT(notes_on("old.csv"), testing::Not(HasSubstr("different versions")));
  const std::string mixed = fmt::format("1 from 0.1.0, 1 from {}: ", version());
  EXPECT_THAT(notes_on("old.csv new.csv"), HasSubstr(mixed));

  add_row("old.csv", "Cy");
  EXPECT_THAT(folder.read("old.csv"), testing::StartsWith(old));
  EXPECT_THAT(versions_in("old.csv"), testing::ElementsAre("0.1.0", version()));
  EXPECT_THAT(notes_on("old.csv"), HasSubstr(mixed));
}

TEST(ResultsFiles, TellBuildsApartByTheirSourcesAndNotTheirCommits) {
  EXPECT_EQ(without_commit("0.2.0+g4dfb1da.s9f3a1b2c4d"), "0.2.0+s9f3a1b2c4d");
  EXPECT_EQ(without_commit("0.2.0+s9f3a1b2c4d"), "0.2.0+s9f3a1b2c4d");
  EXPECT_EQ(without_commit("0.1.0"), "0.1.0");
}

TEST(Protocols, NeverHaveTheirModelsAxisJudged) {
  Folder folder;
  folder.write("a.stl", "");
  folder.write("a.jpg", "");
  const auto axis_of = [&](const std::string& more) {
    const Protocol rating = read_protocol(
        {folder.write("rating.json", fmt::format(R"({{"kind": "rating", "reference": "none",
        "blocks": [{{"name": "b", "scene": "a.stl", "question": "?"{}}}],
        "conditions": [{{"name": "a", "cues": "none"}}]}})",
                                                 more))});
    const Protocol realism = read_protocol({folder.write(
        "realism.json", fmt::format(R"({{"kind": "real-or-virtual", "question": "?", "conditions":
        [{{"name": "a", "composite": {{"model": "a.stl", "footage": "a.jpg"{}}}}}]}})",
                                    more))});
    return rating.blocks[0].scene.up + realism.conditions[0].composite->scene.up;
  };
  EXPECT_EQ(axis_of(""), "yy");
  EXPECT_EQ(axis_of(R"(, "up": "auto")"), "yy");
  EXPECT_EQ(axis_of(R"(, "up": "z")"), "zz");
}

TEST(Simulation, MarksAllThatItWrites) {
  const Folder folder;
  for (const Preset& preset : presets()) {
    EXPECT_THAT(run_program(folder, fmt::format("study simulate {0} -o {0}.csv", preset.name)).out,
                HasSubstr("SIMULATED"));
    EXPECT_THAT(run_program(folder, fmt::format("study analyze {}.csv -o r.html", preset.name)).out,
                HasSubstr("SIMULATED"));
    EXPECT_THAT(folder.read("r.html"), HasSubstr("no evidence about people"));
  }
  EXPECT_THAT(run_program(folder, "study simulate rating -o rating.csv").err,
              HasSubstr("never overwritten"));
}

// Ratings with a deviation of 12 differ by one of 12 * sqrt(2), so this gap is half of that.
// Cohen's tables give a paired test 34 participants for a power of 0.8.
TEST(Simulation, FindsTheTextbookPower) {
  Folder folder;
  const auto simulate = [&](double gap) {
    const std::string text = fmt::format(
        R"({{"kind": "rating", "reference": "none", "blocks": [{{"name": "b", "scene": "objects", "question": "?"}}],
        "conditions": [{{"name": "a", "cues": "none", "expected": 45}}, {{"name": "b", "cues": "all", "expected": {}}}]}})",
        45 + gap);
    return run(SimulationJob{.protocol = {folder.write("p.json", text)}, .participants = 34})
        .estimates.at(0);
  };
  const PowerEstimate medium = simulate(6 * std::numbers::sqrt2);
  EXPECT_NEAR(medium.power, 0.8, 0.06);
  EXPECT_NEAR(medium.participants.value_or(0), 34, 4);
  EXPECT_NEAR(simulate(0).power, 0.05, 0.03);
  EXPECT_EQ(simulate(0).participants, std::nullopt);
}

}  // namespace
}  // namespace epipole::test
