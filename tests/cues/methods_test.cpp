// Each depth method against its formula, or in a scene whose answer is known.

#include <numbers>
#include "base/colour.h"
#include "epipole/shapes.h"
#include "pipeline/steps/cue_applier.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

const glm::dmat4 lying = rotated(-90, {1, 0, 0});

Image with_cues(const Frame& frame, const std::string& list,
                const Display& display = Display("monitor", {{"size", "240x240"}})) {
  return Pipeline(display, {.cues = {list}}).render(frame).front();
}

// A white square at a given part of the way through the depth range, over black.
Rgba8 at_farness(double farness, const DrawStyle& look, glm::vec3 colour = glm::vec3(1)) {
  return draw_flat(frame_of({{square(1, static_cast<float>(1 - 4 * farness)), unlit(colour)}}),
                   {.range = {1, -3}, .draws = {look}})
      .at(9, 9);
}

TEST(Methods, FogFollowsItsEquations) {
  for_each_simd_target([] {
    for (const double t : {0.0, 0.25, 0.6, 1.0}) {
      EXPECT_THAT(at_farness(t, {.fog = 1}),
                  IsNear(encoded(glm::dvec3((1.5 - t) / (1.5 - 0.25))), 1));
      EXPECT_THAT(at_farness(t, {.exponential_fog = 1}),
                  IsNear(encoded(glm::dvec3(std::exp(-1.5 * t))), 1));
    }
    EXPECT_THAT(at_farness(1, {.fog = 0.5F}), IsNear(encoded(glm::vec3(0.7F)), 1));
  });
}

TEST(Methods, ProximityLuminanceFallsWithTheSquareOfDistance) {
  for (const double t : {0.0, 0.5, 1.0})
    EXPECT_THAT(at_farness(t, {.proximity = 1}), IsNear(encoded(glm::dvec3(1 - 0.75 * t * t)), 1));
  EXPECT_EQ(at_farness(0, {.proximity = 1}, {1, 0, 0}), (Rgba8{255, 0, 0}));
  EXPECT_GT(at_farness(1, {.proximity = 1}, {1, 0, 0}).g, 20);
}

TEST(Methods, GoochIsWarmTowardsTheLight) {
  const glm::vec3 kd(0.5F, 0.4F, 0.3F);
  const Frame frame = frame_of({{square(), {.colour = {linear_from_srgb(kd), 1}}}});
  for (const float cosine : {-1.0F, 0.0F, 0.6F, 0.95F}) {
    const Light key{.direction = {-std::sqrt(1 - cosine * cosine), 0, -cosine}};
    const glm::vec3 tone = glm::mix(glm::vec3(0, 0, 0.6F) + 0.2F * kd,
                                    glm::vec3(0.6F, 0.6F, 0) + 0.6F * kd, (1 + cosine) / 2) +
                           std::pow(std::max(cosine, 0.0F), 32.0F);
    EXPECT_THAT(draw_flat(frame, {.key = key, .draws = {{.gooch = 1}}}).at(9, 9),
                IsNear(encoded(linear_from_srgb(tone)), 1));
  }
}

TEST(Methods, WithoutTextureAMapShowsItsMean) {
  Texture halves{Image({2, 1})};
  halves.image.at(0, 0) = {255, 255, 255};
  const Image image =
      draw_flat(frame_of({{square(), unlit({1, 1, 1}), glm::dmat4(1), {{Slot::colour, halves}}}}),
                {.draws = {{.texture = 0}}});
  EXPECT_THAT(image.pixels(), testing::Each(IsNear(encoded(glm::vec3(0.5F)), 1)));
}

TEST(Methods, BumpsTiltTheNormalByTheirSlope) {
  const Material matt{
      .shading = Shading::blinn_phong, .colour = glm::vec4(1), .specular = glm::vec3(0)};
  const glm::dvec3 l = glm::normalize(glm::dvec3(1, 0.5, 1));
  const Style style{.tone_mapping = false, .lights = {{.direction = -l}}, .draws = {{.bump = 1}}};
  const Image image = draw_flat(frame_of({{square(), matt}}), style, 200);
  for (int x = 0; x < 200; x += 7) {
    // Forty bumps lie along the square's diagonal.
    const glm::dvec2 place = glm::dvec2((x + 0.5) / 100 - 1, 1 - 0.505) * (40 / std::sqrt(8));
    const glm::dvec3 n = glm::normalize(glm::dvec3(-0.35 * glm::cos(2 * pi * place), 1));
    EXPECT_THAT(image.at(x, 50), IsNear(encoded(glm::dvec3(glm::dot(n, l))), 1));
  }
  const glm::dvec3 deepened =
      glm::normalize(glm::dvec3(2 * (191 / 127.5 - 1), 2 * (128 / 127.5 - 1), 238 / 127.5 - 1));
  EXPECT_THAT(
      draw_flat(
          frame_of(
              {{square(), matt, glm::dmat4(1), {{Slot::normal, plain_texture({191, 128, 238})}}}}),
          style)
          .at(9, 9),
      IsNear(encoded(glm::dvec3(glm::dot(deepened, l))), 1));
}

// A ball above a matt plane, seen from overhead, against the ray from each point to the light.
void expect_exact_shadow(const Light& light) {
  const Material matt{
      .shading = Shading::blinn_phong, .colour = glm::vec4(1), .specular = glm::vec3(0)};
  const glm::dvec3 centre(-0.3, 0.1, 0.5);
  const Frame frame =
      frame_of({{square(), matt}, {shapes::sphere(0.25F), matt, moved(centre)}}, {light});
  const auto renderer = make_slice_renderer();
  CueApplier applier(frame, *renderer);
  Style style{.tone_mapping = false, .key = light};
  const Frame directed =
      applier.apply(frame, {cues::MethodSet().set(index_of(cues::Method::shadow))}, {}, style);
  const Image lit = draw_flat(frame, {.tone_mapping = false}, 128);
  const Image shadowed = draw_flat(directed, style, 128);
  int dark = 0;
  for (int i = 0; i < 128 * 128; ++i) {
    const glm::dvec3 point((i % 128 + 0.5) / 64 - 1, 1 - (std::floor(i / 128.0) + 0.5) / 64, 0);
    const glm::dvec3 towards = glm::normalize(
        light.kind == LightKind::directional ? -light.direction : light.position - point);
    const double miss = glm::length(glm::cross(centre - point, towards)) - 0.25;
    if (glm::distance(glm::dvec2(point), glm::dvec2(centre)) < 0.27 || std::abs(miss) < 0.015)
      continue;
    ASSERT_EQ(shadowed.pixels()[i], miss < 0 ? Rgba8{} : lit.pixels()[i]) << i;
    dark += miss < 0 ? 1 : 0;
  }
  EXPECT_GT(dark, 400);
}

TEST(Methods, ShadowsFallWhereRaysAreBlockedAndNowhereElse) {
  for_each_simd_target([] {
    expect_exact_shadow({.direction = {1, -0.3, -0.8}});
    expect_exact_shadow({.kind = LightKind::point, .intensity = 9, .position = {-2.5, 0.5, 2.5}});
  });
}

// A ball of radius r at distance d, at an angle t from the normal, hides (r / d)^2 cos t of the
// sky.
TEST(Methods, OcclusionMatchesTheFormFactorOfABall) {
  const Frame frame =
      frame_of({{square(1.5F), {}, lying}, {shapes::sphere(0.5F), {}, moved({0, 0.6, 0})}});
  SkyMaps maps(frame, cues::find_objects(frame).bounds, {});
  maps.draw(*make_slice_renderer());
  const auto baked = bake_occlusion(frame.draws, maps);
  ASSERT_GT(baked[0].sky_visibility->on_cpu().size(), 1000);
  double total_error = 0;
  for (std::size_t i = 0; i < baked[0].sky_visibility->on_cpu().size(); ++i) {
    const double d = std::hypot(glm::length(baked[0].mesh->positions[i]), 0.6);
    const double error =
        std::abs(baked[0].sky_visibility->on_cpu()[i].x - (1 - 0.25 * 0.6 / (d * d * d)));
    EXPECT_LT(error, 0.07);
    total_error += error;
  }
  EXPECT_LT(total_error / static_cast<double>(baked[0].sky_visibility->on_cpu().size()), 0.015);
}

// Grey, with its left half at z = 1 and its right half at `right`.
Image after_effect(void (*effect)(const ViewPlanes&, float), float right,
                   Image colour = Image({400, 300}, {100, 100, 100})) {
  Raster<float> depth(colour.size(), right);
  for (int y = 0; y < 300; ++y) std::fill_n(depth.row(y), 200, 1.0F);
  effect({colour, depth, {.aspect = 4.0 / 3}, {1, -1}}, 1);
  return colour;
}

TEST(Methods, BoundariesDarkenTheFartherSideByUnsharpMasking) {
  const Image image = after_effect(enhance_boundaries, 0.6F);
  // The kernel is 2% of the diagonal: 10 pixels, with a standard deviation of 2.5.
  for (int x = 190; x < 212; ++x) {
    const double nearer_share =
        x < 200 ? 0 : 0.5 * std::erfc((x + 0.5 - 200) / 2.5 / std::numbers::sqrt2);
    EXPECT_NEAR(image.at(x, 150).g, 100 * (1 - 4 * 0.2 * nearer_share), 1.6) << x;
  }
  EXPECT_EQ(after_effect(enhance_boundaries, 1), Image({400, 300}, {100, 100, 100}));
}

TEST(Methods, ASmoothedEdgeKeepsNoSeamOfTheOldBackground) {
  Image edge({400, 300}, {200, 200, 200});
  for (int y = 0; y < 300; ++y) {
    std::fill_n(edge.row(y), 199, Rgba8{40, 40, 40});
    edge.at(199, y) = {120, 120, 120};
  }
  const Image image = after_effect(enhance_boundaries, -1, edge);
  EXPECT_EQ(image.at(200, 9).g, 80);
  EXPECT_EQ(image.at(199, 9).g, (40 + 80) / 2);
}

// Where an outline steps to the next column, the background lies below it as well as beside it.
TEST(Methods, AStepInASmoothedOutlineLeavesNoSpeck) {
  for_each_simd_target([&] {
    Image colour({400, 300}, {200, 200, 200});
    Raster<float> depth(colour.size(), -1);
    for (int y = 0; y < 300; ++y) {
      const int end = y < 150 ? 200 : 199;
      std::fill_n(colour.row(y), end, Rgba8{40, 40, 40});
      std::fill_n(depth.row(y), end, 1.0F);
      colour.at(end - 1, y) = {160, 160, 160};
    }
    enhance_boundaries({colour, depth, {.aspect = 4.0 / 3}, {1, -1}}, 1);
    // A quarter of the object, and the rest of the wall at its darkest.
    EXPECT_EQ(colour.at(199, 149).g, (40 + 3 * 80) / 4);
  });
}

// The effects work in strips of rows and in vectors along them, and neither may leave a seam.
TEST(Methods, EdgeEffectsAreAlikeAlongRowsAndDownColumns) {
  Random random(8);
  for_each_simd_target([&] {
    for (const auto effect : {enhance_boundaries, add_halos}) {
      const glm::ivec2 size{random.whole(130, 300), random.whole(130, 300)};
      Image colour(size);
      Image turned_colour({size.y, size.x});
      Raster<float> depth(size);
      Raster<float> turned_depth(turned_colour.size());
      for (int x = 0; x < size.x; ++x) {
        // Unlike depths, as rounding would decide between two neighbours that are equally far.
        const float z = x % 13 < 4 ? no_depth : static_cast<float>(random.number(-1, 1));
        for (int y = 0; y < size.y; ++y) {
          const auto byte = [&] { return static_cast<std::uint8_t>(random.whole(0, 255)); };
          turned_colour.at(y, x) = colour.at(x, y) = {byte(), byte(), byte(), byte()};
          turned_depth.at(y, x) = depth.at(x, y) = z;
        }
      }
      const Image before = colour;
      effect({colour, depth, {.aspect = 1.0 * size.x / size.y}, {2, -1}}, 1);
      effect({turned_colour, turned_depth, {.aspect = 1.0 * size.y / size.x}, {2, -1}}, 1);
      EXPECT_NE(colour, before);
      int unlike = 0;
      for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x)
          unlike += testing::Value(turned_colour.at(y, x), IsNear(colour.at(x, y), 1)) ? 0 : 1;
      }
      EXPECT_EQ(unlike, 0);
    }
  });
}

// The effects skip empty rows and columns, but not a wall that is all but as far as the background.
TEST(Methods, HalosReachAsFarIntoTheBackgroundAsOntoAWallButBoundariesLeaveItAlone) {
  const Image plain({800, 600}, {100, 100, 100});
  const auto picture_before = [&](float far, auto effect) {
    Image colour = plain;
    Raster<float> depth(colour.size(), far);
    for (int y = 258; y < 318; ++y) std::fill_n(&depth.at(300, y), 90, 1.0F);
    effect({colour, depth, {.aspect = 4.0 / 3}, {2, -1}}, 1);
    return colour;
  };
  EXPECT_EQ(picture_before(no_depth, enhance_boundaries), plain);
  EXPECT_LT(picture_before(-1.2999F, enhance_boundaries).at(299, 280).g, 100);
  const Image open = picture_before(no_depth, add_halos);
  const Image walled = picture_before(-1.2999F, add_halos);
  EXPECT_GT(open.at(299, 280).g, 100);
  EXPECT_TRUE(std::ranges::equal(open.pixels(), walled.pixels(),
                                 [](Rgba8 a, Rgba8 b) { return std::abs(a.g - b.g) <= 1; }));
}

TEST(Methods, HalosLightOnlyARimBehindAStep) {
  const Image image = after_effect(add_halos, -1);
  EXPECT_EQ(image.at(199, 9).g, 100);
  EXPECT_GT(image.at(200, 9).g, 200);
  EXPECT_EQ(image.at(203, 9).g, 100);
}

TEST(Methods, DepthOfFieldSpreadsLightByParallaxAndKeepsTheFocalPlaneSharp) {
  Image line({400, 300});
  for (int y = 0; y < 300; ++y) line.at(300, y) = {255, 255, 255};
  EXPECT_EQ(after_effect(blur_by_depth, 0, line), line);
  // At the farthest, the radius is 0.6% of the diagonal: 3 pixels.
  const Image blurred = after_effect(blur_by_depth, -1, line);
  for (int k = -5; k <= 5; ++k) {
    EXPECT_THAT(blurred.at(300 + k, 150),
                IsNear(encoded(glm::dvec3(std::max(4 - std::abs(k), 0) / 16.0)), 1));
  }
}

// One pass of depth of field, pixel by pixel. The colours are linear and multiplied by alpha.
Raster<glm::dvec4> spread_along(const Raster<glm::dvec4>& source, const Raster<double>& blurs,
                                glm::ivec2 step, double most) {
  Raster<glm::dvec4> result(source.size());
  for (int i = 0; i < std::ssize(source.pixels()); ++i) {
    glm::dvec4 sum(0);
    double weights = 0;
    for (int k = -9; k <= 9; ++k) {
      const glm::ivec2 at = glm::ivec2(i % source.width(), i / source.width()) + k * step;
      if (at != glm::clamp(at, glm::ivec2(0), source.size() - 1)) continue;
      const double own = blurs.pixels()[i];
      const double other = blurs.at(at.x, at.y);
      const double reach = 1 + most * std::min(std::abs(other), other > own ? std::abs(own) : 1);
      const double weight = std::max(reach - std::abs(k), 0.0) / (reach * reach);
      sum += source.at(at.x, at.y) * weight;
      weights += weight;
    }
    result.pixels()[i] = sum / weights;
  }
  return result;
}

// Three strips of rows, which end within a vector, in pixels that are not square.
TEST(Methods, DepthOfFieldFollowsItsFormulaAtEveryPixel) {
  Random random(9);
  const glm::ivec2 size(83, 300);
  const FocalPlane focal_plane{.aspect = 0.1, .perspective = 0.25};
  Image sharp(size);
  Raster<float> depth(size);
  Raster<glm::dvec4> linear(size);
  Raster<double> blurs(size);
  for (int i = 0; i < size.x * size.y; ++i) {
    const auto byte = [&] { return static_cast<std::uint8_t>(random.whole(20, 255)); };
    const Rgba8 pixel = sharp.pixels()[i] = {byte(), byte(), byte(), byte()};
    const glm::dvec3 bytes(pixel.r, pixel.g, pixel.b);
    linear.pixels()[i] = glm::dvec4(glm::pow((bytes / 255.0 + 0.055) / 1.055, glm::dvec3(2.4)), 1) *
                         (pixel.a / 255.0);
    const float z = depth.pixels()[i] =
        i % 11 == 0 ? no_depth : static_cast<float>(random.number(-3, 1));
    blurs.pixels()[i] = i % 11 == 0 ? 1 : std::min(-z / (1 - z * 0.25) * 0.75, 1.0);
  }
  const double radius = 0.006 * std::hypot(0.1, 1);
  linear = spread_along(spread_along(linear, blurs, {1, 0}, radius / 0.1 * size.x), blurs, {0, 1},
                        radius * size.y);
  for_each_simd_target([&] {
    Image image = sharp;
    blur_by_depth({image, depth, focal_plane, {1, -1}}, 1);
    for (int i = 0; i < size.x * size.y; ++i) {
      const glm::dvec4 mean = linear.pixels()[i];
      Rgba8 expected = encoded(glm::dvec3(mean) / mean.a);
      expected.a = static_cast<std::uint8_t>(std::lround(255 * mean.a));
      ASSERT_THAT(image.pixels()[i], IsNear(expected, 1)) << i;
    }
  });
}

TEST(Methods, WithoutPerspectiveSizeDoesNotDependOnDistance) {
  const Frame frame = frame_of({{shapes::sphere(), unlit({1, 0, 0}), moved({-1, 0, 2})},
                                {shapes::sphere(), unlit({0, 1, 0}), moved({1, 0, -2})}});
  const auto ratio = [&](const std::string& list) {
    const Image image = with_cues(frame, list);
    return static_cast<double>(std::ranges::count(image.pixels(), Rgba8{255, 0, 0})) /
           static_cast<double>(std::ranges::count(image.pixels(), Rgba8{0, 255, 0}));
  };
  EXPECT_NEAR(ratio("-perspective"), 1, 0.03);
  EXPECT_GT(ratio("perspective=0.5"), 1.1);
  EXPECT_GT(ratio("none"), ratio("perspective=0.5"));
}

TEST(Methods, WithoutMultiViewTheEyesSeeOnePicture) {
  const Frame frame = frame_of_file("demo:shapes");
  for (const char* list : {"none", "-multi-view"}) {
    Pipeline pipeline(Display("side-by-side", {{"size", "64x64"}, {"separate", "on"}}),
                      {.cues = {list}});
    const auto& eyes = pipeline.render(frame);
    EXPECT_EQ(eyes[0] == eyes[1], list[0] == '-');
  }
}

TEST(Methods, RockingIsOneCosineOverTheFrames) {
  const Frame frame = frame_of_file("demo:shapes");
  const Display display("monitor", {{"size", "64x64"}});
  Pipeline rocking(display, {.cues = {.methods = "rocking", .motion_frames = 6}});
  Pipeline turned(display, {.cues = {"none"}});
  for (const double degrees : {-6, -3, 3, 6, 3, -3, -6}) {
    EXPECT_GT(reference::psnr(rocking.render(frame).front(), turned.render(frame, degrees).front()),
              50);
  }
}

Box bounds_of(std::vector<Draw> draws) { return cues::find_objects({std::move(draws)}).bounds; }

TEST(Methods, PropsStandWhereTheyShould) {
  const Box scene{{1, 2, 3}, {5, 8, 5}};
  const cues::Floor floor = cues::floor_under(scene);
  const Box ground = bounds_of({make_chequer(floor, {})});
  EXPECT_NEAR(ground.high.y, 2, 0.01);
  EXPECT_TRUE(ground.high.y < 2 && ground.low.x < 1 && ground.high.x > 5);
  const Box room = bounds_of({make_room(floor, {})});
  EXPECT_TRUE(glm::all(glm::lessThan(room.low, scene.low)) &&
              glm::all(glm::greaterThan(room.high, scene.high)));

  const Box line =
      bounds_of({make_drop_lines(std::array{glm::dvec3(4.5, 6, 3.5)}, floor, {}).front()});
  EXPECT_LT(glm::distance(line.low, {4.5, 2, 3.5}) + glm::distance(line.high, {4.5, 6.01, 3.5}),
            0.06);

  const Box posts = bounds_of(make_reference_objects(floor, {0, 0, 1}, {}));
  EXPECT_NEAR(posts.size().y, 2, 1e-6);
  EXPECT_LT(posts.high.z, floor.centre.z);
}

TEST(Methods, NoPropHidesOrMovesTheModel) {
  const Frame frame = frame_of({{shapes::gear(), unlit({0, 1, 0}), rotated(70, {1, 0, 0})},
                                {shapes::cube(), unlit({0, 1, 0}), moved({1.2, -1, 0})}});
  for (const double turn : {0, 100, 200}) {
    const auto green = [&](const std::string& list) {
      Pipeline pipeline(Display("monitor", {{"size", "200x200"}}),
                        {.anti_aliasing = 1, .cues = {list}});
      return std::ranges::count(pipeline.render(frame, turn).front().pixels(), Rgba8{0, 255, 0});
    };
    EXPECT_EQ(green("ground,room,reference-objects"), green("none"));
  }
}

TEST(Methods, MayActOnChosenObjectsOnly) {
  const Frame frame = frame_of(
      {{shapes::sphere(), {}, moved({-1, 0, 0})}, {shapes::sphere(), {}, moved({1, 0, 0})}});
  const Image second = with_cues(frame, "gooch@1");
  EXPECT_EQ(second.at(50, 120), with_cues(frame, "none").at(50, 120));
  EXPECT_EQ(second.at(190, 120), with_cues(frame, "gooch").at(190, 120));
  EXPECT_NE(second.at(190, 120), with_cues(frame, "none").at(190, 120));
}

const std::array drawn_methods{"ground",
                               "room",
                               "drop-lines",
                               "reference-objects",
                               "fog",
                               "exponential-fog",
                               "proximity-luminance",
                               "gooch",
                               "bump",
                               "shadow",
                               "ambient-occlusion",
                               "boundary-enhancement",
                               "halos",
                               "depth-of-field"};

TEST(Methods, EachChangesEveryKindOfDisplay) {
  const Frame frame = frame_of(
      {{shapes::torus(), {}, moved({0, 1, 0})}, {shapes::cube(), {}, moved({1.2, 0, -1})}});
  for (const Display& display :
       {Display("anaglyph", {{"size", "150x150"}}), Display("rgbd", {{"size", "150x150"}}),
        Display("lkg-go", {{"size", "90x160"}, {"grid", "2x2"}}),
        Display("lenticular-9", {{"panel", "200x200"}}),
        Display("grid", {{"size", "99x99"}, {"grid", "2x2"}}),
        Display("hogel", {{"size", "2x2"}, {"cone", "20"}})}) {
    const Image plain = with_cues(frame, "none", display);
    for (const char* method : drawn_methods)
      EXPECT_NE(with_cues(frame, method, display), plain) << method;
  }
}

// A matt point on the focal plane lands on one pixel in every view, and must look the same there.
TEST(Methods, ViewsAgreeOnAPointOfTheFocalPlane) {
  const Material matt{.shading = Shading::blinn_phong,
                      .colour = glm::vec4(0.7F, 0.7F, 0.7F, 1),
                      .specular = glm::vec3(0)};
  Frame frame = frame_of({{square(), matt},
                          {shapes::sphere(0.2F), matt, moved({-0.3, 0.6, 0.4})},
                          {shapes::cube(), matt, moved({0, 0, -2})}});
  frame.view_volume = ViewVolume{.size = {1.8, 1.8, 2}};
  Pipeline pipeline(
      Display("views", {{"size", "100x100"}}),
      {.cues = {
           "shadow,ambient-occlusion,bump,exponential-fog,proximity-luminance,-ground,-room"}});
  const auto& views = pipeline.render(frame);
  for (int i = 40 * 100; i < 100 * 100; ++i)
    ASSERT_THAT(views[0].pixels()[i], IsNear(views[8].pixels()[i], 2)) << i;
}

// Counts the pictures that baking asks for.
struct CountingRenderer final : Renderer {
  DrawStats draw(const Frame& frame, const Rig& rig, const Style& style, ViewSink& sink,
                 const PixelMask& pixel_mask) override {
    ++draws;
    return real->draw(frame, rig, style, sink, pixel_mask);
  }
  std::unique_ptr<Renderer> real = make_slice_renderer();
  int draws = 0;
};

TEST(Methods, SharedWorkIsDoneAgainOnlyWhenItsInputsChange) {
  Frame frame = frame_of({{shapes::cube()}});
  CountingRenderer renderer;
  CueApplier applier(frame, renderer);
  const auto draws_for = [&](double azimuth, double light_lean) {
    Style style{.key = {.direction = {light_lean, -1, 0}}};
    renderer.draws = 0;
    applier.apply(frame,
                  {cues::MethodSet()
                       .set(index_of(cues::Method::shadow))
                       .set(index_of(cues::Method::ambient_occlusion))},
                  {.axes = turn_about_y(azimuth)}, style);
    return renderer.draws;
  };
  EXPECT_EQ(draws_for(0, 0), 1 + 1);
  EXPECT_EQ(draws_for(30, 0), 0);
  EXPECT_EQ(draws_for(30, 0.5), 1);
  frame.draws[0].world_from_mesh = moved({0, 1, 0});
  EXPECT_EQ(draws_for(30, 0.5), 1 + 1);
}

}  // namespace
}  // namespace epipole::test
