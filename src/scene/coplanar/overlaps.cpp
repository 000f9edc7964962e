#include "scene/coplanar/overlaps.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "base/disjoint_sets.h"
#include "scene/compare.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

constexpr std::size_t max_searched_draws = 4096;
// A draw with more triangles than this is taken for a scan.
constexpr std::size_t max_triangles_in_draw = 100'000;
constexpr std::size_t max_searched_triangles = 600'000;
// This bounds the pairs of triangles that are compared, and so the time.
constexpr std::size_t max_comparisons = 10'000'000;

// Holds one triangle in the world, about the scene's centre and in units of its diagonal.
struct Face {
  std::uint32_t draw;
  std::uint32_t triangle;
  std::array<glm::dvec3, 3> corners;
  // This is the unit normal of the front.
  glm::dvec3 normal;
  double area;
  // Floats may have moved a corner by this much.
  double rounding;
};

// Returns whether a draw looks the same everywhere, so that it may overlap its like unseen.
bool is_plain(const Draw& draw) {
  return draw.mesh->colours.empty() && draw.surface->textures == Surface{}.textures &&
         !is_see_through(draw.surface->material);
}

bool look_alike(const Draw& a, const Draw& b) {
  return is_plain(a) && is_plain(b) && same_value(a.surface, b.surface);
}

// Planes that are nearly the same get the same key, whichever way they face, unless a border of the
// grid of keys runs between them. `offset` moves those borders. A normal has `steps` from 0 to 1.
std::uint64_t plane_key(const Face& face, double offset, double steps) {
  const bool flips = glm::dot(face.normal, glm::dvec3(0.8017, 0.5345, 0.2673 + offset)) < 0;
  const glm::dvec3 normal = flips ? -face.normal : face.normal;
  const glm::u64vec4 cell(glm::dvec4(normal, 4 * glm::dot(normal, face.corners[0])) * steps +
                          (2048 + offset));
  return cell.x << 48U | cell.y << 32U | cell.z << 16U | cell.w;
}

// Returns whether an edge of `a` has all of `b` outside it, or within `margin` of it.
bool is_parted_by_edge(const Face& a, const Face& b, double margin) {
  for (std::size_t k = 0; k < 3; ++k) {
    glm::dvec3 inwards =
        glm::normalize(glm::cross(a.normal, a.corners[(k + 1) % 3] - a.corners[k]));
    if (glm::dot(inwards, a.corners[(k + 2) % 3] - a.corners[k]) < 0) inwards = -inwards;
    if (std::ranges::all_of(b.corners, [&](const glm::dvec3& corner) {
          return glm::dot(inwards, corner - a.corners[k]) < margin;
        }))
      return true;
  }
  return false;
}

// Returns how far two faces may be apart if they lie in one another, and otherwise nothing.
std::optional<double> gap_between(const Face& one, const Face& other) {
  const Face& large = one.area < other.area ? other : one;
  const Face& small = one.area < other.area ? one : other;
  glm::dvec3 heights;
  for (int k = 0; k < 3; ++k)
    heights[k] = glm::dot(large.normal, small.corners[k] - large.corners[0]);
  const auto [lowest, highest] = std::minmax({heights.x, heights.y, heights.z});
  const double gap = std::max(-lowest, highest);
  const double rounding = large.rounding + small.rounding;
  // Faces that cross at a very flat angle were meant to be level, and have lost digits in a file.
  const double tolerance =
      std::max({std::min(1e-4 * std::sqrt(large.area), 2e-5), rounding,
                lowest < 0 && highest > 0 ? std::min(3e-3 * std::sqrt(small.area), 2e-4) : 0});
  const double margin = std::max(rounding, 1e-3 * std::sqrt(small.area));
  if (gap > tolerance || is_parted_by_edge(large, small, margin) ||
      is_parted_by_edge(small, large, margin))
    return std::nullopt;
  return gap + rounding;
}

// Holds the state of one call to find_overlaps().
class OverlapFinder {
 public:
  OverlapFinder(const std::vector<Draw>& draws, const std::vector<std::size_t>& searched,
                std::size_t count)
      : draws_(draws), facets_(count) {
    Box bounds;
    for (const std::size_t i : searched)
      bounds.add(bounds_of(*draws[i].mesh).transformed(draws[i].world_from_mesh));
    diagonal_ = glm::length(bounds.size());
    faces_.reserve(count);
    for (const std::size_t i : searched) add_faces(static_cast<std::uint32_t>(i), bounds.centre());
  }

  std::vector<Facet> run() {
    search(0.37, 256);
    // In a small scene, further grids find what the borders of the first one parted.
    if (faces_.size() < 50'000) search(0.81, 256);
    if (faces_.size() < 5'000) search(0.59, 32);
    return pairs_.empty() ? std::vector<Facet>() : stacked_facets();
  }

 private:
  // Holds a facet while its place in the stack is found.
  struct Layer {
    Facet facet{};
    double area = 0;
    Box box{};
    glm::dvec3 normal{0};
    // Each layer below comes with the gap to it.
    std::vector<std::pair<const Layer*, double>> below{};
  };

  void add_faces(std::uint32_t index, const glm::dvec3& centre) {
    const Draw& draw = draws_[index];
    const double sign = glm::determinant(glm::dmat3(draw.world_from_mesh)) < 0 ? -1 : 1;
    const Box own = bounds_of(*draw.mesh).transformed(glm::dmat3(draw.world_from_mesh));
    const double rounding = 0x1p-24 * glm::length(glm::max(-own.low, own.high)) / diagonal_;
    for (std::uint32_t i = 0; i < draw.mesh->indices.size() / 3; ++i) {
      std::array<glm::dvec3, 3> corners{};
      for (std::size_t k = 0; k < 3; ++k)
        corners[k] =
            (transform_point(draw.world_from_mesh, corner_at(*draw.mesh, std::size_t{3} * i + k)) -
             centre) /
            diagonal_;
      const glm::dvec3 across = area_vector(corners[0], corners[1], corners[2]);
      if (const double area = glm::length(across) / 2; area > 1e-16)
        faces_.push_back({index, i, corners, across * (sign / (2 * area)), area, rounding});
    }
  }

  void search(double offset, double steps) {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> keys(faces_.size());
    for (std::uint32_t i = 0; i < keys.size(); ++i)
      keys[i] = {plane_key(faces_[i], offset, steps), i};
    std::ranges::sort(keys);
    std::vector<std::uint32_t> plane;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      plane.push_back(keys[i].second);
      if (i + 1 < keys.size() && keys[i + 1].first == keys[i].first) continue;
      if (plane.size() > 1) {
        join_neighbours(plane);
        compare(plane);
      }
      plane.clear();
    }
  }

  // Joins the faces of one plane that share a vertex and face the same way.
  void join_neighbours(std::span<const std::uint32_t> plane) {
    corners_.clear();
    for (const std::uint32_t i : plane) {
      const Face& face = faces_[i];
      const std::uint64_t side = glm::dot(face.normal, faces_[plane[0]].normal) > 0 ? 1 : 0;
      for (std::size_t k = 0; k < 3; ++k) {
        const std::uint32_t vertex =
            draws_[face.draw].mesh->indices[std::size_t{3} * face.triangle + k];
        corners_.emplace_back(side << 63U | std::uint64_t{face.draw} << 32U | vertex, i);
      }
    }
    std::ranges::sort(corners_);
    for (std::size_t i = 1; i < corners_.size(); ++i) {
      if (corners_[i].first == corners_[i - 1].first)
        facets_.join(corners_[i].second, corners_[i - 1].second);
    }
  }

  [[nodiscard]] bool can_fight(const Face& a, const Face& b) const {
    const Draw& one = draws_[a.draw];
    const Draw& other = draws_[b.draw];
    // Equal corners give equal depths, and the later face then shows by itself.
    if (a.corners == b.corners && glm::dot(a.normal, b.normal) > 0 &&
        !is_see_through(one.surface->material) && !is_see_through(other.surface->material))
      return false;
    return (glm::dot(a.normal, b.normal) > 0 || one.surface->material.two_sided ||
            other.surface->material.two_sided) &&
           !look_alike(one, other);
  }

  // Sweeps along a direction within the plane, and notes the faces of different facets that
  // overlap.
  void compare(std::span<const std::uint32_t> plane) {
    const Face& first = faces_[plane[0]];
    if (std::ranges::all_of(
            plane, [&](std::uint32_t i) { return facets_.root(i) == facets_.root(plane[0]); }) ||
        std::ranges::all_of(plane, [&](std::uint32_t i) {
          return look_alike(draws_[faces_[i].draw], draws_[first.draw]);
        }))
      return;
    const glm::dmat3 into_plane = glm::transpose(axes_facing(first.normal, {0, 1, 0}));
    std::vector<std::pair<Box, std::uint32_t>> boxes;
    for (const std::uint32_t i : plane) {
      Box& box = boxes.emplace_back(Box{}, i).first;
      for (const glm::dvec3& corner : faces_[i].corners) box.add(into_plane * corner);
    }
    std::ranges::stable_sort(boxes, {}, [](const auto& entry) { return entry.first.low.x; });
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const auto& [box, a] = boxes[i];
      for (std::size_t j = i + 1; j < boxes.size() && boxes[j].first.low.x < box.high.x; ++j) {
        if (++comparisons_ > max_comparisons) return;
        const auto& [other, b] = boxes[j];
        if (other.low.y >= box.high.y || other.high.y <= box.low.y) continue;
        const std::pair<std::uint32_t, std::uint32_t> pair =
            std::minmax({facets_.root(a), facets_.root(b)});
        if (pair.first == pair.second || !can_fight(faces_[a], faces_[b])) continue;
        if (const auto gap = gap_between(faces_[a], faces_[b]))
          pairs_[pair] = std::max(pairs_[pair], *gap);
      }
    }
  }

  // Returns the facets that are in any pair, by the numbers of their first faces.
  std::map<std::uint32_t, Layer> paired_layers() {
    std::map<std::uint32_t, Layer> layers;
    for (const auto& [pair, gap] : pairs_) {
      layers.try_emplace(facets_.root(pair.first));
      layers.try_emplace(facets_.root(pair.second));
    }
    for (std::size_t i = 0; i < faces_.size(); ++i) {
      const auto found = layers.find(facets_.root(i));
      if (found == layers.end()) continue;
      Layer& layer = found->second;
      layer.facet.draw = faces_[i].draw;
      layer.facet.triangles.push_back(faces_[i].triangle);
      layer.area += faces_[i].area;
      layer.normal = faces_[i].normal;
      for (const glm::dvec3& corner : faces_[i].corners) layer.box.add(corner);
    }
    return layers;
  }

  static bool are_twins(const Layer& a, const Layer& b) {
    const double slack = 0.01 * glm::length(a.box.size());
    return glm::dot(a.normal, b.normal) < 0 && std::abs(a.area - b.area) < 0.02 * a.area &&
           glm::distance(a.box.low, b.box.low) < slack &&
           glm::distance(a.box.high, b.box.high) < slack;
  }

  std::vector<Facet> stacked_facets() {
    std::map<std::uint32_t, Layer> layers = paired_layers();
    // A higher rank lies on top. Areas count as equal unless they differ by some percent.
    const auto rank = [&](std::uint32_t first) {
      const Layer& layer = layers.at(first);
      return std::tuple(is_see_through(draws_[layer.facet.draw].surface->material),
                        std::floor(0.37 - 16 * std::log2(layer.area)), first);
    };
    for (const auto& [pair, gap] : pairs_) {
      const auto [low, high] =
          std::minmax({facets_.root(pair.first), facets_.root(pair.second)},
                      [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
      if (low == high) continue;
      if (are_twins(layers[low], layers[high])) {
        layers[low].facet.is_twin = layers[high].facet.is_twin = true;
      } else {
        layers[high].below.emplace_back(&layers[low], gap);
      }
    }
    std::vector<std::uint32_t> order;
    order.reserve(layers.size());
    for (const auto& [first, layer] : layers) order.push_back(first);
    std::ranges::sort(order, {}, rank);
    std::vector<Facet> facets;
    for (const std::uint32_t first : order) {
      Layer& layer = layers[first];
      // The step is far below a pixel, unless the facet itself fills the picture many times.
      const double step = std::min(5e-4 * glm::length(layer.box.size()), 1e-4);
      for (const auto& [below, gap] : layer.below) {
        // A power of two stays the same while things move a little.
        const double lift = std::ldexp(1, std::ilogb((step + 4 * gap) * diagonal_));
        layer.facet.lift = std::max(layer.facet.lift, below->facet.lift + lift);
      }
      if (layer.facet.is_twin || layer.facet.lift > 0) facets.push_back(layer.facet);
    }
    return facets;
  }

  const std::vector<Draw>& draws_;
  double diagonal_ = 1;
  std::vector<Face> faces_;
  DisjointSets facets_;
  // Each pair names a face of each of two facets that overlap, and maps to their widest gap.
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> pairs_;
  std::size_t comparisons_ = 0;
  // This is scratch memory for join_neighbours().
  std::vector<std::pair<std::uint64_t, std::uint32_t>> corners_;
};

}  // namespace

bool is_see_through(const Material& material) {
  return material.alpha_mode == AlphaMode::blend || material.transmission > 0;
}

std::vector<Facet> find_overlaps(const std::vector<Draw>& draws) {
  if (draws.size() > max_searched_draws) return {};
  std::vector<std::size_t> searched;
  std::size_t count = 0;
  for (std::size_t i = 0; i < draws.size(); ++i) {
    const std::size_t own = count_of(Primitive::triangles, *draws[i].mesh);
    if (own == 0 || own > max_triangles_in_draw) continue;
    searched.push_back(i);
    count += own;
  }
  if (count > max_searched_triangles || std::ranges::all_of(searched, [&](std::size_t i) {
        return look_alike(draws[i], draws[searched[0]]);
      }))
    return {};
  return OverlapFinder(draws, searched, count).run();
}

}  // namespace epipole
