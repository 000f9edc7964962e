#include "render/gpu/group.h"

#include <glm/ext/matrix_transform.hpp>

namespace epipole::gpu {

void Part::describe_to(Program& program) const {
  program.set("focal_from_mesh", glm::mat4(glm::translate(focal_from_mesh, bounds.centre())));
  program.set("normal_from_mesh", glm::mat3(normal_matrix(focal_from_mesh)));
  program.set("mirroring", mirrored() ? -1.0 : 1.0);
  program.set("bumps_in_unit", bumps_across / glm::length(bounds.size()));
}

void Group::describe_to(Program& program) const {
  const glm::vec2 view_size = rig.view_size;
  layout.describe_to(program);
  program.set("cells", table);
  program.set("first_cell", first);
  program.set("samples", stage.style->samples);
  program.set("perspective", focal_plane.perspective);
  program.set("depth_range", depth_range);
  program.set("view_size", view_size);
  program.set("view_scale", view_size / glm::vec2(2 * focal_plane.aspect, -2));
  program.set("target_size", glm::vec2(layout.rays.x > 0 ? layout.sample_size : layout.size));
  if (layout.rays.x == 0) return;
  const glm::vec2 start(rig.lines.front().slopes.front(), rig.lines.front().rise);
  const glm::vec2 last(rig.lines.back().slopes.back(), rig.lines.back().rise);
  program.set("rays", layout.rays);
  program.set("ray_leans", glm::vec4(start, (last - start) / glm::vec2(layout.rays - 1)));
  program.set("first_hogel", glm::vec2(layout.cells[0].origin));
}

}  // namespace epipole::gpu
