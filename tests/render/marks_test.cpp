// Points and lines. The answers come from rays and spheres, worked out here.

#include <glm/ext/matrix_transform.hpp>

#include "base/geometry.h"
#include "epipole/recording.h"
#include "epipole/shapes.h"
#include "scene/solids.h"
#include "support/compare.h"
#include "support/fans.h"
#include "support/support.h"

namespace epipole::test {
namespace {

Mesh random_balls(int count, double least, double most, unsigned seed) {
  Random random(seed);
  Mesh mesh{.primitive = Primitive::points};
  for (int i = 0; i < count; ++i) {
    mesh.positions.emplace_back(random.point(0.8));
    mesh.radii.push_back(static_cast<float>(random.number(least, most)));
    mesh.colours.emplace_back(random.point(0.45) + 0.5, 1);
  }
  return mesh;
}

Mesh zigzag() {
  Mesh mesh = random_balls(12, 0, 0, 5);
  return {.positions = mesh.positions,
          .colours = mesh.colours,
          .primitive = Primitive::lines,
          .radius = 0.03F};
}

// The z of the nearest ball on the ray through + lean * z, and that ball.
std::pair<double, int> cast(const Mesh& balls, glm::dvec2 through, glm::dvec2 lean) {
  std::pair<double, int> nearest{-infinity, -1};
  const glm::dvec3 way(lean, 1);
  for (int i = 0; i < std::ssize(balls.positions); ++i) {
    const glm::dvec3 from = glm::dvec3(through, 0) - glm::dvec3(balls.positions[i]);
    const double half = glm::dot(from, way) / glm::dot(way, way);
    const double square =
        half * half - (glm::dot(from, from) - std::pow(balls.radii[i], 2)) / glm::dot(way, way);
    if (square > 0) nearest = std::max(nearest, {std::sqrt(square) - half, i});
  }
  return nearest;
}

TEST(Balls, AreTrueSpheresInEveryView) {
  const Mesh balls = random_balls(40, 0.08, 0.3, 1);
  const Frame frame = frame_of({{balls, unlit({1, 1, 1})}});
  constexpr int side = 160;
  for (const double perspective : {0.0, 0.35}) {
    const ViewLine line{{.perspective = perspective}, 0.3F, {-0.5F, 0, 0.4F}};
    ViewImages views({side, side}, 3, ViewImages::Keeps::both);
    make_slice_renderer()->draw(frame, {{side, side}, {line}}, {}, views);
    int wrong = 0;
    for (int view = 0; view < 3; ++view) {
      for (int i = 0; i < side * side; ++i) {
        const glm::dvec2 through =
            ((glm::dvec2(i % side, i / side) + 0.5) * (2.0 / side) - 1.0) * glm::dvec2(1, -1);
        const auto [z, ball] =
            cast(balls, through, glm::dvec2(line.slopes[view], line.rise) - through * perspective);
        const float drawn = views.depths[view].pixels()[i];
        const bool is_right = ball < 0
                                  ? drawn == no_depth
                                  : std::abs(drawn - z) < 0.02 &&
                                        testing::Value(views.colours[view].pixels()[i],
                                                       IsNear(encoded(balls.colours[ball]), 1));
        wrong += is_right ? 0 : 1;
      }
    }
    EXPECT_LT(wrong, 0.01 * 3 * side * side) << perspective;
  }
}

TEST(Balls, AreShadedLikeASphereOfTriangles) {
  const Display display("monitor", {{"size", "200x200"}});
  const RenderOptions options{.camera = {.position = {{0, 1, 4}}, .target = glm::dvec3(0)}};
  EXPECT_GT(
      reference::psnr(
          render(
              frame_of(
                  {{{.positions = {{0.2, 0, 0}}, .primitive = Primitive::points, .radius = 0.5F}}}),
              display, options),
          render(frame_of({{shapes::sphere(), {}, moved({0.2, 0, 0})}}), display, options)),
      40);
}

TEST(Balls, AreNeverLostHoweverSmall) {
  Random random(2);
  for (int i = 0; i < 60; ++i) {
    const Mesh speck{
        .positions = {random.point(0.9)}, .primitive = Primitive::points, .radius = 1e-6F};
    const int samples = 1 + i % 3;
    double light = 0;
    const Image image = draw_flat(frame_of({{speck, unlit({1, 1, 1})}}), {.samples = samples});
    for (const Rgba8 pixel : image.pixels())
      light += std::pow((pixel.g / 255.0 + 0.055) / 1.055, 2.4) * (pixel.g > 0 ? 1 : 0);
    EXPECT_NEAR(light, 1, 0.03) << i;
  }
}

// Up to 0.8 pixel in radius a ball is a square of its area but at least a pixel, and then a disc.
Image small_balls_by_sample(const Mesh& balls, float slope, int side, int samples) {
  Image image(glm::ivec2(side * samples));
  for (int i = 0; i < std::ssize(image.pixels()); ++i) {
    const glm::vec2 at =
        (glm::vec2(i % image.width(), i / image.width()) + 0.5F) / static_cast<float>(samples);
    const float half = static_cast<float>(side) / 2;
    float nearest = no_depth;
    for (std::size_t k = 0; k < balls.positions.size(); ++k) {
      const glm::vec3 middle = balls.positions[k];
      const glm::vec2 offset =
          glm::abs((glm::vec2(middle.x - slope * middle.z, -middle.y) + 1.0F) * half - at);
      const float radius = balls.radii[k] * half;
      const bool covers = radius <= 0.8F
                              ? std::max(offset.x, offset.y) < std::max(0.886F * radius, 0.5F)
                              : glm::length(offset) < radius;
      if (!covers || middle.z < nearest) continue;
      nearest = middle.z;
      image.pixels()[i] = encoded(balls.colours[k]);
    }
  }
  return shrunk(image, samples);
}

// Some cross the ends of the rows, and a triangle comes before them in each band.
TEST(Balls, SmallOnesAreSquaresAndDiscs) {
  constexpr int side = 16;
  const Mesh balls = random_balls(120, 0.02, 0.24, 3);
  const Frame frame = frame_of({{balls, unlit({1, 1, 1})}, {square(9, -2), unlit({0, 0, 0})}});
  const ViewLine line{{}, 0, {-0.9F, -0.5F, -0.2F, 0, 0.1F, 0.3F, 0.6F, 0.9F}};
  for (int samples = 1; samples <= 4; ++samples) {
    std::vector<Image> expected;
    expected.reserve(line.slopes.size());
    for (const float slope : line.slopes)
      expected.push_back(small_balls_by_sample(balls, slope, side, samples));
    for_each_simd_target([&] {
      ViewImages views({side, side}, 8, ViewImages::Keeps::colour);
      make_slice_renderer()->draw(frame, {{side, side}, {line}}, {.samples = samples}, views);
      int wrong = 0;
      for (int i = 0; i < 8 * side * side; ++i) {
        const Rgba8 pixel = views.colours[i % 8].pixels()[i / 8];
        wrong += testing::Value(pixel, IsNear(expected[i % 8].pixels()[i / 8], 1)) ? 0 : 1;
      }
      // Two balls in a pixel may have one patch by chance.
      EXPECT_LE(wrong, 10) << samples;
    });
  }
}

TEST(Lines, AreRodsOfTheirRadius) {
  const Mesh line{
      .positions = {{-5, 0, 0}, {5, 0, 0}}, .primitive = Primitive::lines, .radius = 0.25F};
  const Image image =
      render(frame_of({{line, unlit({1, 1, 1})}}), Display("monitor", {{"size", "100x100"}}),
             {.camera = {.position = {{0, 0, 1}},
                         .target = glm::dvec3(0),
                         .view_angle = 90,
                         .orthographic = true}});
  int rows = 0;
  for (int y = 0; y < 100; ++y) rows += image.at(50, y).r > 180 ? 1 : 0;
  EXPECT_NEAR(rows, 25, 1);
}

TEST(Lines, StayRoundUnderAnUnevenScaleAndTakeNoTexture) {
  const Display display("monitor", {{"size", "100x100"}});
  const Mesh given{.positions = {{-1, 0, 1}, {0, 1, 0}, {0, 1, 0}, {1, -1, -1}},
                   .primitive = Primitive::lines,
                   .radius = 0.1F};
  Pipeline pipeline(display, {.camera = {.position = {{3, 4, 40}}, .target = glm::dvec3(0)},
                              .cues = {.methods = "none"}});
  Frame frame = frame_of({{given, {}, glm::dmat4(1), {{Slot::colour, plain_texture({0, 0, 90})}}}});
  for (const glm::dvec3 scale : {glm::dvec3(6, 1, 1), {1, 5, 2}, {4, 0, 1}, {400, 1, 1}}) {
    Mesh baked = given;
    for (glm::vec3& position : baked.positions) position *= glm::vec3(scale);
    frame.draws[0].world_from_mesh = glm::scale(glm::dmat4(1), scale);
    const Image picture = pipeline.render(frame).front();
    EXPECT_EQ(picture, pipeline.render(frame_of({{baked}})).front());
    EXPECT_GT(std::ranges::count_if(picture.pixels(), [](Rgba8 pixel) { return pixel.r > 100; }),
              20);
  }
}

TEST(Lines, MakePathsTheTaskUnlessTheyAreAFewLooseEdges) {
  const auto had_paths = [](float length, bool with_surface) {
    std::vector<Part> parts{
        {{.positions = {{0, 0, 0}, {length, 0, 0}}, .primitive = Primitive::lines}}};
    if (with_surface) parts.push_back({square()});
    Solids solids;
    solids.apply(frame_of(parts), 100, false);
    return solids.had_paths();
  };
  EXPECT_TRUE(had_paths(2, false));
  EXPECT_FALSE(had_paths(2, true));
  EXPECT_TRUE(had_paths(3, true));
}

TEST(Marks, TakeEveryDepthMethodAlikeOnBothRenderers) {
  const Display display("side-by-side", {{"size", "240x200"}});
  Mesh grey = random_balls(30, 0.05, 0.2, 3);
  grey.colours.clear();
  for (const Frame& frame :
       {frame_of({{grey}, {random_balls(500, 0.002, 0.02, 4)}}), frame_of({{zigzag()}})}) {
    const auto draw = [&](const std::string& methods, RendererKind renderer) {
      return Pipeline(display, {.cues = {methods}, .renderer = renderer}).render(frame).front();
    };
    const Image plain = draw("none", RendererKind::cpu);
    for (const char* method :
         {"-perspective", "ground", "room", "reference-objects", "fog", "exponential-fog",
          "proximity-luminance", "gooch", "bump", "shadow", "ambient-occlusion",
          "boundary-enhancement", "halos", "depth-of-field"}) {
      const Image image = draw(std::string("none,") + method, RendererKind::cpu);
      EXPECT_NE(image, plain) << method;
      EXPECT_GE(reference::psnr(image, draw(std::string("none,") + method, RendererKind::gpu)), 38)
          << method;
    }
  }
}

TEST(Marks, SetTheUsualTask) {
  const auto task_of = [](const Frame& frame) { return Pipeline(Display()).advise(frame).tasks; };
  EXPECT_EQ(task_of(frame_of({{random_balls(9, 0.1, 0.1, 1)}})), (TaskWeights{{"points", 1}}));
  EXPECT_EQ(task_of(frame_of({{random_balls(9, 0.1, 0.1, 1)}, {zigzag()}})),
            (TaskWeights{{"paths", 1}}));
}

TEST(Marks, AreFramedWithoutTheirStrays) {
  Mesh cloud{.positions = random_balls(20'000, 0, 0, 7).positions, .primitive = Primitive::points};
  cloud.positions[5] = {9000, 0, 0};
  Pipeline pipeline(Display("monitor", {{"size", "64x64"}}));
  pipeline.render(frame_of({{cloud}}));
  EXPECT_LT(glm::length(pipeline.framing().viewpoint.position), 10);
}

TEST(Marks, CrossTheWireAndRegionsUnchanged) {
  const Folder folder;
  const Frame frame = frame_of({{random_balls(2000, 0.001, 0.1, 6)}, {zigzag()}});
  Recorder(folder.path("a.eprec")).add(frame, 0);
  const Frame again = Recording(folder.path("a.eprec")).read(0).frame;
  EXPECT_EQ(again.point_count(), 2000);
  EXPECT_EQ(again.line_count(), 6);
  DisplaySettings settings{{"size", "90x120"}, {"grid", "3x2"}};
  const Image whole = Pipeline(Display("quilt", settings)).render(frame).front();
  settings["region"] = "101x77+53+81";
  const Image part = Pipeline(Display("quilt", settings)).render(again).front();
  for (int y = 0; y < 77; ++y)
    ASSERT_TRUE(std::equal(part.row(y), part.row(y) + 101, &whole.at(53, 81 + y))) << y;
}

TEST(Marks, AreCheckedAndMended) {
  Scene scene;
  EXPECT_THAT(error_of([&] {
                scene.cache(Mesh{.positions = {{0, 0, 0}}, .primitive = Primitive::lines});
              }),
              HasSubstr("whole lines"));
  EXPECT_THAT(
      error_of([&] {
        scene.cache(Mesh{.positions = {{0, 0, 0}}, .primitive = Primitive::points, .radius = -1});
      }),
      HasSubstr("radius"));
  const Frame frame = frame_of(
      {{{.positions = {{0, 0, 0}, {NAN, 0, 0}, {1, 0, 0}}, .primitive = Primitive::points}}});
  EXPECT_EQ(frame.point_count(), 2);
  EXPECT_GT(frame.draws[0].mesh->radius, 0);
}

TEST(Balls, ThatLieInOneAnotherShowInAFanAsInEachViewAlone) {
  Random random(6);
  Mesh atoms{.primitive = Primitive::points};
  for (int i = 0; i < 200; ++i) {
    atoms.positions.emplace_back(random.point(0.6));
    atoms.colours.emplace_back(random.point(0.5) + 0.5, 1);
    atoms.radii.push_back(static_cast<float>(random.number(0.06, 0.3)));
  }
  const Frame frame = frame_of({{atoms, unlit(glm::vec3(1))}});
  const Rig rig = fan(9, 0.5F, {90, 90}, 0.2, 0.3F);
  for_each_simd_target([&] {
    const auto together = views_of(frame, rig, {});
    for (std::size_t view = 0; view < together.size(); ++view) {
      Rig one = rig;
      one.lines[0].slopes = {rig.lines[0].slopes[view]};
      EXPECT_TRUE(together[view] == views_of(frame, one, {})[0]) << view;
    }
  });
}

}  // namespace
}  // namespace epipole::test
