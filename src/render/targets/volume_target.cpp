// A volume has no camera and nothing hidden. Each surface is sampled more finely than the voxels,
// so a face is kept whichever way it lies.

#include "base/colour.h"
#include "base/geometry.h"
#include "base/parallel.h"
#include "render/media/media_samples.h"
#include "render/targets/render_target.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

// Describes a point of a surface. Its position is in pixels of a slice from the volume's middle,
// with y up and z to the front.
struct Sample {
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec4 colour;
  glm::vec2 uv;
};

Sample halfway(const Sample& a, const Sample& b) {
  return {(a.position + b.position) / 2.0F, (a.normal + b.normal) / 2.0F,
          (a.colour + b.colour) / 2.0F, (a.uv + b.uv) / 2.0F};
}

int wrapped(float place, int count, Wrap wrap) {
  if (wrap == Wrap::repeat) place = glm::fract(place);
  if (wrap == Wrap::mirror) place = 1 - std::abs(2 * glm::fract(place / 2) - 1);
  return place > 0 ? std::min(static_cast<int>(std::min(place, 1.0F) * static_cast<float>(count)),
                              count - 1)
                   : 0;
}

/// Draws a frame into the slices of a volumetric display, by scattering samples into voxels.
class VolumeTarget final : public RenderTarget {
 public:
  explicit VolumeTarget(const DisplayModel& display)
      : volume_(*display.volume),
        half_(glm::vec2(display.view_size) / 2.0F, volume_.depth * display.view_size.y / 2),
        voxel_(1, 1, volume_.rotates ? 1 : 2 * half_.z / static_cast<float>(volume_.slices)),
        slices_(volume_.slices, Image(display.view_size)) {}

  DrawStats draw(const Frame& frame, const Rig& rig, const Style& style, const Effects& /*effects*/,
                 const DepthRange& /*range*/, bool /*reuse*/) override {
    for (Image& slice : slices_) std::ranges::fill(slice.pixels(), Rgba8{});
    exposure_ = style.exposure;
    const glm::dmat4 voxels_from_world =
        glm::dmat4(glm::dmat3(half_.y)) * rig.lines[0].focal_plane.focal_from_world();
    for (std::size_t i = 0; i < frame.draws.size(); ++i) {
      surface_ = frame.draws[i].surface.get();
      texture_ = style.of_draw(i).texture > 0 ? surface_->texture(Slot::colour) : nullptr;
      draw(*frame.draws[i].mesh, voxels_from_world * frame.draws[i].world_from_mesh);
    }
    return {frame.triangle_count(), slices_.size() * slices_[0].pixels().size()};
  }

  const std::vector<Image>& pictures() override { return slices_; }

 private:
  void draw(const Mesh& mesh, const glm::dmat4& matrix) {
    for_each_media_sample(mesh, matrix, 0.7 * std::min(voxel_.z, 1.0F),
                          [&](const glm::vec3& at, const glm::vec3& colour) {
                            put(at, SrgbTables::get().encode(colour * exposure_));
                          });
    const glm::mat3 turn = normal_matrix(matrix);
    const TextureMap& map = surface_->material.map(Slot::colour);
    const std::vector<glm::vec2>& uvs = mesh.uvs[mesh.uvs[map.uv_set].empty() ? 0 : map.uv_set];
    const auto at = [&](std::size_t i) {
      return Sample{glm::clamp(transform_point(matrix, mesh.positions[i]), -1e6, 1e6),
                    mesh.normals.empty() ? glm::vec3(0) : turn * mesh.normals[i],
                    mesh.colours.empty() ? glm::vec4(1) : mesh.colours[i],
                    uvs.empty() ? glm::vec2(0) : map.transform * glm::vec3(uvs[i], 1)};
    };
    for (std::size_t i = 0; i < count_of(Primitive::triangles, mesh); ++i)
      fill({at(mesh.indices[3 * i]), at(mesh.indices[3 * i + 1]), at(mesh.indices[3 * i + 2])});
    const double scale = radius_scale(matrix);
    for (std::size_t i = 0; i < count_of(Primitive::points, mesh); ++i)
      fill_ball(at(i), scale * radius_of(mesh, i));
  }

  // Halves the longest edge until the triangle is smaller than a voxel.
  void fill(std::array<Sample, 3> corners) {
    const auto& [a, b, c] = corners;
    if (glm::any(glm::greaterThan(glm::min(a.position, glm::min(b.position, c.position)), half_)) ||
        glm::any(glm::lessThan(glm::max(a.position, glm::max(b.position, c.position)), -half_)))
      return;
    std::array<float, 3> lengths{};
    for (std::size_t k = 0; k < 3; ++k)
      lengths[k] = glm::length((corners[(k + 1) % 3].position - corners[k].position) / voxel_);
    const auto* const longest = std::ranges::max_element(lengths);
    std::ranges::rotate(corners, corners.begin() + (longest - lengths.begin()));
    if (*longest > 50) Checkpoints::pass();
    const Sample middle = halfway(a, b);
    if (*longest <= 0.9F) {
      put(halfway(middle, c));
      return;
    }
    fill({a, middle, c});
    fill({middle, b, c});
  }

  // Draws a ball's shell, as a spiral of evenly spread samples.
  void fill_ball(const Sample& middle, double radius) {
    const double voxels = radius / std::min(voxel_.z, 1.0F);
    if (radius < 0.7) return put(middle);
    const auto count = static_cast<int>(std::min(40 * voxels * voxels, 3e7));
    for (int i = 0; i < count; ++i) {
      const double y = 1 - (2 * i + 1.0) / count;
      constexpr double golden_angle = 2.399963229728653;
      const double angle = golden_angle * i;
      Sample sample = middle;
      sample.normal = glm::dvec3(std::cos(angle), 0, std::sin(angle)) * std::sqrt(1 - y * y) +
                      glm::dvec3(0, y, 0);
      sample.position += sample.normal * static_cast<float>(radius);
      put(sample);
    }
  }

  [[nodiscard]] std::optional<Rgba8> colour_of(const Sample& sample) const {
    const Material& material = surface_->material;
    const SrgbTables& srgb = SrgbTables::get();
    glm::vec4 colour = material.colour * sample.colour;
    if (texture_ != nullptr) {
      const Image& image = texture_->image;
      const Rgba8 texel = image.at(wrapped(sample.uv.x, image.width(), texture_->wrap_u),
                                   wrapped(sample.uv.y, image.height(), texture_->wrap_v));
      colour *= glm::vec4(srgb.decode(texel), static_cast<float>(texel.a) / 255);
    }
    if (material.alpha_mode == AlphaMode::mask && colour.a < material.alpha_cutoff)
      return std::nullopt;
    // The light comes from above, so that it looks the same from every side.
    const float length = glm::length(sample.normal);
    const float light = material.shading == Shading::unlit || length == 0
                            ? 1
                            : exposure_ * (0.75F + 0.25F * sample.normal.y / length);
    const bool gathered = surface_->texture(Slot::emissive) == nullptr;
    return srgb.encode(glm::vec3(colour) *
                           (material.alpha_mode == AlphaMode::blend ? light * colour.a : light) +
                       (gathered ? material.emissive : glm::vec3(0)));
  }

  // The brightest sample wins, in whatever order they come.
  void light(int slice, float x, float y, Rgba8 colour) {
    const glm::vec2 place(x + half_.x, half_.y - y);
    if (!(place.x >= 0 && place.y >= 0 && place.x < 2 * half_.x && place.y < 2 * half_.y)) return;
    Rgba8& pixel = slices_[slice].at(static_cast<int>(place.x), static_cast<int>(place.y));
    if (colour.r + colour.g + colour.b > pixel.r + pixel.g + pixel.b) pixel = colour;
  }

  void put(const Sample& sample) {
    if (const std::optional<Rgba8> colour = colour_of(sample)) put(sample.position, *colour);
  }

  void put(const glm::vec3& at, Rgba8 colour) {
    if (!(std::abs(at.z) < half_.z)) return;
    const int count = volume_.slices;
    if (!volume_.rotates)
      return light(std::min(static_cast<int>((half_.z - at.z) / voxel_.z), count - 1), at.x, at.y,
                   colour);
    // A sample goes to the nearest slice, and to all that pass within half a pixel.
    const double step = pi / count;
    const double radius = std::hypot(at.x, at.z);
    const double angle = std::atan2(-at.z, at.x) / step;
    const double reach = std::max(std::asin(std::min(0.5 / radius, 1.0)) / step, 0.5);
    for (auto k = static_cast<int>(std::ceil(angle - reach)); k <= angle + reach; ++k) {
      const int turn = (k + 4 * count) % (2 * count);
      light(turn % count,
            static_cast<float>(radius * std::cos((angle - k) * step) * (turn < count ? 1 : -1)),
            at.y, colour);
    }
  }

  Volume volume_;
  /// `half_` is half the size of the volume, and `voxel_` is the size of one voxel, both in pixels.
  glm::vec3 half_;
  glm::vec3 voxel_;
  std::vector<Image> slices_;
  float exposure_ = 1;
  /// The surface and the texture are those of the current draw.
  const Surface* surface_ = nullptr;
  const Texture* texture_ = nullptr;
};

}  // namespace

std::unique_ptr<RenderTarget> make_volume_target(const DisplayModel& display) {
  return std::make_unique<VolumeTarget>(display);
}

}  // namespace epipole
