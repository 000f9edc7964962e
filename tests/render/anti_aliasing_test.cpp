#include "epipole/shapes.h"
#include "render/common/patches.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

// Against the mean of N x N pixels of a picture that is N times as large and not smoothed.
TEST(AntiAliasing, EdgesAreThoseOfSupersampling) {
  const Frame frame = frame_of(
      {{shapes::gear(), {.colour = {1, 0.5F, 0, 1}, .roughness = 1}, rotated(50, {1, 0.3, 0})},
       {shapes::cube(), {.roughness = 1}, moved({0.4, 0.3, 0}, 0.6) * rotated(40, {1, 1, 0})},
       {square(0.4F, 0.8F), unlit({0, 0, 1}, 0.5F), rotated(20, {0, 0, 1})}},
      {{.direction = {-1, -2, -3}}});
  for (const int n : {2, 3, 4, 8}) {
    const Image mean = shrunk(draw_flat(frame, {}, 50 * n), n);
    for_each_simd_target(
        [&] { EXPECT_GT(reference::psnr(mean, draw_flat(frame, {.samples = n}, 50)), 48) << n; });
    EXPECT_LT(reference::psnr(mean, draw_flat(frame, {}, 50)), 36);
  }
}

TEST(AntiAliasing, ATransparentBackgroundGetsCoverageAsAlpha) {
  // The square's right edge halves a column of pixels.
  const Frame frame = frame_of({{square(), unlit({1, 0, 0}), moved({-1 + 1.0 / 32, 0, 0})}});
  const Image image = draw_flat(frame, {.samples = 2, .background = glm::vec4(0)});
  EXPECT_EQ(image.at(15, 9), (Rgba8{255, 0, 0, 255}));
  EXPECT_THAT(image.at(16, 9), IsNear(Rgba8{255, 0, 0, 128}, 1));
  EXPECT_EQ(image.at(17, 9).a, 0);
}

// Squares of a few pixels and three materials, strewn in depth.
Frame confetti() {
  Random random(8);
  std::vector<Part> parts(900);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    glm::vec3 colour(0);
    colour[static_cast<int>(i % 3)] = 1;
    parts[i] = {square(), unlit(colour),
                moved(random.point(1), 0.03) * rotated(30, random.point(1))};
  }
  return frame_of(parts);
}

TEST(AntiAliasing, APixelHasTheMeanColourAndTheNearestDepthOfItsSamples) {
  const Frame frame = confetti();
  const glm::ivec2 size(157, 20);
  const auto draw = [&](int scale, int samples) {
    ViewImages views(size * scale, 1, ViewImages::Keeps::both);
    make_slice_renderer()->draw(frame, {size * scale, {{{}, 0, {0}}}}, {.samples = samples}, views);
    return std::pair{views.colours[0], views.depths[0]};
  };
  for (const int n : {2, 3, 8}) {
    for_each_simd_target([&] {
      const auto [fine, fine_depths] = draw(n, 1);
      const auto [smooth, depths] = draw(1, n);
      const Image mean = shrunk(fine, n);
      for (int i = 0; i < size.x * size.y; ++i) {
        const int x = i % size.x;
        const int y = i / size.x;
        float nearest = no_depth;
        for (int k = 0; k < n * n; ++k)
          nearest = std::max(nearest, fine_depths.at(x * n + k % n, y * n + k / n));
        ASSERT_EQ(depths.at(x, y), nearest) << n << ' ' << x << ' ' << y;
        ASSERT_THAT(smooth.at(x, y), IsNear(mean.at(x, y), 1)) << n << ' ' << x << ' ' << y;
      }
    });
  }
}

// On some slopes, a sample is near enough in depth to two others that are too far from each other.
TEST(AntiAliasing, EachSampleOfASteepWallCountsOnce) {
  Random random(2);
  for (int i = 0; i < 24; ++i) {
    const glm::vec3 slopes = random.point(12);
    Mesh wall = square(2);
    for (glm::vec3& corner : wall.positions) corner.z = slopes.x * corner.x + slopes.y * corner.y;
    const Image image =
        draw_flat(frame_of({{wall, unlit(glm::vec3(0.3F))}}), {.samples = 2 + i % 2});
    EXPECT_THAT(image.pixels(), testing::Each(IsNear(encoded(glm::vec3(0.3F)), 1))) << i;
  }
}

TEST(AntiAliasing, AFoldIsAnEdgeUnlessItsSidesAreShadedAlike) {
  const Mesh fold{.positions = {{0, 0, 0}, {0, 1, 0}, {-1, 0, -1}, {1, 0, -1}},
                  .indices = {0, 1, 2, 1, 0, 3},
                  .normals = std::vector(4, glm::vec3(0, 0, 1))};
  const auto is_edge = [](const Mesh& mesh) {
    const std::vector<std::uint8_t> patches = staging::find_patches(mesh);
    return patches[0] != patches[1];
  };
  EXPECT_FALSE(is_edge(fold));
  Mesh turned = fold;
  turned.normals[2] = {-1, 0, 0};
  turned.normals[3] = {1, 0, 0};
  EXPECT_TRUE(is_edge(turned));
  Mesh mapped = fold;
  mapped.uvs[0].resize(4);
  EXPECT_TRUE(is_edge(mapped));
  Mesh painted = fold;
  painted.colours.resize(4);
  EXPECT_TRUE(is_edge(painted));
}

}  // namespace
}  // namespace epipole::test
