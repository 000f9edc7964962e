#include "scene/marks.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "base/parallel.h"
#include "scene/bounds.h"
#include "scene/normals.h"
#include "scene/outliers.h"

namespace epipole {
namespace {

constexpr std::size_t nearest_count = 16;
// The largest usual radius of points, as a part of their diagonal.
constexpr double largest_point_share = 0.012;

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

double diagonal_of(const std::vector<glm::vec3>& points) {
  return glm::length(inlier_bounds(points).size());
}

// The squares of the distances to the nearest others, in units of `unit`, from the least up.
std::array<float, nearest_count> nearest_to(glm::vec3 probe, const std::vector<glm::vec3>& points,
                                            std::size_t stride, float unit) {
  std::array<float, nearest_count> nearest{};
  nearest.fill(1);
  const float scale = 1 / unit;
  for (std::size_t i = 0; i < points.size(); i += stride) {
    const glm::vec3 offset = (points[i] - probe) * scale;
    const float square = glm::dot(offset, offset);
    if (square >= nearest.back() || square == 0) continue;
    nearest.back() = square;
    std::rotate(std::ranges::upper_bound(nearest.begin(), nearest.end() - 1, square),
                nearest.end() - 1, nearest.end());
  }
  return nearest;
}

bool is_sound_line(const Mesh& mesh, std::size_t first) {
  const glm::vec3 from = corner_at(mesh, first);
  const glm::vec3 to = corner_at(mesh, first + 1);
  return is_finite(from) && is_finite(to) && from != to;
}

// Side by side, lines of that length in all would cover about a tenth of the picture.
double usual_line_radius(double diagonal, double length) {
  return diagonal * std::min(0.003, 0.02 * diagonal / length);
}

// With no early way out, so that it runs on whole vectors.
template <class Value>
bool all_finite(const std::vector<Value>& values) {
  const std::span numbers(reinterpret_cast<const float*>(values.data()),
                          values.size() * Value::length());
  unsigned wrong = 0;
  for (const float number : numbers) wrong |= std::isfinite(number) ? 0U : 1U;
  return wrong == 0;
}

std::size_t repair_points(Mesh& mesh) {
  const std::size_t given = corner_count(mesh);
  if (!mesh.indices.empty() || !all_finite(mesh.positions)) {
    std::vector<std::uint32_t> kept = std::exchange(mesh.indices, {});
    if (kept.empty()) {
      kept.resize(given);
      std::iota(kept.begin(), kept.end(), 0);
    }
    std::erase_if(kept, [&](std::uint32_t i) { return !is_finite(mesh.positions[i]); });
    const auto gather = [&]<class Value>(std::vector<Value>& values) {
      std::vector<Value> picked(values.empty() ? 0 : kept.size());
      for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = values[kept[i]];
      values = std::move(picked);
    };
    gather(mesh.positions);
    gather(mesh.normals);
    gather(mesh.colours);
    gather(mesh.radii);
  }
  if (!mesh.radii.empty()) mesh.radius = std::ranges::max(mesh.radii);
  if (mesh.radius == 0 && !mesh.positions.empty()) {
    mesh.radii.clear();
    mesh.radius = usual_point_radius(mesh.positions);
  }
  return given - mesh.positions.size();
}

std::size_t repair_lines(Mesh& mesh) {
  const std::size_t given = corner_count(mesh);
  std::vector<std::uint32_t> kept;
  for (std::uint32_t i = 0; i < given; i += 2) {
    if (!is_sound_line(mesh, i)) continue;
    for (const std::uint32_t k : {i, i + 1})
      kept.push_back(mesh.indices.empty() ? k : mesh.indices[k]);
  }
  mesh.indices = std::move(kept);
  mesh.normals.clear();
  if (mesh.indices.empty()) {
    mesh.positions.clear();
    return given / 2;
  }
  // No line uses them, and they would spoil the bounds.
  std::ranges::replace_if(
      mesh.positions, [](glm::vec3 p) { return !is_finite(p); },
      glm::vec3(mesh.positions[mesh.indices[0]]));
  if (mesh.radius == 0) {
    mesh.radius = static_cast<float>(std::clamp(
        usual_line_radius(diagonal_of(mesh.positions), length_of_lines(mesh)), 1e-30, 1e30));
  }
  return (given - mesh.indices.size()) / 2;
}

}  // namespace

float usual_point_radius(const std::vector<glm::vec3>& points) {
  const double diagonal = std::min(diagonal_of(points), 1e30);
  if (diagonal < 1e-30) return 1;
  const std::size_t probes = std::min<std::size_t>(points.size(), 64);
  // Odd, so that it does not keep to one column of a grid.
  const std::size_t stride = points.size() / 1'000'000 | 1U;
  std::vector<double> spacings(probes);
  std::vector<double> growths(probes);
  parallel_for(probes, [&](std::size_t i) {
    const double place = std::fmod(0.618034 * static_cast<double>(i + 1), 1.0);
    const auto nearest =
        nearest_to(points[static_cast<std::size_t>(place * static_cast<double>(points.size()))],
                   points, stride, static_cast<float>(diagonal));
    spacings[i] = std::sqrt(nearest[3]);
    growths[i] = nearest[15] / nearest[3];
  });
  // Four times the neighbours lie within 2 times the distance on a surface, and 1.6 times in a
  // volume.
  const double dimension = std::log(16.0) / std::log(std::max(median(growths), 2.0));
  const double spacing =
      median(spacings) / std::pow(static_cast<double>(stride), 1 / std::clamp(dimension, 2.0, 3.0));
  const double share = glm::mix(0.75, 0.2, glm::smoothstep(2.4, 2.8, dimension));
  return static_cast<float>(diagonal * std::min(share * spacing, largest_point_share));
}

double length_of_lines(const Mesh& mesh, const glm::dmat3& linear) {
  double length = 0;
  for (std::size_t i = 0; i < 2 * count_of(Primitive::lines, mesh); i += 2) {
    if (is_sound_line(mesh, i))
      length += glm::length(linear *
                            (glm::dvec3(corner_at(mesh, i + 1)) - glm::dvec3(corner_at(mesh, i))));
  }
  return length;
}

void size_marks(ModelData& data) {
  const auto is_marks = [](const Mesh& mesh) { return mesh.primitive != Primitive::triangles; };
  if (data.parts.size() < 2 || std::ranges::none_of(data.meshes, is_marks)) return;
  std::vector<std::pair<Box, double>> extents;
  extents.reserve(data.meshes.size());
  for (const Mesh& mesh : data.meshes)
    extents.emplace_back(inlier_bounds(mesh.positions), length_of_lines(mesh));
  Box whole;
  double length = 0;
  for (const ModelData::Part& part : data.parts) {
    const auto& [box, own_length] = extents[part.mesh];
    whole.add(box.transformed(part.model_from_mesh));
    length += own_length * radius_scale(part.model_from_mesh);
  }
  const double diagonal = glm::length(whole.size());
  for (const ModelData::Part& part : data.parts) {
    Mesh& mesh = data.meshes[part.mesh];
    const Box& box = extents[part.mesh].first;
    const bool is_lone = mesh.primitive == Primitive::points && box.low == box.high;
    if (!is_lone && mesh.primitive != Primitive::lines) continue;
    const double radius =
        (is_lone ? largest_point_share * diagonal : usual_line_radius(diagonal, length)) /
        radius_scale(part.model_from_mesh);
    // A mesh that stands several times suits its largest.
    if (radius > 1e-30 && radius < (mesh.radius > 0 ? mesh.radius : 1e30))
      mesh.radius = static_cast<float>(radius);
  }
}

bool has_sound_mark(const Mesh& mesh) {
  for (std::size_t i = 0; i < corner_count(mesh); i += corners_of(mesh.primitive)) {
    if (mesh.primitive == Primitive::lines ? is_sound_line(mesh, i) : is_finite(corner_at(mesh, i)))
      return true;
  }
  return false;
}

std::size_t repair_marks(Mesh& mesh) {
  mesh.uvs = {};
  mesh.tangents = {};
  const std::size_t dropped =
      mesh.primitive == Primitive::points ? repair_points(mesh) : repair_lines(mesh);
  if (mesh.positions.empty()) mesh = Mesh{};
  normalise(mesh.normals);
  if (std::ranges::all_of(mesh.normals, [](glm::vec3 n) { return n == glm::vec3(0); }))
    mesh.normals = {};
  std::ranges::replace(mesh.normals, glm::vec3(0), glm::vec3(0, 1, 0));
  if (!all_finite(mesh.colours)) {
    std::ranges::replace_if(
        mesh.colours, [](glm::vec4 c) { return !is_finite(c); }, glm::vec4(0));
  }
  return dropped;
}

}  // namespace epipole
