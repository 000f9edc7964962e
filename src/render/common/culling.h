#pragma once

#include "display/pixel_mask.h"
#include "epipole/resources.h"

namespace epipole::staging {

/// Some of a mesh's triangles or vertices: those from `first` up to `end`.
struct Range {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// What some wanted pixel may show of a mesh, in the mesh's own order.
struct MeshPart {
  std::vector<Range> triangles;
  /// They hold all corners of those triangles.
  std::vector<Range> vertices;
};

/// Nested boxes around a mesh's triangles, as they come.
class BoxTree {
 public:
  explicit BoxTree(const Mesh& mesh);

  /// Returns false, and leaves `part` alone, if nothing can be left out.
  [[nodiscard]] bool cull(const glm::dmat4& focal_from_mesh, const FocalPlane& focal_plane,
                          const CullVolume& cull_volume, MeshPart& part) const;

 private:
  struct Search;
  void descend(Search& search, std::size_t level, std::size_t node, std::size_t first_box) const;

  std::uint32_t triangle_count_;
  std::uint32_t vertex_count_;
  /// From the leaves up to one root.
  std::vector<std::vector<Box>> levels_;
  /// The blocks of vertices that each leaf uses, end to end.
  std::vector<std::uint32_t> blocks_;
  std::vector<std::size_t> first_block_;
};

enum class Seen : std::uint8_t { not_at_all, partly, wholly };

/// `wholly` says only that looking closer would leave out little.
Seen look_at(const ParallaxBox& parallax_box, const CullVolume& cull_volume);

}  // namespace epipole::staging
