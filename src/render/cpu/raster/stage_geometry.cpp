#include <algorithm>

#include <cassert>
#include "base/parallel.h"
#include "render/common/renderer.h"
#include "render/common/staging.h"
#include "render/cpu/raster/placing.h"
#include "render/cpu/raster/stage_geometry.h"
#include "scene/geometry/geometry.h"
#include "scene/geometry/primitives.h"

namespace epipole::cpu {
namespace {

/// Holds what is needed to stage the vertices and triangles of one draw.
struct PlacedDraw {
  const Mesh* mesh;
  glm::dmat4 focal_from_mesh;
  bool mirrored;
  std::uint32_t flags;
  const std::uint8_t* patches;  // This is null without anti-aliasing or reprojection.
  const Box* bounds;
  const std::vector<glm::vec2>* sky_visibility;
  std::size_t first_vertex;
  // This box is in mesh coordinates. Unless it is empty, only the triangles level with it are
  // two-sided.
  Box opening{};
};

// Lays ranges of the draws' vertices or triangles end to end, so that threads can share them
// evenly.
class Items {
 public:
  void add(std::size_t draw, const std::vector<Range>& ranges) {
    for (const Range range : ranges) {
      pieces_.push_back({draw, range.first});
      starts_.push_back(count() + range.end - range.first);
    }
  }
  [[nodiscard]] std::size_t count() const { return starts_.back(); }

  // Calls work(draw, first, end, place) in parallel. `first` and `end` count within that draw, and
  // `place` is the index of the first item among all of them.
  template <class Work>
  void for_each_share(Work work) const {
    constexpr std::size_t share = 2048;
    parallel_for((count() + share - 1) / share, [&](std::size_t index) {
      const std::size_t end = std::min((index + 1) * share, count());
      std::size_t at = index * share;
      auto i =
          static_cast<std::size_t>(std::ranges::upper_bound(starts_, at) - starts_.begin()) - 1;
      for (; at < end; at = starts_[++i]) {
        const std::size_t first = pieces_[i].first + at - starts_[i];
        work(pieces_[i].draw, first, first + std::min(end, starts_[i + 1]) - at, at);
      }
    });
  }

 private:
  struct Piece {
    std::size_t draw;
    std::size_t first;
  };

  std::vector<Piece> pieces_;
  std::vector<std::size_t> starts_{0};
};

void place_vertices(const PlacedDraw& draw, std::size_t base, std::size_t first, std::size_t end,
                    Stage& stage) {
  const Mesh& mesh = *draw.mesh;
  const glm::dmat4 matrix = draw.focal_from_mesh;
  place_corners(matrix, stage.grid, std::span(mesh.positions).subspan(first, end - first),
                mesh.normals.empty() || !stage.is_shaded ? nullptr : &mesh.normals[first],
                &stage.vertices[base + first], &stage.projected[base + first]);
  if (!is_drawn_as_balls(mesh)) return;
  const double scale = radius_scale(matrix);
  for (std::size_t i = first; i < end; ++i)
    stage.radii[base + i] =
        static_cast<float>(std::clamp(scale * radius_of(mesh, i), 1e-12, farthest));
}

void place_mappings(const PlacedDraw& draw, const StagedSurface& surface, std::size_t base,
                    std::size_t first, std::size_t end, Stage& stage) {
  const Mesh& mesh = *draw.mesh;
  const glm::dmat3 linear = draw.focal_from_mesh;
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
  for (std::size_t i = first; surface.has_sky && i < end; ++i)
    stage.skies[base + i] = {(*draw.sky_visibility)[i], 0, 0};
  if (!surface.has_bumps) return;
  const glm::dvec3 centre = draw.bounds->centre();
  const double bump_size = glm::length(draw.bounds->size()) / bumps_across;
  for (std::size_t i = first; i < end; ++i)
    stage.bump_places[base + i] = {(glm::dvec3(mesh.positions[i]) - centre) / bump_size, 0};
}

void place_triangles(const PlacedDraw& draw, std::size_t first, std::size_t end, Triangle* out) {
  const auto base = static_cast<std::uint32_t>(draw.first_vertex);
  const std::size_t second = draw.mirrored ? 2 : 1;
  const std::uint32_t flags = draw.flags;
  for (std::size_t i = first; i < end; ++i) {
    const std::uint32_t* corners = &draw.mesh->indices[3 * i];
    const std::uint32_t patch = draw.patches == nullptr ? 0 : draw.patches[i];
    *out++ = {{base + corners[0], base + corners[second], base + corners[3 - second]},
              flags ^ patch};
  }
}

// Marks a vertex with 1 if it is above the mesh's opening in all lines, and with 2 if it is below.
// `rises` holds the smallest and the largest rise of the lines.
void mark_sides(const PlacedDraw& draw, glm::vec2 rises, std::size_t first, std::size_t end,
                Stage& stage) {
  const auto rows_of = [shifts = rises * stage.grid.scale.y](const Projected& point) {
    return point.y + shifts * point.parallax;
  };
  glm::vec2 top(infinity);
  glm::vec2 bottom(-infinity);
  for (int i = 0; i < 8; ++i) {
    const glm::vec2 rows =
        rows_of(stage.grid.project(transform_point(draw.focal_from_mesh, draw.opening.corner(i))));
    top = glm::min(top, rows - 1.0F);
    bottom = glm::max(bottom, rows + 1.0F);
  }
  const Projected* const projected = &stage.projected[draw.first_vertex];
  std::uint8_t* const sides = &stage.sides[draw.first_vertex];
  for (std::size_t i = first; i < end; ++i) {
    const glm::vec2 rows = rows_of(projected[i]);
    const glm::ivec2 above(glm::lessThan(rows, top));
    const glm::ivec2 below(glm::greaterThan(rows, bottom));
    sides[i] = static_cast<std::uint8_t>((above.x & above.y) | (below.x & below.y) << 1);
  }
}

// A row's plane that misses a mesh's opening cuts the mesh in closed loops, which hide their backs.
void hide_backs(const std::uint8_t* sides, std::span<Triangle> triangles) {
  for (Triangle& triangle : triangles) {
    const auto& [a, b, c] = triangle.corners;
    triangle.flags &= (sides[a] & sides[b] & sides[c]) != 0 ? ~Triangle::two_sided : ~0U;
  }
}

SampleGrid make_grid(const FocalPlane& focal_plane, glm::ivec2 view_size, int samples,
                     const Box& bounds) {
  const glm::dvec2 half = glm::dvec2(view_size * samples) / 2.0;
  const glm::vec2 scale(half.x / focal_plane.aspect, -half.y);
  return {.pixels = view_size,
          .samples = samples,
          .scale = scale,
          .offset = half - 0.5,
          .sample_size = 1.0F / scale,
          .perspective = static_cast<float>(focal_plane.perspective),
          .nearness_offset = nearness_offset_for(bounds)};
}

void resize_vertices(std::size_t count, Stage& stage) {
  const auto count_if_any = [&](bool StagedSurface::*uses) {
    return std::ranges::any_of(stage.surfaces, uses) ? count : 0;
  };
  stage.projected.resize(count);
  stage.vertices.resize(count);
  stage.sides.resize(count);
  stage.radii.resize(stage.balls.empty() ? 0 : count);
  stage.mappings.resize(count_if_any(&StagedSurface::textured));
  stage.second_uvs.resize(count_if_any(&StagedSurface::has_second_uvs));
  stage.colours.resize(count_if_any(&StagedSurface::has_colours));
  stage.skies.resize(count_if_any(&StagedSurface::has_sky));
  stage.bump_places.resize(count_if_any(&StagedSurface::has_bumps));
}

}  // namespace

void stage_geometry(const StagedDraws& chosen, std::span<const ViewLine> lines,
                    glm::ivec2 view_size, const CullVolume& cull_volume, ResourceCache& cache,
                    Stage& stage) {
  const std::span surface_of_draw = chosen.surface_of_draw;
  const Box& bounds = chosen.bounds;
  assert(!lines.empty() && surface_of_draw.size() == chosen.frame.draws.size());
  const FocalPlane& focal_plane = lines.front().focal_plane;
  const double nearest =
      std::min((1 - focal_plane.near_fraction) / focal_plane.perspective, 4 * farthest);
  const int samples = stage.style->samples;
  const glm::dmat4 focal_from_world = focal_plane.focal_from_world();
  std::vector<PlacedDraw> draws;
  Items vertices;
  Items triangles;
  std::size_t vertex_count = 0;
  MeshPart part;
  stage.balls.clear();
  for (const std::uint32_t i : chosen.numbers) {
    const Draw& draw = chosen.frame.draws[i];
    const glm::dmat4 matrix = focal_from_world * draw.world_from_mesh;

    find_part(draw.mesh, matrix, focal_plane, stage.style->culling ? &cull_volume : nullptr, cache,
              part);
    if (part.vertices.empty()) continue;
    if (part.triangles.empty()) {
      const auto first = static_cast<std::uint32_t>(vertex_count);
      stage.balls.push_back({first, first + part.vertices[0].end, surface_of_draw[i]});
    }
    vertices.add(draws.size(), part.vertices);
    triangles.add(draws.size(), part.triangles);
    const bool two_sided = draw.surface->material.two_sided || stage.style->all_two_sided;
    const std::shared_ptr<const Mesh>& undivided = stage.style->of_draw(i).undivided;
    std::optional<Box> opening;
    if (two_sided && stage.style->culling &&
        stage.surfaces[surface_of_draw[i]].pass == Pass::opaque &&
        cache.bounds(draw.mesh).transformed(matrix).high.z < nearest)
      opening = cache.opening(undivided ? undivided : draw.mesh);
    // Each draw scrambles its patches differently, so that two instances have an edge between them.
    const std::uint32_t flags =
        surface_of_draw[i] << Triangle::surface_shift |
        (two_sided && !(opening && opening->empty()) ? Triangle::two_sided : 0) |
        ((i * 157) & Triangle::patch_mask);
    const bool has_patches =
        !part.triangles.empty() && (samples > 1 || stage.surfaces[surface_of_draw[i]].reprojects);
    const std::shared_ptr<const SkyVisibility> sky = stage.style->of_draw(i).sky_visibility;
    assert(!sky || sky->on_cpu().size() == draw.mesh->positions.size());
    draws.push_back({draw.mesh.get(), matrix, glm::determinant(glm::dmat3(matrix)) < 0, flags,
                     has_patches ? cache.patches(draw.mesh).data() : nullptr,
                     &cache.bounds(draw.mesh), sky ? &sky->on_cpu() : nullptr, vertex_count,
                     opening.value_or(Box{})});
    vertex_count += draw.mesh->positions.size();
  }

  stage.grid = make_grid(focal_plane, view_size, samples, bounds);
  resize_vertices(vertex_count, stage);
  stage.triangles.resize(triangles.count());
  const auto [lowest, highest] = std::ranges::minmax_element(lines, {}, &ViewLine::rise);
  const glm::vec2 rises(lowest->rise, highest->rise);
  vertices.for_each_share([&](std::size_t draw, std::size_t first, std::size_t end, std::size_t) {
    place_vertices(draws[draw], draws[draw].first_vertex, first, end, stage);
    place_attributes(draws[draw], draws[draw].first_vertex, first, end, stage);
    if (!draws[draw].opening.empty()) mark_sides(draws[draw], rises, first, end, stage);
  });
  triangles.for_each_share(
      [&](std::size_t draw, std::size_t first, std::size_t end, std::size_t place) {
        place_triangles(draws[draw], first, end, &stage.triangles[place]);
        if (!draws[draw].opening.empty())
          hide_backs(stage.sides.data(), {&stage.triangles[place], end - first});
      });

  stage.near_plane = static_cast<float>(nearest);
  if (focal_plane.perspective > 0 && bounds.high.z > nearest)
    clip_to_near_plane(stage.near_plane, stage);
}

}  // namespace epipole::cpu
