// Each kind of rig against Embree: the same object, at the same depth within 0.1% of the scene's.

#include "support/ray_caster.h"

#include <glm/ext/matrix_transform.hpp>

#include "epipole/shapes.h"
#include "pipeline/steps/fitted_camera.h"
#include "render/gpu/gpu.h"
#include "support/support.h"

namespace epipole::test {
namespace {

// Each draw shows its own number, so that the picture names the object.
Frame labelled(Frame frame) {
  for (std::size_t i = 0; i < frame.draws.size(); ++i) {
    Draw& draw = frame.draws[i];
    const float grey = static_cast<float>(i + 1) * 4 / 255;
    Material material = unlit(
        glm::vec3(grey <= 0.04045F ? grey / 12.92F : std::pow((grey + 0.055F) / 1.055F, 2.4F)));
    material.two_sided = draw.surface->material.two_sided;
    draw.surface = std::make_shared<Surface>(Surface{material});
  }
  return frame;
}

Frame objects() {
  Random random(1);
  std::vector<Part> parts;
  for (const Mesh& mesh : {shapes::torus(), shapes::gear(), shapes::cube(), shapes::sphere(),
                           shapes::pyramid(), shapes::prism(), square(0.7F), square(0.8F)}) {
    const glm::dmat4 place =
        moved(random.point(0.9)) * rotated(random.number(0, 360), random.point(1));
    const double mirror = parts.size() % 3 == 1 ? -1 : 1;
    parts.push_back({mesh, {.two_sided = parts.size() == 7}, glm::scale(place, {mirror, 1, 1.3})});
  }
  return frame_of(parts);
}

Frame bunny_scene() { return frame_of_file(bunny); }

Frame room() {
  Mesh walls = shapes::cube(1);
  std::ranges::reverse(walls.indices);
  Frame frame = frame_of({{walls, {}, glm::scale(rotated(8, {0, 1, 0}), {7, 3, 24})},
                          {shapes::torus(), {}, rotated(50, {1, 0, 0})},
                          {shapes::cube(), {}, moved({1, -1, -2})}});
  frame.viewpoint = Viewpoint{{0.2, 0.1, 3}, {0, 0, 0}, {0, 1, 0}, 60};
  return frame;
}

Frame horizon() {
  Frame frame = frame_of(
      {{square(1000), {}, moved({0, -1, 0}) * rotated(-90, {1, 0, 0})}, {shapes::sphere()}});
  frame.viewpoint = Viewpoint{{1, 1.5, 4}, {0, 0, 0}, {0, 1, 0}, 50};
  return frame;
}

// The gap is about a fiftieth of a pixel, on a slope along both the rows and the columns.
Frame decal() {
  const glm::dmat4 slope = rotated(45, {0, 1, 0}) * rotated(-30, {1, 0, 0});
  return frame_of({{square(0.6F, 0.0004F), {}, slope}, {square(1), {}, slope}});
}

struct Tally {
  double covered = 0;
  double agreeing = 0;
};

// `only` counts just the pixels where either shows that draw, or is -1.
void tally_view(const ViewLine& line, int view, const ViewImages& views, int index,
                const std::vector<reference::RayCaster::Hit>& hits, double tolerance, int only,
                Tally& tally) {
  const FocalPlane& focal_plane = line.focal_plane;
  const auto colours = views.colours[index + view].pixels();
  const auto depths = views.depths[index + view].pixels();
  for (std::size_t i = 0; i < colours.size(); ++i) {
    const auto& hit = hits[(index + view) * colours.size() + i];
    const int drawn = (colours[i].r + 2) / 4 - 1;
    if (only < 0 ? drawn < 0 && hit.draw < 0 : drawn != only && hit.draw != only) continue;
    const double depth = glm::dot(hit.position - focal_plane.centre, focal_plane.axes[2]);
    ++tally.covered;
    tally.agreeing +=
        drawn == hit.draw && std::abs(depths[i] * focal_plane.half_height - depth) < tolerance ? 1
                                                                                               : 0;
  }
}

void expect_agreement(const Frame& frame, const Rig& rig, int only) {
  const reference::RayCaster caster(frame);
  const double reach = 2 * glm::length(FramedPoints(frame, false).bounds().size());
  std::vector<reference::RayCaster::Hit> hits;
  DepthRange seen{-infinity, infinity};
  for (const ViewLine& line : rig.lines) {
    for (int view = 0; view < std::ssize(line.slopes); ++view) {
      for (int i = 0; i < rig.view_size.x * rig.view_size.y; ++i) {
        const glm::dvec2 pixel = glm::ivec2(i % rig.view_size.x, i / rig.view_size.x);
        const auto& hit = hits.emplace_back(
            caster.cast(reference::pixel_ray(line, view, rig.view_size, pixel, reach)));
        const double depth = glm::dot(hit.position, line.focal_plane.axes[2]);
        if (hit.draw >= 0) seen = {std::max(seen.near, depth), std::min(seen.far, depth)};
      }
    }
  }
  const auto check = [&](Renderer& renderer) {
    ViewImages views(rig.view_size, rig.view_count(), ViewImages::Keeps::both);
    renderer.draw(frame, rig, {}, views);
    Tally tally;
    int first = 0;
    for (const ViewLine& line : rig.lines) {
      for (int view = 0; view < std::ssize(line.slopes); ++view) {
        tally_view(line, view, views, first, hits, 0.001 * (seen.near - seen.far), only, tally);
      }
      first += static_cast<int>(line.slopes.size());
    }
    ASSERT_GT(tally.covered, 1000);
    EXPECT_GE(tally.agreeing / tally.covered, 0.998);
    testing::Test::RecordProperty("agreement", std::to_string(tally.agreeing / tally.covered));
  };
  for_each_simd_target([&] { check(*make_slice_renderer()); });
  const auto context = gpu::Context::headless();
  for (const bool sliced : {false, true}) {
    SCOPED_TRACE(sliced ? "OpenGL's compute shaders" : "OpenGL's rasteriser");
    context->max_samples_per_triangle = sliced ? infinity : 0;
    check(*make_gpu_renderer(context));
    EXPECT_EQ(context->counts.sliced_atlases > 0, sliced && context->computes);
  }
}

struct SceneCase {
  std::string name;
  Frame (*make)();
  int only = -1;
};

struct RigCase {
  std::string name;
  std::string display;
  DisplaySettings settings;
  bool orthographic = false;
};

class AgainstEmbree : public testing::TestWithParam<std::tuple<SceneCase, RigCase>> {};

TEST_P(AgainstEmbree, ShowsTheSameObjectAtTheSameDepth) {
  const auto& [scene, kind] = GetParam();
  const Frame frame = labelled(scene.make());
  const Display display(kind.display, kind.settings);
  const FittedCamera fitted(frame, display, {.orthographic = kind.orthographic},
                            *make_slice_renderer(), {});
  Rig rig = display.model().rig(fitted.focal_plane(frame, 0), 1);
  if (kind.name == "canted") {
    // As in a headset: each eye has a focal plane of its own, turned and rolled.
    rig.lines.push_back(rig.lines[0]);
    rig.lines[1].focal_plane.axes *= glm::dmat3(rotated(9, {0.3, 1, 0.8}));
  }
  expect_agreement(frame, rig, scene.only);
}

INSTANTIATE_TEST_SUITE_P(
    Rigs, AgainstEmbree,
    testing::Combine(
        testing::Values(SceneCase{"objects", objects}, SceneCase{"bunny", bunny_scene},
                        SceneCase{"room", room}, SceneCase{"horizon", horizon},
                        SceneCase{"decal", decal, 0}),
        testing::Values(RigCase{"monitor", "monitor", {{"size", "333x201"}}},
                        RigCase{"orthographic", "monitor", {{"size", "200x150"}}, true},
                        RigCase{"stereo", "side-by-side", {{"size", "200x150"}}},
                        RigCase{"canted", "monitor", {{"size", "160x150"}}},
                        RigCase{"quilt", "lkg-go", {{"size", "75x110"}, {"grid", "4x3"}}},
                        RigCase{"grid", "grid", {{"size", "56x56"}, {"grid", "7x5"}}},
                        RigCase{"hogel", "hogel", {{"size", "6x6"}, {"grid", "64x56"}}})),
    [](const auto& test) {
      return std::get<0>(test.param).name + "_" + std::get<1>(test.param).name;
    });

// The oracle here is the definition of a hogel's rays, applied to the packed picture.
void expect_frontmost_surfaces(RendererKind renderer, bool double_frustum) {
  Frame frame = labelled(objects());
  frame.view_volume = ViewVolume{.size = {4, 4, 4}};
  const int rays = 7;
  const int hogels = 40;
  const Image picture = render(frame, Display("hogel", {{"size", "7x7"}, {"grid", "40x40"}}),
                               {.anti_aliasing = 1,
                                .background = {0, 0, 0, 1},
                                .camera = {.depth = 1},
                                .renderer = renderer,
                                .double_frustum = double_frustum});
  const reference::RayCaster caster(frame);
  Tally tally;
  for (int y = 0; y < rays * hogels; ++y) {
    for (int x = 0; x < rays * hogels; ++x) {
      const glm::dvec2 hogel =
          (glm::dvec2(glm::ivec2(x, y) / rays) + 0.5) / double{hogels} * 4.0 - 2.0;
      const glm::dvec2 lean =
          -tan_of_half(60) * (2.0 * (glm::dvec2(x % rays, y % rays) + 0.5) / double{rays} - 1.0);
      const int expected = caster.cast({{hogel + lean * 5.0, 5}, -glm::dvec3(lean, 1)}).draw;
      const int drawn = (picture.at(x, picture.height() - 1 - y).r + 2) / 4 - 1;
      tally.covered += expected >= 0 || drawn >= 0 ? 1 : 0;
      tally.agreeing += expected >= 0 && drawn == expected ? 1 : 0;
    }
  }
  EXPECT_GT(tally.covered, 10'000);
  EXPECT_GE(tally.agreeing / tally.covered, 0.998);
}

TEST(Hogels, EachPixelShowsTheFrontmostSurfaceOnItsRay) {
  expect_frontmost_surfaces(RendererKind::cpu, false);
}
TEST(Hogels, SoItDoesFromTheGpusObliqueSlices) {
  expect_frontmost_surfaces(RendererKind::gpu, false);
}
TEST(Hogels, SoItDoesFromTheGpusDoubleFrusta) {
  expect_frontmost_surfaces(RendererKind::gpu, true);
}

}  // namespace
}  // namespace epipole::test
