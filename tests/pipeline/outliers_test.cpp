#include "base/geometry.h"
#include "epipole/shapes.h"
#include "pipeline/steps/framed_points.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

Mesh cloud_in_cube(int count, Random& random) {
  Mesh cloud{.primitive = Primitive::points};
  for (int i = 0; i < count; ++i) cloud.positions.emplace_back(random.point(1));
  return cloud;
}

std::size_t outliers_in(const std::vector<Part>& parts) {
  const Frame frame = frame_of(parts);
  const FramedPoints framed(frame, false);
  return framed.outliers() ? framed.outliers()->count : 0;
}

TEST(Outliers, AreCountedAndLeaveThePictureOfTheRest) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const int count = std::array{30, 500, 12'000}[seed % 3];
    Mesh cloud = cloud_in_cube(count, random);
    EXPECT_EQ(outliers_in({{cloud}}), 0);
    const Box expected = FramedPoints(frame_of({{cloud}}), false).bounds();
    const int strays = random.whole(1, 1 + count / 100);
    for (int i = 0; i < strays; ++i)
      cloud.positions.emplace_back(glm::normalize(random.point(1)) *
                                   std::pow(10, random.number(2, 9)));
    EXPECT_EQ(outliers_in({{cloud}}), strays) << seed;
    EXPECT_LT(
        glm::distance(FramedPoints(frame_of({{cloud}}), false).bounds().size(), expected.size()),
        0.05);
  }
}

TEST(Outliers, MayBeOneLostFixManyTimesOver) {
  Random random(1);
  Mesh cloud = cloud_in_cube(60, random);
  cloud.positions.resize(80, {-500'000, -5'400'000, 0});
  EXPECT_EQ(outliers_in({{cloud}}), 20);
}

TEST(Outliers, AreNeverPartsThatWouldShow) {
  const Mesh ball = shapes::sphere();
  const Mesh sliver{.positions = {{900, 0, 0}, {900.01, 0, 0}, {900, 0.01, 0}}};
  const Mesh spike{.positions = {{0, 0, 0}, {0.1, 0, 0}, {900, 900, 0}}};
  EXPECT_EQ(outliers_in({{ball}, {sliver}}), 1);
  EXPECT_EQ(outliers_in({{ball}, {spike}}), 1);
  // A wide floor, a far box of the ball's own size, and a long axis.
  EXPECT_EQ(outliers_in({{ball}, {square(100)}}), 0);
  EXPECT_EQ(outliers_in({{ball}, {square(1, 500)}}), 0);
  EXPECT_EQ(outliers_in(
                {{ball}, {{.positions = {{0, 0, 0}, {99, 0, 0}}, .primitive = Primitive::lines}}}),
            0);
}

TEST(Outliers, ChangeNeitherPropsNorShadowsAndCanBeFramed) {
  const Mesh sliver{.positions = {{900, -900, 0}, {900.01, -900, 0}, {900, -899.99, 0}}};
  const Frame frame = frame_of({{shapes::sphere()}, {sliver}});
  const Display display("monitor", {{"size", "96x96"}});
  RenderOptions options{.cues = {"ground,shadow"}};
  const Image expected = Pipeline(display, options).render(frame_of({{shapes::sphere()}})).front();
  std::string warnings;
  const Warn warn = [&](const std::string& text) { warnings += text; };
  EXPECT_GT(reference::psnr(Pipeline(display, options, warn).render(frame).front(), expected), 35);
  EXPECT_THAT(warnings, HasSubstr("1 triangle is far"));
  options.camera.frames_outliers = true;
  EXPECT_LT(reference::psnr(Pipeline(display, options).render(frame).front(), expected), 20);
}

TEST(Outliers, DoNotThickenAGraphsEdges) {
  Random random(1);
  Mesh edges = cloud_in_cube(200, random);
  edges.primitive = Primitive::lines;
  const float radius = frame_of({{edges}}).draws.at(0).mesh->radius;
  edges.positions.insert(edges.positions.end(), {{5000, 0, 0}, {5001, 0, 0}});
  EXPECT_NEAR(frame_of({{edges}}).draws.at(0).mesh->radius, radius, 0.1 * radius);
}

}  // namespace
}  // namespace epipole::test
