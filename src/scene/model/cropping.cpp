#include "scene/model/cropping.h"

#include <numeric>
#include <span>

#include "base/fail.h"
#include "epipole/limits.h"
#include "scene/geometry/bounds.h"
#include "scene/geometry/geometry.h"
#include "scene/geometry/media.h"
#include "scene/validate.h"

namespace epipole {
namespace {

using Planes = std::vector<glm::vec4>;

std::vector<glm::dvec4> planes_for(const MediaOptions& options, const Box& box) {
  std::vector<glm::dvec4> planes;
  for (int i = 0; i < std::ssize(options.crop); ++i) {
    const int k = i / 2;
    glm::dvec4 plane(0, 0, 0, -std::lerp(box.low[k], box.high[k], options.crop[i]));
    plane[k] = 1;
    planes.emplace_back(i % 2 == 0 ? -plane : plane);
  }
  if (const std::vector<double>& clip = options.clip; !clip.empty()) {
    const glm::dvec3 normal = glm::normalize(glm::dvec3(clip[0], clip[1], clip[2]));
    const double beyond =
        glm::dot(glm::abs(normal), box.size()) * (clip.size() > 3 ? clip[3] - 0.5 : 0);
    planes.emplace_back(normal, -glm::dot(normal, box.centre()) - beyond);
  }
  return planes;
}

Box box_to_crop(const ModelData& data) {
  Box box;
  for (const ModelData::Part& part : data.parts) {
    const Mesh& mesh = data.meshes[part.mesh];
    if (mesh.voxels) {
      box.add(Box{glm::dvec3(0), mesh.voxels->grid->size - 1}.transformed(
          part.model_from_mesh * glm::dmat4(glm::dmat3(mesh.voxels->grid->axes))));
    } else {
      box.add(
          (mesh.splats ? finite_bounds(subject_of(*mesh.splats)) : finite_bounds(mesh.positions))
              .transformed(part.model_from_mesh));
    }
  }
  return box;
}

Mesh cropped_splats(const Splats& all, const Planes& planes) {
  Splats kept{.degree = all.degree, .is_anti_aliased = all.is_anti_aliased};
  const std::size_t stride = 3 * all.coefficient_count();
  for (std::size_t i = 0; i < all.items.size(); ++i) {
    if (!is_unclipped(planes, all.items[i].position)) continue;
    kept.items.push_back(all.items[i]);
    std::ranges::copy(std::span(all.harmonics).subspan(i * stride, stride),
                      std::back_inserter(kept.harmonics));
  }
  if (kept.items.empty()) return {};
  return {.primitive = Primitive::splats, .splats = std::make_shared<Splats>(std::move(kept))};
}

// Adds a vertex at `part` of the way between two others, and returns its index.
std::uint32_t add_vertex_between(std::uint32_t from, std::uint32_t to, float part, Mesh& mesh) {
  const auto add = [&](auto&... attributes) {
    ((attributes.empty() ? void()
                         : attributes.push_back(glm::mix(attributes[from], attributes[to], part))),
     ...);
  };
  add(mesh.positions, mesh.normals, mesh.uvs[0], mesh.uvs[1], mesh.tangents, mesh.colours,
      mesh.radii);
  return static_cast<std::uint32_t>(mesh.positions.size() - 1);
}

// Cuts points, lines or triangles by Sutherland and Hodgman's method.
void cut_primitives(const glm::vec4& plane, std::size_t corner_count, Mesh& mesh) {
  const std::vector<std::uint32_t> whole = std::exchange(mesh.indices, {});
  const auto height_of = [&](std::uint32_t i) {
    return glm::dot(plane, glm::vec4(mesh.positions[i], 1));
  };
  std::vector<std::uint32_t> kept;
  for (std::size_t first = 0; first + corner_count <= whole.size(); first += corner_count) {
    kept.clear();
    for (std::size_t k = 0; k < corner_count; ++k) {
      const std::uint32_t own = whole[first + k];
      if (height_of(own) <= 0) kept.push_back(own);
      // Neighbours make their shared edge's new vertex in the same way, so that they leave no
      // crack.
      const auto [a, b] = std::minmax(own, whole[first + (k + 1) % corner_count]);
      if (height_of(a) * height_of(b) < 0 && (corner_count == 3 || k == 0))
        kept.push_back(
            add_vertex_between(a, b, height_of(a) / (height_of(a) - height_of(b)), mesh));
    }
    for (std::size_t k = corner_count - 1; k < kept.size(); ++k) {
      if (corner_count > 1) mesh.indices.push_back(kept[0]);
      if (corner_count > 2) mesh.indices.push_back(kept[k - 1]);
      mesh.indices.push_back(kept[k]);
    }
  }
}

// The result has neither indices nor a medium if nothing is left.
Mesh cropped_mesh(Mesh mesh, const Planes& planes) {
  if (mesh.splats) return cropped_splats(*mesh.splats, planes);
  if (mesh.voxels) {
    auto voxels = std::make_shared<Voxels>(*mesh.voxels);
    voxels->clip_planes = planes;
    mesh.voxels = voxels;
    return mesh;
  }
  validate(mesh);
  if (mesh.indices.empty()) {
    mesh.indices.resize(mesh.positions.size());
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
  }
  for (const glm::vec4& plane : planes) cut_primitives(plane, geometry_of(mesh).corners, mesh);
  return mesh;
}

}  // namespace

void crop_model(ModelData& data, const MediaOptions& options, Box& box) {
  if (options.crop.empty() && options.clip.empty()) return;
  if (data.animation_rig) fail<OptionError>("an animated model cannot be cropped or clipped");
  if (std::ranges::count(data.meshes, Primitive::voxels, &Mesh::primitive) > 0 &&
      std::ranges::any_of(options.crop, [](double number) { return number > 2; }))
    fail<OptionError>("--crop takes parts of the volume from 0 to 1, and not voxels");
  if (box.empty()) box = box_to_crop(data);
  if (box.empty()) return;
  std::vector<glm::dvec4> planes = planes_for(options, box);
  // What lies in a face of the box must outlast rounding.
  for (glm::dvec4& plane : planes) plane.w -= 1e-6 * glm::length(box.size());
  // Each part gets a mesh of its own, as it is cut elsewhere.
  std::size_t vertices = 0;
  for (const ModelData::Part& part : data.parts)
    vertices += data.meshes[part.mesh].positions.size();
  check_limit(vertices, limits::vertices, "vertices");
  const std::vector<Mesh> whole = std::exchange(data.meshes, {});
  for (ModelData::Part part : std::exchange(data.parts, {})) {
    Planes own(planes.size());
    std::ranges::transform(planes, own.begin(),
                           [&](const glm::dvec4& plane) { return plane * part.model_from_mesh; });
    Mesh mesh = cropped_mesh(whole[part.mesh], own);
    if (mesh.indices.empty() && !mesh.voxels && !mesh.splats) continue;
    // A cut opens a surface, and shows its inside.
    if (mesh.primitive == Primitive::triangles) data.materials[part.material].two_sided = true;
    part.mesh = data.meshes.size();
    data.meshes.push_back(std::move(mesh));
    data.parts.push_back(part);
  }
  if (data.parts.empty()) fail<OptionError>("cropping leaves none of it");
  std::erase_if(data.annotations.labels, [&](const Label& label) {
    return std::ranges::any_of(planes, [&](const glm::dvec4& plane) {
      return glm::dot(plane, glm::dvec4(label.position, 1)) > 0;
    });
  });
}

}  // namespace epipole
