#include "ar/capture/probe.h"

#include "ar/capture/sampling.h"
#include "base/fail.h"
#include "base/geometry.h"
#include "base/parallel.h"
#include "render/shading/environment.h"

namespace epipole::ar {
namespace {

// Returns where in the unit circle a direction is seen, with y up. The camera looks along -z.
std::optional<glm::dvec2> place_of(const glm::dvec3& direction, const MergeJob& job) {
  const glm::dvec2 side =
      glm::dvec2(direction) / std::max(glm::length(glm::dvec2(direction)), 1e-12);
  // A ball's normal lies halfway between the direction and the camera. Its very rim is mostly
  // background.
  if (job.probe == Probe::mirror_ball)
    return side * std::min(std::sqrt(std::max(1 - direction.z, 0.0) / 2), 0.99);
  const double radius =
      std::acos(std::clamp(-direction.z, -1.0, 1.0)) / glm::radians(job.fisheye_degrees / 2);
  return radius <= 1 ? std::optional(side * std::min(radius, 0.99)) : std::nullopt;
}

}  // namespace

HdrImage unwrap(const HdrImage& picture, const MergeJob& job) {
  const glm::dvec2 size = picture.size();
  const glm::dvec3 circle =
      job.circle.value_or(glm::dvec3(size / 2.0, std::min(size.x, size.y) / 2));
  check_option(circle.x, 0, size.x, "the circle's x");
  check_option(circle.y, 0, size.y, "the circle's y");
  check_option(circle.z, 2, glm::length(size), "the circle's radius");
  const double tilt = glm::radians(job.elevation.value_or(job.probe == Probe::fisheye ? 90 : 0));
  const glm::dmat3 camera_from_world(1, 0, 0, 0, std::cos(tilt), -std::sin(tilt), 0, std::sin(tilt),
                                     std::cos(tilt));

  const int height = 2 * static_cast<int>(std::clamp(circle.z, 16.0, 512.0));
  HdrImage map({2 * height, height}, glm::vec3(0));
  Raster<float> unseen(map.size());
  // Each pixel of the picture must count, or a small sun could slip between the samples.
  const int samples = static_cast<int>(std::ceil(4 * circle.z / height));
  const float share = 1.0F / static_cast<float>(samples * samples);
  parallel_rows(height, [&](int y) {
    for (int x = 0; x < map.width(); ++x) {
      for (int i = 0; i < samples * samples; ++i) {
        const glm::vec2 texel =
            glm::vec2(x, y) +
            (glm::vec2(glm::ivec2(i % samples, i / samples)) + 0.5F) / static_cast<float>(samples);
        const auto place = place_of(
            camera_from_world * glm::dvec3(lat_long_direction(texel / glm::vec2(map.size()))), job);
        const glm::dvec2 pixel =
            place ? glm::dvec2(circle) + *place * glm::dvec2(circle.z, -circle.z) : glm::dvec2(-1);
        if (pixel == glm::clamp(pixel, glm::dvec2(0), size)) {
          map.at(x, y) += sample(picture, pixel - 0.5) * share;
        } else {
          unseen.at(x, y) += share;
        }
      }
    }
  });

  glm::dvec4 sum(0, 0, 0, 1e-9);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < map.width(); ++x)
      sum += glm::dvec4(map.at(x, y), 1 - unseen.at(x, y)) * std::sin(pi * (y + 0.5) / height);
  }
  // What the probe does not see is darker below the horizon.
  constexpr float ground_dimming = 0.3F;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < map.width(); ++x)
      map.at(x, y) +=
          glm::vec3(sum / sum.a) * (unseen.at(x, y) * (y < height / 2 ? 1 : ground_dimming));
  }
  return map;
}

}  // namespace epipole::ar
