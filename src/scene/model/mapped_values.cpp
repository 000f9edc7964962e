#include "scene/model/mapped_values.h"

#include <glm/glm.hpp>
#include <utility>

#include "base/colour.h"

namespace epipole {
namespace {

constexpr int colour_map_texels = 256;

// The map becomes a texture of one row, and each vertex's place becomes its coordinate.
void colour_triangles(std::span<const float> places, const ColourMap& map, ModelData& data) {
  Texture texture{Image({colour_map_texels, 1}), Wrap::clamp, Wrap::clamp};
  for (int x = 0; x < colour_map_texels; ++x)
    texture.image.at(x, 0) =
        SrgbTables::get().encode(glm::vec3(map(x / (colour_map_texels - 1.0))));
  Material grey = data.materials[0];
  grey.colour *= map(std::nan(""));
  data.materials[0].map(Slot::colour).texture = data.add(std::move(texture));

  Mesh& mesh = data.meshes[0];
  std::vector<std::uint32_t> known;
  std::vector<std::uint32_t> missing;
  for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
    const auto corners = std::span(mesh.indices).subspan(i, 3);
    auto& list =
        std::isnan(places[corners[0]] + places[corners[1]] + places[corners[2]]) ? missing : known;
    list.insert(list.end(), corners.begin(), corners.end());
  }
  if (known.empty()) {
    data.materials[0] = grey;
    return;
  }
  for (const float place : places) {
    mesh.uvs[0].emplace_back(
        std::isnan(place) ? 0 : (place * (colour_map_texels - 1) + 0.5F) / colour_map_texels, 0.5F);
  }
  if (missing.empty()) return;
  mesh.indices = std::move(known);
  data.add({mesh.positions, std::move(missing), mesh.normals}, grey, data.parts[0].model_from_mesh);
}

// Lines take no textures, so each is cut into pieces whose ends have nearly the same colour.
void colour_lines(std::span<const float> places, const ColourMap& map, Mesh& mesh) {
  // Lines that are very many are also very short, and need few pieces.
  const double most = std::clamp(400'000.0 / static_cast<double>(mesh.indices.size()), 1.0, 16.0);
  for (const float place : places) mesh.colours.push_back(map(place));
  const std::vector<std::uint32_t> whole = std::exchange(mesh.indices, {});
  for (std::size_t i = 0; i + 1 < whole.size(); i += 2) {
    const std::uint32_t from = whole[i];
    const std::uint32_t to = whole[i + 1];
    const double change = std::abs(places[to] - places[from]);
    const int pieces = change > 0 ? static_cast<int>(std::ceil(most * std::min(change, 1.0))) : 1;
    mesh.indices.push_back(from);
    for (int k = 1; k < pieces; ++k) {
      const float part = static_cast<float>(k) / static_cast<float>(pieces);
      mesh.indices.insert(mesh.indices.end(), 2, static_cast<std::uint32_t>(mesh.positions.size()));
      mesh.positions.push_back(glm::mix(mesh.positions[from], mesh.positions[to], part));
      mesh.colours.push_back(map(std::lerp(places[from], places[to], part)));
    }
    mesh.indices.push_back(to);
  }
  mesh.normals.clear();
}

}  // namespace

void colour_by_values(std::span<const float> places, const ColourMap& map, ModelData& data) {
  // This is as bright as the material of coloured points.
  data.materials[0].colour = {0.8F, 0.8F, 0.8F, 1};
  if (data.meshes[0].primitive == Primitive::lines) {
    colour_lines(places, map, data.meshes[0]);
  } else {
    colour_triangles(places, map, data);
  }
}

}  // namespace epipole
