#include "io/gltf/nodes.h"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "epipole/limits.h"

namespace epipole::gltf {
namespace {

// `rotation` is x, y, z, w. Real files have some that are not of unit length.
glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation,
                   const glm::dvec3& scale) {
  glm::dmat4 matrix =
      glm::mat4_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
  for (int k = 0; k < 3; ++k) matrix[k] *= scale[k];
  matrix[3] = {translation, 1};
  return matrix;
}

template <class Value>
Value property(const std::vector<double>& numbers, Value value, std::string_view name) {
  constexpr std::size_t count = sizeof(Value) / sizeof(double);
  if (numbers.empty()) return value;
  if (numbers.size() != count)
    fail("a node's {} has {} numbers, not {}", name, numbers.size(), count);
  std::copy_n(numbers.begin(), count, glm::value_ptr(value));
  return value;
}

glm::dmat4 parent_from_node(const tinygltf::Node& node) {
  const glm::dmat4 matrix =
      property(node.matrix,
               compose(property(node.translation, glm::dvec3(0), "translation"),
                       property(node.rotation, glm::dvec4(0, 0, 0, 1), "rotation"),
                       property(node.scale, glm::dvec3(1), "scale")),
               "matrix");
  if (glm::length(glm::transpose(matrix)[3] - glm::dvec4(0, 0, 0, 1)) > 1e-4) {
    fail("a node's matrix is not affine");
  }
  return glm::dmat4x3(matrix);
}

// The roots and all below them, parents first.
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

Hierarchy read_hierarchy(const tinygltf::Model& model) {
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

  Hierarchy hierarchy{std::vector<glm::dmat4>(count), descend(model, roots)};
  if (std::ssize(hierarchy.shown) != count) fail("some nodes are their own ancestors");
  for (const int node : hierarchy.shown) {
    const glm::dmat4 local = parent_from_node(model.nodes[node]);
    hierarchy.model_from_node[node] =
        parents[node] < 0 ? local : hierarchy.model_from_node[parents[node]] * local;
  }
  if (!model.scenes.empty()) {
    hierarchy.shown =
        descend(model, item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes);
  }
  return hierarchy;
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

std::vector<glm::dmat4> read_joints(const tinygltf::Skin& skin, const Hierarchy& hierarchy,
                                    Accessors& accessors) {
  std::vector<glm::dmat4> joints;
  joints.reserve(skin.joints.size());
  for (const int node : skin.joints)
    joints.push_back(item(hierarchy.model_from_node, node, "node"));
  if (skin.inverseBindMatrices < 0) return joints;
  const Values& inverses = accessors.values(skin.inverseBindMatrices);
  if (inverses.width != 16 || inverses.count() < joints.size()) {
    fail("a skin lacks an inverse bind matrix for some joints");
  }
  for (std::size_t i = 0; i < joints.size(); ++i) {
    joints[i] *= glm::dmat4(glm::make_mat4(&inverses.numbers[16 * i]));
  }
  return joints;
}

}  // namespace epipole::gltf
