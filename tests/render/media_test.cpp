// Voxels and splats, against slow renderers that share no code with the product's.

#include "render/media/media_renderer.h"

#include "epipole/renderer.h"
#include "epipole/shapes.h"
#include "support/compare.h"
#include "support/media_reference.h"
#include "support/support.h"

namespace epipole::test {
namespace {

constexpr glm::ivec2 media_size(70, 53);
constexpr glm::dvec3 media_light(-0.4, 0.7, 0.6);

// Soft blobs lie in a sheared grid, and reach its faces.
Mesh blobs(unsigned seed, VoxelMode mode = VoxelMode::composite,
           std::vector<glm::vec4> planes = {}) {
  Random random(seed);
  VoxelGrid grid{.size = {21, 18, 13},
                 .lowest = -100,
                 .step = 0.5,
                 .axes = {0.08, 0, 0, 0.01, 0.08, 0, 0, 0.02, -0.12}};
  const std::array middles{random.point(0.3), random.point(0.3), random.point(0.5)};
  for (int i = 0; i < 21 * 18 * 13; ++i) {
    const glm::dvec3 at =
        glm::dvec3(glm::ivec3(i, i / 21, i / 21 / 18) % grid.size) / glm::dvec3(grid.size - 1) -
        0.5;
    double sum = 0;
    for (const glm::dvec3& middle : middles)
      sum += 1500 * std::exp(-20 * glm::dot(at - middle, at - middle));
    grid.levels.push_back(static_cast<std::uint16_t>(sum));
  }
  return {.primitive = Primitive::voxels,
          .voxels = std::make_shared<Voxels>(Voxels{
              std::make_shared<VoxelGrid>(grid),
              {{100, {0.5, 0.2, 0.1}, 0}, {300, {0.9, 0.6, 0.3}, 0.4F}, {600, {1, 1, 0.9}, 0.8F}},
              mode,
              0.08F,
              std::move(planes)})};
}

Mesh mesh_of(Splats splats) {
  return {.primitive = Primitive::splats, .splats = std::make_shared<Splats>(std::move(splats))};
}

Splats random_splats(unsigned seed, int degree) {
  Random random(seed);
  Splats splats{.degree = degree};
  for (int i = 0; i < 150; ++i) {
    splats.items.push_back({random.point(0.8),
                            static_cast<float>(random.number(0, 1)),
                            {random.point(1), random.number(-1, 1)},
                            glm::exp(random.point(1) - 3.0),
                            random.point(0.5) + 0.5});
    for (std::size_t k = 0; k < 3 * splats.coefficient_count(); ++k)
      splats.harmonics.push_back(static_cast<std::int16_t>(random.whole(-600, 600)));
  }
  return splats;
}

ViewLine media_line(int count, double perspective = 0.15, float rise = 0) {
  ViewLine line{{.aspect = 1.3, .perspective = perspective}, rise, {}};
  for (int i = 0; i < count; ++i)
    line.slopes.push_back(
        count == 1 ? 0.2F : 0.7F * (static_cast<float>(i) / static_cast<float>(count - 1) - 0.5F));
  return line;
}

std::unique_ptr<ViewImages> draw_media(const Frame& frame, const ViewLine& line,
                                       const PixelMask& mask = {}) {
  auto views =
      std::make_unique<ViewImages>(media_size, line.slopes.size(), ViewImages::Keeps::colour);
  with_media(make_slice_renderer())
      ->draw(frame, {media_size, {line}},
             {.tone_mapping = false, .key = {.direction = -media_light}}, *views, mask);
  return views;
}

const glm::dmat4 blobs_place = rotated(30, {1, 2, 0}) * moved({-0.9, -0.8, 0.7});

TEST(Voxels, AreAsARayCasterSeesThem) {
  int seed = 0;
  for (const auto& [mode, planes] : {std::pair{VoxelMode::composite, std::vector<glm::vec4>{}},
                                     {VoxelMode::composite, {{1, 0.3, 0.5, -0.6}}},
                                     {VoxelMode::maximum, {}}}) {
    const Frame frame = frame_of({{blobs(++seed, mode, planes), {}, blobs_place}});
    const ViewLine line = media_line(24, seed == 2 ? 0 : 0.15, seed == 1 ? 0.2F : 0);
    const auto exact =
        reference::cast_through_voxels(frame.draws[0], {line, 1, media_size}, media_light);
    for_each_simd_target([&] {
      EXPECT_GT(reference::covered_psnr(draw_media(frame, line)->colours[1], exact, {}), 35)
          << seed;
      EXPECT_GT(reference::covered_psnr(
                    draw_media(frame, {line.focal_plane, line.rise, {line.slopes[1]}})->colours[0],
                    exact, {}),
                40)
          << seed;
    });
  }
}

TEST(Splats, AreAsAnExactRendererSeesThem) {
  for (int degree = 0; degree <= 3; ++degree) {
    const Frame frame = frame_of({{mesh_of(random_splats(degree, degree)),
                                   {},
                                   rotated(40.0 * degree, {1, 2, 3}) * moved({0, 0.1, 0}, 1.1)}});
    const ViewLine line = media_line(48, degree == 2 ? 0 : 0.15, degree == 1 ? -0.2F : 0);
    for (const std::size_t view : {0, 23, 24}) {
      const Image exact = reference::over_background(
          reference::blend_splats(frame.draws[0], {line, view, media_size}), {});
      for_each_simd_target([&] {
        // Lone splats of about a pixel are the worst case for sharing.
        EXPECT_GT(reference::psnr(draw_media(frame, line)->colours[view], exact), 37) << degree;
        EXPECT_GT(
            reference::psnr(
                draw_media(frame, {line.focal_plane, line.rise, {line.slopes[view]}})->colours[0],
                exact),
            55)
            << degree;
      });
    }
  }
}

TEST(Splats, LeaveNoHaloHoweverManyLinesLieBehindOneAnother) {
  Splats splats;
  for (int i = 0; i < 400; ++i)
    splats.items.push_back({.position = {0, 0, 0.002 * i - 0.4}, .scale = glm::vec3(0.001F)});
  const Image picture = render(frame_of({{mesh_of(splats)}}), Display("quilt", {{"size", "12x12"}}),
                               {.background = {0.2, 0.2, 0.2, 1}});
  EXPECT_GE(std::ranges::min(picture.pixels(), {}, &Rgba8::g).g, encoded(glm::vec3(0.2F)).g);
}

TEST(Media, AreTheSameWhateverThePixelMask) {
  const Frame frame = frame_of(
      {{blobs(1), {}, blobs_place}, {mesh_of(random_splats(1, 1))}, {shapes::sphere(0.4F)}});
  const ViewLine line = media_line(12);
  PixelMask mask{std::vector<Rect>(12)};
  const Rect crop = mask.crops[7] = {{21, 19}, {50, 40}};
  const auto whole = draw_media(frame, line);
  const auto part = draw_media(frame, line, mask);
  for (int y = crop.low.y; y < crop.high.y; ++y) {
    for (int x = crop.low.x; x < crop.high.x; ++x)
      ASSERT_THAT(part->colours[7].at(x, y), IsNear(whole->colours[7].at(x, y), 1));
  }
  EXPECT_EQ(part->colours[6], Image(media_size));
}

// A slab of red fog runs from z = 0.5 to -0.5, and lets a quarter of the light through.
Part red_fog() {
  const VoxelGrid grid{
      {9, 9, 9}, std::vector<std::uint16_t>(729), 0, 1, {1, 0, 0, 0, 1, 0, 0, 0, 0.125}};
  return {{.primitive = Primitive::voxels,
           .voxels = std::make_shared<Voxels>(
               Voxels{std::make_shared<VoxelGrid>(grid), {{0, {1, 0, 0}, 0.75F}}})},
          {},
          moved({-4, -4, -0.5})};
}

// Under this light, a cut that faces the viewer shows at 0.8 of its colour, as fog does.
constexpr Light fog_light{.direction = {0, -0.9165, -0.4}};

TEST(Media, AndSurfacesHideEachOtherByDepthOnBothRenderers) {
  const Rig rig{{16, 16}, {{}}};
  const Part green_splat{mesh_of(
      {{{.position = {0, 0, 0.25}, .opacity = 0.5F, .scale = {50, 50, 0}, .colour = {0, 1, 0}}}})};
  for (const RendererKind kind : {RendererKind::cpu, RendererKind::gpu}) {
    for (const float z : {0.7F, 0.0F, -0.8F}) {
      std::vector<Rgba8> colours(256);
      std::vector<float> distances(256);
      const ViewMemory memory{.colour = colours.data(), .distance = distances.data()};
      RigRenderer({.cues = {"none"}, .renderer = kind})
          .draw(frame_of({red_fog(), {square(2, z), unlit({0, 0, 1})}, green_splat}, {fog_light}),
                rig, {&memory, 1});
      const double before = z > 0.5 ? 1 : std::pow(0.25, 0.25);
      const double green = z > 0.5 ? 0 : before / 2;
      const double blue = (before - green) * std::pow(0.25, std::clamp(0.25 - z, 0.0, 0.75));
      const glm::u8vec3 expected =
          glm::round(255.0 * glm::dvec3(0.8 * (1 - green - blue), green, blue));
      EXPECT_THAT(colours[120], IsNear(Rgba8{expected.r, expected.g, expected.b}, 8)) << z;
      EXPECT_NEAR(distances[120], z > 0.5 ? -z : -0.25, 0.1);
    }
  }
}

TEST(Media, GiveLinearColourAndCoverage) {
  const Frame frame = frame_of({red_fog()}, {fog_light});
  std::vector<glm::vec4> linear(256);
  const ViewMemory memory{.linear = linear.data()};
  RigRenderer({.background = glm::vec4(0)}).draw(frame, {{16, 16}, {{}}}, {&memory, 1});
  EXPECT_NEAR(linear[120].a, 0.75, 0.005);
  EXPECT_NEAR(linear[120].r, 0.75 * 0.604, 0.01);
  const Image picture =
      render(frame, Display("monitor", {{"size", "32x32"}}),
             {.background = glm::vec4(0), .camera = {.azimuth = 0, .elevation = 0}});
  EXPECT_THAT(picture.at(16, 16), IsNear(Rgba8{204, 0, 0, 191}, 2));
  EXPECT_EQ(picture.at(0, 0).a, 0);
}

TEST(Media, ShowOnEveryKindOfDisplayAndWithEveryCue) {
  for (const Mesh& medium : {blobs(2), mesh_of(random_splats(2, 1))}) {
    for (const char* name : {"anaglyph", "rgbd", "hogel", "grid", "lenticular-9", "volume"}) {
      const DisplaySettings settings{{"size", "24x24"}};
      Pipeline pipeline(Display(name, settings), {.background = {0, 0, 0, 1}});
      const std::vector<Image>& pictures = pipeline.render(frame_of({{medium}}));
      EXPECT_TRUE(std::ranges::any_of(pictures[pictures.size() / 2].pixels(), [](Rgba8 pixel) {
        return pixel.r > 40;
      })) << name;
    }
    for (const RendererKind kind : {RendererKind::cpu, RendererKind::gpu}) {
      const auto picture_of = [&](const std::vector<Part>& parts) {
        return Pipeline(Display("monitor", {{"size", "48x48"}}),
                        {.camera = {.position = glm::dvec3(0, 1, 6), .target = glm::dvec3(0)},
                         .cues = {"all"},
                         .renderer = kind})
            .render(frame_of(parts))[0];
      };
      EXPECT_LT(reference::psnr(picture_of({{medium}, {shapes::sphere(0.5F)}}),
                                picture_of({{shapes::sphere(0.5F)}})),
                35);
    }
  }
}

TEST(Splats, FramingFindsTheSubjectAndNoSkyHidesIt) {
  Random random(3);
  Splats splats;
  for (int i = 0; i < 4000; ++i) {
    const glm::dvec3 way = glm::normalize(random.point(1));
    splats.items.push_back(
        i % 5 == 0 ? Splat{.position = way * 7.0, .scale = glm::vec3(1), .colour = {0, 0, 1}}
                   : Splat{.position = way * 0.5, .scale = glm::vec3(0.03F), .colour = {1, 0, 0}});
  }
  splats.items.push_back({.position = glm::vec3(std::nan(""))});
  const Image picture =
      render(frame_of({{mesh_of(splats)}}), Display("quilt", {{"size", "40x40"}, {"grid", "5x1"}}));
  for (const int x : {88, 100, 112}) EXPECT_GT(picture.at(x, 20).r, 240);
  EXPECT_GT(picture.at(81, 1).b, 200);
}

TEST(Media, ThatAreMalformedAreRefused) {
  const auto error_for = [](const std::function<void(VoxelGrid&, Voxels&)>& spoil) {
    Mesh mesh = blobs(1);
    Voxels voxels = *mesh.voxels;
    auto grid = std::make_shared<VoxelGrid>(*voxels.grid);
    spoil(*grid, voxels);
    voxels.grid = grid;
    mesh.voxels = std::make_shared<Voxels>(voxels);
    return error_of([&] { Scene().cache(mesh); });
  };
  EXPECT_THAT(error_for([](VoxelGrid& grid, Voxels&) { grid.levels.pop_back(); }),
              HasSubstr("has 4913 levels"));
  EXPECT_THAT(error_for([](VoxelGrid& grid, Voxels&) { grid.axes[2] = grid.axes[0]; }),
              HasSubstr("one plane"));
  EXPECT_THAT(error_for([](VoxelGrid&, Voxels& voxels) { voxels.transfer[2].value = 0; }),
              HasSubstr("next value"));
  EXPECT_THAT(error_of([] {
                Scene().cache(mesh_of({{Splat{}}, 1}));
              }),
              HasSubstr("0 coefficients"));
  EXPECT_THAT(error_of([] { Scene().cache(Mesh{.splats = std::make_shared<Splats>()}); }),
              HasSubstr("does not say so"));
}

}  // namespace
}  // namespace epipole::test
