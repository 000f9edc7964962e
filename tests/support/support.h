#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <random>

#include "display/views.h"
#include "epipole/pipeline.h"
#include "render/common/renderer.h"
#include "render/cpu/slice_renderer.h"
#include "support/process.h"

namespace epipole {

std::ostream& operator<<(std::ostream& out, Rgba8 pixel);

}  // namespace epipole

namespace epipole::test {

using testing::HasSubstr;

std::string shared_file(const std::string& name);
inline const std::string assimp_models = "/usr/share/assimp/models/";
inline const std::string bunny = "/usr/share/glmark2/models/bunny.obj";

#define SKIP_WITHOUT_SHARED_DATA()                     \
  if (!std::filesystem::exists(shared_file("models"))) \
  GTEST_SKIP() << "the public test data is not in ../shared"

/// The message of the Error that `work` throws, or "no error".
std::string error_of(const std::function<void()>& work);

/// Seeded.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}
  double number(double least, double most) {
    return std::uniform_real_distribution(least, most)(engine_);
  }
  int whole(int least, int most) { return std::uniform_int_distribution(least, most)(engine_); }
  glm::dvec3 point(double reach) {
    return {number(-reach, reach), number(-reach, reach), number(-reach, reach)};
  }

 private:
  std::mt19937 engine_;
};

/// From (-half, -half) to (half, half), facing +z, with (0, 0) of its texture at the top left.
Mesh square(float half = 1, float z = 0);
Material unlit(glm::vec3 colour, float alpha = 1);
glm::dmat4 moved(const glm::dvec3& offset, double scale = 1);
glm::dmat4 rotated(double degrees, const glm::dvec3& axis);
/// Places shapes::cube() between two corners.
glm::dmat4 box_between(const glm::dvec3& low, const glm::dvec3& high);

struct Part {
  Mesh mesh;
  Material material{};
  glm::dmat4 transform{1};
  std::vector<std::pair<Slot, Texture>> textures{};
};

Frame frame_of(const std::vector<Part>& parts, const std::vector<Light>& lights = {});
Frame frame_of_file(const std::string& path, std::vector<std::string>* warnings = nullptr);

/// Has every kind of resource, and no field at its default. Things move with `step`.
/// With `is_as_released`, it has only the fields of release 0.1.0.
Frame rich_frame(int step = 0, bool is_as_released = false);

Texture plain_texture(Rgba8 texel);

/// One view along -z of the square from -1 to 1, without perspective.
Image draw_flat(const Frame& frame, const Style& style = {.tone_mapping = false}, int side = 32);
/// Without depth methods.
Image render(const Frame& frame, const Display& display, const RenderOptions& options = {});

/// The sRGB bytes of a linear colour, computed from the standard's formula.
Rgba8 encoded(glm::vec3 linear);
/// Each pixel is the mean, in linear light, of `side` x `side`.
Image shrunk(const Image& fine, int side);

// NOLINTNEXTLINE(readability-identifier-naming): like GoogleMock's own.
MATCHER_P2(IsNear, expected, steps, "") {
  return std::abs(arg.r - expected.r) <= steps && std::abs(arg.g - expected.g) <= steps &&
         std::abs(arg.b - expected.b) <= steps && std::abs(arg.a - expected.a) <= steps;
}

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Runs the program in `folder`. `arguments` go through a shell.
Outcome run_program(const Folder& folder, const std::string& arguments);

/// Calls `work` once for each SIMD target that this machine has.
void for_each_simd_target(const std::function<void()>& work);

}  // namespace epipole::test
