#include "base/geometry.h"
#include "epipole/limits.h"
#include "net/codec/annotation_codec.h"
#include "net/codec/resource_codec.h"
#include "scene/geometry/mesh_repair.h"
#include "scene/validate.h"

namespace epipole::net {
namespace {

template <class Value, class Field>
void read_if_present(const Field* field, Value& value) {
  if (field != nullptr) value = recast<Value>(*field);
}

template <class Pixel, class Picture>
Raster<Pixel> read_raster(const Picture& picture, std::string_view what) {
  check_limit(std::max(picture.width(), picture.height()), limits::texture_side,
              fmt::format("pixels on a side of {}", what));
  const auto& numbers = *picture.pixels();
  const std::size_t bytes = sizeof(Pixel) * picture.width() * picture.height();
  if (bytes == 0 || bytes != numbers.size() * sizeof(*numbers.data())) {
    fail("{} of {}x{} pixels has {} numbers", what, picture.width(), picture.height(),
         numbers.size());
  }
  Raster<Pixel> raster(glm::ivec2(picture.width(), picture.height()));
  std::memcpy(static_cast<void*>(raster.pixels().data()), numbers.Data(), bytes);
  return raster;
}

Mesh read_vertices(const wire::Mesh& given) {
  return {read_vector<glm::vec3>(given.positions(), "positions"),
          read_vector<std::uint32_t>(given.indices(), "indices"),
          read_vector<glm::vec3>(given.normals(), "normals"),
          {read_vector<glm::vec2>(given.uvs_0(), "texture coordinates"),
           read_vector<glm::vec2>(given.uvs_1(), "texture coordinates")},
          read_vector<glm::vec4>(given.tangents(), "tangents"),
          read_vector<glm::vec4>(given.colours(), "colours"),
          given.crease_angle()};
}

Mesh admitted(Mesh mesh) {
  validate(mesh);
  repair(mesh);
  return mesh;
}

Mesh read(const wire::Mesh& given) { return admitted(read_vertices(given)); }

Mesh read(const wire::Marks& given) {
  Mesh mesh = read_vertices(*given.mesh());
  mesh.primitive =
      geometry_of(WireCoding{.is_marks = true, .are_lines = given.are_lines()}).primitive;
  mesh.radius = given.radius();
  mesh.radii = read_vector<float>(given.radii(), "radii");
  return admitted(std::move(mesh));
}

Mesh read(const wire::Voxels& given) {
  const auto axes = read_vector<glm::mat3>(given.axes(), "axes");
  if (axes.size() != 1) fail("a volume has not three axes");
  VoxelGrid grid{{given.size_x(), given.size_y(), given.size_z()},
                 read_vector<std::uint16_t>(given.levels(), "levels"),
                 given.lowest(),
                 given.step(),
                 axes[0]};
  Voxels voxels{std::make_shared<VoxelGrid>(std::move(grid)),
                read_vector<TransferPoint>(given.transfer(), "points"),
                read_enum<VoxelMode>(given.mode(), "mode of voxels"), given.opacity_length(),
                read_vector<glm::vec4>(given.clip_planes(), "planes")};
  return admitted({.positions = read_vector<glm::vec3>(given.outline(), "positions"),
                   .primitive = Primitive::voxels,
                   .voxels = std::make_shared<Voxels>(std::move(voxels))});
}

Mesh read(const wire::Splats& given) {
  Splats splats{read_vector<Splat>(given.items(), "splats"), given.degree(),
                read_vector<std::int16_t>(given.harmonics(), "harmonics"), given.is_anti_aliased()};
  return admitted({.positions = read_vector<glm::vec3>(given.outline(), "positions"),
                   .primitive = Primitive::splats,
                   .splats = std::make_shared<Splats>(std::move(splats))});
}

Texture read(const wire::Texture& given) {
  return {read_raster<Rgba8>(given, "a texture"), read_enum<Wrap>(given.wrap_u(), "wrap mode"),
          read_enum<Wrap>(given.wrap_v(), "wrap mode"), given.smooth()};
}

Environment read(const wire::Environment& given) {
  Environment environment{read_raster<glm::vec3>(given, "an environment"), given.intensity(),
                          given.rotation()};
  validate(environment);
  return environment;
}

NamedMaterial read(const wire::Material& given) {
  NamedMaterial named{{.shading = read_enum<Shading>(given.shading(), "shading model"),
                       .metallic = given.metallic(),
                       .roughness = given.roughness(),
                       .refractive_index = given.refractive_index(),
                       .transmission = given.transmission(),
                       .clearcoat = given.clearcoat(),
                       .clearcoat_roughness = given.clearcoat_roughness(),
                       .sheen_roughness = given.sheen_roughness(),
                       .shininess = given.shininess(),
                       .alpha_mode = read_enum<AlphaMode>(given.alpha_mode(), "alpha mode"),
                       .alpha_cutoff = given.alpha_cutoff(),
                       .two_sided = given.two_sided(),
                       .normal_scale = given.normal_scale(),
                       .occlusion_strength = given.occlusion_strength(),
                       .thickness = given.thickness(),
                       .attenuation_distance = given.attenuation_distance(),
                       .iridescence = given.iridescence(),
                       .film_refractive_index = given.film_refractive_index(),
                       .film_thickness = {given.thinnest_film(), given.thickest_film()},
                       .anisotropy = given.anisotropy(),
                       .anisotropy_angle = given.anisotropy_angle()}};
  Material& material = named.material;
  read_if_present(given.colour(), material.colour);
  read_if_present(given.emissive(), material.emissive);
  read_if_present(given.specular(), material.specular);
  read_if_present(given.sheen(), material.sheen);
  read_if_present(given.ambient(), material.ambient);
  read_if_present(given.attenuation_colour(), material.attenuation_colour);
  if (given.maps() != nullptr) {
    for (const wire::TextureMap* map : *given.maps()) {
      const auto slot = read_enum<std::size_t>(map->slot(), "texture slot");
      if (named.textures[slot]) fail("a material has two textures in slot {}", slot);
      named.textures[slot] = recast<Name>(*map->texture());
      material.maps[slot].uv_set = map->uv_set();
      read_if_present(map->transform(), material.maps[slot].transform);
    }
  }
  validate(material);
  return named;
}

DrawList read(const wire::DrawList& given) {
  DrawList list{read_vector<Name>(given.meshes(), "names"),
                read_vector<Name>(given.materials(), "names"),
                read_vector<wire::Draw>(given.draws(), "draws"),
                read_vector<glm::dmat4x3>(given.transforms(), "transforms")};
  if (given.environment() != nullptr) list.environment = recast<Name>(*given.environment());
  if (given.annotations() != nullptr)
    list.annotations = std::make_shared<Annotations>(read_annotations(*given.annotations()));
  list.eyes = read_vector<Name>(given.eyes(), "names");
  if (!list.eyes.empty() && list.eyes.size() != 2)
    fail("a stereo pair has {} eyes", list.eyes.size());
  check_limit(list.draws.size(), limits::draws, "draws in a frame");
  if (std::max(list.meshes.size(), list.materials.size()) > list.draws.size()) {
    fail("a draw list names more meshes or materials than it has draws");
  }
  if (list.transforms.size() != list.draws.size()) {
    fail("a draw list has {} draws but {} transforms", list.draws.size(), list.transforms.size());
  }
  check_transforms(list.transforms);
  for (const wire::Draw& draw : list.draws) {
    read_enum<Layer>(draw.layer(), "layer");
    if (draw.mesh() >= list.meshes.size() || draw.material() >= list.materials.size()) {
      fail("a draw names a mesh or a material that its list does not have");
    }
  }
  return list;
}

template <class Content>
Decoded share(const Content* content) {
  return std::make_shared<const decltype(read(*content))>(read(*content));
}

}  // namespace

Decoded decode_resource(const std::string& bytes) {
  check_limit(bytes.size(), limits::resource_bytes, "bytes in one resource");
  flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  if (!verifier.VerifyBuffer<wire::Resource>(nullptr)) fail("a resource is malformed");
  const auto& resource = *flatbuffers::GetRoot<wire::Resource>(bytes.data());
  if (const auto* mesh = resource.content_as_Mesh()) return share(mesh);
  if (const auto* marks = resource.content_as_Marks()) return share(marks);
  if (const auto* voxels = resource.content_as_Voxels()) return share(voxels);
  if (const auto* splats = resource.content_as_Splats()) return share(splats);
  if (const auto* texture = resource.content_as_Texture()) return share(texture);
  if (const auto* environment = resource.content_as_Environment()) return share(environment);
  if (const auto* material = resource.content_as_Material()) return share(material);
  if (const auto* list = resource.content_as_DrawList()) return share(list);
  fail("a resource has no content of a known kind");
}

Light from_wire(const wire::Light& light) {
  const Light result{read_enum<LightKind>(light.kind(), "kind of light"),
                     recast<glm::vec3>(light.colour()),
                     light.intensity(),
                     recast<glm::vec3>(light.specular()),
                     recast<glm::vec3>(light.ambient()),
                     recast<glm::dvec3>(light.position()),
                     recast<glm::dvec3>(light.direction()),
                     light.range(),
                     light.inner_angle(),
                     light.outer_angle()};
  validate(result);
  return result;
}

void check_transforms(const std::vector<glm::dmat4x3>& transforms) {
  for (const glm::dmat4x3& transform : transforms) {
    for (int column = 0; column < 4; ++column) {
      if (!is_finite(transform[column])) fail("a draw's transform is not finite");
    }
  }
}

}  // namespace epipole::net
