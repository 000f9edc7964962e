#include "base/parallel.h"
#include "baselines.h"
#include "support/ray_caster.h"

namespace epipole::bench {
namespace {

// Describes a view's rays, whose origins and directions are linear in the pixel.
struct Fan {
  std::array<glm::vec3, 3> origin;
  std::array<glm::vec3, 3> direction;
};

/// Draws views by tracing primary rays with Embree.
class EmbreeLoop final : public Baseline {
 public:
  EmbreeLoop(const Frame& frame, glm::ivec2 canvas) : caster_(frame, false), picture_(canvas) {}

  void draw(const Rig& rig, const Style& style) override {
    const glm::ivec2 size = rig.view_size * style.samples;
    std::vector<Fan> fans;
    for (const ViewLine& line : rig.lines) {
      for (int view = 0; view < std::ssize(line.slopes); ++view) {
        const auto ray = [&](glm::dvec2 pixel) {
          return reference::pixel_ray(line, view, size, pixel, 4 * line.focal_plane.half_height);
        };
        const auto first = ray({0, 0});
        const auto across = ray({1, 0});
        const auto down = ray({0, 1});
        fans.push_back({{first.origin, across.origin - first.origin, down.origin - first.origin},
                        {first.direction, across.direction - first.direction,
                         down.direction - first.direction}});
      }
    }
    const int columns = picture_.width() / rig.view_size.x;
    const int strips = (size.y + 3) / 4;
    parallel_rows(static_cast<int>(fans.size()) * strips, [&](int task) {
      const int view = task / strips;
      for (int x = 0; x < size.x; x += 4) {
        trace(fans[view], glm::ivec2(view % columns, view / columns) * rig.view_size,
              {x, task % strips * 4}, size, style.samples);
      }
    });
  }

  Image picture() override { return picture_; }

 private:
  // `corner` and `size` are in samples, of which a pixel has 1 or 2 along each side.
  void trace(const Fan& fan, glm::ivec2 tile, glm::ivec2 corner, glm::ivec2 size, int samples) {
    RTCRayHit16 packet;
    alignas(64) std::array<int, 16> valid{};
    for (int i = 0; i < 16; ++i) {
      const glm::vec2 at = corner + glm::ivec2(i % 4, i / 4);
      const glm::vec3 origin = fan.origin[0] + fan.origin[1] * at.x + fan.origin[2] * at.y;
      const glm::vec3 direction =
          fan.direction[0] + fan.direction[1] * at.x + fan.direction[2] * at.y;
      valid[i] = -1;
      packet.ray.org_x[i] = origin.x;
      packet.ray.org_y[i] = origin.y;
      packet.ray.org_z[i] = origin.z;
      packet.ray.dir_x[i] = direction.x;
      packet.ray.dir_y[i] = direction.y;
      packet.ray.dir_z[i] = direction.z;
      packet.ray.tnear[i] = packet.ray.time[i] = 0;
      packet.ray.tfar[i] = 1e30F;
      packet.ray.mask[i] = ~0U;
      packet.ray.flags[i] = 0;
      packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
    embree::intersect_coherent(valid.data(), caster_.scene(), packet);
    const int shift = samples / 2;
    std::array<int, 16> sums{};
    for (int i = 0; i < 16; ++i) {
      if (packet.hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) continue;
      const glm::vec3 normal(packet.hit.Ng_x[i], packet.hit.Ng_y[i], packet.hit.Ng_z[i]);
      sums[(i / 4 >> shift) * 4 + (i % 4 >> shift)] +=
          static_cast<int>(128 + 127 * glm::normalize(normal).y);
    }
    const glm::ivec2 first = tile + (corner >> shift);
    const glm::ivec2 count = glm::min(size - corner, 4) >> shift;
    for (int y = 0; y < count.y; ++y) {
      for (int x = 0; x < count.x; ++x) {
        const auto grey = static_cast<std::uint8_t>(sums[y * 4 + x] >> 2 * shift);
        picture_.at(first.x + x, first.y + y) = {grey, grey, grey};
      }
    }
  }

  reference::RayCaster caster_;
  Image picture_;
};

}  // namespace

std::unique_ptr<Baseline> make_embree_loop(const Frame& frame, glm::ivec2 canvas) {
  return std::make_unique<EmbreeLoop>(frame, canvas);
}

}  // namespace epipole::bench
