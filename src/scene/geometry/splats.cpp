// Splats are Gaussians that blend in the order of their middles.

#include "base/fail.h"
#include "base/quantile.h"
#include "epipole/limits.h"
#include "scene/geometry/bounds.h"
#include "scene/geometry/media.h"

namespace epipole {
namespace {

void validate_splats(const Mesh& mesh) {
  if (!mesh.splats) fail("a mesh of splats has none");
  const Splats& splats = *mesh.splats;
  check_limit(splats.items.size(), limits::splats, "splats");
  check_range(splats.degree, 0, 3, "the degree of harmonics");
  if (splats.harmonics.size() != 3 * splats.coefficient_count() * splats.items.size())
    fail("{} splats of degree {} have {} coefficients", splats.items.size(), splats.degree,
         splats.harmonics.size());
}

float size_of(const Splat& splat) {
  const glm::vec3 scale = glm::abs(splat.scale);
  return std::max({scale.x, scale.y, scale.z});
}

template <class Measure>
float quantile_of(const std::vector<Splat>& splats, double share, Measure measure) {
  std::vector<float> values(splats.size());
  std::ranges::transform(splats, values.begin(), measure);
  return quantile(std::move(values), share);
}

// Leaves out the splats that lie far from the middle. Cameras circle their subject, so that has the
// smallest splats.
void keep_subject(std::vector<Splat>& sample) {
  std::vector<Splat> fine = sample;
  const float usual = quantile_of(sample, 0.2, size_of);
  std::erase_if(fine, [&](const Splat& splat) { return size_of(splat) > usual; });
  glm::vec3 middle;
  for (int k = 0; k < 3; ++k)
    middle[k] = quantile_of(fine, 0.5, [k](const Splat& splat) { return splat.position[k]; });
  const auto distance = [&](const Splat& splat) { return glm::distance(splat.position, middle); };
  // A thing with no surroundings is kept whole, however its detail is spread.
  const float core = quantile_of(fine, 0.85, distance);
  const float nearly_all = quantile_of(sample, 0.98, distance);
  const float reach = nearly_all < 3 * core ? 1.3F * nearly_all : 1.5F * core;
  std::erase_if(sample, [&](const Splat& splat) { return distance(splat) > reach; });
  for (int k = 0; k < 3; ++k) {
    const auto place = [k](const Splat& splat) { return splat.position[k]; };
    const float low = quantile_of(sample, 0.003, place);
    const float high = quantile_of(sample, 0.997, place);
    const float margin = 0.05F * (high - low);
    std::erase_if(sample, [&](const Splat& splat) {
      return place(splat) < low - margin || place(splat) > high + margin;
    });
  }
}

}  // namespace

constinit const Geometry splat_geometry{
    .primitive = Primitive::splats,
    .plural = "points of a capture's outline",
    .corners = 1,
    .limit = limits::vertices,
    .wire = {.is_medium = true},
    .depth_pass = DepthPass::media,
    .validate = validate_splats,
    .is_sound = [](const Mesh&, std::size_t) { return true; },
    .repair =
        [](Mesh& mesh) { return repair_medium(mesh, [&] { return subject_of(*mesh.splats); }); },
    .is_repaired = [](const Mesh& mesh) { return mesh.indices.empty(); },
    .bounds = [](const Mesh& mesh) { return finite_bounds(mesh.positions); },
    .as_triangles = nullptr};

std::vector<glm::vec3> subject_of(const Splats& splats) {
  constexpr std::size_t sample_count = 30'000;
  // Among fewer than this, none can be told to be unusual, and their sizes count.
  constexpr std::size_t few = 200;
  std::vector<Splat> sample;
  for (std::size_t i = 0; i < splats.items.size(); i += splats.items.size() / sample_count | 1U) {
    const Splat& splat = splats.items[i];
    if (is_finite(splat.position * 1e8F) && is_finite(splat.scale * 1e8F) && splat.opacity > 0)
      sample.push_back(splat);
  }
  const bool has_many = sample.size() > few;
  if (has_many) {
    const float faint =
        0.25F * quantile_of(sample, 0.75, [](const Splat& splat) { return splat.opacity; });
    std::erase_if(sample, [&](const Splat& splat) { return splat.opacity < faint; });
    keep_subject(sample);
  }
  std::vector<glm::vec3> points;
  for (const Splat& splat : sample) {
    for (int k = 0; k < (has_many ? 1 : 6); ++k)
      points.emplace_back(splat.position)[k / 2] +=
          has_many ? 0 : size_of(splat) * (k % 2 == 0 ? 2.0F : -2.0F);
  }
  return points;
}

}  // namespace epipole
