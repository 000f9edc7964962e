#pragma once

#include "io/gltf/accessors.h"

namespace epipole::gltf {

struct Hierarchy {
  /// For every node, in or out of the scene.
  std::vector<glm::dmat4> model_from_node;
  /// The nodes of the default scene, parents first.
  std::vector<int> shown;
};

/// Throws Error unless the nodes form trees.
Hierarchy read_hierarchy(const tinygltf::Model& model);

/// Node-from-mesh for each instance of EXT_mesh_gpu_instancing, or else one identity.
std::vector<glm::dmat4> read_instances(const tinygltf::Node& node, Accessors& accessors);

/// From the bind pose to the model, for each joint.
std::vector<glm::dmat4> read_joints(const tinygltf::Skin& skin, const Hierarchy& hierarchy,
                                    Accessors& accessors);

}  // namespace epipole::gltf
