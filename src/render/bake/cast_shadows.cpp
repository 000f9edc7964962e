#include "render/bake/cast_shadows.h"

#include <algorithm>

#include "base/colour.h"
#include "base/parallel.h"

namespace epipole {
namespace {

// Each kind of glass has maps of its own. Further kinds count as the most alike of these.
constexpr std::size_t max_tints = 5;
// Glass reflects and refracts the rest of the light out of its shadow.
constexpr float clear_glass_passes = 0.72F;

glm::vec3 mean_of(const Texture* texture, bool is_colour) {
  if (texture == nullptr) return glm::vec3(1);
  constexpr int count = 16;
  glm::vec3 sum(0);
  for (int i = 0; i < count * count; ++i) {
    const glm::ivec2 at =
        (2 * glm::ivec2(i % count, i / count) + 1) * texture->image.size() / (2 * count);
    const Rgba8 texel = texture->image.at(at.x, at.y);
    sum += is_colour ? SrgbTables::get().decode(texel) : glm::vec3(texel.r) / 255.0F;
  }
  return sum / float{count * count};
}

/// Holds the casters that let the same light through.
struct Tinted {
  glm::vec3 tint;
  Frame casters{};
};

std::vector<Tinted> by_tint(const Frame& frame) {
  std::vector<Tinted> groups{{glm::vec3(0)}};
  const auto opaque = std::make_shared<Surface>();
  for (const Draw& draw : frame.draws) {
    const glm::vec3 tint = transmittance_of(draw);
    const auto gap = [&](const Tinted& group) { return glm::distance(group.tint, tint); };
    if (gap(*std::ranges::min_element(groups, {}, gap)) > 0.1F && groups.size() < max_tints)
      groups.push_back({tint});
    Tinted& group = *std::ranges::min_element(groups, {}, gap);
    group.casters.draws.push_back(draw);
    if (tint != glm::vec3(0)) group.casters.draws.back().surface = opaque;
  }
  return groups;
}

// Returns, for each direction, the sum of its lights' colours times their directions. Its product
// with a normal is the light on that surface.
std::vector<glm::mat3> gathered(std::span<const DistantLight> lights,
                                const std::vector<glm::dvec3>& directions) {
  std::vector<glm::mat3> sums(directions.size(), glm::mat3(0));
  for (const DistantLight& light : lights) {
    // Light from above the horizon must not be looked for below it.
    const auto nearest = std::ranges::max_element(directions, {}, [&](const glm::dvec3& direction) {
      return glm::dot(direction, light.towards) - (direction.y * light.towards.y < 0 ? 1 : 0);
    });
    sums[nearest - directions.begin()] += glm::outerProduct(light.colour, glm::vec3(light.towards));
  }
  return sums;
}

}  // namespace

glm::vec3 transmittance_of(const Draw& draw) {
  const Surface& surface = *draw.surface;
  const Material& material = surface.material;
  glm::vec3 passes(0);
  if (material.transmission > 0 && material.shading == Shading::metallic_roughness) {
    passes = glm::vec3(material.colour) * mean_of(surface.texture(Slot::colour), true) *
             mean_of(surface.texture(Slot::transmission), false) *
             (material.transmission * clear_glass_passes);
    const double scale = std::cbrt(std::abs(glm::determinant(glm::dmat3(draw.world_from_mesh))));
    if (material.attenuation_distance > 0)
      passes *= glm::pow(glm::max(material.attenuation_colour, 1e-6F),
                         glm::vec3(material.thickness * scale / material.attenuation_distance));
  }
  // A colour map's alpha cuts the shadow out instead.
  const bool is_veil =
      material.alpha_mode == AlphaMode::blend && surface.texture(Slot::colour) == nullptr;
  return is_veil ? glm::mix(glm::vec3(1), passes, material.colour.a) : passes;
}

std::vector<glm::vec3> light_lost(const Frame& casters, const Box& bounds,
                                  std::span<const DistantLight> lights,
                                  const SkyMaps::Options& options, const Receivers& receivers,
                                  Renderer& renderer) {
  std::vector<glm::vec3> lost(receivers.places.size(), glm::vec3(0));
  std::vector<std::pair<glm::vec3, SkyMaps>> all;
  for (Tinted& group : by_tint(casters)) {
    if (group.casters.draws.empty()) continue;
    all.emplace_back(group.tint, SkyMaps(std::move(group.casters), bounds, options))
        .second.draw(renderer);
  }
  if (all.empty()) return lost;
  const std::vector<glm::mat3> sums = gathered(lights, all[0].second.directions());
  const auto scale = static_cast<float>(1 / all[0].second.unit());
  constexpr std::size_t share = 1024;
  parallel_for((lost.size() + share - 1) / share, [&](std::size_t part) {
    const std::size_t first = part * share;
    std::vector<glm::vec3> places(std::min(share, lost.size() - first));
    for (std::size_t i = 0; i < places.size(); ++i)
      places[i] = (receivers.places[first + i] - glm::vec3(bounds.centre())) * scale;
    std::vector<glm::vec3> passing;
    for (std::size_t map = 0; map < sums.size(); ++map) {
      if (sums[map] == glm::mat3(0)) continue;
      passing.assign(places.size(), glm::vec3(1));
      for (const auto& [tint, maps] : all) maps.dim(map, places, tint, passing);
      for (std::size_t i = 0; i < places.size(); ++i) {
        if (passing[i] == glm::vec3(1)) continue;
        const glm::vec3 light =
            receivers.normals.empty() ? sums[map][1] : sums[map] * receivers.normals[first + i];
        lost[first + i] += glm::max(light, 0.0F) * (1.0F - passing[i]);
      }
    }
  });
  return lost;
}

}  // namespace epipole
