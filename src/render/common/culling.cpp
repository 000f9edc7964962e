#include "render/common/culling.h"

#include <algorithm>
#include <utility>

namespace epipole::staging {
namespace {

constexpr std::uint32_t leaf_triangles = 32;
constexpr std::uint32_t block_vertices = 16;
constexpr std::size_t children = 8;

void append(std::vector<Range>& ranges, Range range) {
  if (!ranges.empty() && ranges.back().end == range.first) {
    ranges.back().end = range.end;
  } else {
    ranges.push_back(range);
  }
}

bool covers(const ParallaxBox& outer, const ParallaxBox& inner) {
  return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.high.x >= inner.high.x &&
         outer.high.y >= inner.high.y;
}

}  // namespace

Seen look_at(const ParallaxBox& parallax_box, const CullVolume& cull_volume) {
  if (!may_overlap(parallax_box, cull_volume.frame, cull_volume.spread)) return Seen::not_at_all;
  if (!cull_volume.dirty_boxes)
    return covers(cull_volume.frame, parallax_box) ? Seen::wholly : Seen::partly;
  Seen seen = Seen::not_at_all;
  for (const ParallaxBox& dirty_box : *cull_volume.dirty_boxes) {
    if (!may_overlap(parallax_box, dirty_box, cull_volume.spread)) continue;
    if (covers(dirty_box, parallax_box)) return Seen::wholly;
    seen = Seen::partly;
  }
  return seen;
}

BoxTree::BoxTree(const Mesh& mesh)
    : triangle_count_(static_cast<std::uint32_t>(mesh.indices.size() / 3)),
      vertex_count_(static_cast<std::uint32_t>(mesh.positions.size())),
      levels_(1),
      first_block_{0} {
  std::vector<std::size_t> last_user(vertex_count_ / block_vertices + 1, 0);
  for (std::size_t first = 0; first < triangle_count_; first += leaf_triangles) {
    Box& box = levels_[0].emplace_back();
    const std::size_t count = std::min<std::size_t>(leaf_triangles, triangle_count_ - first);
    for (const std::uint32_t corner : std::span(mesh.indices).subspan(3 * first, 3 * count)) {
      box.add(mesh.positions[corner]);
      const std::uint32_t block = corner / block_vertices;
      if (std::exchange(last_user[block], first + 1) != first + 1) blocks_.push_back(block);
    }
    first_block_.push_back(blocks_.size());
  }
  while (levels_.back().size() > 1) {
    std::vector<Box> parents((levels_.back().size() + children - 1) / children);
    for (std::size_t i = 0; i < levels_.back().size(); ++i)
      parents[i / children].add(levels_.back()[i]);
    levels_.push_back(std::move(parents));
  }
}

/// Holds the state of one call to cull().
struct BoxTree::Search {
  const glm::dmat4& focal_from_mesh;
  const FocalPlane& focal_plane;
  const CullVolume& cull_volume;
  /// This is a stack of the dirty boxes that each node on the way down may overlap.
  std::vector<const ParallaxBox*> dirty_boxes{};
  std::vector<Range> leaves{};
};

void BoxTree::descend(Search& search, std::size_t level, std::size_t node,
                      std::size_t first_box) const {
  const CullVolume& cull_volume = search.cull_volume;
  const ParallaxBox parallax_box =
      parallax_box_of(levels_[level][node].transformed(search.focal_from_mesh), search.focal_plane);
  if (!may_overlap(parallax_box, cull_volume.frame, cull_volume.spread)) return;
  const std::size_t end_box = search.dirty_boxes.size();
  for (std::size_t i = first_box; i < end_box; ++i) {
    if (may_overlap(parallax_box, *search.dirty_boxes[i], cull_volume.spread))
      search.dirty_boxes.push_back(search.dirty_boxes[i]);
  }
  if (cull_volume.dirty_boxes && search.dirty_boxes.size() == end_box) return;

  // Trying the leaves of a box that only grazes the frame's edge costs more than it saves.
  const glm::dvec3 rim = parallax_box.size() * (level == 1 ? 0.25 : 0);
  if (level == 0 ||
      (!cull_volume.dirty_boxes &&
       covers(cull_volume.frame, {parallax_box.low + rim, parallax_box.high - rim}))) {
    std::size_t leaves = 1;
    for (std::size_t i = 0; i < level; ++i) leaves *= children;
    append(search.leaves,
           {static_cast<std::uint32_t>(node * leaves),
            static_cast<std::uint32_t>(std::min((node + 1) * leaves, levels_[0].size()))});
  } else {
    const std::size_t end = std::min((node + 1) * children, levels_[level - 1].size());
    for (std::size_t child = node * children; child < end; ++child)
      descend(search, level - 1, child, end_box);
  }
  search.dirty_boxes.resize(end_box);
}

bool BoxTree::cull(const glm::dmat4& focal_from_mesh, const FocalPlane& focal_plane,
                   const CullVolume& cull_volume, MeshPart& part) const {
  Search search{focal_from_mesh, focal_plane, cull_volume};
  if (cull_volume.dirty_boxes) {
    for (const ParallaxBox& dirty_box : *cull_volume.dirty_boxes)
      search.dirty_boxes.push_back(&dirty_box);
  }
  descend(search, levels_.size() - 1, 0, 0);

  if (search.leaves.size() == 1 &&
      search.leaves[0].end - search.leaves[0].first == levels_[0].size())
    return false;
  part = {};
  std::vector<std::uint8_t> used(vertex_count_ / block_vertices + 1, 0);
  for (const Range leaves : search.leaves) {
    part.triangles.push_back(
        {leaves.first * leaf_triangles, std::min(leaves.end * leaf_triangles, triangle_count_)});
    for (std::size_t i = first_block_[leaves.first]; i < first_block_[leaves.end]; ++i)
      used[blocks_[i]] = 1;
  }
  for (std::uint32_t block = 0; block < used.size(); ++block) {
    if (used[block] == 0) continue;
    append(part.vertices,
           {block * block_vertices, std::min((block + 1) * block_vertices, vertex_count_)});
  }
  return true;
}

}  // namespace epipole::staging
