// The overlay's kernels, against each pixel's distance from each line, in doubles.

#include "render/overlay/overlay.h"

#include "base/geometry.h"
#include "display/views.h"
#include "support/support.h"

namespace epipole::test {
namespace {

constexpr glm::ivec2 overlaid_size(53, 20);

// `top` is multiplied by its alpha, and `under` and the result are not.
glm::dvec4 over(const glm::dvec4& top, const glm::dvec4& under) {
  const glm::dvec4 sum =
      top + glm::dvec4(glm::dvec3(under), 255) * (under.a / 255 * (1 - top.a / 255));
  return {glm::dvec3(sum) * 255.0 / sum.a, sum.a};
}

glm::dvec4 channels_in(Rgba8 pixel) { return {pixel.r, pixel.g, pixel.b, pixel.a}; }

glm::dvec4 overlaid(const OverlayLine& line, double slope, glm::ivec2 pixel, Rgba8 under,
                    double shift_of_surface) {
  glm::dvec4 result = channels_in(under);
  for (const Segment& segment : line.segments) {
    const glm::dvec2 from(segment.from.x + slope * segment.from.z, segment.from.y);
    const glm::dvec2 way = glm::dvec2(segment.to.x + slope * segment.to.z, segment.to.y) - from;
    const glm::dvec2 offset = glm::dvec2(pixel) + 0.5 - from;
    const double part = std::clamp(glm::dot(offset, way) / glm::dot(way, way), 0.0, 1.0);
    if (shift_of_surface + segment.depth_bias < std::lerp(segment.from.z, segment.to.z, part))
      continue;
    const double coverage =
        std::clamp((segment.width + 1) / 2 - glm::distance(offset, way * part), 0.0, 1.0);
    result = over(glm::dvec4(glm::dvec3(channels_in(segment.colour)), 255) *
                      (coverage * segment.colour.a / 255),
                  result);
  }
  for (const Sprite& sprite : line.sprites) {
    const glm::ivec2 own =
        pixel - glm::ivec2(std::round(sprite.left + slope * sprite.shift), sprite.top);
    if (own == glm::clamp(own, glm::ivec2(0), sprite.picture->size() - 1))
      result = over(channels_in(sprite.picture->at(own.x, own.y)), result);
  }
  return result;
}

OverlayLine random_overlay(Random& random) {
  const auto place = [&] {
    return glm::vec3(random.number(-9, 62), random.number(-4, 24), random.number(-9, 9));
  };
  OverlayLine line;
  for (int i = 0; i < 3; ++i) {
    line.segments.push_back({place(), place(), static_cast<float>(random.number(1, 4)),
                             Rgba8{200, 30, 90, 180}, i == 0 ? -no_depth : 0.5F});
    const glm::vec3 corner = place();
    auto picture = std::make_shared<Image>(glm::ivec2(random.whole(1, 40), 4), Rgba8{9, 70, 0, 99});
    picture->at(0, 1) = {0, 0, 0, 0};
    line.sprites.push_back({picture, corner.x, static_cast<int>(corner.y), corner.z});
  }
  return line;
}

TEST(OverlayRows, AreBlendedOverEachViewAndHiddenByNearerSurfaces) {
  for_each_simd_target([] {
    Random random(5);
    const Rig rig{overlaid_size, {{{.aspect = 2.65, .perspective = 0.2}, 0, {-0.5F, 0.75F}}}};
    for (int round = 0; round < 40; ++round) {
      const Overlay overlay({random_overlay(random)}, rig);
      const Rgba8 blank{40, 50, 60, static_cast<std::uint8_t>(round % 2 == 0 ? 255 : 150)};
      const epipole::Run drawn{0, random.whole(0, 30), random.whole(30, 53)};
      std::vector colours(2 * overlaid_size.x, blank);
      std::vector depths(colours.size(), no_depth);
      for (const int start : {drawn.first, overlaid_size.x + drawn.first}) {
        std::fill_n(&colours[start], drawn.end - drawn.first, Rgba8{0, 255, 7});
        std::fill_n(&depths[start], drawn.end - drawn.first, 0.25F);
      }
      // One of these sinks takes the views of a row together, and the other takes them apart.
      ViewImages views(overlaid_size, 2, ViewImages::Keeps::colour);
      const std::array<ViewMemory, 2> memory{
          {{views.colours[0].row(0)}, {views.colours[1].row(0)}}};
      MemorySink apart(memory);
      apart.begin(rig);
      OverlaySink sink(overlay, rig, blank.a == 255,
                       round % 4 < 2 ? static_cast<ViewSink&>(views) : apart);
      const std::array hints{drawn, epipole::Run{1, drawn.first, drawn.end}};
      for (int y = 0; y < overlaid_size.y; ++y) {
        sink.take({0,
                   0,
                   2,
                   y,
                   overlaid_size.x,
                   colours.data(),
                   depths.data(),
                   {},
                   nullptr,
                   hints,
                   blank});
        for (int i = 0; i < 2 * overlaid_size.x; ++i) {
          const int x = i / 2;
          // A unit of the focal plane is 10 pixels.
          const glm::dvec4 expected =
              overlaid(overlay.lines()[0], rig.lines[0].slopes[i % 2], {x, y}, colours[x],
                       depths[x] == no_depth ? infinity : -10 * 0.25 / (1 - 0.2 * 0.25));
          ASSERT_LT(glm::distance(channels_in(views.colours[i % 2].at(x, y)), expected), 4)
              << round << ' ' << x << ' ' << y;
        }
      }
    }
  });
}

}  // namespace
}  // namespace epipole::test
