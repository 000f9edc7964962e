#pragma once

#include "scene/coplanar/overlaps.h"

namespace epipole {

/// Parts the faces that lie in one another, so that every view of every renderer shows the same
/// one. A twin becomes one-sided. A facet that lies on another gets a one-sided copy just off each
/// side that shows. These go in new draws, after the frame's own.
class CoplanarFaces {
 public:
  /// A small scene is searched again whenever it changes, and a larger one only when the draws'
  /// counts of triangles do. Until then, what was found follows its draws as they move or bend.
  Frame apply(Frame frame);

 private:
  /// Holds the facets of one draw, and what was last made of them.
  struct Parted {
    std::size_t draw = 0;
    std::vector<Facet> facets{};
    /// This matrix turns the facets' lifts into the mesh's units.
    glm::dmat3 linear{1};
    std::shared_ptr<const Mesh> source{};
    bool is_two_sided = false;
    /// The draw keeps `rest`, which is null if nothing is left of it.
    std::shared_ptr<const Mesh> rest{};
    std::shared_ptr<const Mesh> copies{};
    std::shared_ptr<const Surface> one_sided{};
  };

  void search(const std::vector<Draw>& draws);
  static void make_meshes(const Draw& draw, Parted& parted);

  std::vector<std::size_t> triangle_counts_;
  /// These are the last frame's draws, if it was small.
  std::vector<Draw> small_scene_;
  std::vector<Parted> parted_;
};

}  // namespace epipole
