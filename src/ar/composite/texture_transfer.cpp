#include "ar/composite/texture_transfer.h"

#include <bit>
#include <numeric>

#include "ar/composite/embree.h"
#include "base/geometry.h"
#include "base/parallel.h"
#include "io/image/mats.h"
#include "scene/geometry/mesh_repair.h"

namespace epipole::ar {
namespace {

/// Finds the points of a mesh that lie under those of a coarser one.
class Projector {
 public:
  explicit Projector(const Mesh& mesh) : mesh_(mesh) {
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    const auto fill = [&]<class Value>(RTCBufferType type, RTCFormat format,
                                       const std::vector<Value>& values) {
      // Both a vertex and a triangle take this many bytes.
      constexpr std::size_t stride = 12;
      void* const buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, stride,
                                                   values.size() * sizeof(Value) / stride);
      if (buffer == nullptr) throw std::bad_alloc();
      std::ranges::copy(values, static_cast<Value*>(buffer));
    };
    fill(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.positions);
    fill(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.indices);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene_.get());
  }

  /// Returns both sets of texture coordinates where a line along the normal meets the nearest face
  /// that looks the same way. `corner` is a vertex nearby, which serves if it meets none.
  [[nodiscard]] glm::vec4 uvs_under(glm::vec3 point, glm::vec3 normal, float reach,
                                    std::uint32_t corner) const {
    glm::vec4 uvs = uvs_at(corner);
    for (const float side : {1.0F, -1.0F}) {
      const glm::vec3 start = point - normal * (side * 1e-3F * reach);
      RTCRayHit query{{start.x, start.y, start.z, 0, side * normal.x, side * normal.y,
                       side * normal.z, 0, reach, ~0U, 0, 0},
                      {}};
      query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
      embree::intersect(scene_.get(), query);
      const RTCHit& hit = query.hit;
      if (hit.geomID == RTC_INVALID_GEOMETRY_ID ||
          glm::dot(glm::vec3(hit.Ng_x, hit.Ng_y, hit.Ng_z), normal) < 0)
        continue;
      const std::uint32_t* const corners = &mesh_.indices[std::size_t{3} * hit.primID];
      uvs = uvs_at(corners[0]) * (1 - hit.u - hit.v) + uvs_at(corners[1]) * hit.u +
            uvs_at(corners[2]) * hit.v;
      reach = query.ray.tfar;
    }
    return uvs;
  }

 private:
  [[nodiscard]] glm::vec4 uvs_at(std::uint32_t vertex) const {
    const glm::vec2 first = mesh_.uvs[0].empty() ? glm::vec2(0) : mesh_.uvs[0][vertex];
    return {first, mesh_.uvs[1].empty() ? first : mesh_.uvs[1][vertex]};
  }

  const Mesh& mesh_;
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_{rtcNewDevice(nullptr),
                                                                    rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{rtcNewScene(device_.get()),
                                                                 rtcReleaseScene};
};

float wrapped(float place, Wrap wrap) {
  if (wrap == Wrap::repeat) return glm::fract(place);
  return wrap == Wrap::clamp ? std::clamp(place, 0.0F, 1.0F)
                             : 1 - std::abs(2 * glm::fract(place / 2) - 1);
}

// The source is first brought to about the fineness of the result, which keeps it from aliasing.
std::shared_ptr<const Texture> resampled(const Texture& source, const TextureMap& map,
                                         const Raster<glm::vec4>& uvs) {
  Image small(glm::min(source.image.size(), std::max(2 * uvs.width(), 256)));
  cv::resize(mat_of(source.image), mat_of(small), {small.width(), small.height()}, 0, 0,
             cv::INTER_AREA);
  auto result = std::make_shared<Texture>(Texture{Image(uvs.size()), Wrap::clamp, Wrap::clamp});
  std::ranges::transform(uvs.pixels(), result->image.row(0), [&](const glm::vec4& both) {
    const glm::vec2 uv = map.transform * (map.uv_set == 0 ? glm::vec3(both.x, both.y, 1)
                                                          : glm::vec3(both.z, both.w, 1));
    const glm::vec2 inside =
        is_finite(uv) ? glm::vec2(wrapped(uv.x, source.wrap_u), wrapped(uv.y, source.wrap_v))
                      : glm::vec2(0);
    const glm::ivec2 texel =
        glm::min(glm::ivec2(inside * glm::vec2(small.size())), small.size() - 1);
    return small.at(texel.x, texel.y);
  });
  return result;
}

}  // namespace

std::shared_ptr<const Surface> transfer_textures(const Draw& fine, Mesh& coarse) {
  const std::vector<std::uint32_t> corners = coarse.indices;
  const auto count = static_cast<int>(corners.size() / 3);
  // A square's side is a power of two, so that mip maps keep the triangles apart.
  const auto cell = static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp(std::sqrt(1e6 / count), 4.0, 32.0))));
  const auto columns =
      static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(std::sqrt(count)))));
  const glm::ivec2 size =
      glm::ivec2(columns, std::bit_ceil(static_cast<unsigned>((count + columns - 1) / columns))) *
      cell;
  const float margin = std::max(static_cast<float>(cell) / 8, 1.0F);
  const float leg = static_cast<float>(cell) - 2 * margin;
  const auto origin_of = [&](int triangle) {
    return glm::ivec2(triangle % columns, triangle / columns) * cell;
  };

  const Projector projector(*fine.mesh);
  Raster<glm::vec4> uvs(size);
  parallel_rows(count, [&](int triangle) {
    const std::uint32_t* const own = &corners[std::size_t{3} * triangle];
    const glm::mat3 points(coarse.positions[own[0]], coarse.positions[own[1]],
                           coarse.positions[own[2]]);
    const glm::vec3 normal = glm::normalize(area_vector(points[0], points[1], points[2]) + 1e-100);
    const float reach = glm::distance(points[0], points[1]) + glm::distance(points[0], points[2]);
    for (int i = 0; i < cell * cell; ++i) {
      // Texels outside the triangle repeat its edge.
      const glm::ivec2 texel(i % cell, i / cell);
      const glm::vec2 along = glm::max((glm::vec2(texel) + 0.5F - margin) / leg, 0.01F);
      glm::vec3 weights(std::max(1 - along.x - along.y, 0.01F), along);
      weights /= weights.x + weights.y + weights.z;
      const int nearest = weights.x > std::max(weights.y, weights.z) ? 0
                          : weights.y > weights.z                    ? 1
                                                                     : 2;
      const glm::ivec2 at = origin_of(triangle) + texel;
      uvs.at(at.x, at.y) = projector.uvs_under(points * weights, normal, reach, own[nearest]);
    }
  });

  coarse.uvs = {};
  coarse.tangents.clear();
  for_each_attribute(coarse, [&]<class Value>(std::vector<Value>& values) {
    std::vector<Value> by_corner(corners.size());
    std::ranges::transform(corners, by_corner.begin(),
                           [&](std::uint32_t vertex) { return values[vertex]; });
    values = std::move(by_corner);
  });
  std::iota(coarse.indices.begin(), coarse.indices.end(), 0);
  for (int i = 0; i < 3 * count; ++i)
    coarse.uvs[0].push_back(
        (glm::vec2(origin_of(i / 3)) + margin + glm::vec2(glm::ivec2(i % 3 % 2, i % 3 / 2)) * leg) /
        glm::vec2(size));

  auto surface = std::make_shared<Surface>(*fine.surface);
  for (const Slot slot : {Slot::normal, Slot::anisotropy})
    surface->textures[static_cast<std::size_t>(slot)] = nullptr;
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if (auto& texture = surface->textures[slot])
      texture = resampled(*texture, surface->material.maps[slot], uvs);
    surface->material.maps[slot] = {};
  }
  return surface;
}

}  // namespace epipole::ar
