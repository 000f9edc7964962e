#include "epipole/limits.h"
#include "net/codec/annotation_codec.h"
#include "net/codec/resource_codec.h"
#include "scene/geometry/geometry.h"

namespace epipole::net {
namespace {

// The builder gets its full size at once, since growing would copy a large buffer again and again.
template <class... Arrays>
Builder builder_for(const Arrays&... arrays) {
  const std::size_t bytes = (std::span(arrays).size_bytes() + ... + 1024);
  check_limit(bytes, limits::resource_bytes, "bytes in one resource");
  return Builder(bytes);
}

template <class Content>
std::string finish(Builder& builder, flatbuffers::Offset<Content> content) {
  builder.Finish(
      wire::CreateResource(builder, wire::ContentTraits<Content>::enum_value, content.Union()));
  return bytes_of(builder);
}

std::string encode_voxels(const Mesh& mesh) {
  const Voxels& voxels = *mesh.voxels;
  const VoxelGrid& grid = *voxels.grid;
  Builder builder = builder_for(mesh.positions, grid.levels, voxels.transfer);
  const auto outline = write_vector<float>(builder, mesh.positions);
  const auto levels = write_vector<std::uint16_t>(builder, grid.levels);
  const auto axes = write_vector<float>(builder, std::span(&grid.axes, 1));
  const auto transfer = write_vector<wire::TransferPoint>(builder, voxels.transfer);
  const auto planes = write_vector<float>(builder, voxels.clip_planes);
  return finish(builder, wire::CreateVoxels(builder, outline, grid.size.x, grid.size.y, grid.size.z,
                                            levels, grid.lowest, grid.step, axes, transfer,
                                            static_cast<wire::VoxelMode>(voxels.mode),
                                            voxels.opacity_length, planes));
}

std::string encode_splats(const Mesh& mesh) {
  const Splats& splats = *mesh.splats;
  Builder builder = builder_for(mesh.positions, splats.items, splats.harmonics);
  const auto outline = write_vector<float>(builder, mesh.positions);
  const auto items = write_vector<float>(builder, splats.items);
  const auto harmonics = write_vector<std::int16_t>(builder, splats.harmonics);
  return finish(builder, wire::CreateSplats(builder, outline, items, splats.degree, harmonics,
                                            splats.is_anti_aliased));
}

}  // namespace

std::string encode(const Mesh& mesh) {
  const WireCoding coding = geometry_of(mesh).wire;
  if (coding.is_medium) return coding.are_voxels ? encode_voxels(mesh) : encode_splats(mesh);
  Builder builder = builder_for(mesh.positions, mesh.indices, mesh.normals, mesh.uvs[0],
                                mesh.uvs[1], mesh.tangents, mesh.colours, mesh.radii);
  if (mesh.positions.empty()) fail("a drawn mesh has no vertices");
  const auto positions = write_vector<float>(builder, mesh.positions);
  const auto indices = write_vector<std::uint32_t>(builder, mesh.indices);
  const auto normals = write_vector<float>(builder, mesh.normals);
  const auto uvs_0 = write_vector<float>(builder, mesh.uvs[0]);
  const auto uvs_1 = write_vector<float>(builder, mesh.uvs[1]);
  const auto tangents = write_vector<float>(builder, mesh.tangents);
  const auto colours = write_vector<float>(builder, mesh.colours);
  const auto vertices = wire::CreateMesh(builder, positions, indices, normals, uvs_0, uvs_1,
                                         tangents, colours, mesh.crease_angle);
  if (!coding.is_marks) return finish(builder, vertices);
  const auto radii = write_vector<float>(builder, mesh.radii);
  return finish(builder,
                wire::CreateMarks(builder, vertices, coding.are_lines, mesh.radius, radii));
}

std::string encode(const Texture& texture) {
  const Image& image = texture.image;
  Builder builder = builder_for(image.pixels());
  const auto pixels = write_vector<std::uint8_t>(builder, image.pixels());
  return finish(builder,
                wire::CreateTexture(builder, image.width(), image.height(), pixels,
                                    static_cast<wire::Wrap>(texture.wrap_u),
                                    static_cast<wire::Wrap>(texture.wrap_v), texture.smooth));
}

std::string encode(const Environment& environment) {
  const HdrImage& map = environment.map;
  Builder builder = builder_for(map.pixels());
  const auto pixels = write_vector<float>(builder, map.pixels());
  return finish(builder, wire::CreateEnvironment(builder, map.width(), map.height(), pixels,
                                                 environment.intensity, environment.rotation));
}

std::string encode(const NamedMaterial& named) {
  Builder builder;
  const Material& material = named.material;
  std::vector<flatbuffers::Offset<wire::TextureMap>> maps;
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if (!named.textures[slot]) continue;
    const auto texture = recast<wire::Name>(*named.textures[slot]);
    const auto transform = recast<wire::UvTransform>(material.maps[slot].transform);
    maps.push_back(wire::CreateTextureMap(builder, static_cast<wire::Slot>(slot), &texture,
                                          material.maps[slot].uv_set, &transform));
  }
  const auto colour = recast<wire::Float4>(material.colour);
  const auto emissive = recast<wire::Float3>(material.emissive);
  const auto specular = recast<wire::Float3>(material.specular);
  const auto sheen = recast<wire::Float3>(material.sheen);
  const auto ambient = recast<wire::Float3>(material.ambient);
  const auto attenuation = recast<wire::Float3>(material.attenuation_colour);
  return finish(
      builder,
      wire::CreateMaterialDirect(
          builder, static_cast<wire::Shading>(material.shading), &colour, &emissive, &specular,
          material.metallic, material.roughness, material.refractive_index, material.transmission,
          material.clearcoat, material.clearcoat_roughness, &sheen, material.sheen_roughness,
          &ambient, material.shininess, static_cast<wire::AlphaMode>(material.alpha_mode),
          material.alpha_cutoff, material.two_sided, material.normal_scale,
          material.occlusion_strength, &maps, material.thickness,
          material.attenuation_colour == glm::vec3(1) ? nullptr : &attenuation,
          material.attenuation_distance, material.iridescence, material.film_refractive_index,
          material.film_thickness.x, material.film_thickness.y, material.anisotropy,
          material.anisotropy_angle));
}

std::string encode(const DrawList& list) {
  Builder builder = builder_for(list.meshes, list.materials, list.draws, list.transforms);
  const auto meshes = write_vector<wire::Name>(builder, list.meshes);
  const auto materials = write_vector<wire::Name>(builder, list.materials);
  const auto draws = write_vector<wire::Draw>(builder, list.draws);
  const auto transforms = write_vector<wire::Affine>(builder, list.transforms);
  const auto eyes = write_vector<wire::Name>(builder, list.eyes);
  const auto annotations = list.annotations ? write_annotations(builder, *list.annotations) : 0;
  const auto environment = recast<wire::Name>(list.environment.value_or(Name{}));
  return finish(builder,
                wire::CreateDrawList(builder, meshes, materials, draws, transforms,
                                     list.environment ? &environment : nullptr, eyes, annotations));
}

wire::Light to_wire(const Light& light) {
  return {recast<wire::Double3>(light.position),
          recast<wire::Double3>(light.direction),
          light.range,
          recast<wire::Float3>(light.colour),
          recast<wire::Float3>(light.specular),
          recast<wire::Float3>(light.ambient),
          light.intensity,
          light.inner_angle,
          light.outer_angle,
          static_cast<wire::LightKind>(light.kind)};
}

}  // namespace epipole::net
