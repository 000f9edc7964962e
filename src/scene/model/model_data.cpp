#include "scene/model/model_data.h"

#include <algorithm>

#include "base/fail.h"
#include "base/geometry.h"
#include "epipole/limits.h"
#include "scene/annotations.h"
#include "scene/geometry/mesh_repair.h"
#include "scene/geometry/primitives.h"
#include "scene/model/animation_rig.h"
#include "scene/validate.h"

namespace epipole {
namespace {

template <class Resource>
void validate_all(const std::vector<Resource>& resources, std::string_view kind) {
  for (std::size_t i = 0; i < resources.size(); ++i) {
    within(fmt::format("{} {}", kind, i), [&] { validate(resources[i]); });
  }
}

void check_parts(const ModelData& data) {
  std::vector<char> drawable;
  drawable.reserve(data.meshes.size());
  for (const Mesh& mesh : data.meshes) drawable.push_back(has_sound_primitive(mesh) ? 1 : 0);

  std::size_t triangles = 0;
  std::size_t vertices = 0;
  bool anything = false;
  for (const ModelData::Part& part : data.parts) {
    const Mesh& mesh = data.meshes[part.mesh];
    triangles += count_of(Primitive::triangles, mesh);
    vertices += std::min(corner_count(mesh), mesh.positions.size());
    anything = anything || drawable[part.mesh] != 0;
    for (int column = 0; column < 4; ++column) {
      if (!is_finite(part.model_from_mesh[column])) fail("a node's transform is not finite");
    }
  }
  check_limit(triangles, limits::triangles, "triangles");
  check_limit(vertices, limits::vertices, "vertices");
  if (vertices == 0 && !anything) fail("there are no triangles to draw");
  if (!anything && triangles == 0) fail("all its points or lines are degenerate or not finite");
  if (!anything) fail("all {} triangles are degenerate or not finite", triangles);
}

}  // namespace

void ModelData::add(Mesh mesh, const Material& material, const glm::dmat4& model_from_mesh) {
  parts.push_back({meshes.size(), materials.size(), model_from_mesh});
  meshes.push_back(std::move(mesh));
  materials.push_back(material);
}

Handle<Texture> ModelData::add(Texture texture) {
  textures.push_back(std::move(texture));
  return {textures.size()};
}

Model cache_model(Scene& scene, ModelData data, const Warn& warn) {
  validate_all(data.meshes, "mesh");
  validate_all(data.materials, "material");
  validate_all(data.textures, "texture");
  validate_all(data.lights, "light");
  check_parts(data);
  validate(data.annotations);
  if (std::ranges::any_of(data.parts, [&](const ModelData::Part& part) {
        const Material& material = data.materials[part.material];
        return data.meshes[part.mesh].primitive == Primitive::points &&
               (material.alpha_mode == AlphaMode::blend || material.transmission > 0);
      }))
    report(warn, "its points are drawn opaque, as all points are");

  const auto cache_all = [&]<class Resource>(std::vector<Resource>& resources) {
    std::vector<Handle<Resource>> handles;
    handles.reserve(resources.size());
    for (Resource& resource : resources) handles.push_back(scene.cache(std::move(resource)));
    return handles;
  };
  const auto textures = cache_all(data.textures);
  for (Material& material : data.materials) {
    for (TextureMap& map : material.maps) {
      if (map.texture) map.texture = textures[map.texture.id - 1];
    }
  }
  const auto materials = cache_all(data.materials);
  const auto has = [&](Primitive primitive) {
    return std::ranges::count(data.meshes, primitive, &Mesh::primitive) > 0;
  };
  const bool is_graph =
      has(Primitive::points) && has(Primitive::lines) && !has(Primitive::triangles);
  const char* const kind = has(Primitive::triangles) ? "triangle"
                           : has(Primitive::lines)   ? "line"
                                                     : "point";
  const std::size_t dropped_before = scene.dropped_triangles();
  const auto meshes = cache_all(data.meshes);
  if (const std::size_t dropped = scene.dropped_triangles() - dropped_before; dropped > 0) {
    const char* const also = !is_graph ? "" : dropped > 1 ? "points or " : "point or ";
    report(warn, "dropped {} degenerate or non-finite {}{}{}", dropped, also, kind,
           dropped > 1 ? "s" : "");
  }

  Model model{.lights = std::move(data.lights),
              .animation_rig = data.animation_rig,
              .annotations = std::move(data.annotations),
              .cameras = std::move(data.cameras)};
  for (std::size_t i = 0; data.animation_rig && i < data.animation_rig->clips.size(); ++i)
    model.animations.push_back(
        {data.animation_rig->clips[i].name, data.animation_rig->clips[i].seconds});
  for (const ModelData::Part& part : data.parts) {
    model.parts.push_back(
        {meshes[part.mesh], materials[part.material], part.model_from_mesh, part.is_visible});
  }
  return model;
}

void Model::draw(Scene& scene, const glm::dmat4& world_from_model) const {
  for (const Part& part : parts) {
    if (!part.is_visible) continue;
    scene.bind(part.material);
    scene.draw(part.mesh, world_from_model * part.model_from_mesh);
  }
}

}  // namespace epipole
