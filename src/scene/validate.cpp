#include "scene/validate.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/geometry.h"
#include "epipole/limits.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

// This limit keeps a product of a few factors within a float.
constexpr double largest_factor = 1e9;

void check_colour(glm::vec3 colour, std::string_view name) {
  for (int i = 0; i < 3; ++i) check_range(colour[i], 0, largest_factor, name);
}

void check_point(const glm::dvec3& point, std::string_view name) {
  if (!is_finite(point)) fail("{} is not finite", name);
}

void check_direction(const glm::dvec3& direction, std::string_view name) {
  check_point(direction, name);
  if (glm::length(direction) == 0) fail("{} has no length", name);
}

void check_picture(glm::ivec2 size, std::string_view name) {
  if (size.x <= 0 || size.y <= 0) fail("{} has no pixels", name);
  if (const int side = std::max(size.x, size.y); std::cmp_greater(side, limits::texture_side))
    check_limit(side, limits::texture_side, fmt::format("pixels on a side of {}", name));
}

}  // namespace

void validate(const Mesh& mesh) {
  const std::size_t count = mesh.positions.size();
  const Geometry& geometry = geometry_of(mesh);
  check_limit(count, limits::vertices, "vertices");
  check_limit(corner_count(mesh) / geometry.corners, geometry.limit, geometry.plural);
  if (corner_count(mesh) % geometry.corners != 0)
    fail("a mesh's {} corners do not make whole {}", corner_count(mesh), geometry.plural);
  if ((mesh.voxels && mesh.primitive != Primitive::voxels) ||
      (mesh.splats && mesh.primitive != Primitive::splats))
    fail("a mesh has voxels or splats, but its primitive does not say so");
  geometry.validate(mesh);
  check_range(mesh.radius, 0, 1e30, "a mesh's radius");
  const auto check_count = [&](std::size_t size, std::string_view name) {
    if (size != 0 && size != count) fail("a mesh has {} positions but {} {}", count, size, name);
  };
  check_count(mesh.normals.size(), "normals");
  check_count(mesh.tangents.size(), "tangents");
  check_count(mesh.radii.size(), "radii");
  check_count(mesh.colours.size(), "colours");
  for (const auto& set : mesh.uvs) check_count(set.size(), "texture coordinates");
  check_range(mesh.crease_angle, 0, 180, "a mesh's crease angle");
  for (const std::uint32_t index : mesh.indices) {
    if (index >= count) fail("index {} is out of range for {} vertices", index, count);
  }
}

void validate(const Texture& texture) { check_picture(texture.image.size(), "a texture"); }

void validate(const Material& material) {
  check_colour(material.colour, "a material's colour");
  check_colour(material.emissive, "a material's emissive colour");
  check_colour(material.specular, "a material's specular colour");
  check_colour(material.ambient, "a material's ambient colour");
  check_colour(material.sheen, "a material's sheen");
  check_range(material.colour.a, 0, 1, "a material's alpha");
  check_range(material.metallic, 0, 1, "a material's metallic factor");
  check_range(material.roughness, 0, 1, "a material's roughness");
  check_range(material.transmission, 0, 1, "a material's transmission");
  check_range(material.clearcoat, 0, 1, "a material's clearcoat");
  check_range(material.clearcoat_roughness, 0, 1, "a material's clearcoat roughness");
  check_range(material.sheen_roughness, 0, 1, "a material's sheen roughness");
  check_range(material.occlusion_strength, 0, 1, "a material's occlusion strength");
  check_range(material.refractive_index, 0, largest_factor, "a material's refractive index");
  check_range(material.shininess, 0, largest_factor, "a material's shininess");
  check_range(material.alpha_cutoff, 0, largest_factor, "a material's alpha cutoff");
  check_range(material.normal_scale, -largest_factor, largest_factor, "a material's normal scale");
  check_range(material.thickness, 0, largest_factor, "a material's thickness");
  check_colour(material.attenuation_colour, "a material's attenuation colour");
  check_range(material.attenuation_distance, 0, 1e30, "a material's attenuation distance");
  check_range(material.iridescence, 0, 1, "a material's iridescence");
  check_range(material.film_refractive_index, 1, 100, "a film's refractive index");
  for (int k = 0; k < 2; ++k) check_range(material.film_thickness[k], 0, 1e5, "a film's thickness");
  check_range(material.anisotropy, 0, 1, "a material's anisotropy");
  check_range(material.anisotropy_angle, -largest_factor, largest_factor,
              "a material's anisotropy angle");
  for (const TextureMap& map : material.maps) {
    check_range(map.uv_set, 0, 1, "a texture's coordinate set");
    for (int column = 0; column < 3; ++column) {
      if (!is_finite(map.transform[column])) fail("a texture's transform is not finite");
    }
  }
}

void validate(const Light& light) {
  check_colour(light.colour, "a light's colour");
  check_colour(light.specular, "a light's specular colour");
  check_colour(light.ambient, "a light's ambient colour");
  check_range(light.intensity, 0, std::numeric_limits<float>::max(), "a light's intensity");
  check_range(light.range, 0, infinity, "a light's range");
  check_point(light.position, "a light's position");
  if (light.kind != LightKind::point) check_direction(light.direction, "a light's direction");
  if (light.kind == LightKind::spot) {
    check_range(light.outer_angle, 0, 90, "a spot's outer angle");
    check_range(light.inner_angle, 0, light.outer_angle, "a spot's inner angle");
  }
}

void validate(const Environment& environment) {
  check_picture(environment.map.size(), "an environment");
  check_range(environment.intensity, 0, largest_factor, "an environment's intensity");
  check_range(environment.rotation, -largest_factor, largest_factor, "an environment's rotation");
}

void validate(const Viewpoint& viewpoint) {
  check_point(viewpoint.position, "the camera's position");
  check_point(viewpoint.target, "the camera's target");
  if (glm::length(viewpoint.position - viewpoint.target) == 0) {
    fail("the camera stands on its own target");
  }
  check_direction(viewpoint.up, "the camera's up direction");
  check_range(viewpoint.view_angle, 0.1, 170, "the camera's view angle");
}

void validate(const ViewVolume& volume) {
  check_point(volume.centre, "a view volume's centre");
  check_point(volume.size, "a view volume's size");
  if (glm::any(glm::lessThanEqual(volume.size, glm::dvec3(0)))) {
    fail("a view volume's size must be positive");
  }
  check_direction(volume.front, "a view volume's front direction");
  check_direction(volume.up, "a view volume's up direction");
}

void check_frame_limits(std::size_t draws, std::size_t triangles, std::size_t vertices) {
  check_limit(draws, limits::draws, "draws in a frame");
  check_limit(triangles, limits::triangles, "triangles in a frame");
  check_limit(vertices, limits::vertices, "vertices in a frame");
}

}  // namespace epipole
