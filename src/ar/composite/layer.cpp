#include "ar/composite/layer.h"

#include "ar/composite/placed_source.h"
#include "display/views.h"

namespace epipole::ar {

const Rig& PinholeLayer::aim(const Box& rays, double margin, double focal, double depth,
                             const vision::BoardPose& pose) {
  // The layer is aligned to whole pixels, so that a still model is sampled the same in every frame.
  const glm::dvec2 low = glm::floor(glm::dvec2(rays.low) * focal) - margin;
  const glm::ivec2 size = glm::ceil(glm::dvec2(rays.high) * focal) + margin - low + 1.0;
  const glm::dvec2 middle = (low + glm::dvec2(size - 1) / 2.0) / focal;
  const glm::dmat3 world_from_camera =
      glm::transpose(board_from_world) * glm::mat3_cast(glm::inverse(pose.turn));
  const double half_height = size.y / 2.0 / focal * depth;
  const FocalPlane focal_plane{world_from_camera * (glm::dvec3(middle, 1) * depth - pose.shift),
                               {world_from_camera[0], -world_from_camera[1], -world_from_camera[2]},
                               half_height,
                               1.0 * size.x / size.y,
                               half_height / depth};
  focal_ = static_cast<float>(focal);
  first_pixel_ = low;
  if (colours.size() != size) colours = Raster<glm::vec4>(size);
  if (wants_distances && distances.size() != size) distances = Raster<float>(size);
  return rig_ = {size,
                 {{focal_plane, static_cast<float>(middle.y), {static_cast<float>(-middle.x)}}}};
}

void PinholeLayer::take(const ViewRow& row) {
  row.for_each_run(colours.width(), [&](const Run& run) {
    std::copy(row.linear + run.first, row.linear + run.end, colours.row(row.y) + run.first);
    for (int x = run.first; wants_distances && x < run.end; ++x)
      distances.at(x, row.y) = distance_of(row.depth[x], rig_.lines[0].focal_plane);
  });
}

}  // namespace epipole::ar
