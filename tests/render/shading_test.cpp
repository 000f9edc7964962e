#include <glm/gtc/packing.hpp>

#include "base/geometry.h"
#include "epipole/shapes.h"
#include "render/shading/environment.h"
#include "support/support.h"

namespace epipole::test {
namespace {

const Light f0{.direction = {0, 0, -1}};

Material matt(glm::vec3 colour = glm::vec3(1)) {
  return {.shading = Shading::blinn_phong, .colour = {colour, 1}, .specular = glm::vec3(0)};
}

Rgba8 middle(const std::vector<Part>& parts, const std::vector<Light>& lights = {}) {
  return draw_flat(frame_of(parts, lights), {.tone_mapping = false}, 33).at(16, 16);
}

Style lit_by(const std::function<glm::vec3(glm::vec3)>& radiance) {
  Environment environment{HdrImage({128, 64})};
  for (int i = 0; i < 128 * 64; ++i) {
    environment.map.pixels()[i] =
        radiance(lat_long_direction((glm::vec2(i % 128, i / 128) + 0.5F) / glm::vec2(128, 64)));
  }
  return {.tone_mapping = false, .environment = std::make_shared<Environment>(environment)};
}

TEST(Shading, BlinnPhongFollowsItsFormula) {
  const Material material{.shading = Shading::blinn_phong,
                          .colour = {0.5F, 0.2F, 0.1F, 1},
                          .specular = {0.1F, 0.3F, 0.4F},
                          .ambient = {0.3F, 0.2F, 0.1F},
                          .shininess = 20};
  const glm::vec3 l = glm::normalize(glm::vec3(0.5F, 0.3F, 1));
  const Light light{.colour = {1, 0.9F, 0.8F}, .ambient = glm::vec3(0.25F), .direction = -l};
  const float shine = std::pow(glm::normalize(l + glm::vec3(0, 0, 1)).z, 20.0F);
  const glm::vec3 expected =
      material.ambient * 0.25F +
      light.colour * (glm::vec3(material.colour) * l.z + material.specular * shine);
  for_each_simd_target([&] {
    EXPECT_THAT(middle({{square(), material}}, {light}), IsNear(encoded(expected), 1));
  });
}

// The reference is appendix B of the glTF specification, with its exact visibility term.
TEST(Shading, MetalFollowsTheGltfBrdf) {
  const glm::vec3 colour(0.9F, 0.6F, 0.2F);
  for (const float roughness : {0.3F, 0.6F, 1.0F}) {
    for (const float lean : {0.0F, 0.4F, 1.0F}) {
      const glm::vec3 l = glm::normalize(glm::vec3(lean, 0, 1));
      const double n_h = glm::normalize(l + glm::vec3(0, 0, 1)).z;
      const double a2 = std::pow(roughness, 4);
      const double d = a2 / (pi * std::pow(n_h * n_h * (a2 - 1) + 1, 2));
      const double v = 0.5 / (l.z + std::sqrt(l.z * l.z * (1 - a2) + a2));
      const float intensity = roughness < 0.5F && lean == 0 ? 0.02F : 0.4F;
      EXPECT_THAT(
          middle({{square(), {.colour = {colour, 1}, .metallic = 1, .roughness = roughness}}},
                 {{.intensity = intensity, .direction = -l}}),
          IsNear(encoded(colour * static_cast<float>(pi * d * v * l.z * intensity)), 2));
    }
  }
}

TEST(Shading, PointAndSpotLightsFallOff) {
  Light light{
      .kind = LightKind::point, .intensity = 2, .position = {0, 0, 2}, .direction = {0, 0, -1}};
  EXPECT_THAT(middle({{square(), matt()}}, {light}), IsNear(encoded(glm::vec3(0.5F)), 1));
  light.range = 4;
  EXPECT_THAT(middle({{square(), matt()}}, {light}), IsNear(encoded(glm::vec3(0.5F * 15 / 16)), 1));

  light = {.kind = LightKind::spot,
           .position = {0, 0, 1},
           .direction = {0, 0, -1},
           .inner_angle = 20,
           .outer_angle = 40};
  const Image image =
      draw_flat(frame_of({{square(), matt()}}, {light}), {.tone_mapping = false}, 33);
  for (int x = 16; x < 33; ++x) {
    const double cosine = 1 / std::hypot(1, (x - 16) * 2.0 / 33);
    const double edge = std::cos(glm::radians(40.0));
    const double cone =
        std::clamp((cosine - edge) / (std::cos(glm::radians(20.0)) - edge), 0.0, 1.0);
    EXPECT_THAT(image.at(x, 16), IsNear(encoded(glm::dvec3(cone * cone * std::pow(cosine, 3))), 1));
  }
}

TEST(Shading, WhiteThingsVanishInAWhiteFurnace) {
  const Style style = lit_by([](glm::vec3) { return glm::vec3(0.5F); });
  for (const float metallic : {0.0F, 1.0F}) {
    for (const float roughness : {0.0F, 0.3F, 1.0F}) {
      const Image image = draw_flat(
          frame_of({{shapes::sphere(1.5F),
                     {.colour = glm::vec4(1), .metallic = metallic, .roughness = roughness}}}),
          style);
      EXPECT_THAT(image.pixels(), testing::Each(IsNear(encoded(glm::vec3(0.5F)), 1)));
    }
  }
}

TEST(Shading, AMirrorBallShowsEachDirectionAndAMattOneItsCosineLobe) {
  const Style style = lit_by([](glm::vec3 direction) { return 0.5F + 0.4F * direction; });
  for_each_simd_target([&] {
    const Image mirror = draw_flat(
        frame_of({{shapes::sphere(1), {.colour = glm::vec4(1), .metallic = 1, .roughness = 0}}}),
        style);
    const Image diffuse = draw_flat(frame_of({{shapes::sphere(1), matt()}}), style);
    for (const glm::ivec2 pixel : {glm::ivec2(16, 16), {5, 9}, {27, 12}, {14, 29}, {20, 3}}) {
      const glm::vec2 at = (glm::vec2(pixel) + 0.5F) / 16.0F - 1.0F;
      const glm::vec3 n(at.x, -at.y, std::sqrt(1 - glm::dot(at, at)));
      EXPECT_THAT(mirror.at(pixel.x, pixel.y),
                  IsNear(encoded(0.5F + 0.4F * glm::reflect({0, 0, -1}, n)), 2));
      EXPECT_THAT(diffuse.at(pixel.x, pixel.y), IsNear(encoded(0.5F + 0.4F * 2 / 3 * n), 1));
    }
  });
}

// Against a sum over all directions, for light that has only terms up to the second degree.
TEST(Shading, MattLightFollowsATurnedEnvironment) {
  const auto radiance = [](glm::vec3 d) {
    return 0.5F + 0.1F * d +
           0.3F * glm::vec3(d.x * d.y + d.z * d.z, d.y * d.z - d.x * d.x, d.x * d.z);
  };
  Style style = lit_by(radiance);
  style.environment_turn = 70;
  const Image ball = draw_flat(frame_of({{shapes::sphere(1), matt()}}), style);
  for (const glm::ivec2 pixel : {glm::ivec2(16, 16), {5, 9}, {27, 12}, {14, 29}, {20, 3}}) {
    const glm::vec2 at = (glm::vec2(pixel) + 0.5F) / 16.0F - 1.0F;
    const glm::vec3 normal = glm::mat3(rotated(-70, {0, 1, 0})) *
                             glm::vec3(at.x, -at.y, std::sqrt(1 - glm::dot(at, at)));
    glm::vec4 sum(0);
    for (int i = 0; i < 200 * 100; ++i) {
      const glm::vec3 d =
          lat_long_direction((glm::vec2(i % 200, i / 200) + 0.5F) / glm::vec2(200, 100));
      sum += glm::vec4(radiance(d), 1) * std::max(glm::dot(d, normal), 0.0F) *
             std::sqrt(1 - d.y * d.y);
    }
    EXPECT_THAT(ball.at(pixel.x, pixel.y), IsNear(encoded(glm::vec3(sum) / sum.w), 1));
  }
}

TEST(Shading, ASmallSunKeepsItsEnergy) {
  HdrImage map({1024, 512}, glm::vec3(0));
  map.at(700, 180) = glm::vec3(70'000);
  const double solid_angle = 2 * pi / 1024 * pi / 512 * std::sin(180.5 / 512 * pi);
  EXPECT_NEAR(filter_environment(map).irradiance[0].g / (70'000 * solid_angle / (4 * pi)), 1, 0.05);
}

// The independent answer gathers the map's texels, each with the lobe's density times its cosine.
TEST(Shading, ASunsBlurredImageHasTheShapeOfTheLobe) {
  HdrImage map({256, 128}, glm::vec3(0.1F));
  map.at(5, 60) = glm::vec3(20'000);
  const FilteredEnvironment filtered = filter_environment(map);
  for (const int level : {2, 3, 4, 5}) {
    const double alpha2 = std::pow(level / 5.0, 4);
    const int side = filtered.reflections.level_size(level).x;
    // Along the diagonal of the middle quarter, which passes the sun.
    for (int at = side * 3 / 8; at < side * 5 / 8; ++at) {
      const float flat = (static_cast<float>(at) + 0.5F) * 2 / static_cast<float>(side) - 1;
      const glm::vec3 normal = glm::normalize(glm::vec3(flat, flat, 1 - 2 * std::abs(flat)));
      glm::dvec2 sum(0);
      for (int i = 0; i < 256 * 128; ++i) {
        const glm::vec3 from =
            lat_long_direction((glm::vec2(i % 256, i / 256) + 0.5F) / glm::vec2(256, 128));
        const double cosine = std::max(glm::dot(normal, from), 0.0F);
        const double spread = (1 + cosine) / 2 * (alpha2 - 1) + 1;
        sum += glm::dvec2(map.pixels()[i].g, 1) *
               (cosine / (spread * spread) * std::sqrt(1 - from.y * from.y));
      }
      const WideTexel texel = filtered.wide_reflections[filtered.reflections.index(level, at, at)];
      EXPECT_NEAR(texel.green * filtered.scale / (sum.x / sum.y), 1, 0.05) << level << ' ' << at;
    }
  }
}

// White metal that faces the viewer shows the middle of the octahedral maps, and nothing else.
TEST(Shading, EachRoughnessBlendsItsTwoLevelsOfTheEnvironment) {
  HdrImage map({128, 64});
  for (int i = 0; i < 128 * 64; ++i) {
    const float z = lat_long_direction((glm::vec2(i % 128, i / 128) + 0.5F) / glm::vec2(128, 64)).z;
    map.pixels()[i] = {std::pow(std::max(z, 0.0F), 200), 0.5F - 0.45F * z, 0.9F * z * z * z * z};
  }
  const FilteredEnvironment filtered = filter_environment(map);
  const auto middle_of = [&](int level) {
    const Atlas& atlas = filtered.reflections;
    const int half = atlas.level_size(level).x / 2;
    glm::vec3 sum(0);
    for (int k = 0; k < 4; ++k)
      sum += glm::unpackF3x9_E1x5(atlas.texels[atlas.index(level, half - k % 2, half - k / 2)]);
    return sum * filtered.scale / 4.0F;
  };
  const Style style{.tone_mapping = false,
                    .environment = std::make_shared<Environment>(Environment{map})};
  for (const float level : {0.0F, 0.5F, 1.0F, 1.7F, 2.2F, 3.5F, 4.9F, 5.0F}) {
    const auto finer = static_cast<int>(level);
    const glm::vec3 expected =
        glm::mix(middle_of(finer), middle_of(std::min(finer + 1, 5)), glm::fract(level));
    const Frame frame =
        frame_of({{square(), {.colour = glm::vec4(1), .metallic = 1, .roughness = level / 5}}});
    EXPECT_THAT(draw_flat(frame, style).at(9, 9), IsNear(encoded(expected), 1)) << level;
  }
}

TEST(Shading, ToneMappingKeepsColoursAndRollsOffHighlights) {
  const auto shown = [](glm::vec3 emissive) {
    Material material = matt(glm::vec3(0));
    material.emissive = emissive;
    return draw_flat(frame_of({{square(), material}}), {}).at(9, 9);
  };
  EXPECT_THAT(shown({0.5F, 0.3F, 0.01F}), IsNear(encoded({0.5F, 0.3F, 0.01F}), 1));
  EXPECT_THAT(shown(glm::vec3(2.0F)), IsNear(encoded(glm::vec3(1 - 0.0576F / 1.48F)), 1));
}

// The answers are worked out by hand from the Khronos PBR Neutral curve, with half of its offset.
TEST(Shading, TheDefaultToneCurveHasItsToeAndItsShoulder) {
  for (const auto& [radiance, expected] :
       {std::pair<glm::vec3, glm::vec3>{{0.54, 0.34, 0.2}, {0.52, 0.32, 0.18}},
        // Under 0.08, the offset is (x - 6.25 x^2) / 2 of the least channel x.
        {{0.3, 0.1, 0.04}, {0.285, 0.085, 0.025}},
        {{0.02, 0.02, 0.02}, {0.01125, 0.01125, 0.01125}},
        // The peak of 2 becomes 1 - 0.24^2 / 1.48, and is 13.48% of the way to white.
        {{2.02, 1.02, 0.12}, {0.96108, 0.54533, 0.17115}}}) {
    const Material material{.colour = {0, 0, 0, 1}, .emissive = radiance};
    EXPECT_THAT(draw_flat(frame_of({{square(), material}}), {}).at(9, 9),
                IsNear(encoded(expected), 1))
        << radiance.x;
  }
}

TEST(Textures, AllBytesComeBackAndTheTopLeftIsTheOrigin) {
  Texture texture{Image({16, 16})};
  for (int i = 0; i < 256; ++i) {
    const auto byte = static_cast<std::uint8_t>(i);
    texture.image.pixels()[i] = {byte, static_cast<std::uint8_t>(255 - i),
                                 static_cast<std::uint8_t>(i * 7)};
  }
  const Frame frame =
      frame_of({{square(), unlit({1, 1, 1}), glm::dmat4(1), {{Slot::colour, texture}}}});
  for_each_simd_target([&] { EXPECT_EQ(draw_flat(frame, {}, 16), texture.image); });
}

TEST(Textures, MipMapsAverageInLinearLight) {
  for (const glm::ivec2 size : {glm::ivec2(512, 512), {600, 340}}) {
    Texture checker{Image(size)};
    for (int i = 0; i < size.x * size.y; ++i) {
      if ((i % size.x + i / size.x) % 2 == 0) checker.image.pixels()[i] = {255, 255, 255};
    }
    const Frame frame =
        frame_of({{square(), unlit({1, 1, 1}), glm::dmat4(1), {{Slot::colour, checker}}}});
    for (const int side : {1, 7, 45}) {
      const Image image = draw_flat(frame, {}, side);
      EXPECT_THAT(image.pixels(), testing::Each(IsNear(encoded(glm::vec3(0.5F)), 1)));
    }
  }
}

TEST(Textures, Wrap) {
  Material material = unlit({1, 1, 1});
  material.map(Slot::colour).transform = {2, 0, 0, 1, 0, 0};
  const auto reds = [&](Wrap wrap) {
    Texture texture{Image({2, 1}), wrap, wrap, false};
    texture.image.at(1, 0).r = 255;
    const Image image = draw_flat(
        frame_of({{square(), material, glm::dmat4(1), {{Slot::colour, texture}}}}), {}, 8);
    std::string pattern;
    for (int x = 0; x < 8; ++x)
      pattern += image.at(x, 0).r == 255 ? '#' : image.at(x, 0).r == 0 ? '.' : '?';
    return pattern;
  };
  EXPECT_EQ(reds(Wrap::repeat), "..##..##");
  EXPECT_EQ(reds(Wrap::clamp), "..######");
  EXPECT_EQ(reds(Wrap::mirror), "..####..");
}

TEST(Textures, NormalMapsLeanRightWithRedAndUpWithGreen) {
  Mesh with_tangents = square();
  with_tangents.tangents.assign(4, {1, 0, 0, 1});
  const glm::vec3 n = glm::normalize(glm::vec3(191, 215, 218) / 127.5F - 1.0F);
  const glm::vec3 l = glm::normalize(glm::vec3(0.3F, 0.9F, 1));
  for (const Mesh& mesh : {square(), with_tangents}) {
    for (const double mirror : {1, -1}) {
      glm::dmat4 transform(1);
      transform[0][0] = mirror;
      EXPECT_THAT(
          middle({{mesh, matt(), transform, {{Slot::normal, plain_texture({191, 215, 218})}}}},
                 {{.direction = -l}}),
          IsNear(encoded(glm::vec3(glm::dot(n * glm::vec3(mirror, 1, 1), l))), 1));
    }
  }
}

TEST(Textures, OcclusionDarkensOnlyAmbientLightAndEmissionAdds) {
  Material material = matt(glm::vec3(0.5F));
  material.ambient = glm::vec3(1);
  material.emissive = {0, 0, 0.5F};
  const Light light{.intensity = 0.2F, .ambient = glm::vec3(0.5F), .direction = {0, 0, -1}};
  EXPECT_THAT(middle({{square(),
                       material,
                       glm::dmat4(1),
                       {{Slot::occlusion, plain_texture({51, 0, 0})},
                        {Slot::emissive, plain_texture({0, 0, 188})}}}},
                     {light}),
              IsNear(encoded({0.2F, 0.2F, 0.45F}), 1));
}

TEST(Faces, BacksAreCulledUnlessTwoSidedAndThenLit) {
  Material material = matt();
  EXPECT_EQ(middle({{square(), material, rotated(180, {0, 1, 0})}}, {f0}), Rgba8{});
  material.two_sided = true;
  EXPECT_EQ(middle({{square(), material, rotated(180, {0, 1, 0})}}, {f0}), encoded({1, 1, 1}));
}

TEST(Alpha, AMaskShowsWhatIsBehindBelowItsCutoff) {
  for (const float alpha : {0.39F, 0.41F}) {
    Material leaf = unlit({0, 1, 0}, alpha);
    leaf.alpha_mode = AlphaMode::mask;
    leaf.alpha_cutoff = 0.4F;
    EXPECT_EQ(middle({{square(1, 0.5F), leaf}, {square(), unlit({1, 0, 0})}}),
              encoded(alpha < 0.4F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0)));
  }
}

TEST(Alpha, CrossingPanesBlendInEachPixelsOwnOrder) {
  const Frame frame = frame_of({{square(2), unlit({1, 0, 0}, 0.5F), rotated(20, {0, 1, 0})},
                                {square(2), unlit({0, 1, 0}, 0.5F), rotated(-20, {0, 1, 0})},
                                {square(2, -0.5F), unlit({0, 0, 1})},
                                {square(2, -0.9F), unlit({1, 1, 1}, 0.5F)}});
  for_each_simd_target([&] {
    const Image image = draw_flat(frame, {.samples = 2});
    EXPECT_THAT(image.at(4, 9), IsNear(encoded({0.5F, 0.25F, 0.25F}), 1));
    EXPECT_THAT(image.at(28, 9), IsNear(encoded({0.25F, 0.5F, 0.25F}), 1));
  });
}

TEST(Alpha, GlassTintsWhatIsBehindItAndLosesWhatItReflects) {
  const Material glass{.colour = {1, 0.5F, 0, 1}, .roughness = 0, .transmission = 1};
  EXPECT_THAT(middle({{square(1, 0.5F), glass}, {square(), unlit({1, 1, 1})}}),
              IsNear(encoded(glm::vec3(1, 0.5F, 0) * 0.96F), 1));
}

}  // namespace
}  // namespace epipole::test
