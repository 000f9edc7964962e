#include <fmt/format.h>

#include "cues/selection.h"

#include <set>

#include "cues/knapsack.h"
#include "epipole/shapes.h"
#include "support/support.h"

namespace epipole::test {
namespace {

using namespace cues;
using testing::Contains;
using testing::ElementsAre;
using testing::Not;

double brute_force(std::span<const std::vector<Item>> groups, double room) {
  if (groups.empty()) return 0;
  double best = brute_force(groups.subspan(1), room);
  for (const Item& item : groups[0]) {
    if (item.cost <= room)
      best = std::max(best, item.profit + brute_force(groups.subspan(1), room - item.cost));
  }
  return best;
}

TEST(Knapsack, EqualsBruteForce) {
  Random random(2);
  for (int trial = 0; trial < 400; ++trial) {
    std::vector<Item> items;
    std::vector<std::vector<Item>> groups;
    for (std::size_t i = 0; i < 13; ++i) {
      if (i == 0 || random.whole(0, 3) > 0) groups.emplace_back();
      const double cost = trial % 2 == 0 ? random.number(0, 9) : random.whole(0, 9);
      groups.back().push_back(items.emplace_back(Item{i, random.number(0, 2), cost}));
    }
    const double capacity = random.whole(0, 40);
    const Load load = pack_knapsack(groups, capacity);
    Item sum;
    for (const Item& item : items) {
      if (load.items[item.index]) sum = {0, sum.profit + item.profit, sum.cost + item.cost};
    }
    EXPECT_NEAR(sum.profit, brute_force(groups, capacity), 1e-9);
    EXPECT_LE(sum.cost, capacity);
  }
}

class Selecting : public testing::Test {
 protected:
  // A frame takes 10 ms and the methods' costs, raised to `power` so that they need not add up.
  [[nodiscard]] double time_of(const MethodSet& set) const {
    double sum = 0;
    for (std::size_t i = 0; i < method_count; ++i) sum += set[i] ? costs[i] : 0;
    return 10 + std::pow(sum, power);
  }

  [[nodiscard]] Selection select(const std::string& list, double target,
                                 std::uint32_t seed = 0) const {
    return select_methods(
        {table, parse_request(list), profits, {}, seed, target, [&](const MethodSet& set) {
           return time_of(set);
         }});
  }

  void randomise(Random& random) {
    for (std::size_t i = 3; i < method_count; ++i) {
      profits[i] = std::max(random.number(-0.5, 1), 0.0);
      costs[i] = random.number(0.1, 6);
    }
  }

  MethodTable table = read_method_table("");
  PerMethod<double> profits{};
  PerMethod<double> costs{};
  double power = 1;
};

TEST_F(Selecting, NoPlanPassesItsBudgetAndNothingThatFitsIsLeft) {
  Random random(8);
  for (int trial = 0; trial < 300; ++trial) {
    randomise(random);
    power = std::array{1.0, 1.3, 0.8}[trial % 3];
    const double target = random.number(10, 35);
    const Selection plan = select("auto", target);
    EXPECT_LE(time_of(plan.taken), target);
    EXPECT_LE(plan.budget->passes, 3);
    EXPECT_LE(time_of(select("random-within-budget", target, trial).taken), target);
    for (std::size_t i = 0; i < method_count && power == 1; ++i) {
      if (plan.methods[i].verdict != Verdict::too_costly) continue;
      MethodSet more = MethodSet(plan.taken).set(i);
      if (table.methods[i].helpers.any() && (table.methods[i].helpers & more).none())
        more.set(index_of(Method::ground));
      EXPECT_GT(time_of(more), target);
    }
  }
}

TEST_F(Selecting, AHelpersCostCountsBeforeChoosing) {
  profits[Method::shadow] = 1;
  profits[Method::gooch] = 0.5;
  costs[Method::shadow] = costs[Method::gooch] = 2;
  costs[Method::ground] = 3;
  costs[Method::room] = 4;
  EXPECT_EQ(select("auto", 14).methods[index_of(Method::shadow)].verdict, Verdict::too_costly);
  EXPECT_TRUE(has(select("auto", 14).taken, Method::gooch));
  const Selection roomier = select("auto", 15.5);
  EXPECT_TRUE(has(roomier.taken, Method::shadow));
  EXPECT_EQ(roomier.methods[index_of(Method::ground)].verdict, Verdict::helper);
  EXPECT_FALSE(has(roomier.taken, Method::gooch));
}

TEST_F(Selecting, CoveredAndConflictingMethodsAreLeft) {
  profits[Method::depth_of_field] = profits[Method::fog] = 1;
  profits[Method::exponential_fog] = 0.9;
  const Selection plan = select("auto", 0);
  EXPECT_EQ(plan.methods[index_of(Method::depth_of_field)].verdict, Verdict::redundant);
  EXPECT_EQ(plan.methods[index_of(Method::exponential_fog)].verdict, Verdict::redundant);
  EXPECT_TRUE(has(plan.taken, Method::fog));
  EXPECT_TRUE(has(select("auto,-multi-view", 0).taken, Method::depth_of_field));
  EXPECT_FALSE(plan.budget);
}

TEST_F(Selecting, RivalsAreSeededAndBasicsSurviveAnyBudget) {
  EXPECT_EQ(select("none", 0).taken, basic_methods);
  EXPECT_TRUE(select("all", 0).taken.all());
  EXPECT_EQ(select("random", 0, 5).taken, select("random", 0, 5).taken);
  EXPECT_NE(select("random", 0, 5).taken, select("random", 0, 6).taken);
  profits.fill(1);
  EXPECT_EQ(select("auto", 1).taken, basic_methods);
}

TEST(Profits, AreWeightedSumsOfTheCuesThatMatter) {
  std::vector<CueAdvice> cues(cue_count);
  cues[6].priority = 0.8;
  cues[2].priority = 0.6;
  EXPECT_DOUBLE_EQ(profits_of(read_method_table(""), cues)[Method::fog], 0.8 + 0.6 * 0.6);
  const std::string_view own =
      R"({"threshold": 0.7, "methods": {"Fog": {"provides": {"aerial_perspective": 0.5}}}})";
  EXPECT_DOUBLE_EQ(
      profits_of(read_method_table(Folder().write("own.json", own)), cues)[Method::fog], 0.4);
}

std::vector<std::string> plan_for(const Frame& frame, const RenderOptions& options = {},
                                  const char* display = "monitor") {
  return Pipeline(Display(display), options).advise(frame).taken_methods();
}

TEST(Plans, DifferByTaskAndAreNeverEverything) {
  const Frame frame = frame_of_file("demo:shapes");
  std::map<std::string, std::vector<std::string>> plans;
  std::set<std::vector<std::string>> distinct;
  for (const std::string& task : task_names()) {
    distinct.insert(plans[task] = plan_for(frame, {.cues = {.tasks = {{task, 1}}}}));
    EXPECT_LT(plans[task].size(), plan_for(frame, {.cues = {"all"}}).size() * 2 / 3);
  }
  EXPECT_GE(distinct.size(), 6);
  EXPECT_THAT(plans["positions"],
              testing::IsSupersetOf({"ground", "chequer", "shadow", "drop-lines"}));
  EXPECT_THAT(plans["shape"], testing::IsSupersetOf({"ambient-occlusion", "boundary-enhancement"}));
  EXPECT_THAT(plans["points"],
              ElementsAre("perspective", "texture", "proximity-luminance", "halos"));
  EXPECT_THAT(plans["presence"], testing::IsSupersetOf({"room", "depth-of-field"}));
  // With no task named, the same methods come without the props that need one.
  std::erase(plans["positions"], "chequer");
  std::erase(plans["positions"], "drop-lines");
  EXPECT_EQ(plan_for(frame), plans["positions"]);
}

TEST(Plans, NeverGainAPropWhenAnotherIsTakenOut) {
  const Frame frame = frame_of_file("demo:shapes");
  const std::vector<std::string> props{"ground", "room", "chequer", "drop-lines",
                                       "reference-objects"};
  for (const std::string& task : task_names()) {
    for (const std::string list : {"auto", "shadow", "drop-lines"}) {
      const auto before = plan_for(frame, {.cues = {list, {{task, 1}}}});
      for (const std::string& removed : props) {
        const auto after =
            plan_for(frame, {.cues = {fmt::format("{},-{}", list, removed), {{task, 1}}}});
        for (const std::string& prop : props) {
          EXPECT_LE(std::ranges::count(after, prop),
                    prop == removed ? 0 : std::ranges::count(before, prop))
              << task << ": " << list << " without " << removed << " has " << prop;
        }
      }
    }
  }
  EXPECT_THAT(plan_for(frame, {.cues = {"auto,-ground", {{"positions", 1}}}}),
              Not(Contains("chequer")));
}

TEST(Plans, RespectWhatTheDisplayAndTheSceneAllow) {
  Frame clay = frame_of({{shapes::cube()}});
  EXPECT_THAT(plan_for(clay), testing::AllOf(Contains("gooch"), Contains("ground"),
                                             Not(Contains("bump")), Not(Contains("rocking"))));
  EXPECT_THAT(plan_for(clay, {.cues = {"all"}}),
              testing::AllOf(Not(Contains("multi-view")), Not(Contains("face-tracking"))));
  EXPECT_THAT(plan_for(clay, {}, "anaglyph"), Contains("multi-view"));
  EXPECT_THAT(plan_for(clay, {.cues = {.motion_frames = 9}}), Contains("rocking"));
  EXPECT_THAT(plan_for(clay, {.cues = {.tasks = {{"positions", 1}}, .interactive = true}}),
              testing::IsSupersetOf({"face-tracking", "mouse-motion"}));
  EXPECT_THAT(plan_for(clay, {.background = glm::vec4(0)}), Not(Contains("ground")));
  EXPECT_THAT(plan_for(clay, {.cues = {.tasks = {{"points", 1}}}}), Contains("perspective"));
  EXPECT_THAT(plan_for(frame_of({{shapes::cube(), {.colour = {1, 0, 0, 1}}}})),
              Not(Contains("gooch")));
  EXPECT_THAT(plan_for(frame_of_file("demo:terrain")), Not(Contains("ground")));
  clay.viewpoint = Viewpoint{.position = {0, 0.1, 0.3}};
  EXPECT_THAT(plan_for(clay),
              testing::AllOf(Not(Contains("ground")), Not(Contains("ambient-occlusion"))));
}

TEST(Analysis, ShadowsSuitLowObjectsUnderOneLightFromAbove) {
  const auto suitability = [](const Frame& frame, const char* task = "positions") {
    return Pipeline(Display(), {.cues = {.tasks = {{task, 1}}}}).advise(frame).cues[5].suitability;
  };
  std::vector<Part> parts(50);
  for (int i = 0; i < 50; ++i) parts[i] = {shapes::cube(), {}, moved({2 * i, i < 40 ? 0 : 60, 0})};
  EXPECT_DOUBLE_EQ(suitability(frame_of(parts)), 0.8);
  EXPECT_DOUBLE_EQ(suitability(frame_of(parts), "points"), 1 - 50 / 200.0);
  EXPECT_DOUBLE_EQ(suitability(frame_of({{shapes::cube()}}, {{}, {.direction = {1, -1, 0}}})), 0.5);
  EXPECT_LT(suitability(frame_of({{shapes::cube()}}, {{.direction = {0, 1, 0}}})), 0.4);
}

TEST(Analysis, TouchingPartsAreOneObjectAndGoochKeepsToThePlainOnes) {
  const Frame frame = frame_of({{shapes::cube(), {.colour = {0, 0, 1, 1}}},
                                {shapes::cube(), {}, moved({3, 0, 0})},
                                {shapes::cube(), {}, moved({0, 1, 0})}});
  const Advice advice = Pipeline(Display(), {.cues = {.tasks = {{"shape", 1}}}}).advise(frame);
  EXPECT_EQ(advice.objects, 2);
  EXPECT_THAT(advice.methods[index_of(Method::gooch)].objects, ElementsAre(1));
}

}  // namespace
}  // namespace epipole::test
