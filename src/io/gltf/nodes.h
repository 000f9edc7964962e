#pragma once

#include "io/gltf/accessors.h"
#include "scene/model/animation_rig.h"

namespace epipole::gltf {

/// Fills the animation rig's nodes and their order. Returns those of the default scene, parents
/// first. Throws Error unless the nodes form trees.
std::vector<int> read_hierarchy(const tinygltf::Model& model, AnimationRig& animation_rig);

/// Returns node-from-mesh for each instance of EXT_mesh_gpu_instancing, or else one identity.
std::vector<glm::dmat4> read_instances(const tinygltf::Node& node, Accessors& accessors);

AnimationRig::Skin read_skin(const tinygltf::Model& model, int index, Accessors& accessors);

}  // namespace epipole::gltf
