#include "pipeline/frame_pipeline.h"
#include "support/support.h"

namespace epipole::test {
namespace {

using cues::Method;

// A machine on which the bare frame takes 10 ms and every other method 5, times its load.
class LoadedMachine {
 public:
  explicit LoadedMachine(double target) : target_(target) { choose(); }

  // Returns how often the plan changed.
  int run(int frames, const std::function<double(int)>& load_at) {
    int changes = 0;
    for (int frame = 0; frame < frames; ++frame) {
      load_ = load_at(frame);
      if (!book_.note(plan_.methods, milliseconds(plan_), target_)) continue;
      const cues::MethodSet before = plan_.methods;
      choose();
      changes += plan_.methods != before ? 1 : 0;
    }
    return changes;
  }

  [[nodiscard]] std::size_t methods() const { return plan_.methods.count(); }
  [[nodiscard]] int trials() const { return trials_; }

 private:
  [[nodiscard]] double milliseconds(const cues::Plan& plan) const {
    return load_ * (10 + 5 * static_cast<double>(plan.methods.count()));
  }

  void choose() {
    const auto draw = [&](const cues::Plan& plan, int) {
      ++trials_;
      return milliseconds(plan);
    };
    plan_ = {};
    for (std::size_t method = index_of(Method::ground); method < index_of(Method::rocking);
         ++method) {
      if (book_.estimate({cues::MethodSet(plan_.methods).set(method)}, draw) <= target_)
        plan_.methods.set(method);
    }
  }

  double target_;
  double load_ = 1;
  int trials_ = 0;
  MethodCosts book_;
  cues::Plan plan_;
};

TEST(Load, ThePlanFollowsItWithoutNewTrials) {
  LoadedMachine machine(42);
  EXPECT_EQ(machine.methods(), 6);
  const int trials = machine.trials();
  EXPECT_EQ(machine.run(10, [](int) { return 2.0; }), 1);
  EXPECT_EQ(machine.methods(), 1);
  EXPECT_EQ(machine.run(200, [](int) { return 2.0; }), 0);
  EXPECT_EQ(machine.run(60, [](int) { return 0.9; }), 1);
  EXPECT_EQ(machine.methods(), 6);
  EXPECT_EQ(machine.trials(), trials);
}

TEST(Load, NoiseAndSingleSlowFramesChangeNextToNothing) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    Random random(seed);
    LoadedMachine machine(random.number(25, 60));
    EXPECT_LE(machine.run(
                  5000, [&](int frame) { return frame % 50 == 0 ? 5 : random.number(0.85, 1.15); }),
              1)
        << seed;
  }
}

TEST(Load, ALoadThatComesAndGoesStopsTheChanges) {
  LoadedMachine machine(42);
  const auto square_wave = [](int frame) { return frame / 50 % 2 == 0 ? 2.0 : 1.0; };
  EXPECT_LE(machine.run(300, square_wave), 3);
  EXPECT_EQ(machine.run(3000, square_wave), 0);
}

TEST(Coarsening, SettlesOnALevelThatIsQuickEnoughAndComesBack) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const double fixed = random.number(0, 15);
    double pixels = random.number(5, 1500);
    FrameBudget budget;
    const Pace pace{.may_coarsen = true, .usual_milliseconds = 50};
    const auto time = [&] {
      return fixed + pixels * std::array{1.0, 0.5, 0.125, 0.031, 0.008}[budget.coarseness(pace)];
    };
    const auto run = [&](int frames) {
      for (int i = 0; i < frames; ++i) budget.note({time() * random.number(0.97, 1.03)}, pace);
      return budget.coarseness(pace);
    };
    run(30);
    const int level = run(100);
    for (int i = 0; i < 50; ++i) ASSERT_GE(run(1), level) << seed;
    EXPECT_LT(time(), 62) << seed;
    EXPECT_TRUE(level == 0 || fixed + pixels > 58) << seed;
    pixels = 0;
    EXPECT_TRUE(run(30) == 0 || fixed > 14) << seed;
  }
}

TEST(Budget, GivesUpMethodsThenResolutionThenDraws) {
  FrameBudget budget;
  budget.set_rate(100, /*is_in_window=*/true);
  const Pace pace{.may_coarsen = true, .usual_milliseconds = 50};
  Frame frame = frame_of({{square()}, {square()}});
  frame.draws[1].priority = 0;
  const auto draw_slowly = [&](int count, bool can_drop_methods) {
    std::size_t dropped = 0;
    for (int i = 0; i < count; ++i) {
      Frame thinned = frame;
      dropped = budget.drop_draws(thinned, pace);
      budget.note({100, {}, can_drop_methods, dropped}, pace);
    }
    return dropped;
  };
  EXPECT_EQ(draw_slowly(10, true), 0);
  EXPECT_EQ(budget.take_load_change(), LoadChange::risen);
  EXPECT_EQ(budget.coarseness(pace), 0);
  EXPECT_EQ(draw_slowly(4, false), 0);
  EXPECT_EQ(budget.coarseness(pace), 4);
  EXPECT_EQ(draw_slowly(4, false), 1);
}

// Where a small white square's middle is, in heights of the picture from its middle, with y up.
glm::dvec2 place_seen(double z, const HeadOffset& head_offset) {
  Frame frame = frame_of({{square(0.05F, static_cast<float>(z)), unlit({1, 1, 1})}});
  frame.viewpoint = {{0, 0, 4}, {0, 0, 0}, {0, 1, 0}, glm::degrees(2 * std::atan(0.25))};
  const Display display("monitor", {{"size", "400x400"}});
  FramePipeline pipeline(display, {.background = {0, 0, 0, 1}}, {});
  pipeline.configure(display, {"none"}, {}, {.steers = true, .follows_face = true});
  pipeline.steer({.head = head_offset});
  const Image& picture = pipeline.render(frame).packed->pictures()[0];
  glm::dvec3 sum(0);
  for (int y = 0; y < 400; ++y) {
    for (int x = 0; x < 400; ++x)
      sum += glm::dvec3(x - 199.5, 199.5 - y, 200) * (1.0 * picture.at(x, y).g);
  }
  return glm::dvec2(sum) / sum.z;
}

TEST(Head, AsAWindowTheGlassStaysAndThingsLieOnTheLineFromTheEye) {
  for (const double distance : {1.0, 0.6}) {
    const glm::dvec3 eye = glm::dvec3(0.2, -0.1, 1) * (4 * distance);
    for (const double z : {0.0, -2.0, 1.0}) {
      const glm::dvec2 on_glass = glm::dvec2(eye) * (-z / (eye.z - z));
      EXPECT_LT(glm::distance(place_seen(z, {{0.2, -0.1}, distance}), on_glass), 0.005) << z;
    }
  }
}

TEST(Head, AsAnOffsetTheCameraSwingsByTwiceItsAngle) {
  const double angle = 2 * std::atan(0.1);
  const glm::dvec2 expected(2 * std::sin(angle) * 4 / (4 + 2 * std::cos(angle)), 0);
  EXPECT_LT(glm::distance(place_seen(-2, {{0.1, 0}, 1, true}), expected), 0.005);
}

TEST(Steering, ACoarseFrameHasFewerPixelsAndTheNextFineOneIsAsRenderGivesIt) {
  const Frame frame = frame_of_file("demo:shapes");
  const Display display("side-by-side", {{"size", "400x300"}});
  const CameraOptions camera{.position = {{5, 4, 3}}, .target = {{0, 0.5, 0}}};
  const CueOptions cues{"ground,shadow,fog"};
  FramePipeline pipeline(display, {}, {});
  pipeline.configure(display, cues, {}, {.steers = true});
  // No frame is quick enough for this, so each makes the next one a step coarser.
  pipeline.steer({.camera = camera, .pace = {.may_coarsen = true, .usual_milliseconds = 1e-9}});
  for (int i = 0; i < 3; ++i) pipeline.render(frame);
  EXPECT_EQ(pipeline.render(frame).packed->pictures()[0].size(), glm::ivec2(200, 75));
  pipeline.steer({.camera = camera, .pace = {.is_resting = true, .may_coarsen = true}});
  EXPECT_EQ(pipeline.render(frame).packed->pictures(),
            Pipeline(display, {.camera = camera, .cues = cues}).render(frame));
}

TEST(Steering, AFrameRateIsKeptFromCostsThatAreMeasuredOnce) {
  const Frame frame = frame_of_file("demo:shapes");
  const Display display("monitor", {{"size", "64x64"}});
  FramePipeline pipeline(display, {}, {});
  const auto advice_at = [&](double fps) {
    pipeline.configure(display, {.fps = fps}, {}, {.steers = true});
    return pipeline.advise(frame);
  };
  const Advice loose = advice_at(0.01);
  const MethodAdvice& shadow = loose.methods[index_of(Method::shadow)];
  ASSERT_TRUE(shadow.taken() && shadow.cost);
  EXPECT_TRUE(Choice{.advice = loose}.has_optional_methods());
  const Advice tight = advice_at(1e6);
  EXPECT_THAT(tight.taken_methods(),
              testing::ElementsAre("perspective", "texture", "mouse-motion"));
  EXPECT_EQ(tight.methods[index_of(Method::shadow)].cost, shadow.cost);
  EXPECT_FALSE(Choice{.advice = tight}.has_optional_methods());
}

}  // namespace
}  // namespace epipole::test
