#include <algorithm>

#include "base/geometry.h"
#include "epipole/limits.h"
#include "io/gltf/cameras.h"
#include "io/gltf/clips.h"
#include "io/gltf/gaussians.h"
#include "io/gltf/materials.h"
#include "io/gltf/nodes.h"
#include "io/gltf/primitives.h"
#include "io/gltf/variants.h"
#include "io/importers.h"
#include "scene/model/mark_sizes.h"
#include "scene/validate.h"

namespace epipole {
namespace {

using namespace gltf;

Light read_light(const tinygltf::Light& source, const glm::dmat4& model_from_node) {
  Light light{.kind = source.type == "spot"    ? LightKind::spot
                      : source.type == "point" ? LightKind::point
                                               : LightKind::directional,
              // Dividing by pi turns lux or candela into the radiance of a white surface.
              .intensity = static_cast<float>(source.intensity / pi),
              .range = source.range};
  place_light(model_from_node, light);
  if (source.color.size() == 3) light.colour = {source.color[0], source.color[1], source.color[2]};
  light.outer_angle = std::min(static_cast<float>(glm::degrees(source.spot.outerConeAngle)), 90.0F);
  light.inner_angle =
      std::min(static_cast<float>(glm::degrees(source.spot.innerConeAngle)), light.outer_angle);
  return light;
}

/// Turns a glTF file's default scene into a model.
class Importer {
 public:
  Importer(const std::filesystem::path& path, const std::string& variant, const Warn& warn)
      : warn_(warn), document_(path, warn), variant_(find_variant(document_.model(), variant)) {
    if (!variant.empty() && !variant_) report(warn, "--variant is unused, as it has no variants");
  }

  ModelData run() {
    const tinygltf::Model& model = document_.model();
    const std::vector<int> shown = read_hierarchy(model, *animation_rig_);
    animation_rig_->clips = read_clips(document_, accessors_, warn_);
    const std::vector<glm::dmat4> model_from_nodes = animation_rig_->placed(animation_rig_->nodes);
    const std::vector<bool> visible = animation_rig_->visible(animation_rig_->nodes);
    const bool may_appear = animation_rig_->animates_visibility();
    for (const int node : shown) {
      if (visible[node] || may_appear) add_node(node, visible[node], model_from_nodes);
    }
    if (data_.parts.empty() && std::ranges::count(visible, false) > 0)
      fail("there are no triangles to draw, as all its meshes are hidden");
    // A file may be a library of meshes, with no scene.
    for (int mesh = 0; model.nodes.empty() && mesh < std::ssize(model.meshes); ++mesh) {
      for (const Piece& piece : pieces_of(mesh, -1, {}, {})) data_.parts.push_back(piece.part);
    }
    materials_.finish();
    size_marks(data_);
    data_.annotations.unit = "m";
    data_.cameras = read_cameras(document_, shown, model_from_nodes, data_);
    if (!animation_rig_->clips.empty()) data_.animation_rig = animation_rig_;
    return std::move(data_);
  }

 private:
  /// Holds the part that one primitive becomes.
  struct Piece {
    ModelData::Part part;
    /// This is null unless an animation may bend the part.
    std::shared_ptr<const Deformable> deformable{};
  };

  void add_node(int index, bool is_visible, const std::vector<glm::dmat4>& model_from_nodes) {
    const tinygltf::Model& model = document_.model();
    const tinygltf::Node& node = model.nodes[index];
    const Json light = extension(node.extensions, "KHR_lights_punctual");
    if (light.contains("light") && glm::dvec3(model_from_nodes[index][2]) != glm::dvec3(0)) {
      data_.lights.push_back(
          read_light(item(model.lights, light["light"], "light"), model_from_nodes[index]));
      within("light " + light["light"].dump(), [&] { validate(data_.lights.back()); });
      check_limit(data_.lights.size(), limits::active_lights, "lights");
      animation_rig_->lights.emplace_back(index, data_.lights.back().intensity);
      if (!is_visible) data_.lights.back().intensity = 0;
    }
    if (node.mesh < 0) return;

    item(model.meshes, node.mesh, "mesh");
    std::shared_ptr<const AnimationRig::Skin>& skin = skins_[node.skin];
    if (node.skin >= 0 && !skin)
      skin = std::make_shared<AnimationRig::Skin>(read_skin(model, node.skin, accessors_));
    const AnimationRig::Stance stance =
        AnimationRig::stance_of(index, skin.get(), model_from_nodes);
    const auto& pieces =
        pieces_of(node.mesh, index, animation_rig_->nodes[index].morph_weights, stance.joints);
    const auto instances = read_instances(node, accessors_);
    check_limit(data_.parts.size() + instances.size() * pieces.size(), limits::draws, "parts");
    for (const glm::dmat4& node_from_mesh : instances) {
      for (const auto& [part, deformable] : pieces) {
        data_.parts.push_back(
            {part.mesh, part.material, stance.model_from_node * node_from_mesh, is_visible});
        if (!animation_rig_->clips.empty())
          animation_rig_->limbs.push_back({index, node_from_mesh, skin, deformable});
      }
    }
  }

  const std::vector<Piece>& pieces_of(int index, int node, const std::vector<double>& weights,
                                      const std::vector<glm::dmat4>& joints) {
    const tinygltf::Model& model = document_.model();
    const std::vector<tinygltf::Primitive>& primitives = model.meshes[index].primitives;
    const bool is_animated = !animation_rig_->clips.empty();
    const bool morphs = is_animated && std::ranges::any_of(primitives, [](const auto& one) {
                          return !one.targets.empty();
                        });
    const auto [found, added] = pieces_.try_emplace(
        {index, node < 0 ? -1 : model.nodes[node].skin, morphs ? node : -1, weights});
    std::vector<Piece>& pieces = found->second;
    if (!added) return pieces;
    within(fmt::format("mesh {}", index), [&] {
      for (const tinygltf::Primitive& primitive : primitives) {
        if (!is_drawn(primitive)) continue;
        const MaterialReader::Entry& material = materials_.read(material_of(primitive, variant_));
        Piece& piece = pieces.emplace_back(Piece{{data_.meshes.size(), material.index}});
        if (has_splats(primitive)) {
          data_.meshes.push_back(read_splats(primitive, accessors_));
          continue;
        }
        Deformable read = primitives_.read(
            primitive, {morphs ? nullptr : &weights, !joints.empty()}, material.uv_sets);
        if (is_animated && !(read.targets.empty() && read.influences.empty()))
          piece.deformable = std::make_shared<Deformable>(read);
        Mesh mesh = std::move(read.mesh);
        data_.meshes.push_back(deformed(std::move(mesh), read, weights, joints));
      }
    });
    return pieces;
  }

  const Warn& warn_;
  ModelData data_;
  Document document_;
  std::optional<int> variant_;
  Accessors accessors_{document_};
  PrimitiveReader primitives_{accessors_};
  MaterialReader materials_{document_, data_, warn_};
  std::shared_ptr<AnimationRig> animation_rig_ = std::make_shared<AnimationRig>();
  std::map<int, std::shared_ptr<const AnimationRig::Skin>> skins_;
  /// The key is the mesh, the skin, the node if an animation may morph it, and the morph weights.
  std::map<std::tuple<int, int, int, std::vector<double>>, std::vector<Piece>> pieces_;
};

}  // namespace

ModelData import_gltf(const std::filesystem::path& path, const std::string& variant,
                      const Warn& warn) {
  try {
    return Importer(path, variant, warn).run();
  } catch (const Json::exception& error) {
    fail("invalid glTF: {}", describe(error));
  }
}

}  // namespace epipole
