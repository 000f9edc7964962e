#include "render/shading/environment.h"

#include <algorithm>
#include <glm/gtc/constants.hpp>

#include "base/geometry.h"
#include "base/parallel.h"

namespace epipole {
namespace {

constexpr float half_turn = glm::pi<float>();

glm::vec2 signs(glm::vec2 v) { return {v.x < 0 ? -1 : 1, v.y < 0 ? -1 : 1}; }
glm::vec2 fold(glm::vec2 v) { return (1.0F - glm::abs(glm::vec2(v.y, v.x))) * signs(v); }

// The point on the unit octahedron for a place from (0, 0) to (1, 1).
glm::vec3 octahedron_point(glm::vec2 place) {
  const glm::vec2 flat = place * 2.0F - 1.0F;
  const float z = 1 - std::abs(flat.x) - std::abs(flat.y);
  return {z < 0 ? fold(flat) : flat, z};
}

glm::vec2 octahedral_place(glm::vec3 direction) {
  const glm::vec3 size = glm::abs(direction);
  const glm::vec2 flat = glm::vec2(direction) / (size.x + size.y + size.z);
  return (direction.z < 0 ? fold(flat) : flat) * 0.5F + 0.5F;
}

glm::vec2 centre_of(int x, int y, int side) {
  return (glm::vec2(x, y) + 0.5F) / static_cast<float>(side);
}

// Up to a constant factor.
float solid_angle(int x, int y, int side) {
  const float distance = glm::length(octahedron_point(centre_of(x, y, side)));
  return 1 / (distance * distance * distance);
}

// Each edge of an octahedral map meets itself, mirrored.
glm::ivec2 wrap_octahedral(glm::ivec2 at, int side) {
  const int last = side - 1;
  if (at.x < 0 || at.x > last) at = {std::clamp(at.x, 0, last), last - at.y};
  if (at.y < 0 || at.y > last) at = {last - at.x, std::clamp(at.y, 0, last)};
  return at;
}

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
            centre_of(x * taps + tap % taps, y * taps + tap / taps, side * taps);
        sum += sample_lat_long(map, glm::normalize(octahedron_point(place)));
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
        sum += glm::vec4(from.at(at.x, at.y), 1) * solid_angle(at.x, at.y, from.width());
      }
      result.at(x, y) = glm::vec3(sum) / sum.w;
    }
  }
  return result;
}

// Ramamoorthi and Hanrahan (2001), with their constants multiplied out.
std::array<glm::vec3, 9> irradiance_of(const HdrImage& map) {
  std::array<glm::dvec3, 9> sums{};
  double sphere = 0;
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      const glm::dvec3 n = glm::normalize(octahedron_point(centre_of(x, y, map.width())));
      const double weight = solid_angle(x, y, map.width());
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

struct LobeSample {
  glm::vec3 direction;  // About +z.
  int source_level;
};

// The GGX lobe seen head-on. Each sample reads a level as coarse as its share of the lobe
// (filtered importance sampling: Křivánek and Colbert, 2008).
std::vector<LobeSample> sample_lobe(float roughness, int count, int side, int source_levels) {
  const double alpha2 = std::pow(roughness, 4);
  const double texel = 4 * pi / (static_cast<double>(side) * side);
  std::vector<LobeSample> samples;
  for (int i = 0; i < count; ++i) {
    const double share = (i + 0.5) / count;
    const double half_cosine2 = (1 - share) / (1 + (alpha2 - 1) * share);
    const double cosine = 2 * half_cosine2 - 1;
    if (cosine <= 0) break;
    const double density = alpha2 / (4 * pi * std::pow(half_cosine2 * (alpha2 - 1) + 1, 2));
    const auto level = static_cast<int>(std::ceil(std::log2(1 / (count * density * texel)) / 2));
    const double angle = 2 * pi * std::numbers::phi * i;
    const double sine = std::sqrt(1 - cosine * cosine);
    samples.push_back({{sine * std::cos(angle), sine * std::sin(angle), cosine},
                       std::clamp(level, 0, source_levels - 1)});
  }
  return samples;
}

HdrImage blur(const std::vector<HdrImage>& pyramid, int level) {
  const int side = pyramid[level].width();
  const float roughness = static_cast<float>(level) / (FilteredEnvironment::levels - 1);
  const auto lobe =
      sample_lobe(roughness, 12 << level, pyramid[0].width(), static_cast<int>(pyramid.size()));
  HdrImage result({side, side});
  parallel_rows(side, [&](int y) {
    for (int x = 0; x < side; ++x) {
      const glm::mat3 axes = axes_facing(octahedron_point(centre_of(x, y, side)), {0, 1, 0});
      glm::vec4 sum{0};
      for (const LobeSample& sample : lobe) {
        const HdrImage& source = pyramid[sample.source_level];
        const glm::vec3 radiance =
            bilinear(octahedral_place(axes * sample.direction), source.size(), [&](int u, int v) {
              const glm::ivec2 at = wrap_octahedral({u, v}, source.width());
              return source.at(at.x, at.y);
            });
        sum += glm::vec4(radiance, 1) * sample.direction.z;
      }
      result.at(x, y) = glm::vec3(sum) / sum.w;
    }
  });
  return result;
}

constexpr float most_rgb9e5 = 65000;

// Three 9-bit mantissas, worth 2^(exponent - 24) each, below a 5-bit exponent.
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
  std::vector<HdrImage> pyramid{to_octahedral(map, side)};
  while (pyramid.back().width() > 8) pyramid.push_back(halve(pyramid.back()));

  FilteredEnvironment result{Atlas({side, side}, FilteredEnvironment::levels)};
  result.wide_reflections.resize(result.reflections.texels.size());
  result.irradiance = irradiance_of(pyramid[2]);
  const glm::vec3 mean = result.irradiance[0];
  result.scale = std::max({mean.r, mean.g, mean.b, 1e-20F});
  for (int level = 0; level < FilteredEnvironment::levels; ++level) {
    const HdrImage blurred = level == 0 ? pyramid[0] : blur(pyramid, level);
    for (int y = -1; y <= blurred.height(); ++y) {
      for (int x = -1; x <= blurred.width(); ++x) {
        const glm::ivec2 at = wrap_octahedral({x, y}, blurred.width());
        const std::size_t index = result.reflections.index(level, x, y);
        const glm::vec3 texel = glm::min(blurred.at(at.x, at.y) / result.scale, most_rgb9e5);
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
