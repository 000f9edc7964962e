#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "render/cpu/staging.h"

namespace epipole::cpu {
namespace {

// Window coordinates are held within this, so that products of two stay finite as floats.
constexpr double farthest = 1e12;
// Along the diagonal of a mesh that is given bumps.
constexpr double bumps_across = 40;

struct PlacedDraw {
  const Mesh* mesh;
  glm::dmat4 window_from_mesh;
  bool mirrored;
  std::uint32_t flags;
  const std::uint8_t* patches;  // Null without anti-aliasing.
  const Box* bounds;
  const std::vector<float>* open_sky;
};

// Cuts the draws' items, laid end to end from `starts`, into even shares for the threads.
// Calls work(draw, first, end), with items counted within that draw.
template <class Work>
void for_each_share(const std::vector<std::size_t>& starts, Work work) {
  constexpr std::size_t share = 8192;
  parallel_for((starts.back() + share - 1) / share, [&](std::size_t index) {
    const std::size_t end = std::min((index + 1) * share, starts.back());
    std::size_t at = index * share;
    auto draw = static_cast<std::size_t>(std::ranges::upper_bound(starts, at) - starts.begin()) - 1;
    for (; at < end; at = starts[++draw]) {
      work(draw, at - starts[draw], std::min(end, starts[draw + 1]) - starts[draw]);
    }
  });
}

void place_vertices(const PlacedDraw& draw, std::size_t base, std::size_t first, std::size_t end,
                    Stage& stage) {
  const Mesh& mesh = *draw.mesh;
  const glm::dmat4 matrix = draw.window_from_mesh;
  const glm::mat3 turn = normal_matrix(matrix);
  const SampleGrid grid = stage.grid;
  for (std::size_t i = first; i < end; ++i) {
    // Doubles, so that a model far from the origin keeps all the precision that it came with.
    const glm::vec3 position =
        glm::clamp(transform_point(matrix, mesh.positions[i]), -farthest, farthest);
    stage.vertices[base + i] = {position, pack_normal(turn * mesh.normals[i])};
    stage.projected[base + i] = grid.project(position);
  }
}

void place_mappings(const PlacedDraw& draw, const StagedSurface& surface, std::size_t base,
                    std::size_t first, std::size_t end, Stage& stage) {
  const Mesh& mesh = *draw.mesh;
  const glm::dmat3 linear = draw.window_from_mesh;
  const glm::mat3 turn =
      linear / (glm::length(linear[0]) + glm::length(linear[1]) + glm::length(linear[2]));
  for (std::size_t i = first; i < end; ++i) {
    Mapping& mapping = stage.mappings[base + i];
    mapping.uv = mesh.uvs[0].empty() ? glm::vec2(0) : mesh.uvs[0][i];
    if (surface.has_second_uvs) {
      stage.second_uvs[base + i] = {mesh.uvs[1].empty() ? mapping.uv : mesh.uvs[1][i], 0, 0};
    }
    if (!surface.has_tangents) continue;
    mapping.tangent = pack_normal(turn * glm::vec3(mesh.tangents[i]));
    mapping.handedness = (mesh.tangents[i].w < 0) != draw.mirrored ? -1 : 1;
  }
}

void place_attributes(const PlacedDraw& draw, std::size_t base, std::size_t first, std::size_t end,
                      Stage& stage) {
  const Mesh& mesh = *draw.mesh;
  const StagedSurface& surface = stage.surfaces[draw.flags >> Triangle::surface_shift];
  if (surface.textured) place_mappings(draw, surface, base, first, end, stage);
  if (surface.has_colours)
    std::copy_n(&mesh.colours[first], end - first, &stage.colours[base + first]);
  if (!surface.has_details) return;
  const glm::dvec3 centre = draw.bounds->centre();
  const double bump_size = glm::length(draw.bounds->size()) / bumps_across;
  for (std::size_t i = first; i < end; ++i) {
    stage.details[base + i] = {(glm::dvec3(mesh.positions[i]) - centre) / bump_size,
                               draw.open_sky == nullptr ? 1 : (*draw.open_sky)[i]};
  }
}

void place_triangles(const PlacedDraw& draw, std::size_t vertex_base, std::size_t first,
                     std::size_t end, Triangle* triangles) {
  const auto base = static_cast<std::uint32_t>(vertex_base);
  const std::size_t second = draw.mirrored ? 2 : 1;
  const std::uint32_t flags = draw.flags;
  for (std::size_t i = first; i < end; ++i) {
    const std::uint32_t* corners = &draw.mesh->indices[3 * i];
    const std::uint32_t patch = draw.patches == nullptr ? 0 : draw.patches[i];
    triangles[i] = {{base + corners[0], base + corners[second], base + corners[3 - second]},
                    flags ^ patch};
  }
}

SampleGrid make_grid(const Window& window, glm::ivec2 view_size, int samples, const Box& bounds) {
  const glm::dvec2 half = glm::dvec2(view_size * samples) / 2.0;
  const double depth = bounds.empty() ? 0 : std::clamp(-bounds.low.z, -farthest, farthest);
  return {.pixels = view_size,
          .samples = samples,
          .scale = {half.x / window.aspect, -half.y},
          .offset = half - 0.5,
          .perspective = static_cast<float>(window.perspective),
          .nearness_offset = static_cast<float>(depth + 1 + std::abs(depth) * 1e-3)};
}

void resize_vertices(std::size_t count, Stage& stage) {
  const auto count_if_any = [&](bool StagedSurface::*uses) {
    return std::ranges::any_of(stage.surfaces, uses) ? count : 0;
  };
  stage.projected.resize(count);
  stage.vertices.resize(count);
  stage.mappings.resize(count_if_any(&StagedSurface::textured));
  stage.second_uvs.resize(count_if_any(&StagedSurface::has_second_uvs));
  stage.colours.resize(count_if_any(&StagedSurface::has_colours));
  stage.details.resize(count_if_any(&StagedSurface::has_details));
}

}  // namespace

void stage_geometry(const Frame& frame, std::span<const std::uint32_t> surface_of_draw,
                    const Window& window, glm::ivec2 view_size, ResourceCache& cache,
                    Stage& stage) {
  std::vector<std::uint32_t> order(frame.draws.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return surface_of_draw[i]; });

  const int samples = stage.style->samples;
  const glm::dmat4 window_from_world = window.window_from_world();
  std::vector<PlacedDraw> draws;
  std::vector<std::size_t> first_vertex{0};
  std::vector<std::size_t> first_triangle{0};
  Box bounds;
  for (const std::uint32_t i : order) {
    const Draw& draw = frame.draws[i];
    const glm::dmat4 matrix = window_from_world * draw.world_from_mesh;
    // Each draw scrambles its patches differently, so that two instances have an edge between them.
    const std::uint32_t flags =
        surface_of_draw[i] << Triangle::surface_shift |
        (draw.surface->material.two_sided || stage.style->all_two_sided ? Triangle::two_sided : 0) |
        ((i * 157) & Triangle::patch_mask);
    draws.push_back({draw.mesh.get(), matrix, glm::determinant(glm::dmat3(matrix)) < 0, flags,
                     samples > 1 ? cache.patches(draw.mesh).data() : nullptr,
                     &cache.bounds(draw.mesh), stage.style->of_draw(i).open_sky});
    first_vertex.push_back(first_vertex.back() + draw.mesh->positions.size());
    first_triangle.push_back(first_triangle.back() + draw.mesh->indices.size() / 3);
    bounds.add(cache.bounds(draw.mesh).transformed(matrix));
  }

  stage.grid = make_grid(window, view_size, samples, bounds);
  resize_vertices(first_vertex.back(), stage);
  stage.triangles.resize(first_triangle.back());
  for_each_share(first_vertex, [&](std::size_t draw, std::size_t first, std::size_t end) {
    place_vertices(draws[draw], first_vertex[draw], first, end, stage);
    place_attributes(draws[draw], first_vertex[draw], first, end, stage);
  });
  for_each_share(first_triangle, [&](std::size_t draw, std::size_t first, std::size_t end) {
    place_triangles(draws[draw], first_vertex[draw], first, end,
                    stage.triangles.data() + first_triangle[draw]);
  });

  if (window.perspective > 0) {
    const double nearest = (1 - window.near_fraction) / window.perspective;
    if (bounds.high.z > nearest) clip_to_near_plane(static_cast<float>(nearest), stage);
  }
}

}  // namespace epipole::cpu
