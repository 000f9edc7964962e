#include "jobs/inputs/scene_setup.h"

#include <algorithm>
#include <map>

#include "base/colour.h"
#include "base/fail.h"
#include "base/option_ranges.h"
#include "base/text.h"
#include "jobs/inputs/figure.h"
#include "jobs/inputs/up_choice.h"
#include "scene/frame_checker.h"
#include "scene/model/cloud.h"
#include "scene/model/media_models.h"
#include "scene/validate.h"

namespace epipole {
namespace {

void override_materials(const SceneOptions& options, Frame& frame) {
  if (!options.colour && !options.metallic && !options.roughness) return;
  edit_transfers(frame, [&](Voxels& voxels) {
    for (TransferPoint& point : voxels.transfer) {
      for (int k = 0; k < 3 && options.colour; ++k)
        point.colour[k] = std::min(srgb_from_linear((*options.colour)[k]), 1.0F);
    }
  });
  std::map<std::shared_ptr<const Surface>, std::shared_ptr<Surface>> replacements;
  for (Draw& draw : frame.draws) {
    std::shared_ptr<Surface>& surface = replacements[draw.surface];
    if (!surface) {
      surface = std::make_shared<Surface>(*draw.surface);
      Material& material = surface->material;
      if (options.colour) material.colour = {*options.colour, material.colour.a};
      if ((options.metallic || options.roughness) && material.shading == Shading::blinn_phong) {
        material.shading = Shading::metallic_roughness;
        material.specular = glm::vec3(1);
      }
      material.metallic = options.metallic.value_or(material.metallic);
      material.roughness = options.roughness.value_or(material.roughness);
    }
    draw.surface = surface;
  }
}

bool is_lit(const Frame& frame) {
  return std::ranges::any_of(frame.draws, [](const Draw& draw) { return !draw.lights->empty(); });
}

CameraOptions turned(const glm::dmat3& turn, CameraOptions camera) {
  for (std::optional<glm::dvec3>* vector : {&camera.position, &camera.target, &camera.up}) {
    if (vector->has_value()) *vector = turn * vector->value();
  }
  return camera;
}

}  // namespace

glm::dmat3 world_from_model(const std::string& up) {
  const std::string axis = stated_up_axis({.up = up});
  // Each turn keeps the usual front towards the viewer. That front is -y where z is up.
  const std::array<glm::dmat3, 6> turns{glm::dmat3(1),
                                        glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0),
                                        glm::dmat3(0, 1, 0, -1, 0, 0, 0, 0, 1),
                                        glm::dmat3(-1, 0, 0, 0, -1, 0, 0, 0, 1),
                                        glm::dmat3(1, 0, 0, 0, 0, 1, 0, -1, 0),
                                        glm::dmat3(0, -1, 0, 1, 0, 0, 0, 0, 1)};
  return turns[find_name("up axis", axis, {"y", "z", "x", "-y", "-z", "-x"})];
}

CameraOptions to_world(const CameraOptions& camera, const std::string& up) {
  return turned(world_from_model(up), camera);
}

CameraOptions to_model(const CameraOptions& camera, const std::string& up) {
  return turned(glm::transpose(world_from_model(up)), camera);
}

void validate(const SceneOptions& options) {
  check_option(options.metallic.value_or(0), ranges::metallic);
  check_option(options.roughness.value_or(0), ranges::roughness);
  check_option(options.hdri_rotation, ranges::hdri_rotation);
  for (int k = 0; k < 3; ++k)
    check_option(options.colour.value_or(glm::vec3(0))[k], 0, 1, "the colour");
  check_option(options.time.value_or(0), ranges::time);
  validate(options.data);
  validate(options.figure);
  for (const Frame& frame : options.frames) FrameChecker().check(frame);
  stated_up_axis(options);
}

void transform_frame(const glm::dmat4& matrix, Frame& frame) {
  const double scale = glm::length(matrix[0]);
  const glm::dmat3 turn = glm::dmat3(matrix) / scale;
  transform_annotations(matrix, frame);
  using Lights = std::vector<Light>;
  std::map<std::shared_ptr<const Lights>, std::shared_ptr<Lights>> replacements;
  for (Draw& draw : frame.draws) {
    draw.world_from_mesh = matrix * draw.world_from_mesh;
    std::shared_ptr<Lights>& lights = replacements[draw.lights];
    if (!lights) {
      lights = std::make_shared<Lights>(*draw.lights);
      for (Light& light : *lights) {
        light.position = transform_point(matrix, light.position);
        light.range *= scale;
        if (light.kind != LightKind::directional)
          light.intensity *= static_cast<float>(scale * scale);
        light.direction = turn * light.direction;
      }
    }
    draw.lights = lights;
  }
  if (auto& camera = frame.viewpoint) {
    camera = {transform_point(matrix, camera->position), transform_point(matrix, camera->target),
              turn * camera->up, camera->view_angle};
  }
  if (auto& volume = frame.view_volume)
    volume = {transform_point(matrix, volume->centre), scale * volume->size, turn * volume->front,
              turn * volume->up};
}

Frame merged(const std::vector<Frame>& parts) {
  const auto lit = std::ranges::find_if(parts, is_lit);
  Frame result{.motion = parts.size() == 1 ? parts[0].motion : nullptr};
  std::size_t draws = 0;
  for (const Frame& part : parts) draws += part.draws.size();
  result.draws.reserve(draws);
  for (const Frame& part : parts) {
    const bool borrows = lit != parts.end() && !is_lit(part);
    for (const Draw& draw : part.draws)
      result.draws.emplace_back(draw).lights = borrows ? lit->draws[0].lights : draw.lights;
    if (part.annotations) add_annotations(*part.annotations, result);
    if (!result.environment) result.environment = part.environment;
    if (!result.viewpoint) result.viewpoint = part.viewpoint;
    if (!result.view_volume) result.view_volume = part.view_volume;
    if (part.draws.size() == draws && part.photo_aspect > 0)
      std::tie(result.photo_aspect, result.eyes) = std::tie(part.photo_aspect, part.eyes);
  }
  std::size_t vertices = 0;
  for (const Draw& draw : result.draws) vertices += draw.mesh->positions.size();
  check_frame_limits(result.draws.size(), result.triangle_count(), vertices);
  return result;
}

Frame set_up(Frame frame, const SceneOptions& options, const std::string& up) {
  const glm::dmat3 turn = world_from_model(up);
  if (turn != glm::dmat3(1)) transform_frame(glm::dmat4(turn), frame);
  override_materials(options, frame);
  return frame;
}

}  // namespace epipole
