#include <fmt/ranges.h>

#include <sstream>

#include "cues/priorities.h"
#include "platform/file.h"
#include "support/support.h"

namespace epipole::test {
namespace {

double evaluate(const fuzzy::RuleBase& rules, const std::vector<double>& inputs,
                std::size_t output = 0) {
  return fuzzy::defuzzify(rules.outputs[output], fuzzy::activate(rules, output, inputs));
}

std::vector<std::vector<double>> read_rows(const std::string& path) {
  std::vector<std::vector<double>> rows;
  std::istringstream lines(read_file(path));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::vector<double> row{std::istream_iterator<double>(words), {}};
    if (!row.empty()) rows.push_back(row);
  }
  return rows;
}

// Inputs a and b are their own degrees of truth.
std::string controller(std::string_view output, std::string_view rules) {
  return fmt::format(
      "FUNCTION_BLOCK test\nVAR_INPUT a, b : REAL; END_VAR\nVAR_OUTPUT out : REAL; END_VAR\n"
      "FUZZIFY a TERM on := (0, 0) (1, 1); END_FUZZIFY\nFUZZIFY b TERM on := (0, 0) (1, 1); "
      "END_FUZZIFY\n"
      "DEFUZZIFY out {} END_DEFUZZIFY\nRULEBLOCK rules\n{}\nEND_RULEBLOCK\nEND_FUNCTION_BLOCK\n",
      output, rules);
}

TEST(Fcl, OperatorsWeightsAndPrecedence) {
  const auto degree = [](std::string_view operators, std::string_view condition,
                         std::string_view weight = "") {
    const auto rules = fuzzy::parse_fcl(controller(
        "TERM t := 1;",
        fmt::format("{} RULE 1 : IF {} THEN out IS t {};", operators, condition, weight)));
    return fuzzy::activate(rules, 0, std::vector{0.8, 0.5}).at(0).degree;
  };
  EXPECT_DOUBLE_EQ(degree("AND : MIN;", "a IS on AND b IS on"), 0.5);
  EXPECT_DOUBLE_EQ(degree("and : prod;", "A is ON and b is on"), 0.4);
  EXPECT_NEAR(degree("AND : BDIF;", "a IS on AND b IS on"), 0.3, 1e-12);
  EXPECT_DOUBLE_EQ(degree("", "a IS on OR b IS on"), 0.8);
  EXPECT_DOUBLE_EQ(degree("AND : PROD;", "a IS on OR b IS on"), 0.9);
  EXPECT_DOUBLE_EQ(degree("OR : BSUM;", "a IS on OR b IS on"), 1);
  EXPECT_DOUBLE_EQ(degree("", "a IS on OR b IS on AND a IS NOT on"), 0.8);
  EXPECT_NEAR(degree("", "(a IS on OR b IS on) AND NOT (a IS on)"), 0.2, 1e-12);
  EXPECT_DOUBLE_EQ(degree("", "a IS on", "WITH 0.25"), 0.2);
}

TEST(Fcl, Defuzzifiers) {
  const auto result = [](std::string_view terms, std::string_view method, double a, double b) {
    return evaluate(fuzzy::parse_fcl(controller(
                        fmt::format("{} METHOD : {}; DEFAULT := -1;", terms, method),
                        "RULE 1 : IF a IS on THEN out IS p; RULE 2 : IF b IS on THEN out IS q;")),
                    {a, b});
  };
  const std::string_view ramps = "TERM p := (0, 0) (3, 1) (3, 0); TERM q := TRIAN 4 6 8;";
  EXPECT_NEAR(result(ramps, "COG", 1, 0), 2, 1e-12);
  EXPECT_NEAR(result(ramps, "COG", 1, 1), (1.5 * 2 + 2 * 6) / 3.5, 1e-12);
  EXPECT_NEAR(result(ramps, "COA", 1, 0), 3 / std::sqrt(2), 1e-12);
  EXPECT_NEAR(result(ramps, "LM", 0.2, 0.5), 5, 1e-9);
  EXPECT_NEAR(result(ramps, "RM", 0.2, 0.5), 7, 1e-9);
  EXPECT_EQ(result(ramps, "COG", 0, 0), -1);
  EXPECT_NEAR(result("TERM p := 10; TERM q := 20;", "COGS", 0.6, 0.2), 12.5, 1e-12);
  EXPECT_NEAR(result("TERM p := GAUSS 3 1; TERM q := GAUSS 7 1;", "COG", 0.5, 0.5), 5, 1e-6);
}

double gravity_by_sampling(const fuzzy::Variable& output, const std::array<double, 2>& degrees,
                           bool scales, std::string_view accumulation) {
  double area = 0;
  double moment = 0;
  for (int i = 0; i < 20'000; ++i) {
    const double x = (i + 0.5) / 2000;
    std::array<double, 2> parts{};
    for (std::size_t k = 0; k < 2; ++k) {
      const double degree = output.terms[k].degree(x);
      parts[k] = scales ? degree * degrees[k] : std::min(degree, degrees[k]);
    }
    const double sum = parts[0] + parts[1];
    const double y = accumulation == "MAX"    ? std::max(parts[0], parts[1])
                     : accumulation == "BSUM" ? std::min(sum, 1.0)
                                              : sum;
    area += y;
    moment += x * y;
  }
  return moment / area;
}

TEST(Fcl, TheCentreOfGravityIsExactForRandomPolylines) {
  Random random(11);
  for (int trial = 0; trial < 120; ++trial) {
    std::string terms = "RANGE := (0..10);";
    for (const char* name : {"p", "q"}) {
      terms += fmt::format(" TERM {} :=", name);
      for (int i = 0; i < 5; ++i)
        terms += fmt::format(" ({}, {})", 2 * i + random.number(0, 2), random.number(0, 1));
      terms += ";";
    }
    const std::string_view accumulation = std::array{"MAX", "BSUM", "NSUM"}[trial % 3];
    const bool scales = trial % 2 == 0;
    const auto rules = fuzzy::parse_fcl(
        controller(terms, fmt::format("ACT : {}; ACCU : {}; RULE 1 : IF a IS on THEN out IS p; "
                                      "RULE 2 : IF b IS on THEN out IS q;",
                                      scales ? "PROD" : "MIN", accumulation)));
    const std::array degrees{random.number(0.1, 1), random.number(0.1, 1)};
    EXPECT_NEAR(evaluate(rules, {degrees[0], degrees[1]}),
                gravity_by_sampling(rules.outputs[0], degrees, scales, accumulation), 1e-5);
  }
}

TEST(Fcl, AnErrorNamesItsLineAndColumn) {
  const auto fault = [](std::string_view rules, std::string_view terms = "TERM t := 1;") {
    return error_of([&] { fuzzy::parse_fcl(controller(terms, rules)); });
  };
  EXPECT_THAT(fault("RULE 1 : IF a IS no THEN out IS t;"),
              HasSubstr("line 8, column 18: unknown term 'no'"));
  EXPECT_THAT(fault("RULE 1 : IF c IS on THEN out IS t;"), HasSubstr("(known: a, b)"));
  EXPECT_THAT(fault("RULE 1 : IF a IS on THEN out t;"),
              HasSubstr("line 8, column 30: expected 'is', found 't'"));
  EXPECT_THAT(fault("RULE 1 : IF a IS on THEN out IS t WITH 1.5;"),
              HasSubstr("column 40: 1.5 is not from 0 to 1"));
  EXPECT_THAT(fault("\r\n\r\n(* open"),
              HasSubstr("line 10, column 1: this comment is never closed"));
  EXPECT_THAT(fault("", "TERM t := (2, 0) (1, 1);"), HasSubstr("line 6, column 25"));
  EXPECT_THAT(fault("RULE 1 : IF " + std::string(100'000, '(')), HasSubstr("more than 64"));
  // The line feed lies past the text's end.
  EXPECT_THAT(error_of([] { fuzzy::parse_fcl(std::string_view("\r\n").substr(0, 1)); }),
              HasSubstr("line 2, column 1"));
  const std::string whole = controller("TERM t := 1;", "RULE 1 : IF a IS on THEN out IS t;");
  for (std::size_t size = 0; size + 1 < whole.size(); ++size) {
    EXPECT_THAT(error_of([&] { fuzzy::parse_fcl(whole.substr(0, size)); }), HasSubstr("line "));
  }
}

TEST(Fcl, ReproducesThePublishedOutputs) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto rules_of = [](const std::string& name) {
    return fuzzy::parse_fcl(read_file(shared_file("fcl/" + name + ".fcl")));
  };
  const auto rows_of = [](const std::string& name) {
    return read_rows(shared_file("fcl/" + name + ".txt"));
  };
  // The published centres were sampled in 1,000 steps, and the junit files are rounded hundredths.
  for (const auto& [name, unit] : {std::pair{"tipper", 1.0}, {"junit_tipper", 100.0}}) {
    const auto rules = rules_of(name);
    ASSERT_GT(rows_of(name).size(), 50);
    for (const auto& row : rows_of(name))
      EXPECT_NEAR(evaluate(rules, {row[0] / unit, row[1] / unit}), row[2] / unit, 0.01) << name;
  }
  for (const std::string shape :
       {"gauss", "gbell", "sigmoid", "trape", "triang", "piecewise_linear", "singletons"}) {
    const auto terms = rules_of("junit_" + shape).inputs[0].terms;
    ASSERT_GT(rows_of("junit_" + shape).size(), 50);
    for (const auto& row : rows_of("junit_" + shape)) {
      for (std::size_t k = 0; k < 3; ++k)
        EXPECT_NEAR(100 * terms[k].degree(row[0] / 100), row[k + 1], 0.501) << shape << row[0];
    }
  }
  EXPECT_EQ(rules_of("robot").rules[0].conclusions[0].weight, 0.4610);
  EXPECT_EQ(rules_of("ip").rules.size(), 3);
  EXPECT_EQ(rules_of("tipper_with").rules[1].conclusions[0].weight, 0.5);
}

TEST(ThesisRules, GiveTheExpectedPriorities) {
  const std::map<std::string, std::array<double, 3>> table{
      {"linear_perspective", {0.84, 0.84, 0.67}},
      {"size_gradient", {0.84, 0.40, 0.40}},
      {"shadow", {0.84, 0.67, 0.67}},
      {"binocular_disparity", {0.67, 0.67, 0.84}},
      {"motion_parallax", {0.67, 0.40, 0.40}},
      {"shading", {0.67, 0.84, 0.40}},
      {"texture_gradient", {0.67, 0.67, 0.40}},
      {"kinetic_depth", {0.40, 0.67, 0.67}},
      {"motion_perspective", {0.40, 0.40, 0.40}}};
  for (std::size_t column = 0; column < 3; ++column) {
    for (const CueAdvice& cue : cue_priorities(
             {{std::array{"positions", "shape", "paths"}[column], 1}}, {5, 40}, {}, "thesis")) {
      EXPECT_NEAR(cue.priority, table.contains(cue.name) ? table.at(cue.name)[column] : 0.5, 0.01)
          << cue.name;
    }
  }
  EXPECT_EQ(fuzzy::parse_fcl(read_file(EPIPOLE_SOURCE_DIR "/data/rules/thesis.fcl")).rules.size(),
            106);
}

class AgainstFuzzylite : public testing::TestWithParam<std::string> {};

TEST_P(AgainstFuzzylite, AgreesOnAThousandInputs) {
  Random random(4);
  std::vector<std::vector<double>> inputs(1000);
  std::string text;
  for (auto& row : inputs) {
    for (int task = 0; task < 7; ++task)
      row.push_back(random.whole(0, 2) == 0 ? 0 : random.number(0, 1));
    const double near = std::exp(random.number(-2, 4.7));
    row.insert(row.end(), {near, near * random.number(1, 3), random.number(0, 1)});
    text += fmt::format("{}\n", fmt::join(row, " "));
  }
  Folder folder;
  ASSERT_EQ(
      run_shell(fmt::format(
          "fuzzylite -i '{}/data/rules/{}.fcl' -if fcl -o '{}' -of fld -d '{}' -decimals 6",
          EPIPOLE_SOURCE_DIR, GetParam(), folder.path("out.fld"), folder.write("in.fld", text))),
      0);
  const auto expected = read_rows(folder.path("out.fld"));
  ASSERT_EQ(expected.size(), inputs.size());

  const cues::CueRules rules(GetParam());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    cues::PerTask tasks{};
    std::copy_n(inputs[i].begin(), 7, tasks.begin());
    cues::PerCue suitability{};
    suitability.fill(inputs[i][9]);
    const auto ours = rules.prioritise(tasks, {inputs[i][7], inputs[i][8]}, suitability);
    ASSERT_EQ(expected[i].size(), 25);
    for (std::size_t cue = 0; cue < 15; ++cue)
      ASSERT_NEAR(ours[cue].priority, expected[i][10 + cue], 0.002) << i << " " << ours[cue].name;
  }
}

INSTANTIATE_TEST_SUITE_P(Rules, AgainstFuzzylite, testing::Values("thesis", "default"));

TEST(DefaultRules, EveryCueCanMatterAndAnIdleTaskHasNoSay) {
  std::map<std::string, double> highest;
  for (const std::string& task : cues::task_names()) {
    for (const CueAdvice& cue : cue_priorities({{task, 1}}, {0.3, 120}))
      highest[cue.name] = std::max(highest[cue.name], cue.priority);
  }
  EXPECT_THAT(highest, testing::Each(testing::Pair(testing::_, testing::Gt(0.55))));
  for (const CueAdvice& cue : cue_priorities({{"shape", 0}}, {1, 2}))
    EXPECT_THAT(cue.rules, testing::IsEmpty());
}

TEST(OwnRules, MayCoverSomeCuesAndMustNameRealOnes) {
  Folder folder;
  const auto with = [&](std::string_view cue) {
    return cue_priorities(
        {{"up", 1}}, {1, 2}, {},
        folder.write(
            "own.fcl",
            fmt::format("\xEF\xBB\xBF"
                        "function_block var_input Up : real; end_var var_output {0} : real; "
                        "end_var fuzzify up term yes := (0,0) (1,1); end_fuzzify\r\n"
                        "defuzzify {0} term high := 0.9; method : cogs; end_defuzzify ruleblock "
                        "rule 1 : if up is yes then {0} is high; end_ruleblock end_function_block",
                        cue)));
  };
  EXPECT_DOUBLE_EQ(with("Shadow")[5].priority, 0.9);
  EXPECT_EQ(with("shadow")[4].priority, 0);
  EXPECT_THAT(error_of([&] { with("shadows"); }),
              HasSubstr("own.fcl: line 1, column 56: unknown cue 'shadows'; did you mean 'shadow'? "
                        "(known: size_gradient,"));
}

}  // namespace
}  // namespace epipole::test
