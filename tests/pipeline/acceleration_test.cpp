#include "epipole/shapes.h"
#include "pipeline/budget/frame_budget.h"
#include "support/compare.h"
#include "support/support.h"
#include "traffic.h"

namespace epipole::test {
namespace {

constexpr Accelerations none{false, false, false};

const std::vector<Display>& displays() {
  static const std::vector<Display> list{
      Display("monitor", {{"size", "250x170"}}),
      Display("anaglyph", {{"size", "150x100"}}),
      Display("interleaved", {{"size", "150x100"}, {"region", "101x77+20+9"}}),
      Display("rgbd", {{"size", "150x100"}}),
      Display("lkg-portrait", {{"size", "60x80"}, {"grid", "3x2"}}),
      Display("lenticular-9", {{"size", "120x70"}}),
      Display("hogel", {{"size", "3x4"}, {"grid", "90x70"}})};
  return list;
}

// A large ground, partly behind the camera, with opaque, cut-out and clear things on it.
Frame yard(Random& random, bool lamp) {
  Texture holes{Image({2, 2}, {255, 255, 255, 255})};
  holes.image.at(0, 0) = {200, 90, 40, 0};
  std::vector<Part> parts{{shapes::torus(6, 6, 120, 80), {}, moved({0, -6.5, -6})}};
  parts[0].textures = {{Slot::colour, holes}};
  for (int i = 0; i < 24; ++i) {
    Part& part = parts.emplace_back(
        Part{i % 2 == 0 ? shapes::torus(0.2F, 0.08F, 40, 16) : shapes::cube(0.3F),
             {.colour = {random.point(0.5) + 0.5, 0.6}},
             moved(random.point(1) * glm::dvec3(4, 0.6, 3))});
    part.material.alpha_mode = static_cast<AlphaMode>(i % 3);
    if (i % 3 == 1) part.textures = {{Slot::colour, holes}};
  }
  Frame frame = frame_of(parts, {{.kind = lamp ? LightKind::point : LightKind::directional,
                                  .intensity = lamp ? 900.0F : 1,
                                  .position = {14, 25, 8},
                                  .direction = {-1, -1.2, -0.3}}});
  frame.draws[0].layer = Layer::background;
  frame.viewpoint = {{0.5, 2, 4.5}, {0, 0, 0}, {0, 1, 0}, 45};
  return frame;
}

void change_something(Random& random, Frame& frame) {
  const auto any = [&]() -> Draw& {
    return frame.draws[random.whole(1, static_cast<int>(frame.draws.size()) - 1)];
  };
  for (int i = 0; i < 2; ++i)
    any().world_from_mesh *= moved(random.point(0.3)) * rotated(20, random.point(1));
  const int kind = random.whole(0, 5);
  if (kind == 0) any().surface = any().surface;
  if (kind == 1) any().mesh = any().mesh;
  if (kind == 2) frame.draws.pop_back();
  if (kind != 3) return;
  Draw twin = any();
  twin.world_from_mesh = moved(random.point(1));
  frame.draws.push_back(twin);
}

// Returns the parts of the pixels and of the triangles that were still drawn.
glm::dvec2 expect_the_same_pictures(const Display& display, RenderOptions options, unsigned seed) {
  Random random(seed);
  Frame frame = yard(random, seed % 2 == 0);
  Pipeline quick(display, options);
  options.accelerations = none;
  Pipeline plain(display, options);
  std::array<glm::dvec2, 2> totals{};
  for (int step = 0; step < 7; ++step, change_something(random, frame)) {
    EXPECT_TRUE(quick.render(frame) == plain.render(frame)) << "seed " << seed << ", step " << step;
    totals[0] += glm::dvec2(quick.work().pixels, quick.work().triangles);
    totals[1] += glm::dvec2(plain.work().pixels, plain.work().triangles);
  }
  EXPECT_LT(totals[0].x, totals[1].x) << seed;
  EXPECT_LT(totals[0].y, totals[1].y) << seed;
  return totals[0] / totals[1];
}

TEST(Accelerations, CullingAndReuseLeaveEveryPictureUnchanged) {
  unsigned seed = 0;
  glm::dvec2 drawn{0};
  for (const Display& display : displays()) {
    for (const char* cues :
         {"none", "none,shadow,ambient-occlusion,fog", "none,shadow,halos,depth-of-field"}) {
      ++seed;
      drawn += expect_the_same_pictures(
          display, {.anti_aliasing = 1 + static_cast<int>(seed / 2 % 3), .cues = {cues}}, seed);
    }
  }
  EXPECT_LT(drawn.x / seed, 0.6);
  EXPECT_LT(drawn.y / seed, 0.6);
}

TEST(Accelerations, TheyHoldWhereViewsShareSurfaces) {
  // Sixteen views share only the material cache. Of forty-eight, most are reprojected.
  for (const char* grid : {"4x4", "8x6"}) {
    const Display quilt("lkg-portrait", {{"size", "60x40"}, {"grid", grid}});
    RenderOptions options{.cues = {"none,shadow,boundary-enhancement"}};
    expect_the_same_pictures(quilt, options, 31);

    Random random(31);
    const Frame frame = yard(random, false);
    Pipeline sharing(quilt, options);
    options.accelerations.sharing = false;
    EXPECT_FALSE(sharing.render(frame) == Pipeline(quilt, options).render(frame));
  }
}

TEST(Accelerations, TheyHoldOnEverySimdTarget) {
  for_each_simd_target([] {
    expect_the_same_pictures(displays().back(),
                             {.background = glm::vec4(0), .cues = {"none,shadow"}}, 99);
  });
}

TEST(Accelerations, AnUnchangedFrameIsNotDrawnAndAChangedRigIs) {
  Random random(1);
  Frame frame = yard(random, false);
  Pipeline pipeline(displays()[0]);
  const Image first = pipeline.render(frame).front();
  EXPECT_EQ(pipeline.work().pixels, 250 * 170);
  EXPECT_TRUE(pipeline.render(Frame(frame)).front() == first);
  EXPECT_EQ(pipeline.work().pixels + pipeline.work().triangles, 0);
  frame.viewpoint->position.x += 0.1;
  pipeline.render(frame);
  EXPECT_EQ(pipeline.work().pixels, 250 * 170);
}

TEST(Accelerations, LevelsOfDetailSaveTrianglesAndStayAbove40Decibels) {
  const Frame traffic = Traffic(300, 40).frame_at(1);
  const Frame hare = frame_of_file(bunny);
  for (const Frame* frame : {&traffic, &hare}) {
    for (const Display& display : {displays()[4], displays()[6]}) {
      Pipeline full(display);
      Pipeline simple(display, {.accelerations = {.levels_of_detail = true}});
      EXPECT_GT(reference::psnr(simple.render(*frame).front(), full.render(*frame).front()), 40);
      EXPECT_LT(simple.work().triangles, full.work().triangles * 0.8);
    }
  }
}

// Two coloured slopes with a wavy ridge. Mirroring leaves the second one's ridge at x = -0.
Mesh roof(float second_ridge) {
  constexpr std::uint32_t side = 33;
  Mesh mesh;
  for (const float sign : {1.0F, -1.0F}) {
    for (std::uint32_t i = 0; i < side * side; ++i) {
      const glm::vec2 at = glm::vec2(glm::uvec2(i % side, i / side)) / (side - 1.0F);
      const auto here = static_cast<std::uint32_t>(mesh.positions.size());
      mesh.positions.emplace_back(sign < 0 && at.x == 0 ? second_ridge : sign * at.x, at.y,
                                  0.01F * std::sin(9 * at.y) - at.x);
      mesh.colours.emplace_back(glm::vec3(0.5F + 0.1F * sign * at.y * at.y), 1);
      if (at.x == 0 || at.y == 0) continue;
      const auto [a, b] = sign > 0 ? std::pair(1U, side) : std::pair(side, 1U);
      mesh.indices.insert(mesh.indices.end(),
                          {here, here - a, here - a - b, here, here - a - b, here - b});
    }
  }
  return mesh;
}

TEST(Accelerations, LevelsOfDetailKeepASeamAtMinusZeroClosed) {
  const auto triangles = [](float second_ridge, bool is_coloured) {
    Mesh mesh = roof(second_ridge);
    if (!is_coloured) mesh.colours.clear();
    Pipeline simple(Display("monitor", {{"size", "16x16"}}),
                    {.cues = {.methods = "none"}, .accelerations = {.levels_of_detail = true}});
    simple.render(frame_of({{mesh}}));
    return simple.work().triangles;
  };
  for (const bool is_coloured : {true, false}) {
    EXPECT_LT(triangles(0.0F, is_coloured), 2000);
    EXPECT_EQ(triangles(-0.0F, is_coloured), triangles(0.0F, is_coloured));
  }
}

Frame ranked_frame() {
  Frame frame = frame_of(std::vector<Part>(8, {shapes::sphere(0.4F, 24)}));
  for (int i = 0; i < 8; ++i) {
    frame.draws[i].priority = std::array{30, 255, 10, 200, 10, 255, 0, 254}[i];
    frame.draws[i].world_from_mesh = moved({i, 0, 0});
  }
  return frame;
}

// A frame takes 10 ms for each draw, times `load`.
std::string govern(FrameBudget& budget, double load, int frames) {
  std::string kept;
  for (int i = 0; i < frames; ++i) {
    Frame frame = ranked_frame();
    budget.note({static_cast<double>(8 - budget.drop_draws(frame)) * 10 * load});
    kept.clear();
    for (const Draw& draw : frame.draws) kept += draw.mesh->indices.empty() ? '.' : '#';
  }
  return kept;
}

TEST(Priorities, TheLeastImportantGoFirstAndComeBack) {
  FrameBudget budget;
  budget.set_rate(10, /*is_in_window=*/false);
  EXPECT_EQ(govern(budget, 1, 5), "########");
  EXPECT_EQ(govern(budget, 9, 1), "########");
  EXPECT_EQ(govern(budget, 1, 5), "########");
  EXPECT_EQ(govern(budget, 1.4, 5), "####.#.#");
  EXPECT_EQ(govern(budget, 2.8, 5), ".#...#.#");
  EXPECT_EQ(govern(budget, 99, 9), ".#...#..");
  EXPECT_EQ(govern(budget, 1, 60), "########");
}

TEST(Priorities, AnImpossibleRateLeavesExactlyTheCriticalDraws) {
  const Frame frame = ranked_frame();
  const RenderOptions options{.camera = {.position = {{3.5, 0, 14}}, .target = {{3.5, 0, 0}}},
                              .cues = {"none"}};
  RenderOptions hurried = options;
  hurried.cues.fps = 1e6;
  hurried.accelerations.levels_of_detail = false;
  Pipeline pipeline(displays()[0], hurried);
  const Image picture = pipeline.render(frame).front();
  EXPECT_EQ(pipeline.work().dropped_draws, 6);
  const Image expected = render({{frame.draws[1], frame.draws[5]}}, displays()[0], options);
  EXPECT_GT(reference::psnr(picture, expected), 50);
}

TEST(Priorities, EveryMethodCopesWithDrawsLeftOut) {
  Frame frame = ranked_frame();
  Pipeline pipeline(displays()[0], {.cues = {.methods = "all", .fps = 1e6}});
  const Image first = pipeline.render(frame).front();
  frame.draws[1].world_from_mesh = moved({1, 1, 0});
  EXPECT_FALSE(pipeline.render(frame).front() == first);
  EXPECT_EQ(pipeline.work().dropped_draws, 6);
}

// A picture's background is written only where the last frame drew something.
TEST(Accelerations, NothingOfTheLastFrameStaysInTheBackground) {
  const auto frame_at = [](int step) {
    return frame_of({{shapes::cube(), {}, moved({0.7 - 0.7 * step, 0.3 * step, 0}, 0.3)},
                     {shapes::torus(), {}, moved({0, -0.2 * step, -0.3}, 0.5)}});
  };
  for (const char* cues : {"none", "boundary-enhancement", "halos", "depth-of-field"}) {
    for (const bool reuse : {false, true}) {
      const Display display("grid", {{"grid", "4x1"}, {"size", "60x40"}});
      const RenderOptions options{.cues = {cues}, .accelerations = {.reuse = reuse}};
      Pipeline playing(display, options);
      for (int step = 0; step < 4; ++step) {
        // Every depth method is planned for the first frame, but only this one is drawn.
        Pipeline fresh(display, options);
        fresh.advise(frame_at(0));
        EXPECT_TRUE(playing.render(frame_at(step), step < 2 ? 0 : 40) ==
                    fresh.render(frame_at(step), step < 2 ? 0 : 40))
            << cues << reuse << step;
      }
    }
  }
}

TEST(Accelerations, DrawsThatAreStagedInSlabsGiveTheSamePicture) {
  Random random(9);
  Frame frame = frame_of({{shapes::sphere(0.05F, 48)}});
  const Draw ball = frame.draws[0];
  while (frame.draws.size() * ball.mesh->positions.size() < 4'100'000)
    frame.draws.emplace_back(ball).world_from_mesh = moved(random.point(1));
  const Display display("grid", {{"grid", "2x2"}, {"size", "80x90"}});
  Pipeline in_slabs(display, {.cues = {"none"}});
  Pipeline at_once(display, {.cues = {"none"}, .accelerations = {.culling = false}});
  EXPECT_TRUE(in_slabs.render(frame) == at_once.render(frame));
  // The balls that reach into two slabs are staged twice.
  EXPECT_GT(in_slabs.work().triangles, at_once.work().triangles);
}

}  // namespace
}  // namespace epipole::test
