#include "render/cpu/raster/band.h"

#include <bit>
#include <span>

#include "base/fail.h"

namespace epipole::cpu {

void Band::find_runs(const Stage& stage) {
  check_limit(triangles.size(), max_triangles_in_band - 1, "triangles across one band of rows");
  const auto id_at = [&](auto place) {
    return static_cast<TriangleId>((place - triangles.begin()) << id_shift);
  };
  runs.clear();
  pass_starts.fill(0);
  for (auto first = triangles.begin(); first != triangles.end();) {
    const auto end =
        std::ranges::upper_bound(first, triangles.end(), first->surface(), {}, &Triangle::surface);
    const StagedSurface& surface = stage.surfaces[first->surface()];
    runs.push_back({id_at(first), id_at(end), &surface, id_at(first), id_at(end)});
    std::fill(pass_starts.begin() + static_cast<int>(surface.pass) + 1, pass_starts.end(),
              end - triangles.begin());
    first = end;
  }
  for (std::size_t i = 1, k = runs.size() - 1; i < runs.size(); ++i, --k) {
    if (runs[i - 1].surface->reprojects) runs[i].reprojected_first = runs[i - 1].reprojected_first;
    if (runs[k].surface->reprojects) runs[k - 1].reprojected_end = runs[k].reprojected_end;
  }
}

void Band::gather_faces(const Stage& stage) {
  faces.reserve(first_ball());
  const Vertex* const vertices = stage.vertices.data();
  const std::size_t first =
      stage.is_shaded ? 0 : pass_starts[static_cast<std::size_t>(Pass::masked)];
  Face* face = faces.data() + first;
  for (const Triangle& triangle : std::span(triangles).first(first_ball()).subspan(first)) {
    const auto& [a, b, c] = triangle.corners;
    *face++ = {triangle, {vertices[a], vertices[b], vertices[c]}};
  }
}

void Band::gather_balls(const Stage& stage) {
  balls.reserve(triangles.size() - first_ball());
  const glm::vec4* const colours = stage.colours.empty() ? nullptr : stage.colours.data();
  const Vertex* const vertices = stage.vertices.data();
  Ball* ball = balls.data();
  for (const Triangle& triangle : std::span(triangles).subspan(first_ball())) {
    const auto [vertex, radius, unused] = triangle.corners;
    *ball++ = {vertices[vertex], colours == nullptr ? glm::vec3(1) : glm::vec3(colours[vertex]),
               std::bit_cast<float>(radius)};
  }
}

const Band::Run& Band::run_of(TriangleId id) const {
  return *std::ranges::upper_bound(runs, id, {}, &Run::end);
}

}  // namespace epipole::cpu
