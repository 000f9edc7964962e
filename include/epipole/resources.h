#pragma once

// These are the resources that a Scene caches. Lengths are metres, y is up, angles are degrees and
// colours are linear.

#include <array>
#include <cstdint>
#include <glm/mat3x2.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "epipole/image.h"
#include "epipole/media.h"

namespace epipole {

/// Names a cached resource within its Scene. The default value names nothing.
template <class Resource>
struct Handle {
  std::uint64_t id = 0;

  explicit operator bool() const { return id != 0; }
  bool operator==(const Handle&) const = default;
};

enum class Primitive : std::uint8_t {
  /// Triangles run counter-clockwise when seen from the front.
  triangles,
  /// Points are opaque balls, never smaller than a pixel. They take no textures. With normals, each
  /// is shaded as a flat piece of a surface.
  points,
  /// Lines are rods, at least about a pixel wide when the whole scene is in view. They take no
  /// textures.
  lines,
  /// These two are held by Mesh::voxels and Mesh::splats, and take no material. The mesh's
  /// positions
  /// only outline what framing is to show, and are found if there are none.
  voxels,
  splats,
};

/// Holds one kind of primitive. Each attribute is empty or has one value for each position.
/// Keep positions near the origin, and put large offsets in the draw's transform.
struct Mesh {
  std::vector<glm::vec3> positions{};
  /// A triangle has three indices, a line two, and a point one. If empty, they count up from 0.
  std::vector<std::uint32_t> indices{};
  /// Normals that are missing, zero or not finite are computed. They are then smooth, except where
  /// faces meet at more than `crease_angle`.
  std::vector<glm::vec3> normals{};
  /// There are two sets of texture coordinates, with (0, 0) at the picture's top left.
  std::array<std::vector<glm::vec2>, 2> uvs{};
  /// A tangent's w is the bitangent's sign, as in glTF. Without tangents, normal maps follow the
  /// texture coordinates.
  std::vector<glm::vec4> tangents{};
  /// The colours are RGBA from 0 to 1, and multiply the material's. One that is not finite becomes
  /// 0.
  std::vector<glm::vec4> colours{};
  float crease_angle = 40;  ///< The angle is from 0 to 180 degrees.

  Primitive primitive = Primitive::triangles;
  /// The radius of points and lines. With 0 it is chosen by how closely they lie.
  float radius = 0;
  /// These give each point its own radius, in place of `radius`.
  std::vector<float> radii{};

  std::shared_ptr<const Voxels> voxels{};
  std::shared_ptr<const Splats> splats{};
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// Holds a picture for materials. The slot that it is used in decides whether it is sRGB or data.
struct Texture {
  Image image{};
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  /// If this is false, a magnified texture shows square texels.
  bool smooth = true;
};

/// Names the property of a material that a texture multiplies. The channels are those of glTF.
enum class Slot : std::uint8_t {
  colour,              ///< The texture is sRGB, with alpha.
  metallic_roughness,  ///< Blue holds metalness, and green holds roughness.
  normal,              ///< Normals are in tangent space, with green pointing up the picture.
  occlusion,           ///< The red channel is used.
  emissive,            ///< The texture is sRGB.
  specular,            ///< The texture is sRGB.
  transmission,        ///< The red channel is used.
  clearcoat,           ///< The red channel is used.
  sheen,               ///< The texture is sRGB.
  thickness,           ///< The green channel is used.
  iridescence,         ///< The red channel is used.
  film_thickness,      ///< Green runs from the thinnest film to the thickest.
  anisotropy,          ///< Red and green hold a direction in tangent space, and blue its strength.
};
inline constexpr std::size_t slot_count = 13;

/// Attaches a texture to a material, and says which coordinates it uses.
struct TextureMap {
  Handle<Texture> texture{};
  int uv_set = 0;  ///< This picks set 0 or 1 of Mesh::uvs.
  /// Takes (u, v, 1) of the mesh to the texture's coordinates.
  glm::mat3x2 transform{1, 0, 0, 1, 0, 0};

  bool operator==(const TextureMap&) const = default;
};

enum class Shading : std::uint8_t {
  metallic_roughness,  ///< This is glTF's physically based model.
  blinn_phong,
  unlit,  ///< Shows its colour exactly, with no tone mapping.
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// Describes how a surface responds to light. The default is a light, slightly glossy clay. Alpha,
/// `metallic`, `clearcoat`, `iridescence`, `anisotropy`, the roughnesses and `occlusion_strength`
/// are from 0 to 1. No other number but `normal_scale` and `anisotropy_angle` may be negative.
struct Material {
  Shading shading = Shading::metallic_roughness;
  /// The base or diffuse colour, with alpha.
  glm::vec4 colour{0.6F, 0.57F, 0.52F, 1};
  /// Linear radiance that is added whatever the light, where 1 is white.
  glm::vec3 emissive{0};
  /// For Blinn-Phong shading, this is the highlight's colour. For metallic-roughness shading, it
  /// scales a non-metal's reflectance.
  glm::vec3 specular{1};

  float metallic = 0;
  float roughness = 0.4F;
  float refractive_index = 1.5F;
  /// Says how far a non-metal acts as thin glass, from 0 to 1. The glass is tinted by `colour`.
  float transmission = 0;
  float clearcoat = 0;
  float clearcoat_roughness = 0;
  glm::vec3 sheen{0};
  float sheen_roughness = 0;

  /// The share of the lights' ambient term that a Blinn-Phong surface reflects.
  glm::vec3 ambient{0.2F};
  float shininess = 32;  ///< Blinn-Phong's exponent.

  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;
  bool two_sided = false;

  float normal_scale = 1;
  float occlusion_strength = 1;
  std::array<TextureMap, slot_count> maps{};

  /// Glass is this thick, in the mesh's units. White light that has gone `attenuation_distance`
  /// metres through it has the `attenuation_colour`. With a distance of 0, it absorbs nothing.
  float thickness = 0;
  glm::vec3 attenuation_colour{1};
  float attenuation_distance = 0;

  /// Says how far a thin film covers the surface, as on a soap bubble.
  float iridescence = 0;
  float film_refractive_index = 1.3F;
  /// The thinnest and the thickest film, in nanometres. Without a map, it is the thickest.
  glm::vec2 film_thickness{100, 400};

  /// Stretches highlights along the tangent, as on brushed metal. The angle turns that direction
  /// towards the bitangent.
  float anisotropy = 0;
  float anisotropy_angle = 0;

  [[nodiscard]] TextureMap& map(Slot slot) { return maps[static_cast<std::size_t>(slot)]; }
  [[nodiscard]] const TextureMap& map(Slot slot) const {
    return maps[static_cast<std::size_t>(slot)];
  }
  bool operator==(const Material&) const = default;
};

enum class LightKind : std::uint8_t { directional, point, spot };

/// Describes a directional, point or spot light. No colour, intensity or range may be negative.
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
  /// The direction in which the light travels.
  glm::dvec3 direction{0, -1, 0};
  /// The distance at which a point or spot light has faded out; 0 means no limit.
  double range = 0;
  /// A spot is full within the inner angle from its axis, and dark beyond the outer one, which
  /// is no smaller, and at most 90.
  float inner_angle = 0;
  float outer_angle = 45;

  bool operator==(const Light&) const = default;
};

/// Lights a scene from all directions. The map is latitude-longitude, with -z at its centre and +y
/// on top.
struct Environment {
  HdrImage map{};
  float intensity = 1;  ///< Multiplies the map's radiance.
  float rotation = 0;   ///< Turns the map about +y, in degrees.
};

/// Describes a first-person camera. 3D displays put their focal plane through the target.
struct Viewpoint {
  glm::dvec3 position{0, 0, 1};
  glm::dvec3 target{0};
  glm::dvec3 up{0, 1, 0};
  double view_angle = 30;  ///< The degrees from the picture's bottom to its top, from 0.1 to 170.

  bool operator==(const Viewpoint&) const = default;
};

/// Describes a display-centric camera: the box of the scene that a display shows, with its glass
/// through the centre. Nothing is clipped by the box.
struct ViewVolume {
  glm::dvec3 centre{0};
  glm::dvec3 size{1};  ///< The width, height and depth must all be positive.
  /// Points from the centre to the viewer.
  glm::dvec3 front{0, 0, 1};
  glm::dvec3 up{0, 1, 0};

  bool operator==(const ViewVolume&) const = default;
};

}  // namespace epipole
