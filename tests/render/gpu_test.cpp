// The OpenGL renderer against the CPU's. Any OpenGL error or debug message of one throws.

#include "display/packer.h"
#include "epipole/shapes.h"
#include "pipeline/engine.h"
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

// Returns the GPU's first picture.
Image expect_agreement(const Frame& frame, const Display& display, RenderOptions options = {}) {
  RenderOptions on_cpu = options;
  on_cpu.double_frustum = false;
  options.renderer = RendererKind::gpu;
  Pipeline cpu(display, on_cpu);
  Pipeline gpu(display, options);
  const double decibels = agreement(cpu.render(frame), gpu.render(frame));
  EXPECT_GE(decibels, 38);
  testing::Test::RecordProperty("dB", std::to_string(decibels));
  return gpu.render(frame).front();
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

TEST(Gpu, AgreesForEachKindOfDisplay) {
  const Frame frame = frame_of_file("demo:shapes");
  for (const auto& kind : kinds()) {
    SCOPED_TRACE(kind.first);
    expect_agreement(frame, open(kind));
    auto part = kind;
    part.second["region"] = "131x97+33+21";
    expect_agreement(frame, open(part), {.anti_aliasing = 1, .background = glm::vec4(0)});
  }
}

TEST(Gpu, AgreesForEachMethod) {
  const Frame frame = frame_of_file("demo:shapes");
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
    RenderOptions options{.cues = cues};
    const Image on_cpu = Pipeline(stereo, options).render(frame).front();
    options.renderer = RendererKind::gpu;
    const Image on_gpu = Pipeline(stereo, options).render(frame).front();
    EXPECT_GE(reference::psnr(on_cpu, on_gpu), 38);
    // So that a faint method cannot pass by being left out.
    EXPECT_GT(reference::psnr(on_cpu, on_gpu), reference::psnr(on_cpu, plain) + 3);
  }
}

TEST(Gpu, AgreesForEachMaterial) {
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
    expect_agreement(frame_of({part, {shapes::cube(0.5F)}}, lights), small, {.cues = {"none"}});
  }
  expect_agreement(rich_frame(), small);
  expect_agreement(rich_frame(), small, {.cues = {"none,-texture"}});
}

TEST(Gpu, AgreesOnRealModels) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const std::string name :
       {"FlightHelmet/FlightHelmet.gltf", "GlassVaseFlowers.glb", "AlphaBlendModeTest.glb"}) {
    SCOPED_TRACE(name);
    expect_agreement(frame_of_file(shared_file("models/" + name)),
                     Display("monitor", {{"size", "480x360"}}));
  }
}

TEST(Gpu, CrossingPanesBlendInEachPixelsOwnOrder) {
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

TEST(Gpu, TheDoubleFrustumAgreesToo) {
  const Frame frame = frame_of({{shapes::torus(0.5F, 0.2F, 16, 8), {}, rotated(50, {1, 0, 0})},
                                {square(0.4F), unlit({1, 0, 0}, 0.5F), rotated(40, {0, 1, 0})}});
  expect_agreement(frame, Display("hogel", {{"size", "6x5"}, {"grid", "60x50"}}),
                   {.cues = {"none"}, .double_frustum = true});
  EXPECT_THROW(Pipeline(small, {.renderer = RendererKind::gpu, .double_frustum = true}),
               OptionError);
}

TEST(Gpu, WhatPassesTheDevicesLimitsIsTiled) {
  const Frame frame = frame_of_file("demo:shapes");
  const RenderOptions options{.cues = {"none,halos"}, .renderer = RendererKind::gpu};
  const auto narrow = gpu::Context::headless();
  narrow->most_side = 256;
  for (const auto& kind : kinds()) {
    Engine tiled(open(kind), options, {}, narrow);
    EXPECT_GT(
        agreement(Pipeline(open(kind), options).render(frame), tiled.render(frame, 0).pictures()),
        48)
        << kind.first;
  }
  narrow->most_side = 2;
  EXPECT_THAT(error_of([&] { Engine(small, options, {}, narrow).render(frame, 0); }),
              HasSubstr("--renderer cpu"));
}

TEST(Gpu, SubmitsEachMeshOnceForAllViewsAndUploadsItOnce) {
  const auto context = gpu::Context::headless();
  const gpu::Context::Scope scope(*context);
  gpu::ViewDrawer drawer(*context);
  Frame frame =
      frame_of({{shapes::cube()}, {shapes::torus()}, {shapes::gear(), {}, moved({50, 0, 0})}});
  const Rig rig = Display("grid", {{"size", "16x16"}, {"grid", "8x4"}}).model().rig({}, 1);
  gpu::Sheet sheet{
      *gpu::lay_out(rig, std::vector<Rect>(32, {{0, 0}, {16, 16}}), 1, false, *context)};
  for (int i = 0; i < 3; ++i) {
    frame.draws[0].world_from_mesh = moved({0.1 * i, 0, 0});
    drawer.draw(frame, rig, {}, sheet);
    EXPECT_EQ(drawer.submission_count(), 2);
    EXPECT_EQ(drawer.upload_count(), 2);
  }
}

TEST(Gpu, CostsComeFromItsTimer) {
  Engine engine(small, {.cues = {.fps = 1}, .renderer = RendererKind::gpu}, {},
                gpu::Context::headless());
  const double timed = engine.render(frame_of({{shapes::torus()}}), 0).device_milliseconds();
  EXPECT_GT(timed, 0);
  EXPECT_GE(engine.milliseconds(), timed);
}

TEST(Gpu, FaultsAreErrors) {
  const auto context = gpu::Context::headless();
  const gpu::Context::Scope scope(*context);
  glEnable(0x1234);
  EXPECT_THAT(error_of([&] { context->check(); }), HasSubstr("OpenGL error"));
  if (!context->is_software) GTEST_SKIP() << "the rest relies on Mesa's limit of 2 GB a texture";
  EXPECT_THAT(error_of([] {
                gpu::Plane(GL_RGBA32F).reserve({16'384, 16'384});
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
