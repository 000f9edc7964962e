#include <epoxy/gl.h>

#include "base/geometry.h"
#include "display/display_model.h"
#include "epipole/inputs.h"
#include "epipole/renderer.h"
#include "epipole/shapes.h"
#include "render/gpu/gl/context.h"
#include "render/gpu/gl/objects.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

Material glowing(glm::vec3 radiance, float alpha = 1) {
  return {.shading = Shading::blinn_phong,
          .colour = {0, 0, 0, alpha},
          .emissive = radiance,
          .specular = glm::vec3(0),
          .ambient = glm::vec3(0),
          .alpha_mode = alpha < 1 ? AlphaMode::blend : AlphaMode::opaque};
}

TEST(RigRenderer, AFirstGlanceAwayLightsTheSceneAsAGlanceAtItDoes) {
  for (const glm::dvec3 place : {glm::dvec3(0, 0, -3), glm::dvec3(0, -3, 0)}) {
    const Frame frame = frame_of({{shapes::sphere(), Material{}, moved(place)}});
    const glm::dquat towards(glm::dvec3(0, 0, -1), glm::normalize(place));
    const auto brightness_after = [&](const glm::dquat& first) {
      RigRenderer renderer({.cues = {"none"}});
      Image image({41, 41});
      for (const glm::dquat& orientation : {first, towards}) {
        renderer.draw(frame, {image.size(), {view_of({{.orientation = orientation}})}},
                      std::array{ViewMemory{.colour = image.row(0)}});
      }
      return image.at(20, 20).r;
    };
    EXPECT_NEAR(brightness_after(glm::angleAxis(pi, glm::dvec3(0, 1, 0))),
                brightness_after(towards), 2);
  }
}

TEST(RigRenderer, AnImpossibleEyeIsNamed) {
  EXPECT_THAT(error_of([] { view_of({.left = 45, .right = -45}); }), HasSubstr("left < right"));
  EXPECT_THAT(error_of([] { view_of({.down = -90}); }), HasSubstr("down and up"));
  EXPECT_THAT(error_of([] { view_of({}, 1, 2); }), HasSubstr("near distance"));
}

class LinearViews : public testing::TestWithParam<std::tuple<RendererKind, int>> {};

INSTANTIATE_TEST_SUITE_P(OnBothRenderers, LinearViews,
                         testing::Combine(testing::Values(RendererKind::cpu, RendererKind::gpu),
                                          testing::Values(1, 2)));

TEST_P(LinearViews, KeepRadianceAbove1AndGiveMetres) {
  // A pane of a quarter's opacity covers the left half of a bright square.
  const Frame frame = frame_of({{square(0.5F, -1), glowing({40, 2, 0.25})},
                                {square(1, 0.5F), glowing({0, 8, 0}, 0.25F), moved({-1, 0, 0})}});
  const Rig rig{{40, 40}, {view_through({}, {0, 0, 3})}};
  for (const float opacity : {1.0F, 0.0F}) {
    RigRenderer renderer({.anti_aliasing = std::get<1>(GetParam()),
                          .background = {0.5, 0.5, 0.5, opacity},
                          .cues = {"none"},
                          .renderer = std::get<0>(GetParam())});
    Raster<glm::vec4> colour(rig.view_size);
    Raster<float> distance(rig.view_size);
    renderer.draw(frame, rig,
                  std::array{ViewMemory{.linear = colour.row(0), .distance = distance.row(0)}});
    const glm::vec4 background = glm::vec4(0.5, 0.5, 0.5, 1) * opacity;
    const glm::vec4 bright(40, 2, 0.25, 1);
    const glm::vec4 pane(0, 2, 0, 0.25);
    for (const auto& [x, expected] : {std::pair{23, bright},
                                      {16, pane + 0.75F * bright},
                                      {3, pane + 0.75F * background},
                                      {36, background}})
      EXPECT_LT(glm::distance(colour.at(x, 20), expected), 0.002 * glm::length(expected) + 1e-6)
          << x;
    EXPECT_NEAR(distance.at(23, 20), 4, 1e-3);
    EXPECT_EQ(distance.at(36, 20), -no_depth);
  }
}

TEST(PublicCore, LinearViewsAreThePicturesLightBeforeItIsClipped) {
  // Nothing may be glossy, as an sRGB pixel clips a glint before its samples are averaged.
  Frame frame = frame_of_file("demo:shapes");
  for (Draw& draw : frame.draws) {
    auto surface = std::make_shared<Surface>(*draw.surface);
    surface->material.roughness = surface->material.clearcoat_roughness = 0.5F;
    draw.surface = surface;
  }
  const Display display("lkg-portrait", {{"size", "48x64"}});
  const RenderOptions options{.exposure = 0.25,
                              .tone_mapping = false,
                              .cues = {"ground,shadow,fog"},
                              .accelerations = {.sharing = false}};
  Pipeline pipeline(display, options);
  std::vector<Image> shown(48, Image({48, 64}));
  std::vector<Raster<glm::vec4>> linear(48, Raster<glm::vec4>({48, 64}));
  std::vector<ViewMemory> as_srgb;
  std::vector<ViewMemory> as_linear;
  for (std::size_t i = 0; i < 48; ++i) {
    as_srgb.push_back({.colour = shown[i].row(0)});
    as_linear.push_back({.linear = linear[i].row(0)});
  }
  for (const auto* memory : {&as_srgb, &as_linear}) {
    MemorySink sink(*memory);
    EXPECT_EQ(draw(pipeline, frame, {.views = &sink}).packed, nullptr);
  }
  // The first view of a quilt is at its bottom left.
  EXPECT_EQ(shown[0].at(24, 32), pipeline.render(frame)[0].at(24, 5 * 64 + 32));
  for (std::size_t i = 0; i < 48; i += 47) {
    Image expected({48, 64});
    std::ranges::transform(linear[i].pixels(), expected.row(0),
                           [](const glm::vec4& pixel) { return encoded(glm::min(pixel, 1.0F)); });
    EXPECT_GT(reference::psnr(expected, shown[i]), 50);
  }
}

TEST(PublicCore, ATableThatSaysWhatAPresetSaysGivesItsPicture) {
  const Frame frame = frame_of_file("demo:shapes");
  const Display preset("hogel", {{"size", "3x2"}, {"grid", "40x30"}});
  const DisplayModel& model = preset.model();
  const auto table = std::make_shared<TablePacking::Table>(model.picture_size);
  for (int i = 0; i < 120 * 60; ++i) {
    const int x = i % 120;
    const int y = i / 120;
    table->at(x, y).fill(
        {y % 2 * 3 + x % 3, static_cast<std::uint16_t>(x / 3), static_cast<std::uint16_t>(y / 2)});
  }
  DisplayDescription description{model.view_size, model.aspect, model.view_angle,
                                 model.slopes,    model.rises,  model.budget};
  description.picture_size = model.picture_size;
  description.packing = TablePacking{table};
  EXPECT_EQ(render(frame, Display(description)), render(frame, preset));
  EXPECT_GT(reference::psnr(render(frame, Display(description), {.renderer = RendererKind::gpu}),
                            render(frame, preset, {.renderer = RendererKind::gpu})),
            50);

  const auto fault = [&] { return error_of([&] { std::ignore = Display(description); }); };
  table->at(5, 5)[1].x = 40;
  EXPECT_THAT(fault(), HasSubstr("pixel 40,2, which is outside the views"));
  table->at(5, 5)[1] = {6};
  EXPECT_THAT(fault(), HasSubstr("names view 6, but there are 6"));
  description.packing = TilePacking{std::vector<glm::ivec2>(6, {0, 0})};
  EXPECT_THAT(fault(), HasSubstr("not overlap"));
  description.packing = MixPacking{};
  EXPECT_THAT(fault(), HasSubstr("for two views"));
}

TEST(PublicCore, AnyDescriptionIsRefusedOrDrawn) {
  const Frame frame = frame_of({{shapes::cube()}});
  Random random(3);
  int drawn = 0;
  for (int i = 0; i < 2000; ++i) {
    const auto size = [&](int most) {
      return 4 * glm::ivec2(random.whole(1, most), random.whole(1, most));
    };
    const auto corner = [&] { return size(3) - 8; };
    const std::array<Packing, 8> packings{
        TilePacking{{size(2) - 4, corner()}},
        SeparatePacking{},
        MixPacking{{glm::mat3(1), glm::mat3(0)}},
        AlternatePacking{{random.whole(-1, 1), 1}, random.whole(0, 2)},
        DepthPacking{corner(), corner(), false},
        HogelPacking{size(2) / 4},
        LenticularPacking{{0.3, 0.1}, {{0, 0.1, 0.2}}, {}, {0, random.whole(-1, 2)}},
        PrintPacking{random.number(0, 0.6)}};
    const DisplayDescription description{.view_size = size(2),
                                         .slopes = std::vector(random.whole(0, 2), 0.1F),
                                         .rises = std::vector(random.whole(1, 2), 0.0F),
                                         .picture_size = size(2),
                                         .packing = packings[i % 8]};
    std::optional<Display> display;
    if (error_of([&] { display.emplace(description); }) != "no error") continue;
    EXPECT_EQ(render(frame, *display, {.lighting = Lighting::scene}).size(),
              description.picture_size);
    ++drawn;
  }
  EXPECT_GT(drawn, 50);
}

TEST(PublicCore, ABadRigIsNamed) {
  const Frame frame = frame_of({{shapes::cube()}});
  Pipeline pipeline(Display("side-by-side", {{"size", "16x16"}}));
  const auto fault = [&](const Rig& rig) {
    return error_of([&] { draw(pipeline, frame, {.rig = &rig}); });
  };
  EXPECT_THAT(fault({{16, 16}, {{}}}), HasSubstr("has 2 views of 16x16, but the rig has 1"));
  EXPECT_THAT(fault({{16, 16}, {{{.axes = glm::dmat3(-1)}}, {}}}), HasSubstr("axes"));
  EXPECT_THAT(fault({{16, 16}, {{{.half_height = 0}}, {}}}), HasSubstr("half height"));
  EXPECT_EQ(fault({{16, 16}, {{}, {}}}), "no error");
  EXPECT_THAT(error_of([] { view_through({}, {0, 0, -1}); }), HasSubstr("not in front"));
  EXPECT_THAT(error_of([&] {
                RigRenderer().draw(frame, {{8, 8}, {{}, {}}}, std::array{ViewMemory{}});
              }),
              HasSubstr("memory for 1"));
}

TEST(PublicCore, WallsThatFaceDifferentWaysGetNoMethodThatWouldShowTheirSeam) {
  const Frame frame = frame_of_file("demo:shapes");
  Pipeline pipeline(Display("side-by-side", {{"size", "256x256"}}), {.cues = {"all"}});
  const auto methods_for = [&](double degrees) {
    const Rig rig{{256, 256}, {{}, {{.axes = rotated(degrees, {0, 1, 0})}}}};
    draw(pipeline, frame, {.rig = &rig});
    return pipeline.advise(frame).taken_methods();
  };
  EXPECT_THAT(methods_for(10), testing::IsSupersetOf({"shadow", "boundary-enhancement"}));
  EXPECT_THAT(methods_for(90),
              testing::AllOf(testing::Contains("shadow"),
                             testing::Not(testing::Contains("boundary-enhancement"))));
}

TEST(GpuTexture, GetsThePictureAndLeavesTheCallersStateAlone) {
  const Frame frame = frame_of_file("demo:shapes");
  const Display display("anaglyph", {{"size", "96x64"}});
  const auto context = gpu::Context::headless();
  const gpu::Context::Scope scope(*context);
  gpu::Texture2d texture(GL_SRGB8_ALPHA8);
  texture.reserve({96, 64});
  for (const RendererKind kind : {RendererKind::cpu, RendererKind::gpu}) {
    const Image expected = Pipeline(display, {.renderer = kind}).render(frame).front();
    // Each of these would spoil the picture if it stayed in force.
    const std::array<GLenum, 4> features{GL_RASTERIZER_DISCARD, GL_SCISSOR_TEST, GL_BLEND,
                                         GL_FRAMEBUFFER_SRGB};
    for (const GLenum feature : features) glEnable(feature);
    glDepthMask(GL_FALSE);
    glViewport(1, 2, 3, 4);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    TextureRenderer renderer(display, {.renderer = kind});
    renderer.draw(frame, texture.id());
    EXPECT_THAT(error_of([&] { renderer.draw(frame, 999); }), HasSubstr("96x64"));

    for (const GLenum feature : features) EXPECT_EQ(glIsEnabled(feature), GL_TRUE);
    std::array<GLint, 4> viewport{};
    glGetIntegerv(GL_VIEWPORT, viewport.data());
    EXPECT_EQ(viewport, (std::array{1, 2, 3, 4}));
    Image found({96, 64});
    glBindTexture(GL_TEXTURE_2D, texture.id());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, found.row(0));
    for (int y = 0; y < 32; ++y)
      std::swap_ranges(found.row(y), found.row(y + 1), found.row(63 - y));
    EXPECT_EQ(found, expected);
  }
}

// Takes one picture for each quarter of a turn.
struct Quarters final : Sink {
  std::optional<double> wait() override {
    return pictures.size() < 4 ? std::optional(pictures.size()) : std::nullopt;
  }
  std::optional<FrameRequest> request(const SourceFrame& /*offered*/) override {
    if (std::exchange(fails_once, false)) return FrameRequest{.turn = infinity};
    return FrameRequest{.motion = {.turn_period = 4}, .time = static_cast<double>(pictures.size())};
  }
  void take(const DrawnFrame& drawn) override { pictures.push_back(drawn.packed->pictures()[0]); }
  bool recovers_from(const Error& /*error*/) override { return recovers; }

  bool fails_once = true;
  bool recovers = false;
  std::vector<Image> pictures;
};

TEST(FrameLoop, RunsBetweenAnySourceAndSink) {
  const Display display("monitor", {{"size", "64x48"}});
  const RenderOptions options{.camera = {.turntable = true}};
  Pipeline pipeline(display, options);
  const auto source = open_source({.inputs = {"demo:shapes"}});
  Quarters sink;
  EXPECT_THAT(error_of([&] { run(*source, pipeline, sink); }), HasSubstr("the turn"));
  sink.fails_once = sink.recovers = true;
  run(*source, pipeline, sink);
  ASSERT_EQ(sink.pictures.size(), 4);
  EXPECT_EQ(sink.pictures[3],
            Pipeline(display, options).render(frame_of_file("demo:shapes"), 270)[0]);
  EXPECT_NE(sink.pictures[3], sink.pictures[1]);

  StillSource broken(Frame{{Draw{}}});
  Quarters other;
  EXPECT_THAT(error_of([&] { run(broken, pipeline, other); }), HasSubstr("lacks its mesh"));
}

TEST(Motion, TurnsAndRocksAsFunctionsOfTime) {
  const Motion motion{.turn_period = 8, .rocking_period = 4};
  EXPECT_NEAR(motion.turn_at(1, 1), 45 + 6, 1e-9);
  EXPECT_NEAR(motion.turn_at(11, 0.5), 135 - 3, 1e-9);
}

#ifndef NDEBUG
TEST(Contracts, ABrokenOneAsserts) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(draw_flat(frame_of({{square()}}), {.draws = {{}, {}}}), "style.draws");
}
#endif

}  // namespace
}  // namespace epipole::test
