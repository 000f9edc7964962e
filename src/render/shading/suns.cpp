#include "render/shading/suns.h"

#include "base/geometry.h"
#include "base/parallel.h"
#include "render/shading/lobe.h"
#include "render/shading/octahedron.h"

namespace epipole {
namespace {

float brightest_of(const glm::vec3& colour) { return std::max({colour.r, colour.g, colour.b}); }

}  // namespace

bool has_glare(const HdrImage& map, float glaring) {
  return std::ranges::any_of(map.pixels(),
                             [&](const glm::vec3& texel) { return brightest_of(texel) > glaring; });
}

std::vector<Sun> take_suns(HdrImage& map, float glaring) {
  constexpr int blocks = 64;
  const int side = map.width();
  const int size = side / blocks;
  const float area = 4 / static_cast<float>(side * side);
  std::vector<Sun> suns;
  for (int block = 0; block < blocks * blocks; ++block) {
    glm::dvec3 middle(0);
    glm::vec3 power(0);
    for (int k = 0; k < size * size; ++k) {
      const int x = block % blocks * size + k % size;
      const int y = block / blocks * size + k / size;
      glm::vec3& texel = map.at(x, y);
      if (brightest_of(texel) <= glaring) continue;
      const glm::vec3 dimmed = texel * (glaring / brightest_of(texel));
      const glm::vec3 lost = (texel - dimmed) * (octahedron::solid_angle(x, y, side) * area);
      middle += glm::dvec3(octahedron::direction_at(x, y, side)) * double{brightest_of(lost)};
      power += lost;
      texel = dimmed;
    }
    if (brightest_of(power) > 0) suns.push_back({glm::normalize(middle), power});
  }
  return suns;
}

void add_suns(std::span<const Sun> suns, float roughness, HdrImage& map) {
  if (suns.empty()) return;
  const NormalIncidenceLobe ggx(roughness);
  const auto lobe = [&](float cosine) {
    return std::max(cosine, 0.0F) * static_cast<float>(ggx.density(cosine));
  };
  constexpr int steps = 4096;
  double total = 0;
  for (int i = 0; i < steps; ++i)
    total += lobe((static_cast<float>(i) + 0.5F) / steps) * 2 * pi / steps;
  parallel_rows(map.height(), [&](int y) {
    for (int x = 0; x < map.width(); ++x) {
      const glm::vec3 direction = octahedron::direction_at(x, y, map.width());
      glm::vec3 sum(0);
      for (const Sun& sun : suns) sum += sun.power * lobe(glm::dot(direction, sun.direction));
      map.at(x, y) += sum / static_cast<float>(total);
    }
  });
}

}  // namespace epipole
