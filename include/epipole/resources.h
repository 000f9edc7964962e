#pragma once

// What a Scene caches. Lengths are metres, y is up, angles are degrees and colours are linear.

#include <array>
#include <cstdint>
#include <glm/mat3x2.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "epipole/image.h"

namespace epipole {

/// Names a cached resource within its Scene. The default value names nothing.
template <class Resource>
struct Handle {
  std::uint64_t id = 0;

  explicit operator bool() const { return id != 0; }
  bool operator==(const Handle&) const = default;
};

enum class Primitive : std::uint8_t {
  /// Counter-clockwise from the front.
  triangles,
  /// Opaque balls, never smaller than a pixel. They take no textures. With normals, each is shaded
  /// as a flat piece of a surface.
  points,
  /// Rods, about a pixel wide at least when the whole scene is in view. They take no textures.
  lines,
};

/// Triangles, points or lines. Each attribute is empty or has one value for each
/// position. Keep positions near the origin, and put large offsets in the draw's transform.
struct Mesh {
  std::vector<glm::vec3> positions{};
  /// Three for each triangle, two for a line, or one for a point. If empty, they count up from 0.
  std::vector<std::uint32_t> indices{};
  /// If empty, zero or not finite, they are made: smooth, except where faces meet at more than
  /// `crease_angle`.
  std::vector<glm::vec3> normals{};
  /// Two sets of texture coordinates, with (0, 0) at the picture's top left.
  std::array<std::vector<glm::vec2>, 2> uvs{};
  /// As in glTF: w is the bitangent's sign. If empty, normal maps follow the texture coordinates.
  std::vector<glm::vec4> tangents{};
  /// RGBA from 0 to 1, multiplied into the material's colour. One that is not finite becomes 0.
  std::vector<glm::vec4> colours{};
  float crease_angle = 40;  ///< From 0 to 180.

  Primitive primitive = Primitive::triangles;
  /// Of points and lines. With 0 it is chosen by how closely they lie.
  float radius = 0;
  /// For each point, in place of `radius`.
  std::vector<float> radii{};
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// A picture for materials. The slot that it is used in decides whether it holds sRGB or data.
struct Texture {
  Image image{};
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  /// Off shows square texels when magnified.
  bool smooth = true;
};

/// What a texture multiplies. The channels are those of glTF.
enum class Slot : std::uint8_t {
  colour,              ///< sRGB, with alpha.
  metallic_roughness,  ///< Blue and green.
  normal,              ///< Tangent space, with green pointing up the picture.
  occlusion,           ///< Red.
  emissive,            ///< sRGB.
  specular,            ///< sRGB.
  transmission,        ///< Red.
  clearcoat,           ///< Red.
  sheen,               ///< sRGB.
};
inline constexpr std::size_t slot_count = 9;

struct TextureMap {
  Handle<Texture> texture{};
  int uv_set = 0;  ///< 0 or 1.
  /// Takes (u, v, 1) of the mesh to the texture's coordinates.
  glm::mat3x2 transform{1, 0, 0, 1, 0, 0};

  bool operator==(const TextureMap&) const = default;
};

enum class Shading : std::uint8_t {
  metallic_roughness,  ///< glTF's physically based model.
  blinn_phong,
  unlit,  ///< Shows its colour exactly, with no tone mapping.
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// The default is a light, slightly glossy clay. Alpha, `metallic`, `clearcoat`, the roughnesses
/// and `occlusion_strength` are from 0 to 1. No other number but `normal_scale` may be negative.
struct Material {
  Shading shading = Shading::metallic_roughness;
  /// Base or diffuse colour, with alpha.
  glm::vec4 colour{0.6F, 0.57F, 0.52F, 1};
  /// Linear radiance that is added whatever the light, where 1 is white.
  glm::vec3 emissive{0};
  /// Blinn-Phong: the highlight's colour. Metallic-roughness: scales a non-metal's reflectance.
  glm::vec3 specular{1};

  float metallic = 0;
  float roughness = 0.4F;
  float refractive_index = 1.5F;
  /// From 0 to 1: how far a non-metal is thin glass, tinted by `colour`.
  float transmission = 0;
  float clearcoat = 0;
  float clearcoat_roughness = 0;
  glm::vec3 sheen{0};
  float sheen_roughness = 0;

  /// Blinn-Phong: what the surface reflects of the lights' ambient term.
  glm::vec3 ambient{0.2F};
  float shininess = 32;  ///< Blinn-Phong's exponent.

  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;
  bool two_sided = false;

  float normal_scale = 1;
  float occlusion_strength = 1;
  std::array<TextureMap, slot_count> maps{};

  [[nodiscard]] TextureMap& map(Slot slot) { return maps[static_cast<std::size_t>(slot)]; }
  [[nodiscard]] const TextureMap& map(Slot slot) const {
    return maps[static_cast<std::size_t>(slot)];
  }
  bool operator==(const Material&) const = default;
};

enum class LightKind : std::uint8_t { directional, point, spot };

/// No colour, intensity or range may be negative.
struct Light {
  LightKind kind = LightKind::directional;
  glm::vec3 colour{1};
  /// At 1, a white matt surface that faces the light has radiance 1: at any distance from a
  /// directional light, and at 1 m from the others, which fall off with the square of distance.
  float intensity = 1;
  /// Tints the light's highlights.
  glm::vec3 specular{1};
  /// Radiance that arrives evenly from all around.
  glm::vec3 ambient{0};
  glm::dvec3 position{0};
  /// The way that the light travels.
  glm::dvec3 direction{0, -1, 0};
  /// Where a point or spot light has faded out; 0 is no limit.
  double range = 0;
  /// A spot is full within the inner angle from its axis, and dark beyond the outer one, which
  /// is no smaller, and at most 90.
  float inner_angle = 0;
  float outer_angle = 45;

  bool operator==(const Light&) const = default;
};

/// Light from all directions. The map is latitude-longitude, with -z at its centre and +y on top.
struct Environment {
  HdrImage map{};
  float intensity = 1;  ///< Multiplies the map's radiance.
  float rotation = 0;   ///< About +y.
};

/// A first-person camera. 3D displays put their focal plane through the target.
struct Viewpoint {
  glm::dvec3 position{0, 0, 1};
  glm::dvec3 target{0};
  glm::dvec3 up{0, 1, 0};
  double view_angle = 30;  ///< From the picture's bottom to its top: 0.1 to 170.

  bool operator==(const Viewpoint&) const = default;
};

/// A display-centric box: the part of the scene that a display shows, with its glass through the
/// centre. Nothing is clipped by it.
struct ViewVolume {
  glm::dvec3 centre{0};
  glm::dvec3 size{1};  ///< Width, height and depth, all positive.
  /// Points from the centre to the viewer.
  glm::dvec3 front{0, 0, 1};
  glm::dvec3 up{0, 1, 0};

  bool operator==(const ViewVolume&) const = default;
};

}  // namespace epipole
