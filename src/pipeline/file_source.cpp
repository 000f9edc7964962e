#include "pipeline/file_source.h"

#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/image_file.h"
#include "epipole/model.h"

namespace epipole {
namespace {

void override_materials(const SceneOptions& options, Frame& frame) {
  if (!options.colour && !options.metallic && !options.roughness) return;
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

void turn_frame(const glm::dmat3& turn, Frame& frame) {
  using Lights = std::vector<Light>;
  std::map<std::shared_ptr<const Lights>, std::shared_ptr<Lights>> replacements;
  for (Draw& draw : frame.draws) {
    draw.world_from_mesh = glm::dmat4(turn) * draw.world_from_mesh;
    std::shared_ptr<Lights>& lights = replacements[draw.lights];
    if (!lights) {
      lights = std::make_shared<Lights>(*draw.lights);
      for (Light& light : *lights) {
        light.position = turn * light.position;
        light.direction = turn * light.direction;
      }
    }
    draw.lights = lights;
  }
  if (auto& camera = frame.viewpoint) {
    camera = {turn * camera->position, turn * camera->target, turn * camera->up,
              camera->view_angle};
  }
  if (auto& volume = frame.view_volume)
    volume = {turn * volume->centre, volume->size, turn * volume->front, turn * volume->up};
}

CameraOptions turned(const glm::dmat3& turn, CameraOptions camera) {
  for (std::optional<glm::dvec3>* vector : {&camera.position, &camera.target, &camera.up}) {
    if (vector->has_value()) *vector = turn * vector->value();
  }
  return camera;
}

Handle<Environment> load_environment(const SceneOptions& options, Scene& scene, const Warn& warn) {
  HdrImage map = read_hdr_image(options.hdri);
  if (std::abs(map.width() - 2 * map.height()) > map.width() / 20) {
    report(warn, "{}: a latitude-longitude map is twice as wide as high, but this is {}x{}",
           options.hdri, map.width(), map.height());
  }
  return scene.cache(Environment{std::move(map), 1, options.hdri_rotation});
}

}  // namespace

glm::dmat3 world_from_model(const SceneOptions& options) {
  const std::string_view axis =
      std::string_view(options.up).substr(options.up.starts_with('+') ? 1 : 0);
  // Each keeps the usual front towards the viewer: -y where z is up.
  const std::array<glm::dmat3, 6> turns{glm::dmat3(1),
                                        glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0),
                                        glm::dmat3(0, 1, 0, -1, 0, 0, 0, 0, 1),
                                        glm::dmat3(-1, 0, 0, 0, -1, 0, 0, 0, 1),
                                        glm::dmat3(1, 0, 0, 0, 0, 1, 0, -1, 0),
                                        glm::dmat3(0, -1, 0, 1, 0, 0, 0, 0, 1)};
  return turns[find_name("up axis", axis, {"y", "z", "x", "-y", "-z", "-x"})];
}

CameraOptions to_world(const CameraOptions& camera, const SceneOptions& options) {
  return turned(world_from_model(options), camera);
}

CameraOptions to_model(const CameraOptions& camera, const SceneOptions& options) {
  return turned(glm::transpose(world_from_model(options)), camera);
}

void validate(const SceneOptions& options) {
  check_option(options.metallic.value_or(0), 0, 1, "the metallic factor");
  check_option(options.roughness.value_or(0), 0, 1, "the roughness");
  check_option(options.hdri_rotation, -3600, 3600, "the map's rotation");
  for (int k = 0; k < 3; ++k)
    check_option(options.colour.value_or(glm::vec3(0))[k], 0, 1, "the colour");
  world_from_model(options);
}

Frame set_up(Frame frame, const SceneOptions& options) {
  const glm::dmat3 turn = world_from_model(options);
  if (turn != glm::dmat3(1)) turn_frame(turn, frame);
  override_materials(options, frame);
  return frame;
}

Frame load_frame(const SceneOptions& options, const Warn& warn) {
  validate(options);
  Scene scene;
  const Handle<Environment> environment =
      options.hdri.empty() ? Handle<Environment>{} : load_environment(options, scene, warn);
  std::vector<Model> models;
  std::vector<Handle<Light>> lights;
  for (const std::string& input : options.inputs) {
    for (const Light& light : models.emplace_back(load_model(scene, input, warn)).lights)
      lights.push_back(scene.cache(light));
  }

  scene.clear();
  if (environment) scene.activate(environment);
  for (const Handle<Light> light : lights) scene.activate(light);
  for (const Model& model : models) model.draw(scene);
  return set_up(scene.finish(), options);
}

}  // namespace epipole
