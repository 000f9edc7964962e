#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "epipole/shapes.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

// A sheet of triangles past all edges of the picture, with vertices often exactly on samples.
Mesh crumpled_sheet(unsigned seed, std::uint32_t side) {
  Random random(seed);
  Mesh mesh;
  const double cell = 6.0 / (side - 1);
  for (std::uint32_t i = 0; i < side * side; ++i) {
    glm::dvec3 point = glm::dvec3(glm::uvec2(i % side, i / side), 0) * cell - glm::dvec3(3, 3, 0) +
                       random.point(cell * 0.2) * glm::dvec3(1, 1, 0.2);
    if (cell > 0.2 && random.whole(0, 1) == 0)
      point = {(glm::floor(glm::dvec2(point) * 32.0) + 0.5) / 32.0, 0};
    mesh.positions.emplace_back(point);
    if (i % side > 0 && i >= side) {
      mesh.indices.insert(mesh.indices.end(), {i - side - 1, i - side, i, i - side - 1, i, i - 1});
    }
  }
  return mesh;
}

// Half transparent, so that a sample drawn twice shows as plainly as one that is missed.
TEST(Coverage, EverySampleOfASheetIsDrawnExactlyOnce) {
  for_each_simd_target([] {
    for (unsigned seed = 0; seed < 6; ++seed) {
      const Frame frame =
          frame_of({{crumpled_sheet(seed, seed % 2 == 0 ? 20 : 150), unlit({1, 1, 1}, 0.5F)}});
      const Rig rig{{64, 64}, {{{.perspective = seed < 3 ? 0.2 : 0}, 0, {-0.3F, 0, 0.17F}}}};
      ViewImages views(rig.view_size, 3, ViewImages::Keeps::colour);
      make_slice_renderer()->draw(frame, rig, {.samples = 1 + static_cast<int>(seed % 3)}, views);
      for (const Image& view : views.colours) {
        EXPECT_EQ(std::ranges::count(view.pixels(), encoded(glm::vec3(0.5F))), 64 * 64) << seed;
      }
    }
  });
}

TEST(Coverage, AClosedShellAroundTheEyesHasNoCracks) {
  Mesh shell = shapes::sphere(9, 24);
  std::ranges::reverse(shell.indices);
  for_each_simd_target([&] {
    Random random(5);
    const Frame frame = frame_of({{shell, unlit({1, 1, 1}), rotated(33, random.point(1))}});
    const Rig rig{{301, 200}, {{{.aspect = 1.5, .perspective = 3}, 0.1F, {-1, 0, 0.5F, 1}}}};
    ViewImages views(rig.view_size, 4, ViewImages::Keeps::colour);
    make_slice_renderer()->draw(frame, rig, {}, views);
    for (const Image& view : views.colours) EXPECT_EQ(view, Image(rig.view_size, {255, 255, 255}));
  });
}

// Long lines sort their segments by width, and fill the narrow ones by a loop of their own.
TEST(Coverage, AViewOfALongLineIsTheSameAsThatViewAlone) {
  const std::vector<float> slopes{-0.6F, -0.4F, -0.3F, -0.1F, 0, 0.05F, 0.2F, 0.45F, 0.6F};
  for_each_simd_target([&] {
    for (unsigned seed = 0; seed < 6; ++seed) {
      Random random(seed);
      const Frame frame =
          frame_of({{crumpled_sheet(seed, std::array{12, 40, 260}[seed / 2]), {.two_sided = true}},
                    {shapes::sphere(0.7F, 8 << seed / 2), {}, moved(random.point(0.6))}});
      const FocalPlane focal_plane{.perspective = seed % 2 == 0 ? 0.2 : 0};
      const Style style{.samples = 1 + static_cast<int>(seed % 3),
                        .lights = {{.direction = {1, -1, -1}}}};
      const auto renderer = make_slice_renderer();
      const glm::ivec2 size(64 - 3 * (seed % 2), 12);
      ViewImages all(size, 9, ViewImages::Keeps::both);
      renderer->draw(frame, {size, {{focal_plane, 0, slopes}}}, style, all);
      for (std::size_t i = 0; i < slopes.size(); ++i) {
        ViewImages alone(size, 1, ViewImages::Keeps::both);
        renderer->draw(frame, {size, {{focal_plane, 0, {slopes[i]}}}}, style, alone);
        EXPECT_TRUE(all.depths[i] == alone.depths[0]) << seed << ' ' << i;
        EXPECT_EQ(all.colours[i], alone.colours[0]) << seed << ' ' << i;
      }
    }
  });
}

// Lines are drawn in groups, which take over each other's bins.
TEST(Coverage, ALineAmongManyIsTheSameAsThatLineAlone) {
  Random random(7);
  const Frame frame = frame_of({{shapes::torus(0.6F, 0.25F, 40, 20), {}, rotated(50, {1, 0, 0})}});
  const Style style{.samples = 2, .lights = {{.direction = {1, -1, -1}}}};
  Rig rig{{24, 20}, {}};
  for (int i = 0; i < 37; ++i) {
    const glm::vec3 lean = random.point(0.8);
    rig.lines.push_back({{.perspective = 0.2}, lean.z, {lean.x, lean.y}});
    rig.lines.back().slopes.resize(i % 3);
  }
  ViewImages all(rig.view_size, rig.view_count(), ViewImages::Keeps::colour);
  make_slice_renderer()->draw(frame, rig, style, all);
  std::vector<Image> singly;
  for (const ViewLine& line : rig.lines) {
    if (line.slopes.empty()) continue;
    ViewImages alone(rig.view_size, static_cast<int>(line.slopes.size()),
                     ViewImages::Keeps::colour);
    make_slice_renderer()->draw(frame, {rig.view_size, {line}}, style, alone);
    std::ranges::copy(alone.colours, std::back_inserter(singly));
  }
  EXPECT_NE(singly.front(), singly.back());
  EXPECT_EQ(all.colours, singly);
}

TEST(Coverage, NothingOfAnEarlierPictureStays) {
  const auto used = make_slice_renderer();
  Random random(3);
  for (int i = 0; i < 12; ++i) {
    const Frame frame = frame_of({{shapes::sphere(0.4F, 8), unlit({1, 0, 0}, i % 3 == 0 ? 0.5F : 1),
                                   moved(random.point(0.6))}});
    const Rig rig{{random.whole(9, 70), 8},
                  {{{}, 0, std::vector<float>(random.whole(1, 9), 0.1F)}}};
    const Style style{.samples = 1 + i % 2,
                      .background = i % 5 < 2
                                        ? glm::vec4(0)
                                        : glm::vec4(0, 0.2F * (i / 4 % 2 == 0 ? 1 : 2), 0, 1)};
    ViewImages again(rig.view_size, rig.view_count(), ViewImages::Keeps::colour);
    ViewImages fresh(rig.view_size, rig.view_count(), ViewImages::Keeps::colour);
    used->draw(frame, rig, style, again);
    make_slice_renderer()->draw(frame, rig, style, fresh);
    EXPECT_EQ(again.colours, fresh.colours) << i;
  }
}

TEST(Coverage, AnyNumberOfThreadsGivesTheSameBytes) {
  const Frame frame = frame_of_file("demo:terrain");
  const tbb::global_control most(tbb::global_control::max_allowed_parallelism, 7);
  for (const char* name : {"lkg-portrait", "hogel"}) {
    const Display display(name, {{"size", name[0] == 'h' ? "5x5" : "90x140"}});
    const auto with = [&](int threads) {
      return tbb::task_arena(threads).execute(
          [&] { return render(frame, display, {.threads = threads}); });
    };
    const Image alone = with(1);
    EXPECT_EQ(alone, with(2));
    EXPECT_EQ(alone, with(7));
  }
}

TEST(Coverage, SimdTargetsAgreeOnAShadedPicture) {
  const Display display("side-by-side", {{"size", "150x100"}});
  for (const std::string& input : {std::string("demo:shapes"), std::string("demo:terrain"),
                                   assimp_models + "glTF2/BoxTextured-glTF/BoxTextured.gltf"}) {
    const Frame frame = frame_of_file(input);
    const Image best = render(frame, display);
    for_each_simd_target(
        [&] { EXPECT_GT(reference::psnr(best, render(frame, display)), 50) << input; });
  }
}

TEST(Coverage, ManyMaterialsInOneRowKeepTheirOwnColours) {
  std::vector<Part> parts(64);
  for (int i = 0; i < 64; ++i) {
    parts[i] = {square(), unlit({static_cast<float>(i * 37 % 64) / 64, 0, 0}),
                moved({(i + 0.5) / 32 - 1, 1.0 / 64, 0}, 1.0 / 64)};
  }
  const Image image = draw_flat(frame_of(parts), {}, 64);
  for (int i = 0; i < 64; ++i)
    EXPECT_THAT(image.at(i, 31), IsNear(encoded(parts[i].material.colour), 1));
}

}  // namespace
}  // namespace epipole::test
