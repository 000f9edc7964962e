#include "render/detail.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "base/disjoint_sets.h"
#include "scene/bounds.h"
#include "scene/fans.h"
#include "scene/mesh_repair.h"

namespace epipole {
namespace {

// Shading shows a lost normal long before an outline moves: at twice this, a bumpy model in a small
// view falls under 40 dB. Levels are a factor of two apart, so the error used is from half of it
// up.
constexpr double pixel_error = 1.0 / 32;
// Things within this many pixels may have more, up to the second figure, as far as they leave the
// picture to others: the squared error grows about as the error times the area.
constexpr double small_pixels = 16;
constexpr double most_pixel_error = 0.25;
constexpr std::size_t least_triangles = 256;
// A change of shade by this much counts as the whole of the allowed error.
constexpr float shade_error = 0.02F;

// meshoptimizer sees only shape. Raising each point by its shade makes it keep colours too.
std::vector<glm::vec3> embossed(const Mesh& mesh, const std::vector<float>* open_sky, float error) {
  const std::size_t count = mesh.positions.size();
  if (mesh.colours.empty() && open_sky == nullptr) {
    // It finds seams by their bits, and adding 0 turns -0 into that.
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
        (open_sky == nullptr ? 0 : (*open_sky)[i] / 2);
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

LevelsOfDetail::Level LevelsOfDetail::simplify(const Mesh& mesh, const std::vector<float>* open_sky,
                                               double error) {
  const std::vector<glm::vec3> shape = embossed(mesh, open_sky, static_cast<float>(error));
  const float* const points = &shape[0].x;
  const std::size_t count = shape.size();
  const float size = meshopt_simplifyScale(points, count, sizeof(glm::vec3));
  std::vector<std::uint32_t> indices(mesh.indices.size());
  indices.resize(meshopt_simplify(indices.data(), mesh.indices.data(), mesh.indices.size(), points,
                                  count, sizeof(glm::vec3), 36, static_cast<float>(error) / size, 0,
                                  nullptr));
  if (indices.empty() || indices.size() * 10 > mesh.indices.size() * 7) return {};

  // Neighbours stay together, for culling.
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
  if (open_sky == nullptr) return {simple};
  auto sky = std::make_shared<std::vector<float>>(*open_sky);
  thin(*sky);
  return {simple, sky};
}

void LevelsOfDetail::apply(const Window& window, glm::ivec2 view_size, bool eager, Frame& frame,
                           Style& style) {
  meshes_.sweep();
  occluded_.sweep();
  ++frames_;
  const glm::dmat4 window_from_world = window.window_from_world();
  const double pixels_in_unit = std::max<double>(view_size.x / window.aspect, view_size.y) / 2;
  struct Candidate {
    std::size_t draw;
    Levels* levels;
    double pixel;  // In the mesh's units.
    bool small;
  };
  std::vector<Candidate> candidates;
  std::size_t small_area = 1;
  for (std::size_t i = 0; i < frame.draws.size(); ++i) {
    const Draw& draw = frame.draws[i];
    if (draw.mesh->indices.size() < 3 * least_triangles) continue;
    const auto open_sky = style.of_draw(i).open_sky;
    const auto begin = [&](const auto& /*key*/) { return Levels{bounds_of(*draw.mesh), frames_}; };
    Levels& levels = open_sky ? occluded_.get(open_sky, begin) : meshes_.get(draw.mesh, begin);
    const glm::dmat4 matrix = window_from_world * draw.world_from_mesh;
    const Box box = levels.bounds.transformed(matrix);
    if (box.high.z * window.perspective > 0.99) continue;
    const double stretch =
        std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
    const double pixel = 1 / (stretch * window.magnification(box.high.z) * pixels_in_unit);
    const bool small = glm::length(levels.bounds.size()) < small_pixels * pixel;
    if (small) small_area += pixels_of(footprint_of(box, window), window, {0, 0}, view_size).area();
    candidates.push_back({i, &levels, pixel, small});
  }

  const double share = static_cast<double>(small_area) / view_size.x / view_size.y;
  const double small_error = std::clamp(pixel_error / 2 / share, pixel_error, most_pixel_error);
  for (const auto& [i, found, pixel, small] : candidates) {
    Draw& draw = frame.draws[i];
    Levels& levels = *found;
    const auto open_sky = style.of_draw(i).open_sky;
    // What is smaller than a pixel keeps its outline all the same.
    const int power = std::ilogb(std::min(pixel * (small ? small_error : pixel_error),
                                          glm::length(levels.bounds.size()) / 32));
    if (!levels.made.contains(power)) {
      if (!eager && levels.first_frame == frames_) continue;
      levels.made[power] = simplify(*draw.mesh, open_sky.get(), std::ldexp(1, power));
    }
    const Level& level = levels.made[power];
    if (!level.mesh) continue;
    draw.mesh = level.mesh;
    if (!open_sky) continue;
    style.draws[i].open_sky = level.open_sky;
    style.draws[i].undivided = nullptr;
  }
}

}  // namespace epipole
