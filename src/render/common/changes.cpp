#include "render/common/changes.h"

#include <algorithm>
#include <bitset>
#include <utility>

#include "render/common/shadow_changes.h"
#include "scene/compare.h"
#include "scene/geometry/bounds.h"
#include "scene/geometry/geometry.h"

namespace epipole {
namespace {

// With more boxes than this, finding each row's pixels takes longer than drawing them all.
constexpr std::size_t max_dirty_boxes = 4096;

bool same_but_for_draws(Style a, Style b) {
  // What is left to the GPU cannot be compared texel by texel.
  if (a.shadow && b.shadow && b.shadow->depths && a.shadow->focal_plane == b.shadow->focal_plane)
    a.shadow = b.shadow;
  const GroundShadow* const one = a.backdrop.ground.get();
  const GroundShadow* const other = b.backdrop.ground.get();
  if (one != nullptr && other != nullptr && !other->texels.empty() &&
      one->centre == other->centre && one->half_size == other->half_size)
    a.backdrop.ground = b.backdrop.ground;
  a.draws.clear();
  b.draws.clear();
  return a == b;
}

bool has_one_plane(const Rig& rig) {
  return !rig.lines.empty() && std::ranges::all_of(rig.lines, [&](const ViewLine& line) {
    return line.focal_plane == rig.lines[0].focal_plane;
  });
}

// Points may show outside their box, as none is drawn smaller than a pixel.
bool has_points(const std::vector<Draw>& draws, std::size_t index) {
  return index < draws.size() && is_drawn_as_balls(*draws[index].mesh);
}

// Cuts a box into `count` pieces across its longest side, and returns one of them.
Box piece(Box box, int index, int count) {
  if (box.empty()) return box;
  const glm::dvec3 size = box.size();
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
  box.low[axis] += size[axis] * index / count;
  box.high[axis] -= size[axis] * (count - 1 - index) / count;
  return box;
}

// Collects the parallax boxes of the changes that some view sees, and says when they are too many.
class DirtyBoxes {
 public:
  DirtyBoxes(const Rig& rig, int samples)
      : focal_plane_(rig.lines[0].focal_plane),
        inset_(glm::dvec2(focal_plane_.aspect, 1) / glm::dvec2(rig.view_size * samples), 0),
        cull_volume_(cull_volume_of(rig.lines, 0, rig.view_size, {})) {}

  // Adds a box that is given in focal-plane coordinates.
  void add(const Box& box) {
    const ParallaxBox dirty_box = parallax_box_of(box, focal_plane_);
    if (!may_overlap(dirty_box, cull_volume_.frame, cull_volume_.spread)) return;
    endless_ |= !is_finite(dirty_box.size() * 1e100);
    const glm::dvec3 inset = glm::min(inset_, dirty_box.size() / 2.001);
    list_.push_back({dirty_box.low + inset, dirty_box.high - inset});
    const Rect cells =
        pixels_of(dirty_box, focal_plane_, cull_volume_.spread.high / 2.0, {side, side});
    for (int y = cells.low.y; y < cells.high.y; ++y) {
      for (int x = cells.low.x; x < cells.high.x; ++x) covered_.set(y * side + x);
    }
  }

  // Adds the old and the new box of a draw. If they touch, they make one dirty box.
  void add_both(Box before, const Box& after) {
    const bool touch = glm::all(
        glm::lessThanEqual(glm::max(before.low, after.low), glm::min(before.high, after.high)));
    if (touch) {
      before.add(after);
    } else {
      add(after);
    }
    add(before);
  }

  [[nodiscard]] bool too_many() const {
    return endless_ || list_.size() > max_dirty_boxes || covered_.count() > covered_.size() * 3 / 4;
  }
  std::vector<ParallaxBox> take() { return std::move(list_); }

 private:
  FocalPlane focal_plane_;
  // A pixel has no samples this close to its edges, so dirty boxes may shrink by as much.
  glm::dvec3 inset_;
  CullVolume cull_volume_;
  bool endless_ = false;
  std::vector<ParallaxBox> list_;
  // This coarse picture of one view estimates how much of it is dirty.
  static constexpr int side = 128;
  std::bitset<std::size_t{side} * side> covered_;
};

// `scene` bounds what may receive the shadows, in the world's coordinates.
void add_shadow_changes(const ShadowMap& before, const ShadowMap& after, const Box& scene,
                        const glm::dmat4& focal_from_world, DirtyBoxes& dirty_boxes) {
  const glm::dmat4 focal_from_light =
      focal_from_world * glm::inverse(after.focal_plane.focal_from_world());
  for (const Prism& prism : shadow_changes(before, after, scene)) {
    Box box;
    for (const glm::dvec3& corner : prism.corners)
      box.add(transform_point(focal_from_light, corner));
    const double margin = prism.margin * glm::length(focal_from_light[0]);
    dirty_boxes.add({box.low - margin, box.high + margin});
  }
}

}  // namespace

Box ChangeTracker::box_of(const std::vector<Draw>& draws, const glm::dmat4& target_from_world) {
  Box box;
  for (const Draw& draw : draws)
    box.add(
        bounds_.get(draw.mesh, bounds_of).transformed(target_from_world * draw.world_from_mesh));
  return box;
}

std::optional<std::vector<ParallaxBox>> ChangeTracker::compare(const Frame& frame, const Rig& rig,
                                                               const Style& style) {
  bounds_.sweep();
  const std::optional<Drawn> last = std::exchange(last_, std::nullopt);
  if (!last || last->rig != rig || !has_one_plane(rig) || !same_but_for_draws(last->style, style))
    return std::nullopt;
  const FocalPlane& focal_plane = rig.lines[0].focal_plane;
  const glm::dmat4 matrix = focal_plane.focal_from_world();
  if (focal_plane.perspective == 0 && nearness_offset_for(box_of(last->draws, matrix)) !=
                                          nearness_offset_for(box_of(frame.draws, matrix)))
    return std::nullopt;

  DirtyBoxes dirty_boxes(rig, style.samples);
  const std::vector<Draw>& before = last->draws;
  const std::vector<Draw>& after = frame.draws;
  for (std::size_t i = 0; i < std::max(before.size(), after.size()); ++i) {
    if (i < before.size() && i < after.size() && same_draw(before[i], after[i]) &&
        last->style.of_draw(i) == style.of_draw(i))
      continue;
    if (has_points(before, i) || has_points(after, i)) return std::nullopt;
    // A long, slanted object fills little of its box, so the boxes of its pieces fit it better.
    const int pieces = after.size() * 3 < max_dirty_boxes / 2 ? 3 : 1;
    for (int k = 0; k < pieces; ++k) {
      const auto piece_of = [&](const std::vector<Draw>& draws) {
        if (i >= draws.size()) return Box{};
        return piece(bounds_.get(draws[i].mesh, bounds_of), k, pieces)
            .transformed(matrix * draws[i].world_from_mesh);
      };
      dirty_boxes.add_both(piece_of(before), piece_of(after));
    }
    if (dirty_boxes.too_many()) return std::nullopt;
  }
  if (style.shadow != last->style.shadow) {
    if (frame.point_count() > 0) return std::nullopt;
    add_shadow_changes(*last->style.shadow, *style.shadow, box_of(after, glm::dmat4(1)), matrix,
                       dirty_boxes);
  }
  if (style.backdrop.ground != last->style.backdrop.ground) {
    for (const Box& box : ground_changes(*last->style.backdrop.ground, *style.backdrop.ground))
      dirty_boxes.add(box.transformed(matrix));
  }
  if (dirty_boxes.too_many()) return std::nullopt;
  return dirty_boxes.take();
}

void ChangeTracker::remember(std::vector<Draw> draws, const Rig& rig, const Style& style) {
  last_ = {std::move(draws), rig, style};
}

}  // namespace epipole
