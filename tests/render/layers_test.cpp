// What is cut out or blended. The answers come from rays and panes, worked out here.

#include "epipole/shapes.h"
#include "support/compare.h"
#include "support/fans.h"
#include "support/support.h"

namespace epipole::test {
namespace {

// One is opaque, two are masked in and one out, and the rest blend.
std::vector<Part> random_panes(Random& random) {
  std::vector<Part> panes;
  for (int i = 0; i < 18; ++i) {
    Material material = unlit(random.point(0.5) + 0.5, i == 1 || i == 2 ? 0.9F : 0.2F);
    material.alpha_mode = i == 0 ? AlphaMode::opaque : i <= 3 ? AlphaMode::mask : AlphaMode::blend;
    material.two_sided = true;
    panes.push_back({square(), material,
                     moved(random.point(0.5) - glm::dvec3(0, 0, i < 3 ? 0.5 : 0),
                           i == 1 ? 2 : random.number(0.5, 1)) *
                         rotated(random.number(0, 60), random.point(1))});
  }
  return panes;
}

class PaneCaster {
 public:
  explicit PaneCaster(const std::vector<Part>& panes) : panes_(panes) {
    for (const Part& pane : panes) inverses_.push_back(glm::inverse(pane.transform));
  }

  // Over black, along the ray through + (slope, 0) * z.
  glm::vec3 colour_at(glm::dvec2 through, double slope) {
    std::vector<std::pair<double, std::size_t>> hits;
    for (std::size_t i = 0; i < panes_.size(); ++i) {
      const glm::dvec3 from = inverses_[i] * glm::dvec4(through, 0, 1);
      const glm::dvec3 along = inverses_[i] * glm::dvec4(slope, 0, 1, 0);
      const double z = -from.z / along.z;
      const glm::dvec3 point = glm::abs(from + along * z);
      if (std::max(point.x, point.y) < 1) hits.emplace_back(z, i);
    }
    std::ranges::sort(hits);
    deepest = std::max(deepest, hits.size());
    glm::vec3 colour(0);
    for (const auto& [z, i] : hits) {
      const Material& material = panes_[i].material;
      const float alpha = material.alpha_mode == AlphaMode::opaque ? 1
                          : material.alpha_mode == AlphaMode::mask ? std::round(material.colour.a)
                                                                   : material.colour.a;
      colour = glm::mix(colour, glm::vec3(material.colour), alpha);
    }
    return colour;
  }

  std::size_t deepest = 0;

 private:
  const std::vector<Part>& panes_;
  std::vector<glm::dmat4> inverses_;
};

// The rows hold more samples than are shaded in one batch.
TEST(Alpha, EachPixelIsTheMeanOfItsSamplesThroughAllPanes) {
  const glm::ivec2 size(400, 5);
  const ViewLine line{{}, 0, {-0.3F, 0.2F}};
  for (int samples = 1; samples <= 4; ++samples) {
    Random random(samples);
    const std::vector<Part> panes = random_panes(random);
    PaneCaster caster(panes);
    ViewImages views(size, 2, ViewImages::Keeps::colour);
    make_slice_renderer()->draw(frame_of(panes), {size, {line}},
                                {.samples = samples, .background = {0, 0, 0, 1}}, views);
    int wrong = 0;
    for (int i = 0; i < 2 * size.x * size.y; ++i) {
      const glm::ivec2 pixel(i / 2 % size.x, i / 2 / size.x);
      glm::vec3 sum(0);
      for (int k = 0; k < samples * samples; ++k) {
        const glm::dvec2 sample = pixel * samples + glm::ivec2(k % samples, k / samples);
        const glm::dvec2 through = (sample + 0.5) / glm::dvec2(size * samples) * 2.0 - 1.0;
        sum += caster.colour_at({through.x, -through.y}, line.slopes[i % 2]);
      }
      const Rgba8 expected = encoded(sum / static_cast<float>(samples * samples));
      wrong +=
          testing::Value(views.colours[i % 2].at(pixel.x, pixel.y), IsNear(expected, 1)) ? 0 : 1;
    }
    // A sample may lie on an edge.
    EXPECT_LE(wrong, 2) << samples;
    EXPECT_GT(caster.deepest, 12) << samples;
  }
}

TEST(Alpha, ShadingGlassOnceForAPixelLooksLikeShadingEachSample) {
  const Material glass{
      .colour = {0.9F, 0.6F, 0.3F, 1}, .roughness = 0.4F, .transmission = 0.8F, .two_sided = true};
  Frame frame = frame_of({{shapes::torus(0.6F, 0.3F, 40, 20), glass, rotated(50, {1, 0.3, 0})},
                          {shapes::sphere(0.5F), {}, moved({0.3, 0, -1})}},
                         {{.direction = {-1, -1, -1}}});
  const Image once = draw_flat(frame, {.samples = 2}, 96);
  const Image each = draw_flat(frame, {.samples = 2, .shades_every_sample = true}, 96);
  EXPECT_GT(reference::psnr(once, each), 50);
  // With the glass alone, since the opaque ball is shaded once at any anti-aliasing.
  frame.draws.pop_back();
  EXPECT_FALSE(draw_flat(frame, {.samples = 2}) ==
               draw_flat(frame, {.samples = 2, .shades_every_sample = true}));
  EXPECT_TRUE(draw_flat(frame, {.samples = 3}) ==
              draw_flat(frame, {.samples = 3, .shades_every_sample = true}));
}

void expect_the_mean_of_its_samples(const Frame& frame, const glm::vec4& background) {
  Style style{.background = background};
  const Image expected = shrunk(draw_flat(frame, style, 32), 2);
  style.samples = 2;
  const Image image = draw_flat(frame, style, 16);
  for (int i = 0; i < 16 * 16; ++i)
    ASSERT_THAT(image.pixels()[i], IsNear(expected.pixels()[i], 1)) << i;
}

// One texel for each sample, but out of step with the mip maps. It lies between two clear panes.
TEST(Alpha, ADecalIsAsSharpAsItsSamples) {
  Random random(5);
  Texture decal{Image({32, 32})};
  for (Rgba8& texel : decal.image.pixels())
    texel = {255, 255, 255, static_cast<std::uint8_t>(255 * random.whole(0, 1))};
  const Material pane = unlit({0, 0, 0}, 0.1F);
  const Frame frame = frame_of(
      {{square(1, 0.5F), pane},
       {square(), unlit({1, 1, 1}, 0.9F), moved({0.0625, 0.0625, 0}), {{Slot::colour, decal}}},
       {square(1, -0.5F), pane}});
  expect_the_mean_of_its_samples(frame, {0, 0, 0, 1});
}

TEST(Alpha, ATintedPaneWithoutHolesIsFilteredAsItsSamplesWouldBe) {
  Texture tint{Image({64, 1}), Wrap::clamp};
  for (int x = 0; x < 64; ++x)
    tint.image.at(x, 0) = {255, 128, 0, static_cast<std::uint8_t>(40 + 3 * x)};
  const Frame frame =
      frame_of({{square(), unlit({1, 1, 1}, 0.9F), glm::dmat4(1), {{Slot::colour, tint}}}});
  expect_the_mean_of_its_samples(frame, {0, 0, 1, 1});
}

TEST(Alpha, HundredsOfLayersInAnyOrderBlendAsTheFrontOnesDo) {
  Random random(3);
  std::vector<Part> panes;
  for (int i = 0; i < 300; ++i) {
    Material material = unlit(random.point(0.5) + 0.5, static_cast<float>(random.number(0.3, 0.6)));
    material.alpha_mode = AlphaMode::blend;
    panes.push_back({square(), material,
                     moved({random.number(-0.5, 0.5), 0, random.number(-1, 1)}, 1.6) *
                         rotated(random.number(-20, 20), {0, 1, 0})});
  }
  PaneCaster caster(panes);
  const Rig rig = fan(3, 0.2F, {40, 2}, 0);
  for_each_simd_target([&] {
    const auto views = views_of(frame_of(panes), rig, {});
    for (int i = 0; i < 3 * 40; ++i) {
      const glm::dvec2 through((i % 40 + 0.5) / 20 - 1, 0.5);
      ASSERT_THAT(views[i / 40].at(i % 40, 0),
                  IsNear(encoded(caster.colour_at(through, rig.lines[0].slopes[i / 40])), 1))
          << i;
    }
  });
  EXPECT_GT(caster.deepest, 250);
}

TEST(Alpha, ACutOutThatIsTrimmedOnceHasItsEdgesInEveryView) {
  Random random(4);
  Material leaf = unlit({0.2F, 0.9F, 0.3F});
  leaf.alpha_mode = AlphaMode::mask;
  leaf.two_sided = true;
  Texture holes = noise(random, {12, 12});
  for (Rgba8& texel : holes.image.pixels()) texel = {255, 255, 255, texel.a};
  std::vector<Part> leaves;
  leaves.reserve(6);
  for (int i = 0; i < 6; ++i)
    leaves.push_back({square(0.6F),
                      leaf,
                      moved(random.point(0.4)) * rotated(random.number(0, 70), random.point(1)),
                      {{Slot::colour, holes}}});
  // The views see this one's ends far outside the row, so it is tested in each.
  leaves.push_back({square(9, -1), leaf, glm::dmat4(1), {{Slot::colour, holes}}});
  const Rig rig = fan(16, 0.36F, {120, 40}, 0.2);
  for_each_simd_target([&] {
    const auto shared = views_of(frame_of(leaves), rig, {.samples = 2});
    const auto alone = views_of(frame_of(leaves), rig, unshared({.samples = 2}));
    for (std::size_t view = 0; view < alone.size(); ++view) {
      EXPECT_GT(reference::share_differing(alone[view], Image({120, 40}), 50), 0.3);
      EXPECT_GT(reference::psnr(shared[view], alone[view]), 40) << view;
    }
  });
}

TEST(Alpha, ARepeatedCutOutShowsNothingAtAClearEdge) {
  Material fence = unlit(glm::vec3(1));
  fence.alpha_mode = AlphaMode::mask;
  Texture bar{Image({8, 8}, {255, 255, 255, 0})};
  for (int y = 0; y < 8; ++y) bar.image.at(0, y).a = 255;
  bar.smooth = false;
  const Frame frame =
      frame_of({{square(0.7F), fence, rotated(25, {0.5, 1, 0.2}), {{Slot::colour, bar}}}});
  const Rig rig = fan(16, 0.36F, {60, 60}, 0.2);
  EXPECT_TRUE(views_of(frame, rig, {.samples = 2}) ==
              views_of(frame, rig, unshared({.samples = 2})));
}

}  // namespace
}  // namespace epipole::test
