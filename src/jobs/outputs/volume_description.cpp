#include "jobs/outputs/volume_description.h"

#include "base/json.h"
#include "jobs/inputs/scene_setup.h"

namespace epipole {

std::string describe_volume(const RenderJob& job, const OutputNames& names, Outputs& outputs,
                            const FocalPlane& focal_plane, const std::string& up,
                            std::size_t frames) {
  const DisplayModel& display = job.display.model();
  const Volume& volume = *display.volume;
  const auto in_model = [turn = glm::transpose(world_from_model(up))](const glm::dvec3& world) {
    const glm::dvec3 v = turn * world + 0.0;
    return Json{v.x, v.y, v.z};
  };
  Json fields{{"version", 1},
              {"layout", volume.rotates ? "rotating" : "stack"},
              {"size", {display.view_size.x, display.view_size.y}},
              {"frames", frames},
              {"frame_rate", job.frame_rate},
              {"pixel_size", 2 * focal_plane.half_height / display.view_size.y},
              {"centre", in_model(focal_plane.centre)},
              {"right", in_model(focal_plane.axes[0])},
              {"up", in_model(focal_plane.axes[1])},
              {"front", in_model(focal_plane.axes[2])}};
  const double thickness = 2 * volume.depth * focal_plane.half_height / volume.slices;
  if (!volume.rotates) fields["thickness"] = thickness;
  for (int k = 0; k < volume.slices; ++k) {
    Json& slice = fields["slices"].emplace_back(
        Json{{"file", std::filesystem::path(names.name(0, k)).filename()}});
    slice[volume.rotates ? "degrees" : "offset"] =
        volume.rotates ? 180.0 * k / volume.slices : thickness * ((volume.slices - 1) / 2.0 - k);
  }
  std::string path = names.description();
  outputs.write(path, Naming::derived,
                fields.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  return path;
}

}  // namespace epipole
