#include "pipeline/steered_engine.h"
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
  CostBook book_;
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

// Where a small white square's middle is, in heights of the picture from its middle, with y up.
glm::dvec2 place_seen(double z, const Sway& sway) {
  Frame frame = frame_of({{square(0.05F, static_cast<float>(z)), unlit({1, 1, 1})}});
  frame.viewpoint = {{0, 0, 4}, {0, 0, 0}, {0, 1, 0}, glm::degrees(2 * std::atan(0.25))};
  const Display display("monitor", {{"size", "400x400"}});
  SteeredEngine engine(display, {.background = {0, 0, 0, 1}}, {});
  engine.steer(display, {"none"}, {}, true);
  const Image& picture = engine.paint(frame, 0, {sway}).painter->pictures()[0];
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
  SteeredEngine engine(display, {}, {});
  engine.steer(display, cues, {}, false);
  engine.aim(camera, false);
  EXPECT_EQ(engine.paint(frame, 0, {.coarseness = 3}).painter->pictures()[0].size(),
            glm::ivec2(200, 75));
  engine.aim(camera, true);
  EXPECT_EQ(engine.paint(frame, 0, {}).painter->pictures(),
            Pipeline(display, {.camera = camera, .cues = cues}).render(frame));
}

TEST(Steering, AFrameRateIsKeptFromCostsThatAreMeasuredOnce) {
  const Frame frame = frame_of_file("demo:shapes");
  const Display display("monitor", {{"size", "64x64"}});
  SteeredEngine engine(display, {}, {});
  const auto advice_at = [&](double fps) {
    engine.steer(display, {.fps = fps}, {}, false);
    return engine.advise(frame);
  };
  const Advice loose = advice_at(0.01);
  const MethodAdvice& shadow = loose.methods[index_of(Method::shadow)];
  ASSERT_TRUE(shadow.taken() && shadow.cost);
  EXPECT_TRUE(engine.can_shed_methods());
  const Advice tight = advice_at(1e6);
  EXPECT_THAT(tight.taken_methods(),
              testing::ElementsAre("perspective", "texture", "mouse-motion"));
  EXPECT_EQ(tight.methods[index_of(Method::shadow)].cost, shadow.cost);
  EXPECT_FALSE(engine.can_shed_methods());
}

}  // namespace
}  // namespace epipole::test
