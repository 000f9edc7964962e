#include "epipole/shapes.h"
#include "render/bake/shadow_map.h"
#include "render/shading/environment.h"
#include "support/compare.h"
#include "support/fans.h"
#include "support/support.h"

namespace epipole::test {
namespace {

// Sixteen views share only the material cache. Of forty-eight, most are reprojected.
class Sharing : public testing::TestWithParam<int> {
 protected:
  [[nodiscard]] Rig fan_of(float reach, glm::ivec2 size, double perspective, float rise = 0) const {
    return fan(view_count, reach, size, perspective, rise);
  }

  const int view_count = GetParam();
};

INSTANTIATE_TEST_SUITE_P(Views, Sharing, testing::Values(16, 48),
                         testing::PrintToStringParamName());

TEST_P(Sharing, EachViewSeesTheTexelThatItsRayMeets) {
  // Straight in linear light, they are the same at every mip level.
  const auto ramps_at = [](glm::dvec2 uv) { return encoded({uv * 0.7 + 0.3, 0}); };
  Texture ramps{Image({256, 256}), Wrap::clamp, Wrap::clamp};
  for (int i = 0; i < 256 * 256; ++i)
    ramps.image.pixels()[i] = ramps_at((glm::dvec2(i % 256, i / 256) + 0.5) / 256.0);
  Material material = unlit(glm::vec3(1));
  material.two_sided = true;
  for_each_simd_target([&] {
    for (unsigned seed = 0; seed < 8; ++seed) {
      Random random(seed);
      // The steeper ones show their fronts to some views, and their backs to others.
      const glm::dmat4 place = moved(random.point(0.3)) *
                               rotated(random.number(-30, 30), {1, 0, 0.5}) *
                               rotated(seed < 4 ? random.number(-40, 40) : 93, {0, 1, 0});
      const Rig rig = fan_of(0.52F, {48, 20}, seed / 2 % 2 == 0 ? 0.3 : 0, 0.2F);
      const auto views =
          views_of(frame_of({{square(0.8F), material, place, {{Slot::colour, ramps}}}}), rig,
                   {.samples = 1 + static_cast<int>(seed % 2)});
      const glm::dmat4 local = glm::inverse(place);
      int compared = 0;
      for (int i = 0; i < view_count * 48 * 20; ++i) {
        const glm::ivec3 at(i % 48, i / 48 % 20, i / (48 * 20));
        const glm::dvec2 through((at.x + 0.5) / 24 - 1, 1 - (at.y + 0.5) / 10);
        const glm::dvec2 lean = glm::dvec2(rig.lines[0].slopes[at.z], 0.2) -
                                through * rig.lines[0].focal_plane.perspective;
        const glm::dvec3 from = local * glm::dvec4(through, 0, 1);
        const glm::dvec3 along = local * glm::dvec4(lean, 1, 0);
        const glm::dvec2 point = (from - along * (from.z / along.z)) / 0.8;
        // Near an edge, mip maps and anti-aliasing bend the ramps.
        if (std::abs(along.z) < 0.4 || std::max(std::abs(point.x), std::abs(point.y)) > 0.6)
          continue;
        const Rgba8 expected = ramps_at(point * glm::dvec2(0.5, -0.5) + 0.5);
        ASSERT_THAT(views[at.z].at(at.x, at.y), IsNear(expected, 1)) << seed << ' ' << i;
        ++compared;
      }
      EXPECT_GT(compared, 200) << seed;
    }
  });
}

TEST_P(Sharing, APictureOnTheGlassKeepsItsBytesInEveryView) {
  Random random(1);
  Texture picture = noise(random, {32, 32});
  for (Rgba8& texel : picture.image.pixels()) texel.a = 255;
  const Frame frame =
      frame_of({{square(), unlit(glm::vec3(1)), glm::dmat4(1), {{Slot::colour, picture}}}});
  for (const Image& view : views_of(frame, fan_of(0.4F, {32, 32}, 0.2), {}))
    EXPECT_EQ(view, picture.image);
}

// A wall and a ball before it, with a smooth map in every slot up to `last`.
Frame mapped_scene(Material material, Slot last, const Light& light) {
  Random random(2);
  std::vector<Part> parts{{square(2), material, moved({0, 0, -0.6}) * rotated(20, {0, 1, 0})},
                          {shapes::sphere(0.5F, 12), material, moved({0.1, 0, 0.2})}};
  for (int slot = 0; slot <= static_cast<int>(last); ++slot) {
    for (Part& part : parts)
      part.textures.emplace_back(static_cast<Slot>(slot), noise(random, {2, 2}, 110));
  }
  return frame_of(parts, {light});
}

TEST_P(Sharing, KeepsAllThatLightingReads) {
  const Material plain{.metallic = 0.6F, .roughness = 0.7F, .normal_scale = 0.3F};
  Material rich = plain;
  rich.emissive = {0.3F, 0.1F, 0};
  rich.sheen = {0, 0.5F, 0.9F};
  rich.clearcoat = 1;
  rich.clearcoat_roughness = 0.3F;
  rich.transmission = 0.7F;
  rich.alpha_mode = AlphaMode::blend;
  const Light sun{.intensity = 1.5F, .direction = {-0.6, -0.4, -1}};
  const Light lamp{.kind = LightKind::point, .intensity = 4, .position = {1, 1, 1.5}};
  Environment sky{HdrImage({16, 8})};
  for (int i = 0; i < 16 * 8; ++i)
    sky.map.pixels()[i] =
        lat_long_direction(glm::vec2(i % 16, i / 16) / glm::vec2(16, 8)) * 0.4F + 0.4F;

  const Rig rig = fan_of(0.35F, {96, 16}, 0.2);
  const std::vector<Frame> frames{
      mapped_scene(plain, Slot::occlusion, sun), mapped_scene(rich, Slot::sheen, lamp),
      mapped_scene({.shading = Shading::blinn_phong, .normal_scale = 0.3F}, Slot::specular, lamp)};
  for (std::size_t i = 0; i < 2 * frames.size(); ++i) {
    const Frame& frame = frames[i / 2];
    Style style{.samples = 1 + static_cast<int>(i % 2), .key = sun, .range = {0.7, -1}};
    if (i < 4) style.environment = std::make_shared<Environment>(sky);
    if (i % 2 == 1) {
      style.draws.assign(2, {.gooch = 0.3F, .fog = 1});
      style.shadow = ShadowMapper().map(frame, {glm::dvec3(-9), glm::dvec3(9)}, sun,
                                        *make_slice_renderer(), {.culling = false, .reuse = false});
    }
    const auto alone = views_of(frame, rig, unshared(style));
    const auto shared = views_of(frame, rig, style);
    EXPECT_FALSE(shared == alone) << i;
    // Without anti-aliasing, a colour borrowed from half a pixel away shows at so small a ball's
    // rim.
    const double least = view_count == 48 && style.samples == 1 ? 42 : 48;
    for (int view = 0; view < view_count; ++view)
      EXPECT_GT(reference::psnr(shared[view], alone[view]), least) << i << ' ' << view;
  }
}

TEST_P(Sharing, AChequeredWallShowsNoMoireWhereItIsSeenAtASlant) {
  Texture chequer{Image({128, 128}, {0, 0, 0, 255})};
  for (int i = 0; i < 128 * 128; ++i) {
    if ((i / 4 + i / (128 * 4)) % 2 == 0) chequer.image.pixels()[i] = {255, 255, 255, 255};
  }
  const Frame frame = frame_of(
      {{square(1.1F), unlit(glm::vec3(1)), rotated(55, {0, 1, 0.1}), {{Slot::colour, chequer}}}});
  const auto fine = views_of(frame, fan_of(0.52F, {64 * 4, 64 * 4}, 0.2), unshared({}));
  const Rig rig = fan_of(0.52F, {64, 64}, 0.2);
  for (const int samples : {1, 2}) {
    const auto alone = views_of(frame, rig, unshared({.samples = samples}));
    const auto shared = views_of(frame, rig, {.samples = samples});
    double total = 0;
    for (int view = 0; view < view_count; ++view) {
      const Image truth = shrunk(fine[view], 4);
      const double gain =
          reference::psnr(shared[view], truth) - reference::psnr(alone[view], truth);
      EXPECT_GT(gain, -2.5) << samples << ' ' << view;
      total += gain;
    }
    EXPECT_GT(total / view_count, -0.3) << samples;
  }
}

double contrast_of(const Image& image) {
  double sum = 0;
  for (int y = 1; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x)
      sum += std::abs(image.at(x, y).r - image.at(x, y - 1).r);
  }
  return sum;
}

// The texels are long, so that a view in which the wall is narrow still needs them all.
TEST_P(Sharing, WallsAndFloorsThatPassTheEyesKeepTheirContrast) {
  Random random(4);
  const Rig rig = fan_of(0.5F, {48, 48}, 0.25);
  for (const glm::dmat4& place : {moved({-0.6, 0, 1}) * rotated(90, {0, 1, 0}),
                                  moved({0, -0.2, 1}) * rotated(-90, {1, 0, 0})}) {
    const Frame frame = frame_of(
        {{square(2.9F), unlit(glm::vec3(1)), place, {{Slot::colour, noise(random, {16, 128})}}}});
    const auto alone = views_of(frame, rig, unshared({.samples = 2}));
    const auto shared = views_of(frame, rig, {.samples = 2});
    EXPECT_GT(contrast_of(alone[view_count / 2]), 1000);
    for (int view = 0; view < view_count; ++view) {
      // A mip level halves the contrast of noise.
      EXPECT_GE(2 * contrast_of(shared[view]), contrast_of(alone[view])) << view;
      EXPECT_LE(contrast_of(shared[view]), 2 * contrast_of(alone[view])) << view;
    }
  }
}

TEST_P(Sharing, ATileShowsNothingOfItsNeighboursInAnAtlas) {
  Texture atlas{Image({24, 24}, {255, 0, 0, 255})};
  for (int i = 0; i < 64; ++i) atlas.image.at(8 + i % 8, 8 + i / 8) = {255, 255, 255, 255};
  atlas.image.at(9, 9) = {0, 0, 0, 255};
  for (const bool smooth : {true, false}) {
    atlas.smooth = smooth;
    // A smooth tile is taken from the middles of its outer texels.
    Mesh tile = square(0.45F);
    for (glm::vec2& uv : tile.uvs[0]) uv = (uv - 0.5F) * (smooth ? 7.0F : 7.99F) / 24.0F + 0.5F;
    const Frame frame = frame_of({{tile,
                                   unlit(glm::vec3(1)),
                                   moved({0, 0, 0.3}) * rotated(20, {0.2, 1, 1}),
                                   {{Slot::colour, atlas}}}});
    const Rig rig = fan_of(0.3F, {32, 32}, 0.2);
    const auto views = views_of(frame, rig, {});
    EXPECT_EQ(views == views_of(frame, rig, unshared({})), !smooth);
    for (const Image& view : views) {
      EXPECT_EQ(view.at(16, 16).g, 255);
      for (const Rgba8 pixel : view.pixels()) ASSERT_EQ(pixel.g, pixel.r) << smooth;
    }
  }
}

// The rows hold more cells than are kept, and the crops keep few.
TEST_P(Sharing, APixelIsTheSameWhicheverOthersAreDrawn) {
  Random random(3);
  std::vector<Part> parts{{square(3), {}, rotated(25, {0, 1, 0})},
                          {shapes::torus(0.6F, 0.3F, 200, 6), {}, rotated(70, {1, 0.3, 0})},
                          {square(0.5F, 0.9F), {.alpha_mode = AlphaMode::blend}}};
  for (Part& part : parts) part.textures = {{Slot::colour, noise(random, {512, 4})}};
  const Frame frame = frame_of(parts, {{.direction = {0, -1, -1}}});
  const Rig rig = fan_of(0.4F, {2500, 3}, 0.2);
  PixelMask pixel_mask;
  for (int view = 0; view < view_count; ++view) {
    const int left = random.whole(0, 2200);
    pixel_mask.crops.push_back({{left, 1}, {left + 300, 3}});
  }
  for_each_simd_target([&] {
    const auto whole = views_of(frame, rig, {.samples = 2});
    const auto cropped = views_of(frame, rig, {.samples = 2}, pixel_mask);
    for (int view = 0; view < view_count; ++view) {
      for (int i = 0; i < 600; ++i) {
        const glm::ivec2 at = pixel_mask.crops[view].low + glm::ivec2(i / 2, i % 2);
        ASSERT_EQ(cropped[view].at(at.x, at.y), whole[view].at(at.x, at.y)) << view << ' ' << i;
      }
    }
  });
}

TEST(SharingOptions, ItCanBeSwitchedOffAndIsNotUsedWhereItWouldNotPay) {
  const Folder folder;
  const auto picture = [&](const std::string& options) {
    const Outcome outcome = run_program(
        folder, "render " + assimp_models + "glTF2/BoxTextured-glTF/BoxTextured.gltf " +
                    "--display lkg-portrait --size 30x40 --cues none -o out.png " + options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return folder.read("out.png");
  };
  EXPECT_FALSE(picture("--grid 16x1") == picture("--grid 16x1 --no-sharing"));
  EXPECT_TRUE(picture("--grid 15x1") == picture("--grid 15x1 --no-sharing"));
  EXPECT_TRUE(picture("--set cone=60 --depth 1") ==
              picture("--set cone=60 --depth 1 --no-sharing"));
  EXPECT_TRUE(picture("--aa 3") == picture("--aa 3 --no-sharing"));
}

}  // namespace
}  // namespace epipole::test
