#pragma once

#include <span>

#include "epipole/resources.h"
#include "io/gltf/accessors.h"

namespace epipole::gltf {

/// How a node deforms its mesh when no animation plays.
struct Pose {
  std::vector<double> morph_weights;
  /// From the bind pose to the model, for each joint. Empty without a skin.
  std::vector<glm::dmat4> joints;
};

/// Turns primitives into meshes.
class PrimitiveReader {
 public:
  explicit PrimitiveReader(Accessors& accessors) : accessors_(accessors) {}

  /// `uv_sets` are the numbers of the TEXCOORD attributes that become the mesh's two sets.
  Mesh read(const tinygltf::Primitive& primitive, const Pose& pose, std::span<const int> uv_sets);

 private:
  using Attributes = std::map<std::string, int>;

  /// Renumbers the indices and fills used_, since primitives may share one large vertex buffer.
  void keep_used_vertices(std::vector<std::uint32_t>& indices);
  /// The attribute at the used vertices; empty if there is none.
  template <class Value>
  std::vector<Value> gather(const Attributes& attributes, const std::string& name, int least_width);
  void morph(const tinygltf::Primitive& primitive, const Pose& pose, Mesh& mesh);
  void skin(const tinygltf::Primitive& primitive, const Pose& pose, Mesh& mesh);

  Accessors& accessors_;
  std::size_t vertex_count_ = 0;
  std::vector<std::uint32_t> used_;
  /// One more than each vertex's place in used_. All 0 between primitives.
  std::vector<std::uint32_t> places_;
  std::size_t triangles_ = 0;
};

bool has_triangles(const tinygltf::Primitive& primitive);

}  // namespace epipole::gltf
