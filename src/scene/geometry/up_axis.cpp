#include "scene/geometry/up_axis.h"

#include <algorithm>
#include <array>

#include "base/geometry.h"
#include "scene/geometry/outliers.h"

namespace epipole {
namespace {

constexpr std::size_t surface_samples = 1U << 15U;
constexpr std::size_t max_corner_samples = 1U << 17U;

/// Holds points that stand for a shape. They count from `origin`, to keep their precision.
struct ShapeSample {
  glm::dvec3 origin{0};
  /// These are spread evenly over the area, or over a cloud's points.
  std::vector<glm::vec3> points{};
  /// Each point has a unit normal, unless the shape is a cloud.
  std::vector<glm::vec3> normals{};
  /// The corners of triangles find the tips of thin legs, which have almost no area.
  std::vector<glm::vec3> corners{};
  double area = 0;
  /// The bounds leave out strays.
  Box bounds{};
};

std::size_t triangles_in(const Mesh& mesh) {
  if (mesh.primitive != Primitive::triangles) return 0;
  return (mesh.indices.empty() ? mesh.positions.size() : mesh.indices.size()) / 3;
}

// Calls `visit` with each finite triangle that has an area: its first corner, its two edges from
// there, and that area.
template <class Visit>
void for_each_facet(const Shape& shape, const Visit& visit) {
  for (const Shape::Part& part : shape.parts) {
    const Mesh& mesh = *part.mesh;
    const glm::dmat3 linear(part.shape_from_mesh);
    const auto corner = [&](std::size_t i) {
      return glm::dvec3(mesh.positions[mesh.indices.empty() ? i : mesh.indices[i]]);
    };
    for (std::size_t i = 0, end = 3 * triangles_in(mesh); i < end; i += 3) {
      const glm::dvec3 first = corner(i);
      const glm::dvec3 u = linear * (corner(i + 1) - first);
      const glm::dvec3 v = linear * (corner(i + 2) - first);
      const double area = glm::length(glm::cross(u, v)) / 2;
      if (area > 0 && area < infinity)
        visit(transform_point(part.shape_from_mesh, first), u, v, area);
    }
  }
}

ShapeSample sample_surfaces(const Shape& shape, std::size_t triangles) {
  ShapeSample sample{.origin = shape.parts[0].shape_from_mesh[3]};
  for_each_facet(shape, [&](const glm::dvec3&, const glm::dvec3&, const glm::dvec3&, double area) {
    sample.area += area;
  });
  const std::size_t stride = 1 + 3 * triangles / max_corner_samples;
  std::size_t index = 0;
  double covered = 0;
  for_each_facet(shape,
                 [&](glm::dvec3 first, const glm::dvec3& u, const glm::dvec3& v, double area) {
                   first -= sample.origin;
                   if (index++ % stride == 0) {
                     for (const glm::dvec3& corner : {first, first + u, first + v})
                       sample.corners.emplace_back(corner);
                   }
                   covered += area / sample.area * surface_samples;
                   while (static_cast<double>(sample.points.size()) + 0.5 < covered) {
                     // Roberts's R2 sequence fills the unit square evenly, and is folded into the
                     // triangle.
                     glm::dvec2 at = glm::fract((static_cast<double>(sample.points.size()) + 0.5) *
                                                glm::dvec2(0.7548776662466927, 0.5698402909980532));
                     if (at.x + at.y > 1) at = 1.0 - at;
                     sample.points.emplace_back(first + at.x * u + at.y * v);
                     sample.normals.emplace_back(glm::cross(u, v) / (2 * area));
                   }
                 });
  return sample;
}

ShapeSample sample_clouds(const Shape& shape, std::size_t count) {
  ShapeSample sample;
  const std::size_t stride = 1 + count / surface_samples;
  for (const std::span<const glm::dvec3> cloud : shape.clouds) {
    for (std::size_t start = 0; start < cloud.size(); start += stride) {
      // A fixed place in each run could fall in step with a scanner's rows.
      const double place =
          glm::fract(static_cast<double>(sample.points.size()) * std::numbers::phi);
      const std::size_t i = start + static_cast<std::size_t>(place * static_cast<double>(stride));
      if (i >= cloud.size() || !is_finite(cloud[i])) continue;
      if (sample.points.empty()) sample.origin = cloud[i];
      sample.points.emplace_back(cloud[i] - sample.origin);
    }
  }
  return sample;
}

// Samples the triangles or the clouds, whichever are more.
ShapeSample sample_of(const Shape& shape) {
  std::size_t triangles = 0;
  std::size_t points = 0;
  for (const Shape::Part& part : shape.parts) triangles += triangles_in(*part.mesh);
  for (const std::span<const glm::dvec3> cloud : shape.clouds) points += cloud.size();
  ShapeSample sample =
      triangles > points ? sample_surfaces(shape, triangles) : sample_clouds(shape, points);
  if (sample.points.empty()) return sample;
  std::vector<glm::vec3> all = sample.points;
  all.insert(all.end(), sample.corners.begin(), sample.corners.end());
  sample.bounds = inlier_bounds(all);
  const auto is_stray = [&](const glm::vec3& point) {
    return !is_finite(point) || !sample.bounds.contains(point);
  };
  std::erase_if(sample.points, is_stray);
  std::erase_if(sample.corners, is_stray);
  return sample;
}

/// Measures a sample as it stands with one axis up. All measures but slenderness() run from 0 to 1.
class Stance {
 public:
  /// `up` is 1 for y and 2 for z. The sample must have points, and a size along every axis.
  Stance(const ShapeSample& sample, int up)
      : sample_(sample), up_(up), across_(3 - up), size_(sample.bounds.size()) {
    for (const glm::vec3& point : sample.points) {
      const glm::ivec3 cell = glm::min(
          glm::ivec3((glm::dvec3(point) - sample.bounds.low) / size_ * double{side}), side - 1);
      ++columns_[cell.x * side + cell[across_]][cell[up]];
    }
  }

  /// Compares the width of what lies within `tolerance` heights of the floor with that of the whole
  /// shape, in the direction where the ratio is smallest. A flat base, an open one and a set of
  /// feet all give a wide support.
  [[nodiscard]] double support(double tolerance) const {
    const double ceiling = sample_.bounds.low[up_] + tolerance * size_[up_];
    double narrowest = 1;
    constexpr int directions = 8;
    std::vector<glm::vec3> contacts;
    for (const std::vector<glm::vec3>* points : {&sample_.points, &sample_.corners}) {
      std::ranges::copy_if(*points, std::back_inserter(contacts),
                           [&](const glm::vec3& point) { return point[up_] <= ceiling; });
    }
    for (int k = 0; k < directions; ++k) {
      glm::dvec3 direction(std::cos(pi * k / directions), 0, 0);
      direction[across_] = std::sin(pi * k / directions);
      if (const double whole = width_of(sample_.points, direction); whole > 0)
        narrowest = std::min(narrowest, width_of(contacts, direction) / whole);
    }
    return std::sqrt(narrowest);
  }

  /// Returns the overlap of the shape with its mirror image in a level plane. Things mirror from
  /// left to right, and seldom from top to bottom.
  [[nodiscard]] double symmetry() const {
    double overlap = 0;
    for (const Column& column : columns_) {
      for (int k = 0; k < side; ++k) overlap += std::min(column[k], column[side - 1 - k]);
    }
    return overlap / static_cast<double>(sample_.points.size());
  }

  /// Returns the share of the area that is within 11 degrees of level, as seats, shelves and floors
  /// are.
  [[nodiscard]] double levelness() const {
    const auto is_level = [&](const glm::vec3& normal) { return std::abs(normal[up_]) > 0.98F; };
    return static_cast<double>(std::ranges::count_if(sample_.normals, is_level)) / surface_samples;
  }

  /// Returns the logarithm of height over width, limited to a factor of two either way. A figure
  /// or a cupboard has more support on its back, and yet stands.
  [[nodiscard]] double slenderness() const {
    return std::log(std::clamp(size_[up_] / std::sqrt(size_.x * size_[across_]), 0.5, 2.0));
  }

  /// Says how much the shape is like terrain: a low, open sheet that covers its bounds.
  [[nodiscard]] double likeness_to_terrain() const {
    const double relief = size_[up_] / std::min(size_.x, size_[across_]);
    const double lowness = std::clamp((0.6 - relief) / 0.4, 0.0, 1.0);
    if (sample_.normals.empty()) {
      const auto is_filled = [](const Column& column) { return column != Column{}; };
      const double cover =
          static_cast<double>(std::ranges::count_if(columns_, is_filled)) / (side * side);
      return lowness * cover * cover;
    }
    // The normals of a closed surface cancel, and those of a sheet add up to the area beneath it.
    double sum = 0;
    for (const glm::vec3& normal : sample_.normals) sum += normal[up_];
    const double opening = std::abs(sum) / surface_samples * sample_.area;
    return lowness * std::min(opening / (size_.x * size_[across_]), 1.0);
  }

  /// Modellers and slicers stand things on the plane through the origin. An origin at a corner
  /// of the bounds, as a map has, says nothing.
  [[nodiscard]] bool rests_on_zero() const {
    const glm::bvec3 starts_at_zero =
        glm::lessThan(glm::abs(sample_.origin + sample_.bounds.low), 0.005 * size_);
    return starts_at_zero[up_] && !starts_at_zero.x;
  }

 private:
  static constexpr int side = 12;
  using Column = std::array<int, side>;

  static double width_of(const std::vector<glm::vec3>& points, const glm::dvec3& direction) {
    double low = infinity;
    double high = -infinity;
    for (const glm::vec3& point : points) {
      const double along = glm::dot(glm::dvec3(point), direction);
      low = std::min(low, along);
      high = std::max(high, along);
    }
    return std::max(high - low, 0.0);
  }

  const ShapeSample& sample_;
  int up_;
  /// The level axis other than x.
  int across_;
  glm::dvec3 size_;
  /// These count the points in each cell of a grid over the bounds.
  std::array<Column, std::size_t{side} * side> columns_{};
};

// Returns true for one flat patch, or for several that face one way.
bool is_flat(const ShapeSample& sample) {
  const glm::dvec3 size = sample.bounds.size();
  const auto is_parallel = [&](const glm::vec3& normal) {
    return std::abs(glm::dot(normal, sample.normals[0])) > 0.99999F;
  };
  return std::min({size.x, size.y, size.z}) <= 1e-5 * glm::length(size) ||
         (!sample.normals.empty() && std::ranges::all_of(sample.normals, is_parallel));
}

// The weights are rounded from a logistic regression, on the models that
// docs/internals/testing.md names.
double score_of(const Stance& stance) {
  return 2.5 * stance.support(0.003) + 2.5 * stance.support(0.02) - 3.5 * stance.symmetry() +
         4 * stance.levelness() + 0.75 * stance.slenderness() + 7 * stance.likeness_to_terrain();
}

}  // namespace

UpEvidence weigh_up_axes(const Shape& shape) {
  const ShapeSample sample = sample_of(shape);
  // With fewer points, chance decides what touches the floor.
  constexpr std::size_t min_points = 500;
  if (sample.points.size() < min_points || is_flat(sample)) return {};
  const Stance y(sample, 1);
  const Stance z(sample, 2);
  // Counts in cells differ by chance, the more so the fewer points there are.
  const double symmetric = 1 - 9 / std::sqrt(static_cast<double>(sample.points.size()));
  const bool has_top = std::min(y.symmetry(), z.symmetry()) < symmetric;
  constexpr double origin_weight = 2;
  return {(has_top ? score_of(z) - score_of(y) : 0) + (z.rests_on_zero() ? origin_weight : 0) -
              (y.rests_on_zero() ? origin_weight : 0),
          has_top, z.slenderness() < std::log(0.6) && z.likeness_to_terrain() < 0.5};
}

}  // namespace epipole
