#include "ar/composite/baker.h"

#include <random>

#include "ar/capture/lights.h"
#include "base/fail.h"
#include "base/parallel.h"
#include "render/bake/casters.h"

namespace epipole::ar {
namespace {

constexpr int lanes = 16;

// Treats a light as a disc. Each ray goes to another point of it, so that a shadow has no steps.
class Disc {
 public:
  explicit Disc(const MapLight& light)
      : axes_(axes_facing(light.towards, {0, 1, 0})),
        radius_(static_cast<float>(std::tan(glm::radians(std::min(light.radius_degrees, 12.0))))),
        colour_(light.energy / pi) {}

  [[nodiscard]] glm::vec3 towards() const { return axes_[2]; }
  [[nodiscard]] glm::vec3 colour() const { return colour_; }
  [[nodiscard]] float radius() const { return radius_; }
  [[nodiscard]] glm::vec3 sample(unsigned number) const {
    static const std::array<glm::vec2, 64> spiral = [] {
      // Steps of this many radians spread the points evenly over the disc.
      constexpr float golden_angle = 2.39996F;
      std::array<glm::vec2, 64> points{};
      for (std::size_t i = 0; i < points.size(); ++i) {
        const auto turn = static_cast<float>(i) * golden_angle;
        points[i] = glm::vec2(std::cos(turn), std::sin(turn)) *
                    std::sqrt((static_cast<float>(i) + 0.5F) / 64);
      }
      return points;
    }();
    return axes_ * glm::vec3(spiral[number * 29 % 64] * radius_, 1);
  }

 private:
  glm::mat3 axes_;
  float radius_;
  glm::vec3 colour_;
};

/// Gathers shadow rays, so that Embree can trace them together.
class Packet {
 public:
  void aim(int lane, glm::vec3 origin, glm::vec3 direction) {
    valid_[lane] = -1;
    is_empty_ = false;
    std::tie(rays_.org_x[lane], rays_.org_y[lane], rays_.org_z[lane]) =
        std::tuple(origin.x, origin.y, origin.z);
    std::tie(rays_.dir_x[lane], rays_.dir_y[lane], rays_.dir_z[lane]) =
        std::tuple(direction.x, direction.y, direction.z);
    rays_.tfar[lane] = std::numeric_limits<float>::infinity();
    rays_.mask[lane] = ~0U;
  }
  void trace(RTCScene scene) {
    if (!is_empty_) embree::test_occlusion(valid_.data(), scene, rays_);
  }
  [[nodiscard]] bool is_blocked(int lane) const {
    return valid_[lane] != 0 && rays_.tfar[lane] < 0;
  }

 private:
  RTCRay16 rays_{};
  alignas(64) std::array<int, lanes> valid_{};
  bool is_empty_ = true;
};

// Returns true if rays from within `spread` of `origin` to the disc can meet the sphere round
// `bounds`.
bool may_meet(const Box& bounds, glm::vec3 origin, float spread, const Disc& disc) {
  const glm::vec3 offset = glm::vec3(bounds.centre()) - origin;
  const auto radius = static_cast<float>(glm::length(bounds.size()) / 2) + spread;
  const float along = glm::dot(offset, disc.towards());
  return along > -radius &&
         glm::length(offset - disc.towards() * along) < radius + (along + radius) * disc.radius();
}

// Adds up the light on the front and on the back of one vertex.
struct Sides {
  std::array<glm::vec3, 2> received{glm::vec3(0), glm::vec3(0)};
  std::array<float, 2> possible{};

  // The more open side of a two-sided face is the one that will be seen.
  [[nodiscard]] Baker::VertexLight result(float scale) const {
    const auto openness = [&](int side) {
      return luminance_of(received[side]) / (possible[side] + 1e-9F);
    };
    const int side = openness(1) > openness(0) ? 1 : 0;
    return {received[side] * scale, possible[side] > 0 ? openness(side) : 1};
  }
};

glm::vec3 passed_by_ground(const GroundShadow& ground, glm::vec3 origin, glm::vec3 towards) {
  if (towards.y >= 0 || ground.darkness.empty()) return glm::vec3(1);
  const glm::vec3 foot = origin - towards * (origin.y / towards.y);
  return 1.0F - ground.at({foot.x, foot.z});
}

}  // namespace

Baker::Baker(const Frame& frame, const Box& bounds) : bounds_(bounds) {
  for (const Draw& draw : frame.draws) {
    if (!blocks_light(draw) || draw.mesh->indices.empty()) continue;
    const Mesh& mesh = *draw.mesh;
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* const points = static_cast<glm::vec3*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                sizeof(glm::vec3), mesh.positions.size()));
    auto* const corners = static_cast<std::uint32_t*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                3 * sizeof(std::uint32_t), mesh.indices.size() / 3));
    if (points == nullptr || corners == nullptr) throw std::bad_alloc();
    std::ranges::transform(mesh.positions, points, [&](glm::vec3 point) {
      return transform_point(draw.world_from_mesh, point);
    });
    std::ranges::copy(mesh.indices, corners);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
  }
  rtcCommitScene(scene_.get());
  if (const RTCError error = rtcGetDeviceError(device_.get()); error != RTC_ERROR_NONE)
    fail("shadows cannot be baked: Embree's error {}", static_cast<int>(error));
}

HdrImage Baker::lost_on_ground(const std::vector<MapLight>& lights, const GroundGrid& grid,
                               int side) const {
  std::vector<Disc> discs(lights.begin(), lights.end());
  std::erase_if(discs, [](const Disc& disc) {
    return disc.towards().y <= 0 || disc.colour() == glm::vec3(0);
  });
  HdrImage lost({side, side}, glm::vec3(0));
  const int tiles = side / 4;
  parallel_rows(tiles * tiles, [&](int tile) {
    const glm::ivec2 corner = 4 * glm::ivec2(tile % tiles, tile / tiles);
    std::array<glm::vec3, lanes> origins{};
    for (int lane = 0; lane < lanes; ++lane)
      origins[lane] =
          grid.place_of(glm::vec2(corner + glm::ivec2(lane % 4, lane / 4)) + 0.5F, side) +
          glm::vec3(0, 1e-4F * grid.reach, 0);
    std::minstd_rand random(tile + 1);
    for (const Disc& disc : discs) {
      if (!may_meet(bounds_, (origins[0] + origins[15]) / 2.0F,
                    glm::distance(origins[0], origins[15]) / 2, disc))
        continue;
      Packet packet;
      const auto first = static_cast<unsigned>(random() >> 8);
      for (int lane = 0; lane < lanes; ++lane)
        packet.aim(lane, origins[lane], disc.sample(first + lane));
      packet.trace(scene_.get());
      for (int lane = 0; lane < lanes; ++lane) {
        if (packet.is_blocked(lane))
          lost.at(corner.x + lane % 4, corner.y + lane / 4) += disc.colour() * disc.towards().y;
      }
    }
  });
  return lost;
}

std::vector<Baker::VertexLight> Baker::light_on(const Draw& draw,
                                                const std::vector<MapLight>& lights,
                                                const GroundShadow& ground,
                                                std::size_t step) const {
  const std::vector<Disc> discs(lights.begin(), lights.end());
  const Mesh& mesh = *draw.mesh;
  const glm::mat3 turn = normal_matrix(draw.world_from_mesh);
  const auto lift = static_cast<float>(1.5e-3 * glm::length(bounds_.size()));
  const bool two_sided = draw.surface->material.two_sided;
  std::vector<VertexLight> result(mesh.positions.size());
  parallel_rows(static_cast<int>((result.size() + lanes - 1) / lanes), [&](int batch) {
    const std::size_t first = std::size_t{lanes} * batch;
    const auto count = static_cast<int>(std::min<std::size_t>(lanes, result.size() - first));
    std::array<glm::vec3, lanes> points{};
    std::array<glm::vec3, lanes> normals{};
    std::array<Sides, lanes> sums{};
    for (int lane = 0; lane < count; ++lane) {
      points[lane] = transform_point(draw.world_from_mesh, mesh.positions[first + lane]);
      normals[lane] = glm::normalize(turn * mesh.normals[first + lane]);
    }
    std::minstd_rand random(batch + 1);
    for (std::size_t group = 0; group < discs.size(); group += step) {
      const Disc& disc = discs[group + (random() >> 8) % std::min(step, discs.size() - group)];
      Packet packet;
      std::array<float, lanes> cosines{};
      for (int lane = 0; lane < count; ++lane) {
        const float cosine = glm::dot(normals[lane], disc.towards());
        if (cosine <= 0 && !two_sided) continue;
        cosines[lane] = cosine;
        packet.aim(lane, points[lane] + normals[lane] * std::copysign(lift, cosine),
                   disc.sample(batch + group + lane));
      }
      packet.trace(scene_.get());
      for (int lane = 0; lane < count; ++lane) {
        const int side = cosines[lane] < 0 ? 1 : 0;
        const glm::vec3 light = disc.colour() * std::abs(cosines[lane]);
        sums[lane].possible[side] += luminance_of(light);
        if (cosines[lane] != 0 && !packet.is_blocked(lane))
          sums[lane].received[side] +=
              light * passed_by_ground(ground, points[lane], disc.towards());
      }
    }
    for (int lane = 0; lane < count; ++lane)
      result[first + lane] = sums[lane].result(static_cast<float>(step));
  });
  return result;
}

}  // namespace epipole::ar
