#include "scene/geometry/normals.h"

#include <algorithm>
#include <optional>

#include "base/parallel.h"
#include "scene/geometry/fans.h"
#include "scene/geometry/mesh_repair.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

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
  const float min_cosine = std::cos(glm::radians(mesh.crease_angle)) - 1e-6F;
  // Larger fans are sampled, since each of their corners is compared with all others.
  constexpr std::size_t max_neighbours = 64;

  std::vector<glm::vec3> normals(mesh.indices.size());
  const Fans fans(mesh, Places(mesh));
  parallel_rows(static_cast<int>(fans.size()), [&](int i) {
    const auto fan = fans[i];
    std::array<glm::vec4, max_neighbours> neighbours;
    std::size_t count = 0;
    for (std::size_t k = 0; k < fan.size(); k += 1 + fan.size() / max_neighbours) {
      neighbours[count++] = {faces[fan[k] / 3], corner_angle(mesh, fan[k])};
    }
    const auto mean_around = [&](const glm::vec3& own, float cosine) {
      glm::vec3 sum{0};
      for (const glm::vec4& other : std::span(neighbours).first(count)) {
        if (glm::dot(own, glm::vec3(other)) >= cosine) sum += glm::vec3(other) * other.w;
      }
      return (glm::dot(sum, sum) > 1e-12F ? glm::normalize(sum) : own) + 0.0F;
    };
    // If all faces lie within half the crease angle of their mean, no two of them make a crease.
    const glm::vec3 mean = mean_around(glm::vec3(0), 0);
    const bool is_smooth = std::ranges::all_of(
        fan, [&](std::uint32_t corner) { return glm::dot(faces[corner / 3], mean) > half_cosine; });
    for (const std::uint32_t corner : fan)
      normals[corner] = is_smooth ? mean : mean_around(faces[corner / 3], min_cosine);
  });
  return normals;
}

// Normalises the mesh's normals, and returns whether any are missing.
bool lacks_normals(Mesh& mesh) {
  normalise(mesh.normals);
  return mesh.normals.empty() || std::ranges::count(mesh.normals, glm::vec3(0)) > 0;
}

// Gives each vertex with no normal the one that its corners want, and copies the vertex where they
// disagree. A corner that wants zero is skipped.
void fill_normals(Mesh& mesh, std::span<const glm::vec3> wanted) {
  mesh.normals.resize(mesh.positions.size(), glm::vec3(0));
  std::vector<bool> is_given(mesh.normals.size());
  for (std::size_t i = 0; i < is_given.size(); ++i) is_given[i] = mesh.normals[i] != glm::vec3(0);
  bool copied = false;
  for (std::size_t corner = 0; corner < wanted.size(); ++corner) {
    std::uint32_t& index = mesh.indices[corner];
    if (is_given[index] || wanted[corner] == glm::vec3(0)) continue;
    if (mesh.normals[index] != glm::vec3(0) && mesh.normals[index] != wanted[corner]) {
      for_each_attribute(mesh, [&](auto& values) { values.push_back(values[index]); });
      index = static_cast<std::uint32_t>(mesh.positions.size() - 1);
      copied = true;
    }
    mesh.normals[index] = wanted[corner];
  }
  if (copied) weld(mesh);
}

// Calls visit(first corner) for each triangle that is not degenerate.
template <class Visit>
void for_each_sound(const Mesh& mesh, Visit visit) {
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    if (is_sound(mesh, i)) visit(i);
  }
}

}  // namespace

void normalise(std::vector<glm::vec3>& normals) {
  for (glm::vec3& normal : normals) {
    // Unit normals stay as they are, so that a mesh is the same after a trip over the network.
    if (std::abs(glm::dot(normal, normal) - 1) < 1e-6F) continue;
    const glm::dvec3 unit = glm::normalize(glm::dvec3(normal));
    normal = is_finite(unit) ? glm::vec3(unit) : glm::vec3(0);
  }
}

void complete_normals(Mesh& mesh) {
  if (lacks_normals(mesh)) fill_normals(mesh, corner_normals(mesh));
}

void complete_normals_together(std::span<Mesh* const> meshes) {
  std::vector<Mesh*> lacking;
  for (Mesh* mesh : meshes) {
    if (lacks_normals(*mesh)) lacking.push_back(mesh);
  }
  if (lacking.empty()) return;
  Mesh joined{.crease_angle = lacking[0]->crease_angle};
  for (const Mesh* mesh : lacking) {
    const auto first = static_cast<std::uint32_t>(joined.positions.size());
    joined.positions.insert(joined.positions.end(), mesh->positions.begin(), mesh->positions.end());
    for_each_sound(*mesh, [&](std::size_t i) {
      for (std::size_t k = 0; k < 3; ++k) joined.indices.push_back(first + mesh->indices[i + k]);
    });
  }
  if (joined.indices.empty()) return;
  const std::vector<glm::vec3> all = corner_normals(joined);
  auto next = all.begin();
  for (Mesh* mesh : lacking) {
    std::vector<glm::vec3> own(mesh->indices.size(), glm::vec3(0));
    for_each_sound(*mesh, [&](std::size_t i) {
      for (std::size_t k = 0; k < 3; ++k) own[i + k] = *next++;
    });
    fill_normals(*mesh, own);
  }
}

bool share_a_placeholder_normal(std::span<Mesh* const> meshes) {
  for (const Mesh* mesh : meshes) {
    if (mesh->normals.empty() || std::ranges::any_of(mesh->normals, [&](const glm::vec3& normal) {
          return normal != meshes[0]->normals[0];
        }))
      return false;
  }
  std::optional<glm::dvec3> first;
  bool is_bent = false;
  for (const Mesh* mesh : meshes) {
    for_each_sound(*mesh, [&](std::size_t i) {
      const glm::dvec3 facing = glm::normalize(area_at(*mesh, i));
      if (!first) first = facing;
      is_bent |= std::abs(glm::dot(facing, *first)) < std::cos(glm::radians(10.0));
    });
  }
  return is_bent;
}

}  // namespace epipole
