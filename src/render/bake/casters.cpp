#include "render/bake/casters.h"

#include <algorithm>

#include "scene/geometry/media.h"
#include "scene/geometry/primitives.h"

namespace epipole {

bool blocks_light(const Draw& draw) {
  return !draws_medium(draw) && (draw.surface->material.transmission < 0.5F ||
                                 draw.surface->texture(Slot::transmission) != nullptr);
}

bool glows(const Draw& draw) {
  const Material& material = draw.surface->material;
  return material.shading == Shading::unlit || material.emissive != glm::vec3(0);
}

bool is_walled_in(const std::vector<Draw>& draws, const Box& bounds) {
  // This sums the signed volumes of the pyramids from the centre to each face.
  double volume = 0;
  for (const Draw& draw : draws) {
    const double scale = std::abs(glm::determinant(glm::dmat3(draw.world_from_mesh)));
    if (draw.surface->material.two_sided || scale == 0) continue;
    const glm::dvec3 centre = transform_point(glm::inverse(draw.world_from_mesh), bounds.centre());
    const std::size_t count = count_of(Primitive::triangles, *draw.mesh);
    double sum = 0;
    for (std::size_t i = 0; i < 3 * count; i += 3)
      sum += glm::dot(area_at(*draw.mesh, i), glm::dvec3(corner_at(*draw.mesh, i)) - centre);
    volume += sum * scale / 6;
  }
  // Each wall of a box takes away a sixth, so a floor alone does not count.
  const glm::dvec3 size = bounds.size();
  return volume < -0.25 * size.x * size.y * size.z - 1e-6 * std::pow(glm::length(size), 3);
}

bool same_casters(const std::vector<Draw>& one, const std::vector<Draw>& other) {
  const auto coverage = [](const Material& material) {
    return std::tuple(material.colour.a, material.alpha_mode, material.alpha_cutoff,
                      material.transmission, material.two_sided);
  };
  return std::ranges::equal(one, other, [&](const Draw& a, const Draw& b) {
    return a.mesh == b.mesh && a.layer == b.layer && a.world_from_mesh == b.world_from_mesh &&
           a.surface->textures == b.surface->textures &&
           coverage(a.surface->material) == coverage(b.surface->material);
  });
}

}  // namespace epipole
