#include "render/shading/environment.h"

#include <algorithm>
#include <glm/gtc/constants.hpp>

#include "base/geometry.h"
#include "base/parallel.h"
#include "render/shading/lobe.h"
#include "render/shading/octahedron.h"
#include "render/shading/suns.h"

namespace epipole {
namespace {

constexpr float half_turn = glm::pi<float>();

template <class Fetch>
glm::vec3 bilinear(glm::vec2 place, glm::ivec2 size, Fetch fetch) {
  const glm::vec2 at = place * glm::vec2(size) + 0.5F;
  const glm::ivec2 next(at);
  const glm::vec2 part = at - glm::vec2(next);
  return glm::mix(glm::mix(fetch(next.x - 1, next.y - 1), fetch(next.x, next.y - 1), part.x),
                  glm::mix(fetch(next.x - 1, next.y), fetch(next.x, next.y), part.x), part.y);
}

glm::vec3 sample_lat_long(const HdrImage& map, glm::vec3 direction) {
  const glm::vec2 place(0.5F + std::atan2(direction.x, -direction.z) / (2 * half_turn),
                        std::acos(std::clamp(direction.y, -1.0F, 1.0F)) / half_turn);
  return bilinear(place, map.size(), [&](int x, int y) {
    const glm::vec3 texel =
        map.at((x + map.width()) % map.width(), std::clamp(y, 0, map.height() - 1));
    return is_finite(texel) ? glm::clamp(texel, 0.0F, 1e20F) : glm::vec3(0);
  });
}

// Takes enough samples for each texel that a small sun keeps its energy.
HdrImage to_octahedral(const HdrImage& map, int side) {
  const int taps = (map.width() + side - 1) / side;
  HdrImage result({side, side});
  parallel_rows(side, [&](int y) {
    for (int x = 0; x < side; ++x) {
      glm::vec3 sum{0};
      for (int tap = 0; tap < taps * taps; ++tap) {
        const glm::vec2 place =
            octahedron::centre_of(x * taps + tap % taps, y * taps + tap / taps, side * taps);
        sum += sample_lat_long(map, glm::normalize(octahedron::point_at(place)));
      }
      result.at(x, y) = sum / static_cast<float>(taps * taps);
    }
  });
  return result;
}

HdrImage halve(const HdrImage& from) {
  HdrImage result(from.size() / 2);
  for (int y = 0; y < result.height(); ++y) {
    for (int x = 0; x < result.width(); ++x) {
      glm::vec4 sum{0};
      for (int k = 0; k < 4; ++k) {
        const glm::ivec2 at(2 * x + k % 2, 2 * y + k / 2);
        sum +=
            glm::vec4(from.at(at.x, at.y), 1) * octahedron::solid_angle(at.x, at.y, from.width());
      }
      result.at(x, y) = glm::vec3(sum) / sum.w;
    }
  }
  return result;
}

std::vector<HdrImage> pyramid_of(HdrImage map) {
  std::vector<HdrImage> pyramid;
  pyramid.push_back(std::move(map));
  while (pyramid.back().width() > 8) pyramid.push_back(halve(pyramid.back()));
  return pyramid;
}

// Projects a map onto spherical harmonics, after Ramamoorthi and Hanrahan (2001), with their
// constants multiplied out.
std::array<glm::vec3, 9> irradiance_of(const HdrImage& map) {
  std::array<glm::dvec3, 9> sums{};
  double sphere = 0;
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      const glm::dvec3 n = octahedron::direction_at(x, y, map.width());
      const double weight = octahedron::solid_angle(x, y, map.width());
      const std::array<double, 9> terms{1,
                                        2 * n.x,
                                        2 * n.y,
                                        2 * n.z,
                                        15.0 / 4 * n.x * n.y,
                                        15.0 / 4 * n.y * n.z,
                                        15.0 / 4 * n.x * n.z,
                                        15.0 / 16 * (n.x * n.x - n.y * n.y),
                                        5.0 / 16 * (3 * n.z * n.z - 1)};
      for (std::size_t i = 0; i < 9; ++i) sums[i] += glm::dvec3(map.at(x, y)) * (terms[i] * weight);
      sphere += weight;
    }
  }
  std::array<glm::vec3, 9> result{};
  for (std::size_t i = 0; i < 9; ++i) result[i] = sums[i] / sphere;
  return result;
}

/// Says where one sample of a lobe reads the environment.
struct LobeSample {
  glm::vec3 direction;  // The lobe's axis is +z.
  int source_level;
};

// Samples the GGX lobe as it is seen head-on. Each sample reads a level as coarse as its share of
// the lobe (filtered importance sampling: Křivánek and Colbert, 2008).
std::vector<LobeSample> sample_lobe(float roughness, int count, int side, int source_levels) {
  const NormalIncidenceLobe lobe(roughness);
  const double texel = 4 * pi / (static_cast<double>(side) * side);
  std::vector<LobeSample> samples;
  for (int i = 0; i < count; ++i) {
    const double cosine = lobe.cosine_within((i + 0.5) / count);
    if (cosine <= 0) break;
    const double density = lobe.density(cosine);
    const auto level = static_cast<int>(std::ceil(std::log2(1 / (count * density * texel)) / 2));
    const double angle = 2 * pi * std::numbers::phi * i;
    const double sine = std::sqrt(1 - cosine * cosine);
    samples.push_back({{sine * std::cos(angle), sine * std::sin(angle), cosine},
                       std::clamp(level, 0, source_levels - 1)});
  }
  return samples;
}

float roughness_of(int level) {
  return static_cast<float>(level) / (FilteredEnvironment::levels - 1);
}

HdrImage blur(const std::vector<HdrImage>& pyramid, int level) {
  const int side = pyramid[level].width();
  const auto lobe = sample_lobe(roughness_of(level), 12 << level, pyramid[0].width(),
                                static_cast<int>(pyramid.size()));
  HdrImage result({side, side});
  parallel_rows(side, [&](int y) {
    for (int x = 0; x < side; ++x) {
      const glm::mat3 axes =
          axes_facing(octahedron::point_at(octahedron::centre_of(x, y, side)), {0, 1, 0});
      glm::vec4 sum{0};
      for (const LobeSample& sample : lobe) {
        const HdrImage& source = pyramid[sample.source_level];
        const glm::vec3 radiance = bilinear(
            octahedron::place_of(axes * sample.direction), source.size(), [&](int u, int v) {
              const glm::ivec2 at = octahedron::wrapped({u, v}, source.width());
              return source.at(at.x, at.y);
            });
        sum += glm::vec4(radiance, 1) * sample.direction.z;
      }
      result.at(x, y) = glm::vec3(sum) / sum.w;
    }
  });
  return result;
}

constexpr float max_rgb9e5 = 65000;

// Packs three 9-bit mantissas, worth 2^(exponent - 24) each, below a 5-bit exponent.
std::uint32_t pack_rgb9e5(glm::vec3 colour) {
  int exponent = 0;
  std::frexp(std::max({colour.r, colour.g, colour.b, 0x1p-16F}), &exponent);
  const glm::uvec3 mantissas(glm::min(colour * std::ldexp(1.0F, 9 - exponent) + 0.5F, 511.0F));
  return mantissas.r | mantissas.g << 9U | mantissas.b << 18U |
         static_cast<std::uint32_t>(exponent + 15) << 27U;
}

WideTexel pack_wide(const glm::vec3& colour) {
  // The floor keeps out denormal numbers, which are slow.
  const glm::uvec3 bits = glm::floatBitsToUint(glm::max(colour, 0x1p-32F));
  const std::uint32_t blue = (bits.b + 0x8000U) >> 16U;
  return {((bits.r + 0x8000U - blue) & 0xFFFF0000U) | blue, glm::uintBitsToFloat(bits.g)};
}

}  // namespace

FilteredEnvironment filter_environment(const HdrImage& map) {
  const int side = map.width() > 512 ? 512 : 256;
  std::vector<HdrImage> pyramid = pyramid_of(to_octahedral(map, side));

  FilteredEnvironment result{Atlas({side, side}, FilteredEnvironment::levels)};
  result.wide_reflections.resize(result.reflections.texels.size());
  result.irradiance = irradiance_of(pyramid[2]);
  const glm::vec3 mean = result.irradiance[0];
  result.scale = std::max({mean.r, mean.g, mean.b, 1e-20F});
  constexpr int glare_ratio = 12;
  const float glaring = glare_ratio * result.scale;
  result.has_sun = has_glare(pyramid[pyramid.size() - 3], glaring);
  std::vector<Sun> suns;
  for (int level = 0; level < FilteredEnvironment::levels; ++level) {
    // From this level on, the lobe is wider than the patch that one Sun stands for.
    if (level == 2 && result.has_sun) {
      suns = take_suns(pyramid[0], glaring);
      pyramid = pyramid_of(std::move(pyramid[0]));
    }
    HdrImage blurred = level == 0 ? pyramid[0] : blur(pyramid, level);
    add_suns(suns, roughness_of(level), blurred);
    for (int y = -1; y <= blurred.height(); ++y) {
      for (int x = -1; x <= blurred.width(); ++x) {
        const glm::ivec2 at = octahedron::wrapped({x, y}, blurred.width());
        const std::size_t index = result.reflections.index(level, x, y);
        const glm::vec3 texel = glm::min(blurred.at(at.x, at.y) / result.scale, max_rgb9e5);
        result.reflections.texels[index] = pack_rgb9e5(texel);
        result.wide_reflections[index] = pack_wide(texel);
      }
    }
  }
  return result;
}

glm::vec3 lat_long_direction(glm::vec2 place) {
  const float longitude = (place.x - 0.5F) * 2 * half_turn;
  const float radius = std::sin(place.y * half_turn);
  return {radius * std::sin(longitude), std::cos(place.y * half_turn),
          -radius * std::cos(longitude)};
}

}  // namespace epipole
