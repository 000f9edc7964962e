#include <set>

#include "epipole/shapes.h"
#include "render/cpu/reuse/key_views.h"
#include "render/cpu/slice_renderer.h"
#include "support/compare.h"
#include "support/fans.h"

namespace epipole::test {
namespace {

// A surface with vertex colours is reprojected, and does not use the material cache.
Mesh tinted(Mesh mesh) {
  mesh.colours.assign(mesh.positions.size(), glm::vec4(1));
  return mesh;
}

int largest_difference(const Image& a, const Image& b) {
  int most = 0;
  for (std::size_t i = 0; i < a.pixels().size(); ++i) {
    const Rgba8 one = a.pixels()[i];
    const Rgba8 other = b.pixels()[i];
    most = std::max(
        {most, std::abs(one.r - other.r), std::abs(one.g - other.g), std::abs(one.b - other.b)});
  }
  return most;
}

TEST(Reprojection, EveryViewLendsOrLiesBetweenTwoNearLenders) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    Random random(seed);
    ViewLine line;
    // Some repeat, and the range may be nothing.
    const double step = seed % 10 == 0 ? 0 : random.number(0.001, 0.01);
    for (int i = random.whole(40, 200); i > 0; --i)
      line.slopes.push_back(static_cast<float>(step * random.whole(-50, 50)));
    const cpu::KeyViews key_views(line, {});
    ASSERT_FALSE(key_views.gaps().empty()) << seed;
    std::multiset<int> seen{key_views.gaps().front().key_views[0]};
    for (const auto& [ends, borrowers] : key_views.gaps()) {
      seen.insert(ends[1]);
      seen.insert(borrowers.begin(), borrowers.end());
      for (const int view : borrowers) {
        EXPECT_LE(line.slopes[ends[0]], line.slopes[view]);
        EXPECT_LE(line.slopes[view], line.slopes[ends[1]]);
        EXPECT_LE(line.slopes[ends[1]] - line.slopes[ends[0]], 0.11F);
      }
    }
    EXPECT_EQ(seen.size(), line.slopes.size());
    EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), line.slopes.size());
  }
}

// The colours are too alike for their mixing to be refused as uneven.
TEST(Reprojection, NoColourCrossesAnOutline) {
  for_each_simd_target([] {
    for (unsigned seed = 0; seed < 4; ++seed) {
      Random random(seed);
      std::vector<Part> parts;
      for (int i = 0; i < 40; ++i) {
        Material material = unlit(glm::vec3(random.point(0.04) + 0.5));
        material.two_sided = true;
        parts.push_back(
            {tinted(square(static_cast<float>(random.number(0.02, 0.3)))), material,
             moved(random.point(0.7)) * rotated(random.number(0, 90), random.point(1))});
      }
      const Rig rig = fan(48, 0.36F, {120, 12}, seed < 2 ? 0.2 : 0);
      const Style style{.samples = 1 + static_cast<int>(seed % 2)};
      const auto alone = views_of(frame_of(parts), rig, unshared(style));
      const auto shared = views_of(frame_of(parts), rig, style);
      for (std::size_t view = 0; view < alone.size(); ++view)
        ASSERT_LE(largest_difference(shared[view], alone[view]), 1) << seed << ' ' << view;
    }
  });
}

// With sharing and without.
std::pair<std::vector<Image>, std::vector<Image>> sunlit(const Part& part,
                                                         const Style& style = {}) {
  const Frame frame = frame_of({part}, {{.intensity = 1, .direction = {0.2, 0, -1}}});
  const Rig rig = fan(48, 0.36F, {200, 21}, 0.2);
  return {views_of(frame, rig, style), views_of(frame, rig, unshared(style))};
}

Part ball_of(const Material& material) { return {tinted(shapes::sphere(0.9F, 48)), material}; }

TEST(Reprojection, AMattHighlightKeepsItsShapeBetweenTheKeyViews) {
  for (const float roughness : {0.3F, 0.45F}) {
    const auto [shared, alone] =
        sunlit(ball_of({.metallic = roughness > 0.4F ? 1.0F : 0, .roughness = roughness}));
    EXPECT_FALSE(shared == alone);
    for (std::size_t view = 0; view < alone.size(); ++view)
      EXPECT_GT(reference::psnr(shared[view], alone[view]), 42) << roughness << ' ' << view;
  }
}

TEST(Reprojection, AGlossySurfaceIsShadedInEveryView) {
  for (const Material& material :
       {Material{.roughness = 0.25F}, Material{.metallic = 1, .roughness = 0.35F},
        Material{.roughness = 1, .clearcoat = 1},
        Material{.shading = Shading::blinn_phong, .shininess = 400}}) {
    const auto [shared, alone] = sunlit(ball_of(material));
    EXPECT_TRUE(shared == alone);
  }
}

TEST(Reprojection, UnderASunOnlyTheRoughestSurfacesAreReprojected) {
  Environment sky{HdrImage({64, 32}, glm::vec3(0.2F))};
  sky.map.at(1, 15) = glm::vec3(1000);
  const Style style{.environment = std::make_shared<Environment>(sky)};
  const auto [satin, satin_alone] = sunlit(ball_of({.roughness = 0.55F}), style);
  EXPECT_TRUE(satin == satin_alone);
  const auto [matt, matt_alone] = sunlit(ball_of({.roughness = 0.65F}), style);
  EXPECT_FALSE(matt == matt_alone);
}

// Where some pixels of it borrowed and others did not, it would show a stain.
TEST(Reprojection, AHighlightOnAFlatPlateHasNoEdge) {
  const Material paint{.colour = {0.02F, 0.02F, 0.02F, 1}, .roughness = 0.3F};
  const auto [shared, alone] = sunlit({tinted(square(2)), paint});
  EXPECT_FALSE(shared == alone);
  for (std::size_t view = 0; view < alone.size(); ++view) {
    const auto error = [&](int x) { return shared[view].at(x, 10).g - alone[view].at(x, 10).g; };
    for (int x = 3; x < 197; ++x)
      ASSERT_LE(std::abs(error(x + 1) - error(x)), 2) << view << ' ' << x;
  }
}

TEST(Reprojection, ASheetThatTurnsItsBackTakesNothingFromItsFront) {
  std::vector<Part> sheets;
  sheets.reserve(12);
  for (int i = 0; i < 12; ++i) {
    sheets.push_back(
        {tinted(square(0.1F)),
         {.roughness = 1, .two_sided = true},
         moved({i * 0.15 - 0.8, 0, 0}) * rotated(3, {0, 0, 1}) * rotated(79 + 2 * i, {0, 1, 0})});
  }
  const Frame frame = frame_of(sheets, {{.intensity = 2, .direction = {1, 0, 0}}});
  const Rig rig = fan(48, 0.36F, {200, 200}, 0);
  const auto alone = views_of(frame, rig, unshared({.samples = 2}));
  const auto shared = views_of(frame, rig, {.samples = 2});
  for (std::size_t view = 0; view < alone.size(); ++view)
    EXPECT_LE(largest_difference(shared[view], alone[view]), 12) << view;
}

TEST(Reprojection, AnEdgeBetweenColoursOfOneBrightnessStaysSharp) {
  Texture stripes{Image({100, 1}, {200, 40, 40})};
  for (int x = 0; x < 100; x += 4) stripes.image.at(x, 0) = {40, 200, 40};
  const auto [shared, alone] =
      sunlit({square(), unlit(glm::vec3(1)), moved({0, 0, -0.3}), {{Slot::colour, stripes}}});
  for (std::size_t view = 0; view < alone.size(); ++view)
    EXPECT_GT(reference::psnr(shared[view], alone[view]), 34) << view;
}

TEST(Reprojection, AGlossySpotOnAMattSurfaceIsShadedInEveryView) {
  Texture gloss{Image({64, 1}, {255, 255, 0}), Wrap::clamp};
  std::fill_n(gloss.image.row(0), 32, Rgba8{255, 60, 0});
  const auto [shared, alone] = sunlit({square(),
                                       {.metallic = 1, .roughness = 1},
                                       moved({0, 0, -0.1}),
                                       {{Slot::metallic_roughness, gloss}}});
  EXPECT_FALSE(shared == alone);
  for (std::size_t view = 0; view < alone.size(); ++view) {
    for (int x = 0; x < 90; ++x) ASSERT_EQ(shared[view].at(x, 10), alone[view].at(x, 10)) << view;
  }
}

TEST(Reprojection, BlotsReachAllThatBorrowsFromThem) {
  Random random(7);
  const Part wall{square(3, -0.8F),
                  unlit(glm::vec3(1)),
                  glm::dmat4(1),
                  {{Slot::colour, noise(random, {256, 8}, 200)}}};
  const Part post{square(0.1F), unlit({1, 0, 0}), moved({0.1, 0, 0.6})};
  const Rig rig = fan(48, 0.36F, {200, 20}, 0.2);
  const PixelMask pixel_mask{.dirty_boxes = {{parallax_box_of({{0, -0.1, 0.6}, {0.2, 0.1, 0.6}},
                                                              rig.lines[0].focal_plane)}}};
  for (const int samples : {1, 2}) {
    for (const bool comes : {true, false}) {
      const Frame with = frame_of({wall, post});
      const Frame without = frame_of({wall});
      ViewImages views(rig.view_size, rig.view_count(), ViewImages::Keeps::colour);
      const auto renderer = make_slice_renderer();
      renderer->draw(comes ? without : with, rig, {.samples = samples}, views);
      const DrawStats stats =
          renderer->draw(comes ? with : without, rig, {.samples = samples}, views, pixel_mask);
      EXPECT_LT(stats.pixels, 48 * 200 * 20 / 10);
      EXPECT_TRUE(views.colours == views_of(comes ? with : without, rig, {.samples = samples}));
    }
  }
}

// Culling would leave out the posts beside the crop, which hide the wall from its key views.
TEST(Reprojection, OneViewsCropHasItsLendersAndWhatTheySee) {
  Random random(8);
  std::vector<Part> parts{{square(3, -0.8F),
                           unlit(glm::vec3(1)),
                           glm::dmat4(1),
                           {{Slot::colour, noise(random, {256, 8}, 200)}}}};
  for (int i = 0; i < 100; ++i)
    parts.push_back(
        {square(0.03F), unlit({1, 0, 0}), moved(random.point(0.75) * glm::dvec3(1, 0.1, 1))});
  const Frame frame = frame_of(parts);
  const Rig rig = fan(48, 0.36F, {200, 20}, 0.2);
  const auto whole = views_of(frame, rig, {.samples = 2});
  for (int view = 0; view < 48; ++view) {
    const int left = random.whole(20, 170);
    PixelMask pixel_mask{.crops = std::vector<Rect>(48)};
    pixel_mask.crops[view] = {{left, 8}, {left + 10, 12}};
    const Image cropped = views_of(frame, rig, {.samples = 2}, pixel_mask)[view];
    for (int i = 0; i < 40; ++i)
      ASSERT_EQ(cropped.at(left + i / 4, 8 + i % 4), whole[view].at(left + i / 4, 8 + i % 4))
          << view;
  }
}

}  // namespace
}  // namespace epipole::test
