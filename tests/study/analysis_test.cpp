#include <fmt/format.h>

#include "base/json.h"
#include "epipole/study.h"
#include "study/analysis/statistics.h"
#include "support/process.h"
#include "support/support.h"

namespace epipole::test {
namespace {

using testing::Not;

const std::string estimates =
    "participant,condition,true_value,answer\n"
    "Ann,none,10,14.5\nAnn,auto,20,21\nBo,none,30,22.25\nBo,auto,40,38\nCy,none,5,15\nCy,auto,25,"
    "25.5\n";

study::Analysis analysis_of(const std::string& path, const std::string& output = "") {
  study::AnalysisJob job;
  job.inputs = {path};
  job.output = output;
  return run(job);
}

class Analysing : public testing::Test {
 protected:
  Json analysed(const std::string& table) {
    return Json::parse(as_json(analysis_of(folder.write("t.csv", table))));
  }
  std::string refusal(const std::string& table) {
    return error_of([&] { analysed(table); });
  }

  Folder folder;
};

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

TEST(Statistics, GivesThePapersCriticalCounts) {
  for (const auto& [total, critical] : {std::pair{15, 6}, {16, 7}, {30, 10}, {100, 27}})
    EXPECT_EQ(study::critical_count(total, 0.19, 0.05), critical);
  EXPECT_EQ(study::critical_count(1, 0.19, 0.05), std::nullopt);
  EXPECT_EQ(study::critical_count(2, 0.19, 0.05), 2);
}

TEST(Statistics, CorrectsByHolmsSteps) {
  EXPECT_THAT(study::holm({0.01, 0.04, 0.03, 0.005, 0.9}),
              testing::Pointwise(testing::DoubleNear(1e-12), {0.04, 0.09, 0.09, 0.025, 0.9}));
}

// Tables 1, 3, 4 and 5 of Borg, Paprocki and Madsen, with the conclusions of their text.
TEST_F(Analysing, ReachesTheConclusionsOfTheRealismPaper) {
  const std::vector<std::tuple<const char*, int, int, bool>> rows{
      {"noise aa", 5, 16, false}, {"aa", 4, 16, false},         {"noise", 5, 16, false},
      {"neither", 5, 16, false},  {"real 1", 9, 16, true},      {"highlight", 9, 16, true},
      {"matt", 3, 16, false},     {"real 3", 9, 16, true},      {"spot 461", 5, 16, false},
      {"spot 1028", 8, 16, true}, {"spot 52387", 11, 16, true}, {"spot real", 15, 16, true},
      {"room 461", 2, 16, false}, {"room 1028", 2, 16, false},  {"room 52387", 7, 16, true},
      {"room real", 9, 16, true}, {"diffuse", 6, 15, true},     {"specular", 0, 15, false}};
  std::string table = "condition,judged_real,total\n";
  for (const auto& [name, real, total, verdict] : rows)
    table += fmt::format("{},{},{}\n", name, real, total);
  folder.write("counts.csv", table);
  const Json conditions =
      Json::parse(run_program(folder, "study analyze counts.csv --json").out)["conditions"];
  ASSERT_EQ(conditions.size(), rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto& [name, real, total, verdict] = rows[i];
    EXPECT_EQ(conditions[i]["condition"], name);
    EXPECT_EQ(conditions[i]["critical"], total == 16 ? 7 : 6);
    EXPECT_EQ(conditions[i]["perceived_real"], verdict) << name;
  }
}

void expect_same_figures(const Json& ours, const Json& theirs) {
  const Json flat = theirs.flatten();
  for (const auto& [path, value] : flat.items())
    EXPECT_NEAR(ours.at(Json::json_pointer(path)), value, 1e-9) << path;
}

TEST_F(Analysing, AgreesWithScipy) {
  for (unsigned seed = 1; seed <= 3; ++seed) {
    Random random(seed);
    std::string table = "participant,condition,true_value,answer\n";
    for (int who = 0, people = random.whole(3, 30); who < people; ++who) {
      for (const auto& [name, reach] : {std::pair{"auto", 3}, {"none", 9}, {"all", 4}}) {
        // One has no answers in one condition, and all have different numbers of them.
        for (int i = who == 1 && reach == 9 ? 0 : random.whole(1, 5); i > 0; --i) {
          const double truth = random.number(0, 50);
          table +=
              fmt::format("p{},{},{},{}\n", who, name, truth, truth + random.number(-reach, reach));
        }
      }
    }
    const Json ours = analysed(table);
    Process python({"/usr/bin/python3", EPIPOLE_SOURCE_DIR "/tests/study/scipy_answers.py",
                    folder.path("t.csv")});
    ASSERT_EQ(python.wait(), 0) << python.err();
    const Json theirs = Json::parse(python.out());
    ASSERT_EQ(ours["conditions"].size(), 3);
    ASSERT_EQ(ours["comparisons"].size(), 2);
    for (const Json& entry : ours["conditions"])
      expect_same_figures(entry, theirs["conditions"].at(entry["condition"]));
    for (const Json& entry : ours["comparisons"])
      expect_same_figures(entry, theirs["comparisons"].at(entry["second"]));
    expect_same_figures(analysed("condition,judged_real,total\na,27,100")["conditions"][0],
                        theirs["binomial"]);
  }
}

TEST_F(Analysing, ReadsTablesAsSpreadsheetsSaveThem) {
  const Json clean = analysed(estimates);
  EXPECT_NEAR(clean["conditions"][0]["mean"], (4.5 + 7.75 + 10) / 3, 1e-12);
  const std::string european = replaced(replaced(estimates, ",", ";"), ".", ",");
  for (const std::string& table :
       {european, "\xEF\xBB\xBF" + replaced(european, "\n", "\r\n"),
        replaced(estimates, "\n", "\r"),
        "Depth study, spring\n\n" + replaced(estimates, "\n", "\n,,,\n\n"),
        "sep=;\nResults;;;\n" + european,
        replaced(replaced(estimates, "true_value,answer", "True Value,ANSWER (0-50)"), "Bo,auto",
                 "BO,Auto"),
        replaced(estimates, ",", "\t"), replaced(estimates, "14.5", "\"14,5\""),
        replaced(estimates, ",", " , "),
        replaced(estimates, "Cy,none", "participant,condition,true_value,answer\nCy,none")})
    EXPECT_EQ(analysed(table), clean) << table;
}

TEST_F(Analysing, ReadsAColumnForEachCondition) {
  const Json wide = analysed("Subject;none;auto\nAnn;40;70,5\nBo;55;80\nCy;;60\n");
  EXPECT_EQ(wide["conditions"][0]["mean"], 47.5);
  EXPECT_EQ(wide["comparisons"][0]["difference"], 27.75);
}

TEST_F(Analysing, ReportsMissingAnswersAndLeavesThemOut) {
  for (const char* gap : {"", "NA", "-"}) {
    const Json result = analysed(replaced(estimates, "14.5", gap));
    EXPECT_EQ(result["conditions"][0]["mean"], (7.75 + 10) / 2);
    EXPECT_EQ(result["conditions"][0]["missing"], 1);
    EXPECT_EQ(result["comparisons"][0]["pairs"], 2);
    EXPECT_THAT(result["notes"].dump(),
                HasSubstr("1 answer is missing and left out, the first on line 2"));
  }
  EXPECT_TRUE(analysed("condition,judged_real,total\na,,16\n")["conditions"][0]["perceived_real"]
                  .is_null());
}

TEST_F(Analysing, SaysWhyAFigureCannotBeGiven) {
  for (const auto& [rows, cause] :
       {std::pair{"A,x,5\nA,y,7\n", "too few participants"},
        {"A,x,0.1\nA,y,0.4\nB,x,0.4\nB,y,0.7\n", "no variance in the differences"},
        {"A,x,5\nB,x,5\n", "no variance between participants"}}) {
    const study::Analysis analysis =
        analysis_of(folder.write("t.csv", std::string("participant,condition,rating\n") + rows));
    EXPECT_THAT(as_text(analysis), HasSubstr(cause));
    EXPECT_THAT(as_text(analysis) + as_html(analysis),
                Not(testing::ContainsRegex("\\b(nan|inf)\\b")));
  }
}

TEST_F(Analysing, NamesWhatItCannotRead) {
  EXPECT_THAT(refusal(replaced(estimates, "14.5", "14,5")),
              HasSubstr("line 2: it has 5 cells under 4 names"));
  EXPECT_THAT(refusal(replaced(estimates, "38", "3B")), HasSubstr("line 5: '3B' under 'answer'"));
  EXPECT_THAT(refusal(replaced(estimates, "Bo,auto,40", "Bo,auto,")),
              HasSubstr("line 5: the true value is missing"));
  EXPECT_THAT(refusal("participant,condition,answer,phase\nA,x,5,pilot\n"),
              HasSubstr("the phase 'pilot'"));
  EXPECT_THAT(refusal("participant,condition,response,rating\nA,x,800,5\n"),
              HasSubstr("could be the answer"));
  EXPECT_THAT(refusal("participant,condition,target_depth,estimate\nA,x,8,5\n"),
              HasSubstr("name it 'true_value'"));
  EXPECT_THAT(refusal("participant,condition,truth,answer\nA,x,real,real\nB,x,virtual,real\n"),
              HasSubstr("both real and virtual"));
  EXPECT_THAT(refusal("condition,judged_real,total\na,1,16\nTotal,1,16\n"), HasSubstr("summary"));
  EXPECT_THAT(refusal("a,b\n1,2\n"), HasSubstr("no row names the columns"));
  EXPECT_THAT(refusal("condition,judged_real,total\na,17,16\n"), HasSubstr("17 of 16 is no count"));
  EXPECT_THAT(refusal("participant,condition,trial,answer\nA,x,1,5\nA,x,1,5\n"),
              HasSubstr("read before"));
  EXPECT_THAT(refusal("participant,condition,answer,simulated\nA,x,5,yes\nB,x,5,no\n"),
              HasSubstr("simulated rows"));
}

TEST_F(Analysing, CountsChoicesOfTheVirtualSide) {
  const Json result = analysed(
      "participant,condition,true_value,answer\nA,x,left,Right\nB,x,left,left\nC,x,right,L\n");
  EXPECT_EQ(result["conditions"][0]["judged_real"], 2);
}

TEST_F(Analysing, ReadsResultsOfVersion1) {
  const study::Analysis analysis = analysis_of(EPIPOLE_SOURCE_DIR "/tests/study/version-1.csv");
  ASSERT_EQ(analysis.blocks.size(), 1);
  const study::ConditionResult& first = analysis.blocks[0].conditions.at(0);
  EXPECT_EQ(first.answers, 2);
  EXPECT_NEAR(first.rms_percent.value_or(0), 100 * std::sqrt((9 + 16) / 2.0) / 50, 1e-9);
}

TEST_F(Analysing, WritesAReportThatABrowserShowsAsText) {
  const std::string name = "<script>document.title='x'</script>";
  const std::string page = folder.path("report.html");
  analysis_of(folder.write("t.csv", replaced(estimates, "none", name)), page);
  std::vector<std::string> words{"chromium",
                                 "--headless",
                                 "--disable-gpu",
                                 "--disable-quic",
                                 "--no-first-run",
                                 "--disable-background-networking",
                                 "--disable-component-update",
                                 "--disable-sync",
                                 "--user-data-dir=" + folder.path("profile"),
                                 "--dump-dom",
                                 "file://" + page};
  if (geteuid() == 0) words.emplace_back("--no-sandbox");
  Process browser(words);
  ASSERT_EQ(browser.wait(), 0) << browser.err();
  const std::string shown = browser.out();
  EXPECT_THAT(shown, HasSubstr("<title>Results</title>"));
  EXPECT_THAT(shown, HasSubstr("<td>&lt;script&gt;document.title='x'&lt;/script&gt;</td><td>3</"
                               "td><td>3</td><td>7.42</td>"));
  EXPECT_THAT(shown, HasSubstr("aria-label=\"Reliability\""));
  EXPECT_THAT(shown, Not(testing::ContainsRegex("<script|src=|href=")));
}

}  // namespace
}  // namespace epipole::test
