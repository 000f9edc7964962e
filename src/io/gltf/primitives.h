#pragma once

#include <span>

#include "io/gltf/accessors.h"
#include "scene/model/deformation.h"

namespace epipole::gltf {

/// Says which parts of a primitive's deformation are needed.
struct Bending {
  /// Only the morph targets that have a weight here are read. If this is null, all are.
  const std::vector<double>* morph_weights = nullptr;
  bool has_skin = false;
};

/// Turns primitives into meshes.
class PrimitiveReader {
 public:
  explicit PrimitiveReader(Accessors& accessors) : accessors_(accessors) {}

  /// `uv_sets` are the numbers of the TEXCOORD attributes that become the mesh's two sets.
  Deformable read(const tinygltf::Primitive& primitive, const Bending& bending,
                  std::span<const int> uv_sets);

 private:
  using Attributes = std::map<std::string, int>;

  /// Renumbers the indices and fills used_, since primitives may share one large vertex buffer.
  void keep_used_vertices(std::vector<std::uint32_t>& indices);
  /// Returns an attribute's values at the used vertices, or none if the primitive lacks it.
  template <class Value>
  std::vector<Value> gather(const Attributes& attributes, const std::string& name, int min_width);
  void read_bending(const tinygltf::Primitive& primitive, const Bending& bending,
                    Deformable& result);

  Accessors& accessors_;
  std::size_t vertex_count_ = 0;
  std::vector<std::uint32_t> used_;
  /// Each entry is one more than a vertex's place in used_. All are 0 between primitives.
  std::vector<std::uint32_t> places_;
  std::size_t triangles_ = 0;
  std::size_t offsets_ = 0;
};

/// Throws Error for an unknown mode.
bool is_drawn(const tinygltf::Primitive& primitive);

}  // namespace epipole::gltf
