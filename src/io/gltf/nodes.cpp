#include "io/gltf/nodes.h"

#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "epipole/limits.h"

namespace epipole::gltf {
namespace {

template <class Value>
Value property(const std::vector<double>& numbers, Value value, std::string_view name) {
  constexpr std::size_t count = sizeof(Value) / sizeof(double);
  if (numbers.empty()) return value;
  if (numbers.size() != count)
    fail("a node's {} has {} numbers, not {}", name, numbers.size(), count);
  std::copy_n(numbers.begin(), count, glm::value_ptr(value));
  return value;
}

AnimationRig::Node read_node(const tinygltf::Model& model, const tinygltf::Node& source,
                             int parent) {
  AnimationRig::Node node{
      parent,
      property(source.translation, glm::dvec3(0), "translation"),
      property(source.rotation, glm::dvec4(0, 0, 0, 1), "rotation"),
      property(source.scale, glm::dvec3(1), "scale"),
      {},
      source.weights,
      extension(source.extensions, "KHR_node_visibility").value("visible", true)};
  if (node.morph_weights.empty() && source.mesh >= 0 && source.mesh < std::ssize(model.meshes))
    node.morph_weights = model.meshes[source.mesh].weights;
  if (source.matrix.empty()) return node;
  const glm::dmat4 matrix = property(source.matrix, glm::dmat4(1), "matrix");
  if (glm::length(glm::transpose(matrix)[3] - glm::dvec4(0, 0, 0, 1)) > 1e-4) {
    fail("a node's matrix is not affine");
  }
  node.matrix = glm::dmat4x3(matrix);
  return node;
}

// Returns the roots and all nodes below them, parents first.
std::vector<int> descend(const tinygltf::Model& model, const std::vector<int>& roots) {
  std::vector<int> order;
  std::vector<char> seen(model.nodes.size());
  const auto visit = [&](int node) {
    item(model.nodes, node, "node");
    if (std::exchange(seen[node], 1) == 0) order.push_back(node);
  };
  for (const int root : roots) visit(root);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is walked.
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (const int child : model.nodes[order[i]].children) visit(child);
  }
  return order;
}

}  // namespace

std::vector<int> read_hierarchy(const tinygltf::Model& model, AnimationRig& animation_rig) {
  const int count = static_cast<int>(model.nodes.size());
  std::vector<int> parents(count, -1);
  for (int node = 0; node < count; ++node) {
    for (const int child : model.nodes[node].children) {
      item(model.nodes, child, "node");
      if (std::exchange(parents[child], node) >= 0) fail("node {} has two parents", child);
    }
  }
  std::vector<int> roots;
  for (int node = 0; node < count; ++node) {
    if (parents[node] < 0) roots.push_back(node);
  }

  animation_rig.order = descend(model, roots);
  if (std::ssize(animation_rig.order) != count) fail("some nodes are their own ancestors");
  for (int node = 0; node < count; ++node)
    animation_rig.nodes.push_back(read_node(model, model.nodes[node], parents[node]));
  if (model.scenes.empty()) return animation_rig.order;
  return descend(model, item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes);
}

std::vector<glm::dmat4> read_instances(const tinygltf::Node& node, Accessors& accessors) {
  const Json attributes =
      extension(node.extensions, "EXT_mesh_gpu_instancing").value("attributes", Json::object());
  if (attributes.empty()) return {glm::dmat4(1)};
  const std::size_t count = accessors.values(attributes.front()).count();
  check_limit(count, limits::draws, "instances");
  const auto column = [&](const char* name, int width) {
    return attributes.contains(name) ? &accessors.values(attributes[name], count, width, name)
                                     : nullptr;
  };
  const Values* const translations = column("TRANSLATION", 3);
  const Values* const rotations = column("ROTATION", 4);
  const Values* const scales = column("SCALE", 3);
  std::vector<glm::dmat4> instances(count);
  for (std::size_t i = 0; i < count; ++i) {
    instances[i] = compose(translations != nullptr ? translations->at(i) : glm::vec4(0),
                           rotations != nullptr ? rotations->at(i) : glm::vec4(0, 0, 0, 1),
                           scales != nullptr ? scales->at(i) : glm::vec4(1));
  }
  return instances;
}

AnimationRig::Skin read_skin(const tinygltf::Model& model, int index, Accessors& accessors) {
  const tinygltf::Skin& source = item(model.skins, index, "skin");
  for (const int node : source.joints) item(model.nodes, node, "node");
  AnimationRig::Skin skin{source.joints, std::vector(source.joints.size(), glm::dmat4(1))};
  if (source.inverseBindMatrices < 0) return skin;
  const Values& inverses = accessors.values(source.inverseBindMatrices);
  if (inverses.width != 16 || inverses.count() < skin.joints.size()) {
    fail("a skin lacks an inverse bind matrix for some joints");
  }
  for (std::size_t i = 0; i < skin.joints.size(); ++i)
    skin.inverse_binds[i] = glm::make_mat4(&inverses.numbers[16 * i]);
  return skin;
}

}  // namespace epipole::gltf
