// This kernel looks up many probes in the maps of the sky. Its loops are plain and have no
// branches, so the compiler vectorises them for each target. Every lookup is clamped to its map.

#include "render/bake/sky_probes.h"

#include <algorithm>

#include "render/shading/scalar_formulas.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/bake/sky_probes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

void store_sky_depths(std::span<const float> depths, std::uint16_t* texels) {
  for (std::size_t x = 0; x < depths.size(); ++x) {
    const float steps = std::min(std::max((depths[x] + 1) * sky_depth_steps, 0.0F), 65'535.0F);
    texels[x] = static_cast<std::uint16_t>(static_cast<int>(steps));
  }
}

// Sums the sky that some probes see, in arrays that the compiler can vectorise.
class ProbeBatch {
 public:
  static constexpr std::size_t most = SkyProbe::batch;

  ProbeBatch(std::span<const SkyProbe> probes, int side) : probes_(probes), side_(side) {
    const float map_texel = 2 / static_cast<float>(side);
    for (std::size_t i = 0; i < probes.size(); ++i) {
      const bool is_ball = probes[i].normal == glm::vec3(0);
      even_weight_[i] = is_ball ? 1 : 0;
      slack_[i] = is_ball ? probes[i].diameter + 2 * map_texel : map_texel / 3;
    }
  }

  void turn_to(const glm::mat3& face_from_world) {
    for (std::size_t i = 0; i < probes_.size(); ++i) {
      const glm::vec3 position = face_from_world * probes_[i].position;
      const glm::vec3 normal = face_from_world * probes_[i].normal;
      for (int k = 0; k < 3; ++k) {
        position_[k][i] = position[k];
        normal_[k][i] = normal[k];
      }
    }
  }

  HWY_NOINLINE void look_through(const std::uint16_t* map, glm::vec2 lean) {
    const glm::vec3 way = scalar::sky_direction(lean.x, lean.y);
    const int map_side = side_;
    const float map_texel = 2 / static_cast<float>(map_side);
    Field weights;
    Field clearances;
    std::array<int, most> texels;
    const std::size_t count = probes_.size();
    for (std::size_t i = 0; i < count; ++i) {
      weights[i] =
          normal_[0][i] * way.x + normal_[1][i] * way.y + normal_[2][i] * way.z + even_weight_[i];
      const float lift = std::copysign(sky_probe_lift * map_texel, weights[i]);
      const auto start = [&](int k) { return position_[k][i] + normal_[k][i] * lift; };
      // The outermost texels are empty, and stand for all that lies beyond them.
      const auto whole = [&](float place) {
        return std::min(std::max(static_cast<int>((place + 1) * (1 / map_texel)), 0), map_side - 1);
      };
      texels[i] =
          whole(start(0) - lean.x * start(2)) + map_side * whole(lean.y * start(2) - start(1));
      clearances[i] = std::max((start(2) + slack_[i] + 1) * sky_depth_steps, 1.0F);
    }
    for (std::size_t i = 0; i < count; ++i) texels[i] = map[texels[i]];
    for (std::size_t i = 0; i < count; ++i) {
      const float open = 0.5F + std::copysign(0.5F, clearances[i] - static_cast<float>(texels[i]));
      const float front = (std::abs(weights[i]) + weights[i]) / 2;
      const float back = front - weights[i];
      sky_[0][i] += front;
      sky_[1][i] += back;
      open_[0][i] += front * open;
      open_[1][i] += back * open;
    }
  }

  [[nodiscard]] glm::vec2 sky_visibility(std::size_t i) const {
    const glm::vec2 part =
        glm::vec2(open_[0][i], open_[1][i]) / (glm::vec2(sky_[0][i], sky_[1][i]) + 1e-9F);
    // A point on an open surface sees half of all directions.
    return even_weight_[i] > 0 ? glm::vec2(2 * part.x) : part;
  }

 private:
  using Field = std::array<float, most>;

  std::span<const SkyProbe> probes_;
  int side_;
  std::array<Field, 3> position_;
  std::array<Field, 3> normal_;
  Field even_weight_;
  Field slack_;
  // These sum the weights of all directions and of the unblocked ones, for the front and the back.
  std::array<Field, 2> sky_{};
  std::array<Field, 2> open_{};
};

void look_through_sky_maps(std::span<const SkyFace> faces, int side,
                           std::span<const SkyProbe> probes, glm::vec2* values) {
  ProbeBatch batch(probes, side);
  for (const SkyFace& face : faces) {
    batch.turn_to(face.face_from_world);
    const std::uint16_t* map = face.texels.data();
    for (const float rise : sky_slopes) {
      for (const float slope : sky_slopes) {
        batch.look_through(map, {slope, rise});
        map += std::ptrdiff_t{side} * side;
      }
    }
  }
  for (std::size_t i = 0; i < probes.size(); ++i) values[i] = batch.sky_visibility(i);
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(store_sky_depths);
HWY_EXPORT(look_through_sky_maps);

void store_sky_depths(std::span<const float> depths, std::uint16_t* texels) {
  HWY_DYNAMIC_DISPATCH(store_sky_depths)(depths, texels);
}

void look_through_sky_maps(std::span<const SkyFace> faces, int side,
                           std::span<const SkyProbe> probes, glm::vec2* values) {
  HWY_DYNAMIC_DISPATCH(look_through_sky_maps)(faces, side, probes, values);
}

}  // namespace epipole::cpu
#endif
