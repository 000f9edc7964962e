#pragma once

// The stage is a frame as the kernels want it, with all draws in one set of arrays, in the
// coordinates of one focal plane.

#include <algorithm>
#include <array>
#include <glm/glm.hpp>
#include <vector>

#include "epipole/rig.h"
#include "epipole/scene.h"
#include "render/common/style.h"
#include "render/shading/environment.h"
#include "render/shading/mip_maps.h"

namespace epipole::staging {

/// Holds what visibility needs of a vertex. A view sees it at column x + slope * parallax * scale.x
/// and at row y + rise * parallax * scale.y, with the SampleGrid's scale. Triangles stay flat in
/// these terms.
struct Projected {
  float x;
  float y;
  float parallax;
  /// Nearness is positive, and larger when nearer. It is the magnification, or z plus an offset for
  /// parallel rays.
  float nearness;
};

/// Holds what shading needs of a vertex.
struct Vertex {
  glm::vec3 position;
  /// The normal packs x, y and z as signed 10-bit numbers from the top bit down, which saves a load
  /// for each corner.
  std::uint32_t normal;
};

/// Holds what texture maps need of a vertex.
struct Mapping {
  glm::vec2 uv;
  std::uint32_t tangent;  ///< The tangent is packed like a normal.
  float handedness;
};

/// Names three vertices, counter-clockwise from the front even under a mirroring transform.
struct Triangle {
  static constexpr std::uint32_t patch_mask = 0xFF;
  static constexpr std::uint32_t two_sided = 0x100;
  static constexpr int surface_shift = 9;

  std::array<std::uint32_t, 3> corners;
  /// The flags hold the surface's index, above the two-sided flag and the patch (see patches.h).
  std::uint32_t flags;

  [[nodiscard]] std::uint32_t surface() const { return flags >> surface_shift; }
};

/// The vertices from `first` up to `end` are the middles of balls.
struct BallRange {
  std::uint32_t first;
  std::uint32_t end;
  std::uint32_t surface;
};

/// Surfaces are sorted by pass, and triangles by surface.
enum class Pass : std::uint8_t { opaque, masked, see_through, balls };
inline constexpr std::size_t pass_count = 4;

/// Describes a light in focal-plane coordinates.
struct StagedLight {
  LightKind kind;
  glm::vec3 towards;  ///< This points against the light's direction.
  glm::vec3 position;
  glm::vec3 diffuse;
  glm::vec3 specular;
  float inverse_range2;
  float spot_scale;
  float spot_offset;
  bool highlights;  ///< This is true unless `specular` is black.
  bool shadowed;
  bool occluded = false;
  /// This is the light's row in the style's lamp shadows, or -1 if it has none.
  int cube_map = -1;
};

/// Holds all lights that shine on some surfaces.
struct LightSet {
  std::vector<StagedLight> lights;
  glm::vec3 ambient{0};
};

/// Describes what some draws share: a surface, lights, and the attributes that their meshes have.
struct StagedSurface {
  const Surface* source = nullptr;
  std::size_t light_set = 0;
  Pass pass = Pass::opaque;
  /// An entry is null if its slot has no texture.
  std::array<const MipMaps*, slot_count> maps{};
  /// Slots have equal entries if their maps have the same size, mapping and sampling.
  std::array<std::uint8_t, slot_count> footprint_of{};
  DrawStyle style{};
  /// This is true if the surface has maps, or needs texture coordinates for its tangents.
  bool textured = false;
  /// This is true if any slot from Slot::emissive on has a map.
  bool has_rare_maps = false;
  /// This is true if all maps use the first set of coordinates, untransformed.
  bool has_plain_uvs = true;
  bool has_tangents = false;
  bool has_second_uvs = false;
  bool has_colours = false;
  bool has_sky = false;
  /// This is true if the surface gets a pattern of invented bumps.
  bool has_bumps = false;
  bool is_anisotropic = false;
  bool has_sheen = false;
  /// This is true if shading needs more of a hit than its normal and its view direction.
  bool needs_place = false;
  bool has_near_lights = false;
  /// This is true if the surface may use the material cache, which does not pay without maps.
  bool shares_cells = false;
  /// This is true if the surface's colours may be reprojected from key views.
  bool reprojects = false;
  /// Only balls can lack normals.
  bool has_normals = true;
  /// Light that crosses the glass's whole thickness is multiplied by exp(-absorbance).
  glm::vec3 absorbance{0};
  /// This is the strength of glass_rim().
  float rim = 0;
  /// At most this part of the light from behind passes anywhere.
  float most_through = 1;
  /// Alpha is at most this anywhere.
  float most_alpha = 1;

  /// Returns whether all textures are filtered. Interpolating colours would soften square texels.
  [[nodiscard]] bool has_smooth_texels() const {
    return std::ranges::all_of(source->textures,
                               [](const auto& texture) { return !texture || texture->smooth; });
  }
  /// Returns whether maps may make some spots too glossy or too finely patterned to be reprojected.
  [[nodiscard]] bool has_unsharable_spots() const {
    return has_gloss_map() || maps[static_cast<std::size_t>(Slot::colour)] != nullptr;
  }
  [[nodiscard]] bool has_gloss_map() const {
    return source->material.shading == Shading::metallic_roughness &&
           maps[static_cast<std::size_t>(Slot::metallic_roughness)] != nullptr;
  }
};

/// Maps the focal plane to a view's samples, which lie at whole coordinates. Rows count from the
/// top.
struct SampleGrid {
  glm::ivec2 pixels{0};
  int samples = 1;  ///< A pixel has this many samples along each side.
  /// Sample coordinates are focal-plane coordinates * scale + offset.
  glm::vec2 scale{1};
  glm::vec2 offset{0};
  glm::vec2 sample_size{1};  ///< This is 1 / scale.
  float perspective = 0;
  /// With parallel rays, nearness is z plus this.
  float nearness_offset = 0;

  /// Two samples of a pixel may be shaded as one if they lie on one patch, and their nearness
  /// differs by at most the result's x times the first's, plus its y. That is a depth of three
  /// pixels.
  [[nodiscard]] glm::vec2 patch_tolerance() const {
    const float depth = -3 * static_cast<float>(samples) * sample_size.y;
    return {depth * perspective, perspective > 0 ? 0 : depth};
  }

  [[nodiscard]] Projected project(const glm::dvec3& position) const {
    const double q = 1 / (1 - position.z * perspective);
    return {static_cast<float>(position.x * q * scale.x + offset.x),
            static_cast<float>(position.y * q * scale.y + offset.y),
            static_cast<float>(-position.z * q),
            static_cast<float>(perspective > 0 ? q : position.z + nearness_offset)};
  }
};

/// Says how rough a surface must be for reprojection: at least `roughness`, plus `per_metal` times
/// its metallic factor. Otherwise highlights and reflections, which are all that a metal shows,
/// change too much from one key view to the next.
struct MattLimit {
  float roughness = 0.3F;
  float per_metal = 0.06F;
};

/// Holds a frame's geometry, surfaces and lights, ready for the kernels.
struct Stage {
  SampleGrid grid;
  const Style* style = nullptr;
  /// This is false if only depth is drawn.
  bool is_shaded = true;

  std::vector<Projected> projected;
  std::vector<Vertex> vertices;
  /// This is scratch memory for each vertex, used while the geometry is staged.
  std::vector<std::uint8_t> sides;
  /// Each of these is as long as `vertices`, or empty if no surface uses it.
  std::vector<Mapping> mappings;
  std::vector<glm::vec4> second_uvs;
  std::vector<glm::vec4> colours;
  /// These hold each vertex's sky visibility, and its position in the pattern of bumps.
  std::vector<glm::vec4> skies;
  std::vector<glm::vec4> bump_places;
  std::vector<float> radii;
  std::vector<Triangle> triangles;
  /// The ranges are sorted by surface. A ball that reaches past the z of `near_plane` is not drawn.
  std::vector<BallRange> balls;
  float near_plane = 0;

  std::vector<StagedSurface> surfaces;
  std::vector<LightSet> light_sets;
  const FilteredEnvironment* environment = nullptr;
  glm::mat3 environment_from_focal{1};
  /// This is the environment's diffuse light, as in FilteredEnvironment::irradiance, but multiplied
  /// by its intensity. Its terms are those of a normal in focal-plane coordinates: 1, x, y, z, xy,
  /// yz, xz, x^2, y^2.
  std::array<glm::vec3, 9> irradiance{};
  MattLimit matt_limit;
  /// This points towards the style's key light.
  glm::vec3 key_direction{0, 1, 0};
  /// This transforms to the coordinates of the shadow map's focal plane.
  glm::mat4 shadow_from_focal{1};
  /// These turn an offset to the world's axes, and scale it to metres.
  glm::mat3 world_from_focal{1};
  float metres_in_unit = 1;
};

inline std::uint32_t pack_normal(glm::vec3 normal) {
  const float length2 = glm::dot(normal, normal);
  if (!(length2 > 1e-30F)) return 511U << 2U;
  // The bias makes truncation round, and leaves the low ten bits as they would be without it.
  const glm::uvec3 parts(glm::ivec3(normal * (511 / std::sqrt(length2)) + 1024.5F) & 1023);
  return parts.x << 22U | parts.y << 12U | parts.z << 2U;
}

inline glm::vec3 unpack_normal(std::uint32_t packed) {
  return glm::ivec3(glm::uvec3(packed, packed << 10U, packed << 20U)) >> 22;
}

}  // namespace epipole::staging
