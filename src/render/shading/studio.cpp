#include "render/shading/studio.h"

#include "base/geometry.h"
#include "base/parallel.h"
#include "render/shading/environment.h"

namespace epipole {
namespace {

constexpr glm::vec3 towards_key{-0.5F, 0.72F, 0.55F};

/// A soft box is a rectangle of light with blurred edges.
class SoftBox {
 public:
  // `half_size` is measured at a distance of 1.
  SoftBox(glm::vec3 towards, glm::vec2 half_size, glm::vec3 radiance)
      : box_from_world_(glm::transpose(axes_facing(towards, {0, 1, 0}))),
        half_size_(half_size),
        radiance_(radiance) {}

  [[nodiscard]] glm::vec3 radiance(glm::vec3 direction) const {
    const glm::vec3 local = box_from_world_ * direction;
    if (local.z <= 0) return glm::vec3(0);
    const glm::vec2 place = glm::abs(glm::vec2(local) / local.z);
    const glm::vec2 inside = 1.0F - glm::smoothstep(half_size_ - 0.05F, half_size_ + 0.05F, place);
    return radiance_ * (inside.x * inside.y);
  }

 private:
  glm::mat3 box_from_world_;
  glm::vec2 half_size_;
  glm::vec3 radiance_;
};

glm::vec3 room(glm::vec3 direction) {
  const float floor = 0.14F + 0.1F * direction.y * direction.y;
  const float walls = 0.31F + 0.15F * direction.z + 0.08F * direction.y;
  return glm::mix(floor * glm::vec3(1.04F, 1, 0.95F), walls * glm::vec3(0.97F, 1, 1.05F),
                  glm::smoothstep(-0.16F, 0.04F, direction.y));
}

}  // namespace

Environment studio_environment() {
  const std::array boxes{SoftBox(towards_key, {0.4F, 0.3F}, {3.3F, 3.2F, 3.0F}),
                         SoftBox({0.85F, 0.15F, 0.45F}, {0.17F, 0.5F}, {1.4F, 1.55F, 1.8F}),
                         SoftBox({0.45F, 0.6F, -0.7F}, {0.5F, 0.14F}, {3.2F, 3.3F, 3.5F}),
                         SoftBox({-0.85F, 0.1F, -0.5F}, {0.1F, 0.5F}, {2.6F, 2.6F, 2.6F})};
  Environment studio{HdrImage({256, 128}), 1.18F};
  parallel_rows(studio.map.height(), [&](int y) {
    for (int x = 0; x < studio.map.width(); ++x) {
      const glm::vec3 direction =
          lat_long_direction((glm::vec2(x, y) + 0.5F) / glm::vec2(studio.map.size()));
      glm::vec3& radiance = studio.map.at(x, y) = room(direction);
      for (const SoftBox& box : boxes) radiance += box.radiance(direction);
    }
  });
  return studio;
}

Light studio_key_light() {
  return {
      .colour = {1, 0.97F, 0.92F}, .intensity = 0.48F, .direction = -glm::normalize(towards_key)};
}

}  // namespace epipole
