#include <algorithm>

#include "base/geometry.h"
#include "epipole/limits.h"
#include "io/gltf/materials.h"
#include "io/gltf/nodes.h"
#include "io/gltf/primitives.h"
#include "io/importers.h"

namespace epipole {
namespace {

using namespace gltf;

Light read_light(const tinygltf::Light& source, const glm::dmat4& model_from_node) {
  Light light{.kind = source.type == "spot"    ? LightKind::spot
                      : source.type == "point" ? LightKind::point
                                               : LightKind::directional,
              // From lux or candela to the radiance of a white surface.
              .intensity = static_cast<float>(source.intensity / pi),
              .position = model_from_node[3],
              .direction = -model_from_node[2],
              .range = source.range};
  if (source.color.size() == 3) light.colour = {source.color[0], source.color[1], source.color[2]};
  light.outer_angle = std::min(static_cast<float>(glm::degrees(source.spot.outerConeAngle)), 90.0F);
  light.inner_angle =
      std::min(static_cast<float>(glm::degrees(source.spot.innerConeAngle)), light.outer_angle);
  return light;
}

class Importer {
 public:
  Importer(const std::filesystem::path& path, const Warn& warn)
      : warn_(warn), document_(path, warn) {}

  ModelData run() {
    const tinygltf::Model& model = document_.model();
    const Hierarchy hierarchy = read_hierarchy(model);
    for (const int node : hierarchy.shown) add_node(node, hierarchy);
    // A file may be a library of meshes, with no scene.
    for (int mesh = 0; model.nodes.empty() && mesh < std::ssize(model.meshes); ++mesh) {
      for (const ModelData::Part& part : parts_of(mesh, -1, {})) data_.parts.push_back(part);
    }
    if (skipped_ > 0) {
      if (data_.parts.empty()) fail("it has only points or lines, and no triangles to draw");
      report(warn_, "{} primitives of points or lines are left out", skipped_);
    }
    materials_.finish();
    return std::move(data_);
  }

 private:
  void add_node(int index, const Hierarchy& hierarchy) {
    const tinygltf::Model& model = document_.model();
    const tinygltf::Node& node = model.nodes[index];
    glm::dmat4 model_from_node = hierarchy.model_from_node[index];
    const Json light = extension(node.extensions, "KHR_lights_punctual");
    if (light.contains("light") && glm::dvec3(model_from_node[2]) != glm::dvec3(0)) {
      data_.lights.push_back(
          read_light(item(model.lights, light["light"], "light"), model_from_node));
      check_limit(data_.lights.size(), limits::active_lights, "lights");
    }
    if (node.mesh < 0) return;

    const tinygltf::Mesh& mesh = item(model.meshes, node.mesh, "mesh");
    Pose pose{node.weights.empty() ? mesh.weights : node.weights, {}};
    if (node.skin >= 0) {
      pose.joints = read_joints(item(model.skins, node.skin, "skin"), hierarchy, accessors_);
      // Only the joints place a skinned mesh. Vertices stay relative to the first, for precision.
      model_from_node = glm::dmat4(1);
      if (!pose.joints.empty()) model_from_node[3] = glm::dvec4(glm::dvec3(pose.joints[0][3]), 1);
      for (glm::dmat4& joint : pose.joints)
        joint[3] -= glm::dvec4(glm::dvec3(model_from_node[3]), 0);
    }
    const auto& parts = parts_of(node.mesh, node.skin, pose);
    const auto instances = read_instances(node, accessors_);
    check_limit(data_.parts.size() + instances.size() * parts.size(), limits::draws, "parts");
    for (const glm::dmat4& node_from_mesh : instances) {
      for (const ModelData::Part& part : parts) {
        data_.parts.push_back({part.mesh, part.material, model_from_node * node_from_mesh});
      }
    }
  }

  const std::vector<ModelData::Part>& parts_of(int index, int skin, const Pose& pose) {
    const auto [found, added] = parts_.try_emplace({index, skin, pose.morph_weights});
    std::vector<ModelData::Part>& parts = found->second;
    if (!added) return parts;
    within(fmt::format("mesh {}", index), [&] {
      for (const tinygltf::Primitive& primitive : document_.model().meshes[index].primitives) {
        if (!has_triangles(primitive)) {
          skipped_ += primitive.mode < TINYGLTF_MODE_TRIANGLES ? 1 : 0;
          continue;
        }
        const MaterialReader::Entry& material = materials_.read(primitive.material);
        parts.push_back({data_.meshes.size(), material.index});
        data_.meshes.push_back(primitives_.read(primitive, pose, material.uv_sets));
      }
    });
    return parts;
  }

  const Warn& warn_;
  ModelData data_;
  Document document_;
  Accessors accessors_{document_};
  PrimitiveReader primitives_{accessors_};
  MaterialReader materials_{document_, data_, warn_};
  /// By mesh, skin and morph weights.
  std::map<std::tuple<int, int, std::vector<double>>, std::vector<ModelData::Part>> parts_;
  int skipped_ = 0;
};

}  // namespace

ModelData import_gltf(const std::filesystem::path& path, const Warn& warn) {
  try {
    return Importer(path, warn).run();
  } catch (const Json::exception& error) {
    fail("invalid glTF: {}", describe(error));
  }
}

}  // namespace epipole
