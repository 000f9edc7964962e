// These are the statistics of studies whose answers are choices of two.

#include <fmt/format.h>

#include "base/json.h"
#include "study/analysis/detection.h"
#include "study/analysis/responder.h"
#include "support/process.h"
#include "support/support.h"

namespace epipole::test {
namespace {

class Choices : public testing::Test {
 protected:
  Json analysed(const std::string& table, const std::string& options = "") {
    folder.write("t.csv", table);
    const Outcome outcome = run_program(folder, "study analyze t.csv --json" + options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Json::parse(outcome.out);
  }

  // `ours` must say what statsmodels makes of `table`, in all conditions but the real one.
  void expect_as_statsmodels(const Json& ours, const std::string& table, double tolerance) {
    Process python({"/usr/bin/python3", EPIPOLE_SOURCE_DIR "/tests/study/statsmodels_answers.py",
                    folder.write("theirs.csv", table)});
    ASSERT_EQ(python.wait(), 0) << python.err();
    const Json theirs = Json::parse(python.out());
    for (const Json& entry : ours["conditions"]) {
      if (entry["condition"] == "real") continue;
      const Json flat = theirs.at(entry["condition"]).flatten();
      for (const auto& [path, value] : flat.items())
        EXPECT_NEAR(entry.at(Json::json_pointer(path)), value,
                    tolerance * (1 + std::abs(value.get<double>())))
            << path;
    }
  }

  Folder folder;
};

std::string truth_and_answer(bool is_paired, bool is_real, std::size_t said) {
  if (is_paired) return std::array{"left,left", "left,right"}[said];
  return fmt::format("{},{}", is_real ? "real" : "virtual", std::array{"virtual", "real"}[said]);
}

TEST_F(Choices, SensitivitiesAgreeWithStatsmodels) {
  Random random(3);
  for (const bool is_paired : {false, true}) {
    std::string table = "participant,condition,true_value,answer\n";
    for (int who = 0; who < 19; ++who) {
      const double leaning = random.number(-0.2, 0.2);
      for (const auto& [name, share] : {std::pair{"real", 0.75}, {"good", 0.6}, {"poor", 0.3}}) {
        const bool is_real = share > 0.7;
        for (int i = (is_paired && is_real) || (who == 2 && share < 0.5) ? 0 : random.whole(1, 6);
             i > 0; --i) {
          const std::size_t said = random.number(0, 1) < share + leaning ? 1 : 0;
          table +=
              fmt::format("p{},{},{}\n", who, name, truth_and_answer(is_paired, is_real, said));
        }
      }
    }
    expect_as_statsmodels(analysed(table), table, 1e-6);
  }
}

TEST_F(Choices, WhatPassesBorgsTestMayStillBeToldApart) {
  const Json ours = analysed("condition,judged_real,total\nreal,98,100\nvirtual,27,100\n");
  EXPECT_EQ(ours["conditions"][1]["perceived_real"], true);
  EXPECT_EQ(ours["conditions"][1]["discrimination"]["verdict"], "told apart");
  const std::string text = run_program(folder, "study analyze t.csv").out;
  EXPECT_LT(text.find("told apart"), text.find("Borg's test"));
  std::string rows = "participant,condition,true_value,answer\n";
  for (int i = 0; i < 200; ++i)
    rows += fmt::format("p{0},{1},{1},{2}\n", i, i < 100 ? "real" : "virtual",
                        i < 98 || i >= 173 ? "real" : "virtual");
  expect_as_statsmodels(ours, rows, 1e-6);

  for (const auto& [counts, verdict] :
       {std::pair{"Real object,300,400\nb,290,400", "cannot be told"},
        {"control,9,16\nreal-time,9,16", "undecided"}}) {
    EXPECT_EQ(analysed(std::string("condition,judged_real,total\n") +
                       counts)["conditions"][1]["discrimination"]["verdict"],
              verdict);
  }
  const std::string unnamed = "condition,judged_real,total\na,90,100\nb,30,100\n";
  EXPECT_THAT(analysed(unnamed)["notes"].dump(), HasSubstr("--against"));
  EXPECT_EQ(analysed(unnamed, " --against a")["conditions"][1]["discrimination"]["control"], "a");
}

TEST_F(Choices, SomeoneWhoAlwaysSaysRealIsFlaggedAndCountsOnce) {
  std::string table = "participant,condition,true_value,answer\n";
  for (int i = 0; i < 20; ++i) table += "Ann,real,real,real\nAnn,cg,virtual,real\n";
  const Json alone = analysed(table);
  EXPECT_EQ(alone["constant_responders"][0]["participant"], "Ann");
  EXPECT_EQ(alone["conditions"][1]["perceived_real"], false);
  for (const char* name : {"Bo", "Cy", "Di", "Ed"})
    table += fmt::format("{0},real,real,real\n{0},cg,virtual,virtual\n", name);
  const Json five = analysed(table);
  EXPECT_EQ(five["constant_responders"].size(), 1);
  EXPECT_EQ(five["conditions"][1]["perceived_real"], false);
}

// Returns how often each test is significant in studies of 20 people who differ widely. The tests
// are for a difference, for equivalence, and Borg's.
glm::dvec3 significant_shares(double real_z, double virtual_z, int repetitions) {
  constexpr int studies = 2000;
  study::SeededRandom random{7};
  glm::dvec3 shares(0);
  for (int i = 0; i < studies; ++i) {
    std::array<study::Tally, 2> tallies;
    for (std::size_t who = 0; who < 20; ++who) {
      const double leaning = random.normal();
      for (std::size_t k = 0; k < 2; ++k) {
        // These three terms have a variance of 1 together, so the share has the z that was given.
        const double own = (k == 0 ? real_z : virtual_z) + 0.48 * leaning + 0.36 * random.normal();
        for (int trial = 0; trial < repetitions; ++trial)
          tallies[k].add(who, own + 0.8 * random.normal() > 0 ? 1 : 0);
      }
    }
    const study::Discrimination found = discriminate(tallies[1], tallies.data(), 0.5).value();
    shares += glm::dvec3(
        glm::lessThan(glm::dvec3(found.p, found.equivalence_p, binomial_test(tallies[1], {}).p),
                      glm::dvec3(0.05)));
  }
  return shares / double{studies};
}

TEST(FalseAlarms, ComeAtTheStatedRateHoweverOftenEachPersonAnswers) {
  for (const int repetitions : {1, 5, 20}) {
    const double difference = significant_shares(0.3, 0.3, repetitions).x;
    const double equivalence = significant_shares(0.5, 0, repetitions).y;
    // That z is a share of 0.19.
    const double binomial = significant_shares(0.5, -0.8779, repetitions).z;
    RecordProperty(std::to_string(repetitions),
                   fmt::format("{} {} {}", difference, equivalence, binomial));
    EXPECT_NEAR(difference, 0.05, 0.015) << repetitions;
    EXPECT_LT(equivalence, 0.065) << repetitions;
    EXPECT_GT(equivalence, repetitions == 20 ? 0.035 : -1);
    EXPECT_LT(binomial, 0.06) << repetitions;
  }
}

TEST_F(Choices, PsychometricFitsAgreeWithScipy) {
  Random random(5);
  std::string table = "participant,condition,level,correct\n";
  for (int who = 0; who < 4; ++who) {
    for (int i = 0; i < 240; ++i) {
      const double level = 0.5 * std::pow(1.6, i % 8);
      // This observer follows a Weibull function, and so not the one that is fitted.
      const double chance = 1 - 0.5 * std::exp(-std::pow(level / (2.5 + 0.5 * who), 1.8));
      table += fmt::format("p{},a,{},{:d}\n", who, level, random.number(0, 1) < chance);
    }
  }
  expect_as_statsmodels(analysed(table), table, 1e-3);
}

TEST(Thresholds, OfSimulatedObserversAreRecoveredOnStaircasesAndAtConstantLevels) {
  for (const bool is_constant : {false, true}) {
    study::Protocol protocol = study::read_protocol({"depth-threshold"});
    protocol.spread = 0;
    if (is_constant) protocol.levels.constant = {1, 1.8, 3, 5, 9};
    study::SeededRandom random{11};
    constexpr int people = 200;
    double sum = 0;
    double covered = 0;
    glm::dvec2 late(0);
    for (int place = 1; place <= people; ++place) {
      std::vector<study::Choice> choices;
      study::Responder(protocol, random)
          .take_part(place, [&](const study::Trial& trial, double value) {
            if (trial.is_practice || trial.condition != 1) return;
            choices.push_back({trial.level, value > 0});
            if (trial.repetition >= 25) late += glm::dvec2(value, 1);
          });
      const study::PsychometricFit fit = fit_psychometric(choices);
      sum += std::log(fit.threshold.value_or(50));
      covered += fit.interval.low < 3 && fit.interval.high > 3 ? 1 : 0;
    }
    RecordProperty(
        is_constant ? "constant" : "staircase",
        fmt::format("{} {} {}", std::exp(sum / people), covered / people, late.x / late.y));
    EXPECT_NEAR(std::exp(sum / people), 3, 0.25);
    EXPECT_NEAR(covered / people, 0.95, 0.045);
    // Three down and one up settle where the cube of the chance is a half.
    if (!is_constant) {
      EXPECT_NEAR(late.x / late.y, 0.794, 0.02);
    }
  }
}

TEST_F(Choices, EqualThresholdsDifferAtTheStatedRateAndOpenOnesAreNamed) {
  folder.write("p.json", R"({"kind": "threshold", "question": "?", "repetitions": 40,
      "conditions": [{"name": "a", "cues": "none", "expected": 4}, {"name": "b", "cues": "all", "expected": 4}]})");
  const Json simulated = Json::parse(run_program(folder, "study simulate p.json --json").out);
  EXPECT_NEAR(simulated["power"][0]["power"], 0.05, 0.03);
  const Json easy = analysed("Subject;Condition;Level;Correct\nA;x;1,5;yes\nA;x;3;Yes\n");
  EXPECT_TRUE(easy["conditions"][0]["threshold"].is_null());
  EXPECT_THAT(easy["notes"].dump(), HasSubstr("too easy or too hard"));
}

TEST_F(Choices, AReportOfEpipolesOwnTrialsSaysWhereTheyDepartFromThePaper) {
  run_program(folder, "study simulate side-by-side -o r.html");
  EXPECT_THAT(folder.read("r.html"), HasSubstr("the paper had both in one scene"));
  EXPECT_TRUE(
      analysed("participant,condition,true_value,answer\nA,x,left,left\n")["departures"].empty());
}

}  // namespace
}  // namespace epipole::test
