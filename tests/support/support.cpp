#include "support/support.h"

#include <fmt/core.h>
#include <hwy/targets.h>
#include <sys/wait.h>

#include <fstream>
#include <glm/ext/matrix_transform.hpp>
#include <sstream>

#include "pipeline/file_source.h"

namespace epipole {

std::ostream& operator<<(std::ostream& out, Rgba8 pixel) {
  return out << fmt::format("({}, {}, {}, {})", pixel.r, pixel.g, pixel.b, pixel.a);
}

}  // namespace epipole

namespace epipole::test {

namespace fs = std::filesystem;

Folder::Folder()
    : root_(fs::temp_directory_path() / fmt::format("epipole-test-{:x}", std::random_device{}())) {
  fs::create_directory(root_);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Folder::write(const std::string& name, std::string_view bytes) {
  std::ofstream(root_ / name, std::ios::binary) << bytes;
  return path(name);
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> result;
  for (const auto& entry : fs::directory_iterator(root_)) result.push_back(entry.path().filename());
  std::ranges::sort(result);
  return result;
}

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

Texture plain_texture(Rgba8 texel) { return {Image({2, 2}, texel)}; }

Image draw_flat(const Frame& frame, const Style& style, int side) {
  Views views({side, side}, 1, false);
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

Outcome run_program(const Folder& folder, const std::string& arguments) {
  const Folder streams;
  const std::string command =
      fmt::format("cd '{}' && '{}' {} >'{}' 2>'{}'", folder.path(), EPIPOLE_PROGRAM, arguments,
                  streams.path("out"), streams.path("err"));
  const int status = std::system(command.c_str());
  const auto text = [&](const char* name) {
    return (std::ostringstream() << std::ifstream(streams.path(name)).rdbuf()).str();
  };
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, text("out"), text("err")};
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
