// The OpenGL renderer against the CPU's. Any OpenGL error or debug message of one throws.

#include "display/packing/packer.h"
#include "epipole/shapes.h"
#include "pipeline/frame_pipeline.h"
#include "render/gpu/view_drawer.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

double agreement(const std::vector<Image>& cpu, const std::vector<Image>& gpu) {
  double least = cpu.size() == gpu.size() ? infinity : 0;
  for (std::size_t i = 0; i < std::min(cpu.size(), gpu.size()); ++i) {
    // Alpha, and the colours as they would lie over grey.
    std::array<Image, 4> planes{cpu[i], gpu[i], cpu[i], gpu[i]};
    for (const int k : {0, 1}) {
      for (Rgba8& pixel : planes[k].pixels()) pixel = {pixel.a, pixel.a, pixel.a};
      for (Rgba8& pixel : planes[k + 2].pixels()) {
        for (std::uint8_t* channel : {&pixel.r, &pixel.g, &pixel.b})
          *channel = (*channel * pixel.a + 128 * (255 - pixel.a)) / 255;
      }
    }
    least = std::min(
        {least, reference::psnr(planes[0], planes[1]), reference::psnr(planes[2], planes[3])});
  }
  return least;
}

// As on OpenGL 3.3, or with compute shaders for all that they can do.
enum class Way : std::uint8_t { plain, computed };

bool is_opaque(const Draw& draw) {
  const Material& material = draw.surface->material;
  return material.alpha_mode == AlphaMode::opaque && material.transmission == 0;
}

class GpuWay : public testing::TestWithParam<Way> {
 protected:
  void SetUp() override {
    if (GetParam() == Way::plain) context->computes = false;
    if (GetParam() != Way::plain && !context->computes)
      GTEST_SKIP() << "the driver has no OpenGL 4.3";
    context->max_samples_per_triangle = infinity;
  }

  // Also checks that they were drawn in this test's way.
  std::vector<Image> on_gpu(const Frame& frame, const Display& display, RenderOptions options) {
    options.renderer = RendererKind::gpu;
    context->counts = {};
    std::vector<Image> pictures =
        FramePipeline(display, options, {}, context)
            .render(frame, {.motion = motion_over_frames(0, options.cues.motion_frames)})
            .packed->pictures();
    const bool slices = GetParam() == Way::computed && !options.double_frustum;
    EXPECT_EQ(context->counts.sliced_atlases > 0,
              slices && std::ranges::any_of(frame.draws, is_opaque));
    EXPECT_EQ(context->counts.rasterised_atlases > 0,
              !slices || !std::ranges::all_of(frame.draws, is_opaque));
    // Separate views are not packed, and may need no resolving either.
    if (display.picture_count() == 1) {
      EXPECT_EQ(context->counts.computed_passes > 0, GetParam() == Way::computed);
    }
    return pictures;
  }

  // Returns the GPU's first picture.
  Image expect_agreement(const Frame& frame, const Display& display,
                         const RenderOptions& options = {}) {
    RenderOptions on_cpu = options;
    on_cpu.double_frustum = false;
    const std::vector<Image> pictures = on_gpu(frame, display, options);
    const std::vector<Image> expected = Pipeline(display, on_cpu).render(frame);
    const double decibels = agreement(expected, pictures);
    EXPECT_GE(decibels, 38);
    // A mean over the whole picture would hide a fault in a small part of it.
    for (std::size_t i = 0; i < pictures.size(); ++i) {
      EXPECT_LT(reference::share_differing(expected[i], pictures[i], 16), 0.01);
      EXPECT_LT(reference::share_differing(expected[i], pictures[i], 48), 0.001);
    }
    RecordProperty("dB", std::to_string(decibels));
    return pictures.front();
  }

  std::shared_ptr<gpu::Context> context = gpu::Context::headless();
};

INSTANTIATE_TEST_SUITE_P(Gpu, GpuWay, testing::Values(Way::plain, Way::computed),
                         [](const auto& way) {
                           return way.param == Way::plain ? "plain" : "computed";
                         });

// For the Slicer, with all surfaces made opaque.
Frame frame_for(Way way, Frame frame) {
  if (way != Way::computed) return frame;
  for (Draw& draw : frame.draws) {
    Surface surface = *draw.surface;
    surface.material.alpha_mode = AlphaMode::opaque;
    surface.material.transmission = 0;
    draw.surface = std::make_shared<Surface>(std::move(surface));
  }
  return frame;
}

const Display small("monitor", {{"size", "240x180"}});

std::vector<std::pair<std::string, DisplaySettings>> kinds() {
  return {{"monitor", {}},
          {"anaglyph", {{"glasses", "amber-blue"}}},
          {"side-by-side", {{"swap_eyes", "true"}}},
          {"top-bottom", {}},
          {"interleaved", {{"pattern", "checkerboard"}}},
          {"rgbd", {{"invert_depth", "true"}, {"depth_side", "top"}}},
          {"lkg-portrait", {{"size", "120x160"}, {"grid", "3x2"}, {"padded_size", "362x321"}}},
          {"lenticular-9", {{"panel", "320x240"}, {"size", "160x120"}}},
          {EPIPOLE_SOURCE_DIR "/tests/render/panel.json", {{"size", "160x120"}, {"grid", "4x2"}}},
          {"grid", {{"grid", "3x3"}}},
          {"views", {{"grid", "3x1"}}},
          {"hogel", {{"size", "4x3"}, {"grid", "160x120"}}}};
}

Display open(std::pair<std::string, DisplaySettings> kind) {
  kind.second.try_emplace("size", "200x150");
  return Display(kind.first, kind.second);
}

TEST_P(GpuWay, AgreesForEachKindOfDisplay) {
  const Frame frame = frame_for(GetParam(), frame_of_file("demo:shapes"));
  for (const auto& kind : kinds()) {
    SCOPED_TRACE(kind.first);
    expect_agreement(frame, open(kind));
    auto part = kind;
    part.second["region"] = "161x123+33+21";
    expect_agreement(frame, open(part), {.anti_aliasing = 1, .background = glm::vec4(0)});
  }
}

TEST_P(GpuWay, AgreesForEachMethod) {
  const Frame frame = frame_for(GetParam(), frame_of_file("demo:shapes"));
  const Display stereo("side-by-side", {{"size", "240x200"}});
  const Image plain = expect_agreement(frame, stereo, {.cues = {"none"}});
  for (const std::string method :
       {"-perspective", "-multi-view", "ground", "room", "ground,drop-lines",
        "ground,reference-objects", "ground,shadow", "ambient-occlusion", "gooch", "bump", "fog",
        "exponential-fog", "proximity-luminance", "boundary-enhancement", "halos", "depth-of-field",
        "rocking"}) {
    SCOPED_TRACE(method);
    const CueOptions cues{.methods = "none," + method,
                          .motion_frames = method == "rocking" ? 2 : 0};
    const RenderOptions options{.cues = cues};
    const Image on_cpu = Pipeline(stereo, options).render(frame).front();
    const Image drawn = on_gpu(frame, stereo, options).front();
    EXPECT_GE(reference::psnr(on_cpu, drawn), 38);
    // So that a faint method cannot pass by being left out.
    EXPECT_GT(reference::psnr(on_cpu, drawn), reference::psnr(on_cpu, plain) + 3);
  }
}

TEST_P(GpuWay, AgreesForEachMaterial) {
  Texture stripes{Image({16, 16})};
  for (int i = 0; i < 256; ++i) {
    const auto wave = [&](double phase) {
      return static_cast<std::uint8_t>(160 + 90 * std::sin(phase));
    };
    stripes.image.pixels()[i] = {wave(i * pi / 8), wave(std::floor(i / 16.0) * pi / 8), 230,
                                 wave(i * pi / 4)};
  }
  std::vector<Part> parts;
  for (const Material& material : std::vector<Material>{
           {},
           unlit({0.8, 0.3, 0.1}),
           {.shading = Shading::blinn_phong},
           {.metallic = 1, .roughness = 0.2F},
           {.emissive = {0.3, 0, 0}, .clearcoat = 1, .clearcoat_roughness = 0.2F},
           {.sheen = {0.8, 0.2, 0.9}, .sheen_roughness = 0.5F},
           {.colour = {0.9, 0.5, 0.2, 1}, .transmission = 1, .two_sided = true},
           {.colour = {0.1, 0.5, 0.9, 0.4}, .alpha_mode = AlphaMode::blend, .two_sided = true}}) {
    parts.push_back({{}, material});
  }
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    parts.push_back({{},
                     {.emissive = glm::vec3(0.1),
                      .metallic = 0.3F,
                      .transmission = slot == 6 ? 0.9F : 0,
                      .clearcoat = 0.9F,
                      .sheen = glm::vec3(0.5),
                      .alpha_mode = AlphaMode::mask,
                      .two_sided = true},
                     glm::dmat4(1),
                     {{static_cast<Slot>(slot), stripes}}});
  }
  const std::vector<Light> lights{
      {.intensity = 0.5F, .ambient = glm::vec3(0.05), .direction = {1, -1, -1}},
      {.kind = LightKind::spot,
       .intensity = 3,
       .position = {1, 2, 1},
       .direction = {-1, -2, -1},
       .range = 5,
       .outer_angle = 15}};
  for (Part& part : parts) {
    SCOPED_TRACE(&part - parts.data());
    part.mesh = shapes::torus();
    part.transform = rotated(50, {1, 0, 0}) * glm::dmat4(glm::dmat3(-1, 0, 0, 0, 1, 0, 0, 0, 1.2));
    expect_agreement(frame_for(GetParam(), frame_of({part, {shapes::cube(0.5F)}}, lights)), small,
                     {.cues = {"none"}});
  }
  if (GetParam() == Way::computed) expect_agreement(rich_frame(), small);
  const Frame rich = frame_for(GetParam(), rich_frame());
  expect_agreement(rich, small);
  expect_agreement(rich, small, {.cues = {"none,-texture"}});
}

TEST_P(GpuWay, AgreesOnRealModels) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const std::string name :
       {"FlightHelmet/FlightHelmet.gltf", "GlassVaseFlowers.glb", "AlphaBlendModeTest.glb"}) {
    SCOPED_TRACE(name);
    expect_agreement(frame_for(GetParam(), frame_of_file(shared_file("models/" + name))),
                     Display("monitor", {{"size", "480x360"}}));
  }
}

TEST_P(GpuWay, CrossingPanesBlendInEachPixelsOwnOrder) {
  const Frame frame = frame_of({{square(), unlit({1, 0, 0}, 0.5F), rotated(40, {0, 1, 0})},
                                {square(), unlit({0, 0, 1}, 0.5F), rotated(-40, {0, 1, 0})}});
  const Image picture = expect_agreement(
      frame, small,
      {.background = {0, 0, 0, 1}, .camera = {.azimuth = 0, .elevation = 0}, .cues = {"none"}});
  EXPECT_THAT(picture.at(100, 90), IsNear(encoded({0.5, 0, 0.25}), 2));
  EXPECT_THAT(picture.at(140, 90), IsNear(encoded({0.25, 0, 0.5}), 2));
  EXPECT_EQ(expect_agreement(frame, small, {.cues = {"none"}}).at(0, 0),
            encoded(RenderOptions{}.background));
}

TEST_P(GpuWay, TheDoubleFrustumAgreesToo) {
  const Frame frame = frame_of({{shapes::torus(0.5F, 0.2F, 16, 8), {}, rotated(50, {1, 0, 0})},
                                {square(0.4F), unlit({1, 0, 0}, 0.5F), rotated(40, {0, 1, 0})}});
  expect_agreement(frame, Display("hogel", {{"size", "6x5"}, {"grid", "60x50"}}),
                   {.cues = {"none"}, .double_frustum = true});
  EXPECT_THROW(Pipeline(small, {.renderer = RendererKind::gpu, .double_frustum = true}),
               OptionError);
}

TEST_P(GpuWay, WhatPassesTheDevicesLimitsIsTiled) {
  const Frame frame = frame_for(GetParam(), frame_of_file("demo:shapes"));
  const RenderOptions options{.cues = {"none,halos"}, .renderer = RendererKind::gpu};
  const int max_side = context->max_side;
  for (const auto& kind : kinds()) {
    // Software is slow at compute shaders, so they get only the three kinds of crop that differ
    // most.
    if (GetParam() == Way::computed && kind.first != "lkg-portrait" &&
        kind.first != "lenticular-9" && kind.first != "views")
      continue;
    context->max_side = max_side;
    const std::vector<Image> whole = on_gpu(frame, open(kind), options);
    context->max_side = 256;
    EXPECT_GT(agreement(whole, on_gpu(frame, open(kind), options)), 48) << kind.first;
  }
  context->max_side = 2;
  EXPECT_THAT(error_of([&] { FramePipeline(small, options, {}, context).render(frame); }),
              HasSubstr("--renderer cpu"));
}

TEST_P(GpuWay, SubmitsEachMeshOnceForAllViewsAndUploadsItOnce) {
  const gpu::Context::Scope scope(*context);
  gpu::ViewDrawer drawer(*context);
  Frame frame =
      frame_of({{shapes::cube()}, {shapes::torus()}, {shapes::gear(), {}, moved({50, 0, 0})}});
  const Rig rig = Display("grid", {{"size", "16x16"}, {"grid", "8x4"}}).model().rig({}, 1);
  gpu::ViewAtlas atlas{
      *gpu::lay_out(rig, std::vector<Rect>(32, {{0, 0}, {16, 16}}), 1, false, *context)};
  for (int i = 0; i < 3; ++i) {
    frame.draws[0].world_from_mesh = moved({0.1 * i, 0, 0});
    drawer.draw(frame, rig, {}, atlas);
    EXPECT_EQ(drawer.submission_count(), 2);
    EXPECT_EQ(context->counts.uploads, 2);
  }
}

TEST_P(GpuWay, ATurningSceneHasItsShadowsMadeOnTheDeviceAndUploadsNothingMore) {
  const Frame frame =
      frame_of({{shapes::torus()}, {shapes::cube(), {}, moved({0.2, 0.7, 0}, 0.4)}});
  const Display display("grid", {{"size", "96x96"}, {"grid", "2x1"}});
  RenderOptions options{.camera = {.turntable = true}, .cues = {"ground,shadow,ambient-occlusion"}};
  Pipeline on_cpu(display, options);
  options.cues.methods = "ground,ambient-occlusion";
  Pipeline shadowless(display, options);
  options.cues.methods = "ground,shadow,ambient-occlusion";
  options.renderer = RendererKind::gpu;
  FramePipeline pipeline(display, options, {}, context);
  pipeline.render(frame);
  EXPECT_GT(context->counts.uploads, 0);
  context->counts = {};
  for (const double turn : {70, 140, 250}) {
    const Image picture = pipeline.render(frame, {.turn = turn}).packed->pictures().front();
    const double decibels = reference::psnr(picture, on_cpu.render(frame, turn).front());
    EXPECT_GT(decibels, 42) << turn;
    EXPECT_GT(decibels, reference::psnr(picture, shadowless.render(frame, turn).front()) + 3)
        << turn;
  }
  EXPECT_EQ(context->counts.uploads, 0);
}

// A lamp lights a box that stands still, a ring that tumbles over it, and some glass.
Frame tumbling(double degrees) {
  Frame frame =
      frame_of({{shapes::cube(), {}, glm::scale(moved({0, -0.3, 0}), {1.4, 0.5, 1.4})},
                {shapes::torus(), {}, moved({0, 0.45, 0}) * rotated(degrees, {1, 0, 0.3})},
                {shapes::gear(), {}, moved({0.1, 0.3, 0}, 0.6) * rotated(-degrees, {0, 1, 1})},
                {shapes::sphere(), {.transmission = 1}, moved({1.1, -0.3, degrees / 200}, 0.5)}},
               {{.kind = LightKind::point,
                 .intensity = 0.6F,
                 .ambient = glm::vec3(0.3),
                 .position = {0.6, 0.9, 0.6}}});
  frame.draws[0].layer = Layer::background;
  return frame;
}

TEST_P(GpuWay, AnAnimationHasItsBakesMadeOnTheDevice) {
  const Display display("grid", {{"size", "128x128"}, {"grid", "2x1"}});
  const auto motion = std::make_shared<Frame>(tumbling(0));
  for (const std::string method : {"ground", "shadow", "ambient-occlusion"}) {
    SCOPED_TRACE(method);
    RenderOptions options{.background = {1, 1, 1, 1}, .cues = {"none"}};
    Pipeline plain(display, options);
    options.cues.methods += "," + method;
    Pipeline on_cpu(display, options);
    options.renderer = RendererKind::gpu;
    FramePipeline pipeline(display, options, {}, context);
    for (const double degrees : {0, 35, 80}) {
      Frame frame = tumbling(degrees);
      frame.motion = motion;
      frame.draws[0] = motion->draws[0];
      context->counts = {};
      const Image picture = pipeline.render(frame).packed->pictures().front();
      const double decibels = reference::psnr(picture, on_cpu.render(frame).front());
      EXPECT_GT(decibels, 42) << degrees;
      EXPECT_GT(decibels, reference::psnr(picture, plain.render(frame).front()) + 5) << degrees;
      // What stands still has its occlusion uploaded once. So has all else without compute shaders.
      const bool uploads = method == "ambient-occlusion" && (degrees == 0 || !context->computes);
      EXPECT_EQ(context->counts.uploaded_bakes > 0, uploads) << degrees;
    }
  }
}

class GpuSlicer : public testing::Test {
 protected:
  void SetUp() override {
    if (!context->computes) GTEST_SKIP() << "the driver has no OpenGL 4.3";
  }

  // Nothing if the Slicer did not draw it.
  std::optional<Image> sliced(const Frame& frame, const Display& display,
                              RenderOptions options = {.cues = {"none"}}) {
    options.renderer = RendererKind::gpu;
    context->counts = {};
    const Image picture =
        FramePipeline(display, options, {}, context).render(frame).packed->pictures().front();
    return context->counts.sliced_atlases > 0 ? std::optional(picture) : std::nullopt;
  }

  std::shared_ptr<gpu::Context> context = gpu::Context::headless();
};

TEST_F(GpuSlicer, TakesTheDenseOpaqueDrawsOfAnyFrame) {
  const Display tiny("monitor", {{"size", "64x48"}});
  const Part torus{shapes::torus()};
  const Part cut_out{shapes::torus(), {.alpha_mode = AlphaMode::mask}};
  EXPECT_TRUE(sliced(frame_of({torus}), tiny, {}));
  EXPECT_FALSE(sliced(frame_of({{shapes::cube()}}), tiny));
  EXPECT_TRUE(sliced(frame_of({torus, cut_out}), tiny));
  EXPECT_FALSE(sliced(frame_of({{shapes::cube()}, cut_out}), tiny));
  EXPECT_TRUE(sliced(frame_of(std::vector(100, torus)), tiny));
  std::vector<Part> panes;
  panes.reserve(200);
  for (int i = 0; i < 200; ++i) panes.push_back({square(), {}, moved({0, 0, 0.001 * i})});
  EXPECT_FALSE(sliced(frame_of(panes), tiny)) << "each would be shaded in a pass over the view";
  context->max_storage = 1000;
  EXPECT_FALSE(sliced(frame_of({torus}), tiny));
}

TEST_F(GpuSlicer, GivesTheSameBytesHoweverTheWorkIsShared) {
  context->max_samples_per_triangle = infinity;
  const Frame frame = frame_of({{shapes::torus()}, {shapes::cube(0.8F)}});
  const Display quilt("lkg-portrait", {{"size", "60x80"}, {"grid", "5x2"}});
  RenderOptions options{.cues = {"none,ground"}};
  const Image first = sliced(frame, quilt, options).value();
  context->max_bands = 5;
  EXPECT_TRUE(sliced(frame, quilt, options) == first) << "with a full queue";
  options.accelerations.culling = false;
  EXPECT_TRUE(sliced(frame, quilt, options) == first) << "without culling";
}

TEST_F(GpuSlicer, TheLaterOfEqualSurfacesShows) {
  context->max_samples_per_triangle = infinity;
  const Part blue{shapes::torus(), unlit({0, 0, 1})};
  EXPECT_TRUE(sliced(frame_of({{shapes::torus(), unlit({1, 0, 0})}, blue}), small) ==
              sliced(frame_of({blue}), small).value());
}

TEST_F(GpuSlicer, LeavesNoCracksInASurfaceAroundTheEyes) {
  context->max_samples_per_triangle = infinity;
  Material white = unlit({1, 1, 1});
  white.two_sided = true;
  const Rig rig =
      Display("grid", {{"size", "97x83"}, {"grid", "9x2"}}).model().rig({.perspective = 0.3}, 1);
  for (const Mesh& mesh : {shapes::sphere(), shapes::cube()}) {
    const Frame frame = frame_of({{mesh, white, rotated(31, {1, 2, 3}) * moved({0, 0, 0}, 30)}});
    ViewImages views(rig.view_size, rig.view_count(), ViewImages::Keeps::colour);
    make_gpu_renderer(context)->draw(frame, rig, {.samples = 2}, views);
    for (const Image& view : views.colours)
      EXPECT_THAT(view.pixels(), testing::Each(IsNear(encoded({1, 1, 1}), 0)));
  }
  EXPECT_EQ(context->counts.sliced_atlases, 2);
}

TEST(Gpu, CostsComeFromItsTimer) {
  const auto context = gpu::Context::headless();
  // Mesa's software runs compute shaders within the call, where its timer does not see them.
  if (context->is_software) context->computes = false;
  FramePipeline pipeline(small, {.cues = {.fps = 1}, .renderer = RendererKind::gpu}, {}, context);
  const DrawnFrame& drawn = pipeline.render(frame_of({{shapes::torus()}}));
  const double timed = dynamic_cast<RenderTarget&>(*drawn.packed).device_milliseconds();
  EXPECT_GT(timed, 0);
  EXPECT_GE(drawn.milliseconds, timed);
}

TEST(Gpu, FaultsAreErrors) {
  const auto context = gpu::Context::headless();
  const gpu::Context::Scope scope(*context);
  glEnable(0x1234);
  EXPECT_THAT(error_of([&] { context->check(); }), HasSubstr("OpenGL error"));
  if (!context->is_software) GTEST_SKIP() << "the rest relies on Mesa's limit of 2 GB a texture";
  EXPECT_THAT(error_of([] {
                gpu::Texture2d(GL_RGBA32F).reserve({16'384, 16'384});
              }),
              HasSubstr("out of memory"));
}

TEST(Gpu, WithoutOpenGlItSaysWhyAndTheDefaultStillWorks) {
  const Folder folder;
  setenv("__EGL_VENDOR_LIBRARY_FILENAMES", folder.path("none.json").c_str(), 1);
  const Outcome refused = run_program(folder, "render demo:shapes --size 8x8 --renderer gpu");
  const Outcome drawn = run_program(folder, "render demo:shapes --size 8x8");
  unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("no usable OpenGL"));
  EXPECT_EQ(drawn.status, 0);
}

}  // namespace
}  // namespace epipole::test
