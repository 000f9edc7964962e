#include "scene/geometry/outliers.h"

#include <algorithm>

#include "scene/geometry/bounds.h"
#include "scene/geometry/media.h"
#include "scene/geometry/sky_box.h"

namespace epipole {
namespace {

constexpr std::size_t sample_size = 2000;
// Among fewer points than this, none can be told to be unusual.
constexpr std::size_t min_population = 20;
constexpr std::size_t min_scan_points = 10'000;

using Visit = std::function<void(const glm::dvec3&)>;

using ForEach = std::function<void(const Visit&)>;

/// Gives access to a set of points, and to a small sample of them.
struct Population {
  std::size_t count = 0;
  Box bounds{};
  std::vector<glm::dvec3> sample{};
  ForEach for_each{};
  // Leaving the outliers out must shrink the bounds by this factor, and by more if they are many.
  double min_gain = 1.5;
};

// The stride is odd, so that the sample does not keep to one column of a grid.
std::size_t sample_stride(std::size_t count) { return count / sample_size | 1U; }

double diagonal(const Box& box) { return glm::length(box.size()); }

double longest_side(const Box& box) { return std::max({box.size().x, box.size().y, box.size().z}); }

Box widened(const Box& box, double margin) { return {box.low - margin, box.high + margin}; }

// Returns the distance along the axis on which the point is farthest, or 0 within the box.
double distance_to(const Box& box, const glm::dvec3& point) {
  const glm::dvec3 beyond = glm::max(box.low - point, point - box.high);
  return std::max({beyond.x, beyond.y, beyond.z, 0.0});
}

// A sensor that loses its fix may write one place again and again, such as 0, 0, 0. Those count as
// one.
void drop_commonest_repeat(std::vector<glm::dvec3>& sample) {
  // Any point that is repeated often enough to matter shows up among this many probes.
  constexpr std::size_t probes = 48;
  std::pair<std::ptrdiff_t, glm::dvec3> commonest{1, {}};
  for (std::size_t i = 0; i < sample.size(); i += 1 + sample.size() / probes) {
    if (const auto count = std::ranges::count(sample, sample[i]); count > commonest.first)
      commonest = {count, sample[i]};
  }
  if (commonest.first == 1) return;
  std::erase(sample, commonest.second);
  sample.push_back(commonest.second);
}

// Leaves out this share of the sample, and at least one point, at either end of each axis.
Box trimmed_bounds(std::vector<glm::dvec3>& sample, double share) {
  const auto skipped = std::max<std::ptrdiff_t>(1, std::lround(share * std::ssize(sample)) - 1);
  Box box;
  for (int k = 0; k < 3; ++k) {
    const auto value_at = [&](auto place) {
      std::ranges::nth_element(sample, place, {},
                               [k](const glm::dvec3& point) { return point[k]; });
      return (*place)[k];
    };
    box.low[k] = value_at(sample.begin() + skipped);
    box.high[k] = value_at(sample.end() - 1 - skipped);
  }
  return box;
}

// Finds the points outside the fence. The fence first grows around any tail that thins out
// gradually, as that belongs to the rest.
Outliers beyond_gap(const Box& fence, const ForEach& for_each) {
  Outliers found;
  std::vector<glm::dvec3> outside;
  for_each([&](const glm::dvec3& point) {
    fence.contains(point) ? found.bounds.add(point) : outside.push_back(point);
  });
  std::ranges::sort(outside, {},
                    [&](const glm::dvec3& point) { return distance_to(fence, point); });
  for (const glm::dvec3& point : outside) {
    if (distance_to(found.bounds, point) <= longest_side(found.bounds)) found.bounds.add(point);
  }
  found.fence = widened(found.bounds, longest_side(found.bounds) / 2);
  found.count = std::ranges::count_if(
      outside, [&](const glm::dvec3& point) { return !found.fence.contains(point); });
  return found;
}

std::optional<Outliers> outliers_of(Population& points) {
  if (points.sample.size() < min_population) return std::nullopt;
  std::optional<Outliers> result;
  // A wider cut finds more, as where outliers lie at several distances.
  for (const double share : {0.005, 0.06}) {
    const double before = diagonal(result ? result->bounds : points.bounds);
    const Box core = trimmed_bounds(points.sample, share);
    if (diagonal(core) == 0 || before <= points.min_gain * diagonal(core)) continue;
    const Box fence = widened(core, longest_side(core) / 2);
    // The sample alone mostly shows that there is too little to gain.
    const Outliers sampled =
        beyond_gap(fence, [&](const Visit& visit) { std::ranges::for_each(points.sample, visit); });
    if (before <= points.min_gain * diagonal(sampled.bounds)) continue;
    const Outliers found = beyond_gap(fence, points.for_each);
    // One point in a hundred needs a gain of 3 more, and one in twenty of 15.
    const double gain = points.min_gain + 300.0 * found.count / points.count;
    if (found.count > 0 && before > gain * diagonal(found.bounds)) result = found;
  }
  return result;
}

// A scan has noise at all distances, with no gap between that and its subject. So its outermost
// half percent is left out too, where that makes the rest a fifth larger.
std::optional<Outliers> fringe_of(Population& points, const Box& bounds) {
  constexpr double min_gain = 1.2;
  const Box core = trimmed_bounds(points.sample, 0.005);
  if (diagonal(core) == 0 || diagonal(bounds) <= min_gain * diagonal(core)) return std::nullopt;
  Outliers found{widened(core, 0.1 * diagonal(core))};
  points.for_each([&](const glm::dvec3& point) {
    found.fence.contains(point) ? found.bounds.add(point) : void(++found.count);
  });
  const bool is_worth_it = diagonal(bounds) > min_gain * diagonal(found.bounds);
  return is_worth_it && found.count > 0 ? std::optional(found) : std::nullopt;
}

// A floor or a sky has few vertices too, so surfaces count by their area. Gives the triangles and
// points that reach outside, or nothing if those would show in a picture of the whole frame.
std::optional<std::size_t> count_if_negligible(const Frame& frame, const Box& bounds,
                                               const Box& fence) {
  std::size_t count = 0;
  // The areas are summed by how many of a triangle's corners are outside.
  std::array<double, 4> areas{};
  for (const Draw& draw : frame.draws) {
    const Mesh& mesh = *draw.mesh;
    const std::size_t corners = corners_of(mesh.primitive);
    for (std::size_t first = 0; first < corner_count(mesh); first += corners) {
      std::array<glm::dvec3, 3> at{};
      std::size_t outside = 0;
      for (std::size_t k = 0; k < corners; ++k) {
        at[k] = transform_point(draw.world_from_mesh, corner_at(mesh, first + k));
        outside += fence.contains(at[k]) ? 0 : 1;
      }
      // Lines beside surfaces are axes or paths, which show however thin they are.
      if (outside > 0 && mesh.primitive == Primitive::lines) return std::nullopt;
      count += outside > 0 ? 1 : 0;
      if (corners == 3) areas[outside] += glm::length(area_vector(at[0], at[1], at[2])) / 2;
    }
  }
  const bool would_show = areas[1] + areas[2] + areas[3] > 1e-3 * std::pow(diagonal(bounds), 2);
  return would_show || areas[3] > 0.1 * areas[0] ? std::nullopt : std::optional(count);
}

}  // namespace

std::optional<Outliers> find_outliers(const Frame& frame, const Box& bounds) {
  // A medium's outline has already left out what is far from its subject.
  if (has_media(frame)) return std::nullopt;
  if (const auto sky = find_sky_box(frame)) {
    const double margin = 1e-6 * glm::length(sky->contents.size());
    return Outliers{{sky->contents.low - margin, sky->contents.high + margin}, sky->contents};
  }
  const bool has_surfaces = frame.triangle_count() > 0;
  const bool has_points = frame.point_count() > 0;
  // A graph's edges repeat its nodes.
  const auto counts = [&](const Draw& draw) {
    return has_surfaces || !has_points || draw.mesh->primitive == Primitive::points;
  };
  Population vertices{.bounds = bounds, .min_gain = has_surfaces ? 4 : 1.5};
  for (const Draw& draw : frame.draws)
    vertices.count += counts(draw) ? draw.mesh->positions.size() : 0;
  const auto for_each = [&](std::size_t stride, const Visit& visit) {
    std::size_t i = 0;
    for (const Draw& draw : frame.draws) {
      if (!counts(draw)) continue;
      const std::vector<glm::vec3>& positions = draw.mesh->positions;
      for (; i < positions.size(); i += stride)
        visit(transform_point(draw.world_from_mesh, positions[i]));
      i -= positions.size();
    }
  };
  for_each(sample_stride(vertices.count),
           [&](const glm::dvec3& point) { vertices.sample.push_back(point); });
  if (!has_surfaces) drop_commonest_repeat(vertices.sample);
  vertices.for_each = [&](const Visit& visit) { for_each(1, visit); };

  std::optional<Outliers> found = outliers_of(vertices);
  // Atoms and other points with radii of their own are not a scan's.
  if (!has_surfaces && frame.point_count() >= min_scan_points &&
      std::ranges::all_of(frame.draws, [](const Draw& draw) { return draw.mesh->radii.empty(); })) {
    if (auto fringe = fringe_of(vertices, found ? found->bounds : bounds)) return fringe;
  }
  if (!found || !has_surfaces) return found;
  const std::optional<std::size_t> count = count_if_negligible(frame, bounds, found->fence);
  if (!count) return std::nullopt;
  found->count = *count;
  return found;
}

Box inlier_bounds(const std::vector<glm::vec3>& points) {
  Population finite{points.size(), finite_bounds(points), {}, [&](const Visit& visit) {
                      for (const glm::vec3& point : points) {
                        if (is_finite(point)) visit(point);
                      }
                    }};
  for (std::size_t i = 0; i < points.size(); i += sample_stride(points.size())) {
    if (is_finite(points[i])) finite.sample.emplace_back(points[i]);
  }
  drop_commonest_repeat(finite.sample);
  const std::optional<Outliers> found = outliers_of(finite);
  return found ? found->bounds : finite.bounds;
}

std::optional<Outliers> find_outliers(const Series& values, glm::dvec2 range) {
  const auto for_each = [&](std::size_t stride, const Visit& visit) {
    for (std::size_t i = 0; i < values.count; i += stride) {
      if (const double value = values.at(i); std::isfinite(value)) visit({value, 0, 0});
    }
  };
  Population numbers{.count = values.count,
                     .bounds = {{range.x, 0, 0}, {range.y, 0, 0}},
                     .for_each = [&](const Visit& visit) { for_each(1, visit); },
                     .min_gain = 2};
  for_each(sample_stride(values.count),
           [&](const glm::dvec3& point) { numbers.sample.push_back(point); });
  const std::optional<Outliers> found = outliers_of(numbers);
  // Where most values are all but equal, as around a peak, the others are what there is to see.
  const bool is_spread =
      found && diagonal(trimmed_bounds(numbers.sample, 0.25)) > 0.01 * diagonal(found->bounds);
  return is_spread ? found : std::nullopt;
}

std::optional<double> find_no_data_mark(const Series& values, glm::dvec2 range) {
  constexpr std::array marks{-999.0,    -999.25,    -9999.0, -32'767.0, -32'768.0,
                             -99'999.0, -999'999.0, 9999.0,  99'999.0};
  for (const double end : {range.x, range.y}) {
    if (!(range.x <= range.y) || (std::abs(end) < 1e30 && std::ranges::count(marks, end) == 0))
      continue;
    // Real values, such as depths under the sea, would come near it too.
    bool is_alone = true;
    for (std::size_t i = 0; i < values.count && is_alone; ++i)
      is_alone = values.at(i) == end || !(values.at(i) / end > 0.5);
    if (is_alone) return end;
  }
  return std::nullopt;
}

}  // namespace epipole
