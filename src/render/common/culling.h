#pragma once

#include "display/pixel_mask.h"
#include "epipole/resources.h"

namespace epipole::staging {

/// A range holds a mesh's triangles or vertices from `first` up to `end`.
struct Range {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// Lists what some wanted pixel may show of a mesh, in the mesh's own order.
struct MeshPart {
  std::vector<Range> triangles;
  /// These ranges hold all corners of the triangles.
  std::vector<Range> vertices;
};

/// Culls parts of a mesh, by nested boxes around its triangles in their given order.
class BoxTree {
 public:
  explicit BoxTree(const Mesh& mesh);

  /// Fills `part` with what may be seen. Returns false, and leaves `part` alone, if that is
  /// everything.
  [[nodiscard]] bool cull(const glm::dmat4& focal_from_mesh, const FocalPlane& focal_plane,
                          const CullVolume& cull_volume, MeshPart& part) const;

 private:
  struct Search;
  void descend(Search& search, std::size_t level, std::size_t node, std::size_t first_box) const;

  std::uint32_t triangle_count_;
  std::uint32_t vertex_count_;
  /// The levels run from the leaves up to one root.
  std::vector<std::vector<Box>> levels_;
  /// This lists the blocks of vertices that each leaf uses, one leaf after another.
  std::vector<std::uint32_t> blocks_;
  std::vector<std::size_t> first_block_;
};

enum class Seen : std::uint8_t { not_at_all, partly, wholly };

/// Tests a box against the cull volume. `wholly` says only that a closer look would cull little.
Seen look_at(const ParallaxBox& parallax_box, const CullVolume& cull_volume);

}  // namespace epipole::staging
