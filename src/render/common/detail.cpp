#include "render/common/detail.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "base/disjoint_sets.h"
#include "scene/geometry/bounds.h"
#include "scene/geometry/fans.h"
#include "scene/geometry/mesh_repair.h"

namespace epipole {
namespace {

// This is the allowed error, in pixels. Shading shows a lost normal long before an outline moves:
// at twice this, a bumpy model in a small view falls under 40 dB. Levels are a factor of two apart,
// so the error that is used lies between half of this and all of it.
constexpr double pixel_error = 1.0 / 32;
// A mesh under `small_pixels` across may have an error of up to `max_pixel_error`, if such meshes
// cover little of the picture. The picture's squared error grows about as the error times the area.
constexpr double small_pixels = 16;
constexpr double max_pixel_error = 0.25;
constexpr std::size_t min_triangles = 256;
// A change of shade by this much counts as the whole of the allowed error.
constexpr float shade_error = 0.02F;

// meshoptimizer sees only shape. Raising each point by its shade makes it keep colours too.
std::vector<glm::vec3> embossed(const Mesh& mesh, const std::vector<glm::vec2>* sky_visibility,
                                float error) {
  const std::size_t count = mesh.positions.size();
  if (mesh.colours.empty() && sky_visibility == nullptr) {
    // meshoptimizer finds seams by comparing bits, and adding 0 turns -0 into 0.
    std::vector<glm::vec3> plain = mesh.positions;
    for (glm::vec3& position : plain) position += 0.0F;
    return plain;
  }
  // Vertices on a seam must still coincide.
  const auto [place, place_count] = Places(mesh);
  std::vector<std::optional<glm::vec3>> raised(place_count);
  // Heights count from each piece's mean shade, so that a plain piece keeps its size.
  DisjointSets pieces(raised.size());
  for (std::size_t i = 0; i < mesh.indices.size(); ++i)
    pieces.join(place[mesh.indices[i]], place[mesh.indices[i - i % 3]]);
  std::vector<float> shades(count);
  std::vector<glm::dvec2> sums(raised.size(), glm::dvec2(0));
  for (std::size_t i = 0; i < count; ++i) {
    const glm::vec4 colour = mesh.colours.empty() ? glm::vec4(1) : mesh.colours[i];
    shades[i] =
        glm::dot(glm::sqrt(glm::clamp(colour, 0.0F, 1.0F)), glm::vec4{0.45F, 0.35F, 0.2F, 0.5F}) +
        (sky_visibility == nullptr ? 0 : (*sky_visibility)[i].x / 2);
    sums[pieces.root(place[i])] += glm::dvec2(shades[i], 1);
  }
  std::vector<glm::vec3> result(count);
  for (std::size_t i = 0; i < count; ++i) {
    const glm::vec2 sum = sums[pieces.root(place[i])];
    const float height = (shades[i] - sum.x / sum.y) * error / shade_error;
    if (!raised[place[i]]) raised[place[i]] = mesh.positions[i] + mesh.normals[i] * height;
    result[i] = *raised[place[i]];
  }
  return result;
}

}  // namespace

LevelsOfDetail::Level LevelsOfDetail::simplify(const Mesh& mesh,
                                               const std::vector<glm::vec2>* sky_visibility,
                                               double error) {
  const std::vector<glm::vec3> shape = embossed(mesh, sky_visibility, static_cast<float>(error));
  const float* const points = &shape[0].x;
  const std::size_t count = shape.size();
  const float size = meshopt_simplifyScale(points, count, sizeof(glm::vec3));
  std::vector<std::uint32_t> indices(mesh.indices.size());
  indices.resize(meshopt_simplify(indices.data(), mesh.indices.data(), mesh.indices.size(), points,
                                  count, sizeof(glm::vec3), 36, static_cast<float>(error) / size, 0,
                                  nullptr));
  if (indices.empty() || indices.size() * 10 > mesh.indices.size() * 7) return {};

  // Sorting keeps neighbouring triangles together, which helps culling.
  std::vector<std::uint32_t> sorted(indices.size());
  meshopt_spatialSortTriangles(sorted.data(), indices.data(), indices.size(), points, count,
                               sizeof(glm::vec3));
  std::vector<std::uint32_t> remap(count);
  const std::size_t kept =
      meshopt_optimizeVertexFetchRemap(remap.data(), sorted.data(), sorted.size(), count);
  meshopt_remapIndexBuffer(sorted.data(), sorted.data(), sorted.size(), remap.data());
  const auto thin = [&]<class Value>(std::vector<Value>& values) {
    std::vector<Value> fewer(kept);
    meshopt_remapVertexBuffer(fewer.data(), values.data(), count, sizeof(Value), remap.data());
    values = std::move(fewer);
  };
  auto simple = std::make_shared<Mesh>(mesh);
  simple->indices = std::move(sorted);
  for_each_attribute(*simple, thin);
  if (sky_visibility == nullptr) return {simple};
  std::vector<glm::vec2> sky = *sky_visibility;
  thin(sky);
  return {simple, baked_on_cpu(std::move(sky))};
}

void LevelsOfDetail::apply(const FocalPlane& focal_plane, glm::ivec2 view_size, bool eager,
                           Frame& frame, Style& style) {
  meshes_.sweep();
  occluded_.sweep();
  ++frames_;
  const glm::dmat4 focal_from_world = focal_plane.focal_from_world();
  const double pixels_in_unit = std::max<double>(view_size.x / focal_plane.aspect, view_size.y) / 2;
  /// Describes a draw that may be simplified.
  struct Candidate {
    std::size_t draw;
    Levels* levels;
    double pixel;  // This is a pixel's size in the mesh's units.
    bool small;
  };
  std::vector<Candidate> candidates;
  std::size_t small_area = 1;
  for (std::size_t i = 0; i < frame.draws.size(); ++i) {
    const Draw& draw = frame.draws[i];
    if (draw.mesh->indices.size() < 3 * min_triangles) continue;
    const auto sky_visibility = style.of_draw(i).sky_visibility;
    const auto begin = [&](const auto& /*key*/) { return Levels{bounds_of(*draw.mesh), frames_}; };
    Levels& levels =
        sky_visibility ? occluded_.get(sky_visibility, begin) : meshes_.get(draw.mesh, begin);
    const glm::dmat4 matrix = focal_from_world * draw.world_from_mesh;
    const Box box = levels.bounds.transformed(matrix);
    if (box.high.z * focal_plane.perspective > 0.99) continue;
    const double stretch =
        std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
    const double pixel = 1 / (stretch * focal_plane.magnification(box.high.z) * pixels_in_unit);
    const bool small = glm::length(levels.bounds.size()) < small_pixels * pixel;
    if (small)
      small_area +=
          pixels_of(parallax_box_of(box, focal_plane), focal_plane, {0, 0}, view_size).area();
    candidates.push_back({i, &levels, pixel, small});
  }

  const double share = static_cast<double>(small_area) / view_size.x / view_size.y;
  const double small_error = std::clamp(pixel_error / 2 / share, pixel_error, max_pixel_error);
  for (const auto& [i, found, pixel, small] : candidates) {
    Draw& draw = frame.draws[i];
    Levels& levels = *found;
    const auto sky_visibility = style.of_draw(i).sky_visibility;
    // The error is also limited by the mesh's size, so that a tiny mesh keeps its outline.
    const int power = std::ilogb(std::min(pixel * (small ? small_error : pixel_error),
                                          glm::length(levels.bounds.size()) / 32));
    if (!levels.made.contains(power)) {
      if (!eager && levels.first_frame == frames_) continue;
      levels.made[power] = simplify(
          *draw.mesh, sky_visibility ? &sky_visibility->on_cpu() : nullptr, std::ldexp(1, power));
    }
    const Level& level = levels.made[power];
    if (!level.mesh) continue;
    draw.mesh = level.mesh;
    if (!sky_visibility) continue;
    style.draws[i].sky_visibility = level.sky_visibility;
    style.draws[i].undivided = nullptr;
  }
}

}  // namespace epipole
