// What a user gets with no options, in scenes whose right picture is known.

#include "epipole/shapes.h"
#include "pipeline/frame_pipeline.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

const glm::dmat4 facing_up = rotated(-90, {1, 0, 0});
constexpr glm::vec4 white_background(1);

Mesh reversed(Mesh mesh) {
  std::ranges::reverse(mesh.indices);
  mesh.normals.clear();
  return mesh;
}

Material two_sided(Material material) {
  material.two_sided = true;
  return material;
}

// Holds the views of one frame, and finds where points of the world lie in them.
struct Views {
  Views(const Frame& frame, const Display& display, const RenderOptions& options)
      : images(display.view_size(), display.model().view_count(), ViewImages::Keeps::colour) {
    rig = FramePipeline(display, options, {}).render(frame, {.views = &images}).rig;
  }

  [[nodiscard]] Rgba8 at(const glm::dvec3& point, std::size_t view = 0) const {
    const FocalPlane& plane = rig.lines[0].focal_plane;
    const glm::dvec3 p = transform_point(plane.focal_from_world(), point);
    const glm::dvec2 seen =
        glm::dvec2((p.x - rig.lines[0].slopes[view] * p.z) / plane.aspect, -p.y) *
        plane.magnification(p.z);
    const glm::ivec2 pixel((seen + 1.0) / 2.0 * glm::dvec2(rig.view_size));
    if (glm::clamp(pixel, glm::ivec2(0), rig.view_size - 1) != pixel) return {0, 0, 0, 0};
    return images.colours[view].at(pixel.x, pixel.y);
  }

  ViewImages images;
  Rig rig;
};

class DefaultPicture : public testing::TestWithParam<RendererKind> {
 protected:
  static Views views_of(const Frame& frame, RenderOptions options = {},
                        const Display& display = Display("monitor", {{"size", "320x240"}})) {
    options.renderer = GetParam();
    return {frame, display, options};
  }

  const Display quilt{"lkg-portrait", {{"size", "120x160"}}};
};

INSTANTIATE_TEST_SUITE_P(Renderers, DefaultPicture,
                         testing::Values(RendererKind::cpu, RendererKind::gpu),
                         [](const auto& kind) {
                           return kind.param == RendererKind::cpu ? "cpu" : "gpu";
                         });

TEST_P(DefaultPicture, ARoomIsAsLightAsWithoutCues) {
  const Frame frame =
      frame_of({{reversed(shapes::cube()), {}, box_between({-2, 0, -2}, {2, 2, 2})},
                {shapes::cube(), {}, box_between({-0.2, 0, -0.2}, {0.2, 0.4, 0.2})}});
  const Views lit = views_of(frame);
  const Views plain = views_of(frame, {.cues = {"none"}});
  for (const glm::dvec3& point : {glm::dvec3(0, 0, 1.5), {1, 1.5, -2}, {0, 0.4, 0}})
    EXPECT_GT(lit.at(point).g, 0.85 * plain.at(point).g);
}

TEST_P(DefaultPicture, ALampInsideTheSceneCastsShadowsEveryWay) {
  const glm::dvec3 lamp(0, 0.6, 0);
  std::vector<Part> parts{{square(3), {}, facing_up}};
  const std::array<glm::dvec3, 4> ways{{{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}};
  for (const glm::dvec3& way : ways)
    parts.push_back({shapes::sphere(0.12F), {}, moved(way * 0.8 + lamp / 2.0)});
  parts.push_back({shapes::sphere(0.04F), {}, moved({0.2, 0.3, 0.1})});
  const Frame frame =
      frame_of(parts, {{.kind = LightKind::point, .intensity = 2, .position = lamp}});
  const Views views =
      views_of(frame, {.lighting = Lighting::scene, .camera = {.azimuth = 0, .elevation = 80}},
               Display("monitor", {{"size", "600x600"}}));
  for (const glm::dvec3& way : ways) {
    EXPECT_LT(views.at(way * 1.6).g, 30);
    EXPECT_GT(views.at(turn_about_y(45) * way * 1.6).g, 80);
  }
  EXPECT_LT(views.at({0.4, 0, 0.2}).g, 60);
}

TEST_P(DefaultPicture, OfTwinFacesTheOneThatFacesTheEyeShows) {
  const Part outside{shapes::cube(), two_sided(unlit({1, 0, 0}))};
  const Part inside{reversed(shapes::cube()), two_sided(unlit({1, 1, 1}))};
  for (const Frame& frame : {frame_of({outside, inside}), frame_of({inside, outside})}) {
    const Views views = views_of(frame, {.cues = {"auto,-proximity-luminance"}});
    // On the outline itself, a sample may meet both at one depth.
    EXPECT_LE(std::ranges::count_if(views.images.colours[0].pixels(),
                                    [](Rgba8 pixel) { return pixel.g > 90; }),
              2);
    EXPECT_THAT(views.at({0, 0, 0.5}), IsNear(Rgba8{255, 0, 0}, 1));
    EXPECT_THAT(views_of(frame, {.camera = {.position = glm::dvec3(0, 0, 0.2),
                                            .target = glm::dvec3(0, 0, -0.5)},
                                 .cues = {"none"}})
                    .at({0, 0, -0.5}),
                IsNear(Rgba8{255, 255, 255}, 1));
  }
}

TEST_P(DefaultPicture, AMarkingOnARoadIsWholeInEveryView) {
  Random random(3);
  const glm::dmat4 slope = rotated(7, {0.3, 0.5, 1}) * facing_up;
  const Part road{square(2), two_sided(unlit({0, 0, 1})), slope};
  for (const float alpha : {1.0F, 0.5F}) {
    const Part marking{square(0.7F), two_sided(unlit({1, 1, 0}, alpha)),
                       slope * moved({0.3, 0.1, 0}) * rotated(20, {0, 0, 1})};
    for (const Frame& frame : {frame_of({road, marking}), frame_of({marking, road})}) {
      const Views views = views_of(frame, {.cues = {"none"}}, quilt);
      for (std::size_t view = 0; view < 48; ++view) {
        for (int i = 0; i < 20; ++i) {
          const glm::dvec3 point =
              transform_point(marking.transform, random.point(0.5) * glm::dvec3(1, 1, 0));
          ASSERT_THAT(views.at(point, view), IsNear(encoded({alpha, alpha, 1 - alpha}), 2)) << view;
        }
      }
    }
  }
}

TEST_P(DefaultPicture, AMarkingStaysWholeWithRoundedCornersAndWhenItSlidesIn) {
  const auto rounded_square = [](float half, glm::dvec3 offset) {
    Mesh mesh = square(half);
    const glm::dmat4 place =
        moved({1e4, 30, 1e4}) * rotated(17, {1, 2, 3}) * facing_up * moved(offset);
    for (glm::vec3& position : mesh.positions) position = transform_point(place, position);
    mesh.normals.clear();
    return mesh;
  };
  const Frame frame = frame_of({{rounded_square(0.6F, {0.2, 0.3, 0}), unlit({1, 1, 0})},
                                {rounded_square(2, {0, 0, 0}), unlit({0, 0, 1})}});
  const RenderOptions options{
      .camera = {.elevation = 60}, .cues = {"none"}, .renderer = GetParam()};
  const auto yellow_in = [](const Image& image) {
    return static_cast<double>(
        std::ranges::count_if(image.pixels(), [](Rgba8 pixel) { return pixel.r > 180; }));
  };
  Frame away = frame;
  away.draws[0].world_from_mesh = moved({0, 0.2, 0});
  Pipeline pipeline(Display("monitor", {{"size", "320x240"}}), options);
  const double raised = yellow_in(pipeline.render(away)[0]);
  EXPECT_NEAR(yellow_in(pipeline.render(frame)[0]) / raised, 0.97, 0.04);
}

TEST_P(DefaultPicture, ASkyBoxIsNeitherFramedNorInTheWayOfLight) {
  const std::vector<Part> model{{square(2), {}, facing_up}, {shapes::cube(), {}, moved({0, 1, 0})}};
  std::vector<Part> with_sky = model;
  with_sky.push_back(
      {reversed(shapes::cube()), two_sided(unlit({0.2, 0.4, 1})), moved({0, 0, 0}, 200)});
  const Views alone = views_of(frame_of(model));
  const Views under_sky = views_of(frame_of(with_sky));
  for (const glm::dvec3& point : {glm::dvec3(0, 1, 0.5), {-1.5, 0, 1.5}, {0.7, 0, -0.4}})
    EXPECT_THAT(under_sky.at(point), IsNear(alone.at(point), 12));
  EXPECT_NEAR(under_sky.rig.lines[0].focal_plane.half_height,
              alone.rig.lines[0].focal_plane.half_height, 0.3);
}

TEST_P(DefaultPicture, WhatStandsNearACameraThatLooksFarIsNotCutAway) {
  const Frame frame = frame_of({{shapes::cube(), unlit({1, 0, 0}), moved({0, 1.6, -2}, 0.3)},
                                {shapes::cube(), unlit({0, 1, 0}), moved({0, 1.6, -300}, 100)}});
  const Views views = views_of(
      frame, {.camera = {.position = glm::dvec3(0, 1.6, 0), .target = glm::dvec3(0, 1.6, -295)}});
  EXPECT_THAT(views.at({0, 1.6, -1.85}), IsNear(Rgba8{255, 0, 0}, 2));
}

TEST_P(DefaultPicture, TheGroundDarkensAtContactsAndFadesOutBeforeTheFrame) {
  const Frame frame =
      frame_of({{shapes::cube(), {}, box_between({-1, 0, -0.3}, {-0.4, 0.6, 0.3})},
                {shapes::cube(), {}, box_between({0.4, 0.5, -0.3}, {1, 1.1, 0.3})}});
  const Views views =
      views_of(frame, {.background = white_background, .camera = {.azimuth = 0, .elevation = 35}});
  const int at_contact = views.at({-0.7, 0, 0.32}).g;
  const int under_raised = views.at({0.7, 0, 0}).g;
  EXPECT_LT(at_contact, 170);
  EXPECT_GT(under_raised, at_contact + 40);
  EXPECT_LT(under_raised, 250);
  // The shadow lightens with no step on the way out.
  for (int i = 3; i < 30; ++i) {
    const int gain = views.at({-0.7, 0, 0.31 + 0.01 * i}).g - views.at({-0.7, 0, 0.3 + 0.01 * i}).g;
    EXPECT_THAT(gain, testing::AllOf(testing::Ge(0), testing::Lt(30))) << i;
  }
  for (const Image& view :
       views_of(frame, {.background = white_background}, quilt).images.colours) {
    for (int x = 0; x < view.width(); ++x) ASSERT_GE(view.at(x, view.height() - 1).g, 253);
    for (int y = 0; y < view.height(); ++y)
      ASSERT_GE(std::min(view.at(0, y).g, view.at(view.width() - 1, y).g), 200);
  }
}

TEST_P(DefaultPicture, PointsOnWhiteKeepTheirColoursAndCleanEdges) {
  Mesh points{.primitive = Primitive::points, .radius = 0.1F};
  for (int i = 0; i < 9; ++i) points.positions.emplace_back(i % 3, i / 3, i == 4 ? -3 : 0);
  points.colours.assign(9, {0.8, 0.05, 0.05, 1});
  const Views views = views_of(frame_of({{points}}), {.background = white_background,
                                                      .camera = {.azimuth = 0, .elevation = 0}});
  for (const glm::vec3& point : points.positions) {
    EXPECT_GT(views.at(point).r, 2 * views.at(point).g);
    EXPECT_THAT(views.at(point + glm::vec3(0.14F, 0, 0)), IsNear(Rgba8{255, 255, 255}, 0));
  }
}

TEST_P(DefaultPicture, GlassHasTheColourOfItsVolume) {
  const glm::vec3 colour(0.2F, 0.5F, 0.9F);
  for (const float scale : {1.0F, 2.0F}) {
    const Material glass{.colour = glm::vec4(1),
                         .specular = glm::vec3(0),
                         .transmission = 1,
                         .thickness = 0.5F,
                         .attenuation_colour = colour,
                         .attenuation_distance = 0.5F};
    const Views views = views_of(frame_of({{square(), glass, moved({0, 0, 0}, scale)}}),
                                 {.background = white_background, .cues = {"none"}});
    EXPECT_THAT(views.at({0, 0, 0}), IsNear(encoded(glm::pow(colour, glm::vec3(scale))), 3));
  }
}

TEST_P(DefaultPicture, ClearGlassShowsOnDarkAndOnWhite) {
  const Frame frame =
      frame_of({{shapes::sphere(1),
                 {.colour = glm::vec4(1), .roughness = 0, .transmission = 1, .thickness = 1}}});
  for (const float shade : {0.0F, 1.0F}) {
    const Views views =
        views_of(frame, {.background = {shade, shade, shade, 1},
                         .camera = {.azimuth = 0, .elevation = 0, .orthographic = true},
                         .cues = {"none"}});
    EXPECT_GT(std::abs(views.at({0, -0.97, 0}).g - encoded(glm::vec3(shade)).g), 25) << shade;
  }
}

// A film of a quarter wave, between two denser or two thinner media, reflects that wave most.
TEST_P(DefaultPicture, AThinFilmReflectsTheColourThatItsThicknessFavours) {
  const auto seen = [](float nanometres) {
    const Material film{.colour = {0, 0, 0, 1},
                        .refractive_index = 1.2F,
                        .iridescence = 1,
                        .film_refractive_index = 2,
                        .film_thickness = glm::vec2(nanometres)};
    Frame frame = frame_of({{square(), film}});
    frame.environment = std::make_shared<Environment>(Environment{HdrImage({8, 4}, glm::vec3(1))});
    return views_of(frame, {.tone_mapping = false, .cues = {"none"}}).at({0, 0, 0});
  };
  // These are three quarters of a red and of a blue wave, within the film.
  const Rgba8 red = seen(0.75F * 612 / 2);
  const Rgba8 blue = seen(0.75F * 453 / 2);
  EXPECT_GT(red.r, red.b + 40);
  EXPECT_GT(blue.b, blue.r + 40);
}

TEST_P(DefaultPicture, AnisotropyStretchesAHighlightAlongTheTangent) {
  for (const float angle : {0.0F, 90.0F}) {
    const Material brushed{.colour = glm::vec4(1),
                           .metallic = 1,
                           .roughness = 0.3F,
                           .anisotropy = 0.8F,
                           .anisotropy_angle = angle};
    const Frame frame =
        frame_of({{square(), brushed}},
                 {{.kind = LightKind::point, .intensity = 0.1F, .position = {0, 0, 1}}});
    const Views views = views_of(frame, {.lighting = Lighting::scene, .cues = {"none"}});
    const int stretch = views.at({0.5, 0, 0}).g - views.at({0, 0.5, 0}).g;
    EXPECT_GT(angle == 0 ? stretch : -stretch, 40) << angle;
  }
}

TEST_P(DefaultPicture, TexelsAreMixedInLinearLightAndStaySharpAtASlant) {
  Texture halves{Image({2, 1}, {0, 0, 0}), Wrap::clamp, Wrap::clamp};
  halves.image.at(1, 0) = {255, 255, 255};
  const Frame mixed =
      frame_of({{square(), unlit(glm::vec3(1)), glm::dmat4(1), {{Slot::colour, halves}}}});
  EXPECT_THAT(views_of(mixed).at({0, 0, 0}), IsNear(encoded(glm::vec3(0.5F)), 4));

  // The stripes run away from the eye, and are three pixels wide.
  Texture stripes{Image({512, 512}, {0, 0, 0})};
  for (int i = 0; i < 512 * 512; ++i) {
    if (i / 8 % 2 == 0) stripes.image.pixels()[i] = {255, 255, 255};
  }
  const Views views =
      views_of(frame_of({{square(), unlit(glm::vec3(1)), facing_up, {{Slot::colour, stripes}}}}),
               {.camera = {.azimuth = 0, .elevation = 8, .orthographic = true}, .cues = {"none"}});
  EXPECT_GT(views.at({1.0 / 64, 0, 0}).g, 235);
  EXPECT_LT(views.at({3.0 / 64, 0, 0}).g, 90);
}

TEST_P(DefaultPicture, TheBackdropIsAGradientAPictureOrTheEnvironment) {
  Frame frame = frame_of({{shapes::sphere(0.5F)}});
  const auto drawn = [&](const BackdropOptions& backdrop, float exposure = 1) {
    return views_of(frame, {.background = {1, 0, 0, 1},
                            .exposure = exposure,
                            .camera = {.azimuth = 0, .elevation = 0},
                            .cues = {"none"},
                            .backdrop = backdrop})
        .images.colours[0];
  };
  const Image gradient = drawn({.bottom_colour = glm::vec3(0, 0, 1)});
  EXPECT_THAT(gradient.at(0, 0), IsNear(Rgba8{255, 0, 0}, 2));
  EXPECT_THAT(gradient.at(0, 120), IsNear(Rgba8{127, 0, 128}, 2));
  EXPECT_THAT(gradient.at(319, 239), IsNear(Rgba8{0, 0, 255}, 2));

  // The picture is twice as wide as the view, so its outer quarters are cropped.
  Image photo({80, 30}, {9, 9, 9});
  for (int y = 0; y < 30; ++y) {
    std::fill_n(&photo.at(18, y), 22, y < 15 ? Rgba8{200, 100, 0} : Rgba8{0, 100, 200});
    std::fill_n(&photo.at(40, y), 22, Rgba8{0, 200, 0});
  }
  const Image behind = drawn({.picture = std::make_shared<Image>(photo)});
  EXPECT_THAT(behind.at(0, 0), IsNear(Rgba8{200, 100, 0}, 1));
  EXPECT_THAT(behind.at(0, 239), IsNear(Rgba8{0, 100, 200}, 1));
  EXPECT_THAT(behind.at(319, 0), IsNear(Rgba8{0, 200, 0}, 1));

  // The map's middle lies along -z. Its left half is red, and its lower half has blue.
  HdrImage map({256, 128});
  for (int i = 0; i < 256 * 128; ++i)
    map.pixels()[i] = {i % 256 < 128 ? 0.3 : 0, 0.1, i / 256 < 64 ? 0 : 0.2};
  frame.environment = std::make_shared<Environment>(Environment{map});
  for (const bool is_blurred : {false, true}) {
    const Image sky = drawn({.shows_environment = true, .is_blurred = is_blurred}, 2);
    EXPECT_THAT(sky.at(0, 0), IsNear(encoded({0.6, 0.2, 0}), 2));
    EXPECT_THAT(sky.at(319, 239), IsNear(encoded({0, 0.2, 0.4}), 2));
    EXPECT_EQ(sky.at(0, 105).b > 20, is_blurred);
  }
}

TEST(Print, SharingLeavesEveryLetterWhole) {
  SKIP_WITHOUT_SHARED_DATA();
  const Frame frame = frame_of_file(shared_file("../cases/picture/print.glb"));
  const Display display("lkg-portrait");
  const Image shared = Pipeline(display).render(frame)[0];
  const Image alone = Pipeline(display, {.accelerations = {.sharing = false}}).render(frame)[0];
  // Ink and paper differ by about 200 steps.
  EXPECT_EQ(reference::share_differing(shared, alone, 40), 0);
}

}  // namespace
}  // namespace epipole::test
