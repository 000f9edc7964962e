#include <algorithm>

#include "base/fail.h"
#include "render/cpu/raster/stage_geometry.h"

namespace epipole::cpu {
namespace {

std::uint32_t mix_normals(std::uint32_t a, std::uint32_t b, float part) {
  return pack_normal(glm::mix(unpack_normal(a), unpack_normal(b), part));
}

// Adds the vertex where an edge crosses the near plane. It always interpolates from the kept end,
// so that two triangles on one edge get the same point, bit for bit.
std::uint32_t add_crossing(std::uint32_t kept, std::uint32_t cut, float nearest, Stage& stage) {
  const Vertex from = stage.vertices[kept];
  const Vertex to = stage.vertices[cut];
  const double t = (double{nearest} - from.position.z) / (double{to.position.z} - from.position.z);
  const glm::dvec3 position(glm::mix(glm::dvec2(from.position), glm::dvec2(to.position), t),
                            nearest);
  const auto part = static_cast<float>(t);
  stage.vertices.push_back({position, mix_normals(from.normal, to.normal, part)});
  stage.projected.push_back(stage.grid.project(position));
  if (!stage.mappings.empty()) {
    const Mapping a = stage.mappings[kept];
    const Mapping b = stage.mappings[cut];
    stage.mappings.push_back(
        {glm::mix(a.uv, b.uv, part), mix_normals(a.tangent, b.tangent, part), a.handedness});
  }
  for (auto* values : {&stage.second_uvs, &stage.colours, &stage.skies, &stage.bump_places}) {
    if (!values->empty()) values->push_back(glm::mix((*values)[kept], (*values)[cut], part));
  }
  return static_cast<std::uint32_t>(stage.vertices.size() - 1);
}

}  // namespace

void clip_to_near_plane(float nearest, Stage& stage) {
  std::vector<Triangle> second_halves;
  std::size_t count = 0;
  for (const Triangle triangle : stage.triangles) {
    std::array<std::uint32_t, 4> outline{};
    std::size_t corners = 0;
    for (std::size_t k = 0; k < 3; ++k) {
      const std::uint32_t here = triangle.corners[k];
      const std::uint32_t next = triangle.corners[(k + 1) % 3];
      const bool keeps_here = stage.vertices[here].position.z <= nearest;
      const bool keeps_next = stage.vertices[next].position.z <= nearest;
      if (keeps_here) outline[corners++] = here;
      if (keeps_here == keeps_next) continue;
      outline[corners++] =
          add_crossing(keeps_here ? here : next, keeps_here ? next : here, nearest, stage);
    }
    if (corners >= 3)
      stage.triangles[count++] = {{outline[0], outline[1], outline[2]}, triangle.flags};
    if (corners == 4)
      second_halves.push_back({{outline[0], outline[2], outline[3]}, triangle.flags});
  }
  // Shading addresses vertices by 32-bit byte offsets.
  check_limit(stage.vertices.size(), std::size_t{1} << 28U, "vertices after clipping");
  stage.triangles.resize(count);
  const auto middle =
      stage.triangles.insert(stage.triangles.end(), second_halves.begin(), second_halves.end());
  std::ranges::inplace_merge(stage.triangles, middle, {}, &Triangle::surface);
}

}  // namespace epipole::cpu
