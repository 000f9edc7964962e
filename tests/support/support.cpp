#include "support/support.h"

#include <fmt/format.h>
#include <hwy/targets.h>
#include <sys/wait.h>

#include <glm/ext/matrix_transform.hpp>

#include "epipole/shapes.h"
#include "jobs/inputs/file_scene.h"

namespace epipole {

std::ostream& operator<<(std::ostream& out, Rgba8 pixel) {
  return out << fmt::format("({}, {}, {}, {})", pixel.r, pixel.g, pixel.b, pixel.a);
}

}  // namespace epipole

namespace epipole::test {

std::string shared_file(const std::string& name) { return EPIPOLE_SHARED_DATA "/" + name; }

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

Mesh square(float half, float z) {
  return {.positions = {{-half, -half, z}, {half, -half, z}, {half, half, z}, {-half, half, z}},
          .indices = {0, 1, 2, 0, 2, 3},
          .uvs = {{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}, {}}}};
}

Material unlit(glm::vec3 colour, float alpha) {
  return {.shading = Shading::unlit,
          .colour = {colour, alpha},
          .alpha_mode = alpha < 1 ? AlphaMode::blend : AlphaMode::opaque};
}

glm::dmat4 moved(const glm::dvec3& offset, double scale) {
  return glm::scale(glm::translate(glm::dmat4(1), offset), glm::dvec3(scale));
}

glm::dmat4 rotated(double degrees, const glm::dvec3& axis) {
  return glm::rotate(glm::dmat4(1), glm::radians(degrees), axis);
}

Frame frame_of(const std::vector<Part>& parts, const std::vector<Light>& lights) {
  Scene scene;
  std::vector<std::function<void()>> instructions;
  instructions.reserve(lights.size() + parts.size());
  for (const Light& light : lights) {
    instructions.emplace_back([&, handle = scene.cache(light)] { scene.activate(handle); });
  }
  for (const Part& part : parts) {
    Material material = part.material;
    for (const auto& [slot, texture] : part.textures)
      material.map(slot).texture = scene.cache(texture);
    instructions.emplace_back([&, mesh = scene.cache(part.mesh), handle = scene.cache(material)] {
      scene.bind(handle);
      scene.draw(mesh, part.transform);
    });
  }
  scene.clear();
  for (const auto& instruction : instructions) instruction();
  return scene.finish();
}

Frame frame_of_file(const std::string& path, std::vector<std::string>* warnings) {
  return load_frame({.inputs = {path}}, [&](const std::string& message) {
    if (warnings != nullptr) warnings->push_back(message);
  });
}

Frame rich_frame(int step, bool is_as_released) {
  Scene scene;
  Mesh sheet = square();
  sheet.uvs[1] = sheet.uvs[0];
  sheet.tangents.assign(sheet.positions.size(), {1, 0, 0, -1});
  sheet.colours.assign(sheet.positions.size(), {0.9, 0.8, 0.7, 1});
  const std::array meshes{scene.cache(sheet), scene.cache(shapes::pyramid())};
  Material material{Shading::blinn_phong,
                    {0.9, 0.8, 0.7, 0.6},
                    {0.01, 0.02, 0.03},
                    {0.4, 0.5, 0.6},
                    0.11F,
                    0.22F,
                    1.33F,
                    0.44F,
                    0.55F,
                    0.66F,
                    {0.1, 0.2, 0.3},
                    0.77F,
                    {0.3, 0.2, 0.1},
                    12,
                    AlphaMode::mask,
                    0.25F,
                    true,
                    0.88F,
                    0.99F};
  if (!is_as_released) {
    material.thickness = 0.15F;
    material.attenuation_colour = {0.35, 0.45, 0.65};
    material.attenuation_distance = 2.5F;
    material.iridescence = 0.75F;
    material.film_refractive_index = 1.7F;
    material.film_thickness = {150, 600};
    material.anisotropy = 0.85F;
    material.anisotropy_angle = 25;
  }
  const std::size_t slots = is_as_released ? static_cast<std::size_t>(Slot::thickness) : slot_count;
  for (std::size_t slot = 0; slot < slots; ++slot) {
    const Image image({2, 1}, {128, 128, static_cast<std::uint8_t>(255 - slot), 255});
    material.maps[slot] = {
        scene.cache(Texture{image, Wrap::clamp, Wrap::mirror, false}), 1, {1, 2, 3, 4, 5, slot}};
  }
  const auto painted = scene.cache(material);
  const auto sun = scene.cache(Light{.direction = {1, -2, -3}});
  const auto spot = scene.cache(Light{LightKind::spot,
                                      {1, 0.9, 0.8},
                                      7,
                                      {0.7, 0.6, 0.5},
                                      {0.01, 0.02, 0.03},
                                      {1, 2, 3},
                                      {-1, -2, -3},
                                      20,
                                      10,
                                      30});
  const auto sky = scene.cache(Environment{HdrImage({4, 2}, {0.3, 0.4, 0.5}), 0.5F, 30});
  const auto eye = scene.cache(Viewpoint{{1, 2, 6}, {0, 0.1, 0}, {0.1, 1, 0}, 35});
  const auto box = scene.cache(ViewVolume{{0, 0.1, 0}, {3, 4, 2}, {0.1, 0.2, 1}, {0, 1, 0.1}});

  scene.clear();
  scene.look(eye);
  scene.survey(box);
  scene.activate(sky);
  scene.activate(sun);
  scene.draw(meshes[1], moved({0.1 * step, 1e-9, 0.7}));
  scene.activate(spot);
  scene.bind(painted);
  scene.set_priority(7);
  scene.set_layer(Layer::background);
  scene.draw(meshes[0], rotated(20, {1, 2, 3}));
  return scene.finish();
}

glm::dmat4 box_between(const glm::dvec3& low, const glm::dvec3& high) {
  glm::dmat4 place = moved((low + high) / 2.0);
  for (int k = 0; k < 3; ++k) place[k][k] = high[k] - low[k];
  return place;
}

Texture plain_texture(Rgba8 texel) { return {Image({2, 2}, texel)}; }

Image draw_flat(const Frame& frame, const Style& style, int side) {
  ViewImages views({side, side}, 1, ViewImages::Keeps::colour);
  make_slice_renderer()->draw(frame, {{side, side}, {ViewLine{}}}, style, views);
  return views.colours[0];
}

Image render(const Frame& frame, const Display& display, const RenderOptions& options) {
  RenderOptions plain = options;
  plain.cues.methods = "none";
  return Pipeline(display, plain).render(frame).front();
}

Rgba8 encoded(glm::vec3 linear) {
  const auto byte = [](double value) {
    value = std::clamp(value, 0.0, 1.0);
    return static_cast<std::uint8_t>(std::lround(
        255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055)));
  };
  return {byte(linear.r), byte(linear.g), byte(linear.b)};
}

Image shrunk(const Image& fine, int side) {
  Image mean(fine.size() / side);
  for (int i = 0; i < mean.width() * mean.height(); ++i) {
    glm::vec3 sum{0};
    for (int k = 0; k < side * side; ++k) {
      const Rgba8 p =
          fine.at(i % mean.width() * side + k % side, i / mean.width() * side + k / side);
      const glm::vec3 c = glm::vec3(p.r, p.g, p.b) / 255.0F;
      sum += glm::mix(glm::pow((c + 0.055F) / 1.055F, glm::vec3(2.4F)), c / 12.92F,
                      glm::lessThan(c, glm::vec3(0.04045F)));
    }
    mean.pixels()[i] = encoded(sum / static_cast<float>(side * side));
  }
  return mean;
}

Outcome run_program(const Folder& folder, const std::string& arguments) {
  const Folder streams;
  const std::string command =
      fmt::format("cd '{}' && {} '{}' {} >'{}' 2>'{}'", folder.path(), EPIPOLE_EMULATOR,
                  EPIPOLE_PROGRAM, arguments, streams.path("out"), streams.path("err"));
  return {run_shell(command), streams.read("out"), streams.read("err")};
}

void for_each_simd_target(const std::function<void()>& work) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    work();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace epipole::test
