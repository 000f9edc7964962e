#include "scene/mesh_repair.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>

#include "base/geometry.h"
#include "base/parallel.h"
#include "scene/fans.h"
#include "scene/marks.h"
#include "scene/primitives.h"

namespace epipole {
namespace {

using Indices = std::vector<std::uint32_t>;
constexpr std::uint32_t unused = ~0U;

void renumber(Mesh& mesh, const Indices& new_from_old, std::size_t count) {
  for_each_attribute(mesh, [&](auto& values) {
    std::decay_t<decltype(values)> moved(count);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (new_from_old[i] != unused) moved[new_from_old[i]] = values[i];
    }
    values = std::move(moved);
  });
  for (std::uint32_t& index : mesh.indices) index = new_from_old[index];
}

glm::dvec3 area_at(const Mesh& mesh, std::size_t first_corner) {
  return area_vector(corner_at(mesh, first_corner), corner_at(mesh, first_corner + 1),
                     corner_at(mesh, first_corner + 2));
}

std::size_t drop_bad_triangles(Mesh& mesh) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    if (!is_sound(mesh, i)) continue;
    for (std::size_t k = 0; k < 3; ++k) mesh.indices[kept++] = mesh.indices[i + k];
  }
  const std::size_t dropped = (mesh.indices.size() - kept) / 3;
  mesh.indices.resize(kept);
  return dropped;
}

void drop_unused_vertices(Mesh& mesh) {
  Indices new_from_old(mesh.positions.size());
  const std::size_t count = meshopt_optimizeVertexFetchRemap(
      new_from_old.data(), mesh.indices.data(), mesh.indices.size(), mesh.positions.size());
  renumber(mesh, new_from_old, count);
}

// Weighting by angle makes the result independent of how faces were cut into triangles.
float corner_angle(const Mesh& mesh, std::uint32_t corner) {
  const std::uint32_t first = corner - corner % 3;
  const auto position = [&](std::uint32_t step) {
    return glm::dvec3(mesh.positions[mesh.indices[first + (corner + step) % 3]]);
  };
  const glm::dvec3 a = position(1) - position(0);
  const glm::dvec3 b = position(2) - position(0);
  const double cosine = glm::dot(a, b) / std::sqrt(glm::dot(a, a) * glm::dot(b, b));
  return std::max(std::acos(std::clamp(static_cast<float>(cosine), -1.0F, 1.0F)), 1e-4F);
}

std::vector<glm::vec3> corner_normals(const Mesh& mesh) {
  std::vector<glm::vec3> faces(mesh.indices.size() / 3);
  parallel_rows(static_cast<int>(faces.size()),
                [&](int i) { faces[i] = glm::normalize(area_at(mesh, std::size_t{3} * i)); });
  const float half_cosine = std::cos(glm::radians(mesh.crease_angle / 2)) + 1e-4F;
  const float least_cosine = std::cos(glm::radians(mesh.crease_angle)) - 1e-6F;
  // Larger fans are sampled, since each of their corners is compared with all others.
  constexpr std::size_t most_neighbours = 64;

  std::vector<glm::vec3> normals(mesh.indices.size());
  const Fans fans(mesh, Places(mesh));
  parallel_rows(static_cast<int>(fans.size()), [&](int i) {
    const auto fan = fans[i];
    std::array<glm::vec4, most_neighbours> neighbours;
    std::size_t count = 0;
    for (std::size_t k = 0; k < fan.size(); k += 1 + fan.size() / most_neighbours) {
      neighbours[count++] = {faces[fan[k] / 3], corner_angle(mesh, fan[k])};
    }
    const auto mean_around = [&](const glm::vec3& own, float cosine) {
      glm::vec3 sum{0};
      for (const glm::vec4& other : std::span(neighbours).first(count)) {
        if (glm::dot(own, glm::vec3(other)) >= cosine) sum += glm::vec3(other) * other.w;
      }
      return (glm::dot(sum, sum) > 1e-12F ? glm::normalize(sum) : own) + 0.0F;
    };
    // Within half the angle of their mean, no two faces make a crease.
    const glm::vec3 mean = mean_around(glm::vec3(0), 0);
    const bool is_smooth = std::ranges::all_of(
        fan, [&](std::uint32_t corner) { return glm::dot(faces[corner / 3], mean) > half_cosine; });
    for (const std::uint32_t corner : fan)
      normals[corner] = is_smooth ? mean : mean_around(faces[corner / 3], least_cosine);
  });
  return normals;
}

// Gives each vertex whose normal is zero its corners' normal, with a copy of the vertex for each
// further one.
void make_missing_normals(Mesh& mesh) {
  std::vector<glm::vec3> wanted = corner_normals(mesh);
  for (std::size_t corner = 0; corner < wanted.size() && !mesh.normals.empty(); ++corner) {
    if (const glm::vec3 given = mesh.normals[mesh.indices[corner]]; given != glm::vec3(0))
      wanted[corner] = given;
  }
  mesh.normals.resize(mesh.positions.size(), glm::vec3(0));
  bool copied = false;
  for (std::size_t corner = 0; corner < wanted.size(); ++corner) {
    std::uint32_t& index = mesh.indices[corner];
    if (mesh.normals[index] != glm::vec3(0) && mesh.normals[index] != wanted[corner]) {
      for_each_attribute(mesh, [&](auto& values) { values.push_back(values[index]); });
      index = static_cast<std::uint32_t>(mesh.positions.size() - 1);
      copied = true;
    }
    mesh.normals[index] = wanted[corner];
  }
  if (copied) weld(mesh);
}

}  // namespace

bool is_sound(const Mesh& mesh, std::size_t first_corner) {
  const glm::dvec3 area = area_at(mesh, first_corner);
  return is_finite(area) && area != glm::dvec3(0);
}

bool has_placeholder_normals(const Mesh& mesh) {
  if (mesh.normals.empty() ||
      std::ranges::adjacent_find(mesh.normals, std::not_equal_to{}) != mesh.normals.end())
    return false;
  std::optional<glm::dvec3> first;
  for (std::size_t i = 0; i < corner_count(mesh); i += 3) {
    if (!is_sound(mesh, i)) continue;
    const glm::dvec3 facing = glm::normalize(area_at(mesh, i));
    if (!first) first = facing;
    if (std::abs(glm::dot(facing, *first)) < std::cos(glm::radians(10.0))) return true;
  }
  return false;
}

bool has_sound_primitive(const Mesh& mesh) {
  if (mesh.primitive != Primitive::triangles) return has_sound_mark(mesh);
  for (std::size_t i = 0; i < corner_count(mesh); i += 3) {
    if (is_sound(mesh, i)) return true;
  }
  return false;
}

void weld(Mesh& mesh) {
  if (mesh.indices.empty()) return;
  std::vector<meshopt_Stream> streams;
  for_each_attribute(mesh, [&](auto& values) {
    streams.push_back({values.data(), sizeof(values[0]), sizeof(values[0])});
  });
  Indices new_from_old(mesh.positions.size());
  const std::size_t count = meshopt_generateVertexRemapMulti(
      new_from_old.data(), mesh.indices.data(), mesh.indices.size(), mesh.positions.size(),
      streams.data(), streams.size());
  renumber(mesh, new_from_old, count);
}

std::size_t repair(Mesh& mesh) {
  if (mesh.primitive != Primitive::triangles) return repair_marks(mesh);
  if (mesh.indices.empty()) {
    mesh.indices.resize(mesh.positions.size());
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    weld(mesh);
  }
  const std::size_t dropped = drop_bad_triangles(mesh);
  if (mesh.indices.empty()) {
    mesh = Mesh{};
    return dropped;
  }
  drop_unused_vertices(mesh);
  normalise(mesh.normals);
  if (mesh.normals.empty() || std::ranges::count(mesh.normals, glm::vec3(0)) > 0)
    make_missing_normals(mesh);
  for_each_attribute(mesh, [](auto& values) {
    for (auto& value : values) {
      if (!is_finite(value)) value = {};
    }
  });
  return dropped;
}

}  // namespace epipole
