#include "ar/composite/baked_model.h"

#include <deque>

#include "ar/composite/bake_cache.h"
#include "ar/composite/baker.h"
#include "base/parallel.h"
#include "pipeline/steps/framed_points.h"
#include "render/bake/casters.h"
#include "render/bake/shadow_map.h"
#include "render/bake/tessellate.h"
#include "render/bake/vertex_smoothing.h"
#include "vision/mats.h"

namespace epipole::ar {
namespace {

// This limits vertices times lights. Beyond it, each vertex tries only a share of the lights.
constexpr std::size_t max_rays = 24'000'000;

std::vector<MapLight> joined(std::vector<MapLight> lights, const std::vector<MapLight>& more) {
  lights.insert(lights.end(), more.begin(), more.end());
  return lights;
}

// Merges neighbouring lights in groups of `step`.
std::vector<MapLight> merged(const std::vector<MapLight>& lights, std::size_t step) {
  std::vector<MapLight> fewer;
  for (std::size_t i = 0; i < lights.size(); ++i) {
    if (i % step == 0) fewer.push_back({.towards = lights[i].towards * 1e-9, .radius_degrees = 12});
    fewer.back().towards += lights[i].towards * luminance_of(lights[i].energy);
    fewer.back().energy += lights[i].energy;
  }
  for (MapLight& light : fewer) light.towards = glm::normalize(light.towards);
  return fewer;
}

void add_smoothed(const HdrImage& lost, HdrImage& darkness) {
  cv::Mat smooth;
  cv::GaussianBlur(vision::mat_of(lost), smooth, {5, 5}, 0.8);
  cv::resize(smooth, smooth, {darkness.width(), darkness.height()});
  vision::mat_of(darkness) += smooth;
}

HdrImage lost_by_map(const ShadowMap& map, const Light& key, const GroundGrid& grid, int side) {
  HdrImage lost({side, side}, glm::vec3(0));
  const glm::mat4 map_from_world = map.focal_plane.focal_from_world();
  const Raster<float>& depths = map.depths->on_cpu();
  const auto texels = static_cast<float>(depths.width());
  parallel_rows(side, [&](int y) {
    for (int x = 0; x < side; ++x) {
      const glm::vec3 place =
          map_from_world * glm::vec4(grid.place_of(glm::vec2(x, y) + 0.5F, side), 1);
      const glm::vec2 at = (glm::vec2(place.x, -place.y) + 1.0F) * (texels / 2);
      if (at.x >= 0 && at.y >= 0 && at.x < texels && at.y < texels &&
          depths.at(static_cast<int>(at.x), static_cast<int>(at.y)) > place.z)
        lost.at(x, y) = key.colour * static_cast<float>(std::max(-key.direction.y, 0.0));
    }
  });
  return lost;
}

/// Bakes one model's ground shadow and the light on its vertices.
class ModelBaker {
 public:
  ModelBaker(Frame frame, const SceneLighting& scene_lighting, Baking baking)
      : scene_lighting_(scene_lighting), baking_(std::move(baking)), model_(std::move(frame)) {
    if (baking_.is_hasty && baking_.shadows == Shadows::baked) baking_.shadows = Shadows::live;
    baked_model_ = {.frame = model_, .bounds = FramedPoints(model_, false).bounds()};
    baked_model_.style = {.background = glm::vec4(0),
                          .environment = scene_lighting.environment,
                          .scene_light_scale = 0,
                          .lights = scene_lighting.lights,
                          .lights_stand_for_environment = true,
                          .key = scene_lighting.key.value_or(Light{}),
                          .draws = std::vector<DrawStyle>(model_.draws.size())};
    baked_model_.shadow.grid = GroundGrid::under(baked_model_.bounds);
  }

  BakedModel make(Renderer& renderer) {
    if (scene_lighting_.key &&
        (baking_.shadows == Shadows::live ||
         (baking_.shadows == Shadows::baked && scene_lighting_.key_is_hard))) {
      Frame casters;
      std::ranges::copy_if(model_.draws, std::back_inserter(casters.draws), blocks_light);
      baked_model_.style.shadow = ShadowMapper().map(
          casters, baked_model_.bounds, *scene_lighting_.key, renderer, {.reuse = false});
    }
    const int side = baking_.is_hasty ? 384 : 768;
    if (baking_.shadows != Shadows::none)
      baked_model_.shadow.darkness = HdrImage({side, side}, glm::vec3(0));
    if (baking_.is_hasty) {
      bake_ground(Baker(model_, baked_model_.bounds));
    } else {
      bake_whole();
    }
    return std::move(baked_model_);
  }

 private:
  void bake_ground(const Baker& baker) {
    auto& [grid, darkness] = baked_model_.shadow;
    if (darkness.empty()) return;
    const std::vector<MapLight>& others = scene_lighting_.others;
    if (baking_.is_hasty) {
      add_smoothed(baker.lost_on_ground(merged(others, 12), grid, 64), darkness);
    } else {
      const auto lamps = others.end() - static_cast<std::ptrdiff_t>(scene_lighting_.lamp_parts);
      add_smoothed(baker.lost_on_ground({others.begin(), lamps}, grid, 256), darkness);
      add_smoothed(baker.lost_on_ground({lamps, others.end()}, grid, 640), darkness);
    }
    if (baking_.shadows == Shadows::baked)
      add_smoothed(baker.lost_on_ground(scene_lighting_.key_parts, grid,
                                        scene_lighting_.key_is_hard ? 768 : 384),
                   darkness);
    if (baking_.shadows == Shadows::live && scene_lighting_.key)
      add_smoothed(
          lost_by_map(*baked_model_.style.shadow, *scene_lighting_.key, grid, darkness.width()),
          darkness);
    // A trace of shadow reaches to the horizon. Without it, far pixels stay as they were.
    constexpr float trace = 0.004F;
    for (glm::vec3& texel : darkness.pixels())
      texel = glm::clamp((texel - trace) / (1 - trace), 0.0F, 1.0F);
  }

  void bake_vertices(const Baker& baker) {
    const std::vector<MapLight> all = joined(scene_lighting_.others, scene_lighting_.key_parts);
    const bool key_occludes = !baked_model_.style.shadow && baking_.shadows == Shadows::baked;
    std::size_t rays = 0;
    for (const Draw& draw : baked_model_.frame.draws)
      rays += draw.mesh->positions.size() * all.size() * (draw.surface->material.two_sided ? 2 : 1);
    const std::size_t step = std::min<std::size_t>(rays / max_rays + 1, 32);
    for (std::size_t i = 0; i < model_.draws.size(); ++i) {
      const Draw& draw = baked_model_.frame.draws[i];
      std::ranges::transform(baker.light_on(draw, key_occludes ? all : scene_lighting_.others,
                                            baked_model_.shadow, step),
                             openness_[i].begin(), &Baker::VertexLight::openness);
      if (!baking_.removes_lighting) continue;
      std::ranges::transform(baker.light_on(draw, all, baked_model_.shadow, step),
                             lighting_[i].begin(), &Baker::VertexLight::received);
    }
  }

  [[nodiscard]] BakeCache cache() const {
    BakeCache cache(baking_.cache);
    cache.depend_on<int>(
        std::array{static_cast<int>(baking_.shadows), baking_.removes_lighting ? 1 : 0});
    for (const MapLight& light : joined(scene_lighting_.others, scene_lighting_.key_parts))
      cache.depend_on<glm::dvec3>(
          std::array{light.towards, light.energy, glm::dvec3(light.radius_degrees)});
    for (const Draw& draw : model_.draws) {
      cache.depend_on<glm::vec3>(draw.mesh->positions);
      cache.depend_on<glm::vec3>(draw.mesh->normals);
      cache.depend_on<std::uint32_t>(draw.mesh->indices);
      cache.depend_on<glm::dmat4>({&draw.world_from_mesh, 1});
      cache.depend_on<bool>(std::array{draw.surface->material.two_sided, blocks_light(draw)});
    }
    return cache;
  }

  void bake_whole() {
    const auto numbers_of = [](std::span<glm::vec3> values) {
      return std::span(reinterpret_cast<float*>(values.data()), 3 * values.size());
    };
    std::vector<std::span<float>> parts{numbers_of(baked_model_.shadow.darkness.pixels())};
    const double longest = edge_limit(model_.draws, glm::length(baked_model_.bounds.size()) / 56);
    for (Draw& draw : baked_model_.frame.draws) {
      draw.mesh = tessellate(draw, longest);
      parts.emplace_back(openness_.emplace_back(draw.mesh->positions.size()));
      parts.push_back(numbers_of(
          lighting_.emplace_back(baking_.removes_lighting ? draw.mesh->positions.size() : 0)));
    }
    const BakeCache kept = cache();
    baked_model_.was_cached = kept.load(parts);
    if (!baked_model_.was_cached) {
      const Baker baker(model_, baked_model_.bounds);
      bake_ground(baker);
      bake_vertices(baker);
      kept.store(parts);
    }
    for (std::size_t i = 0; i < model_.draws.size(); ++i) {
      // Light that is blocked comes back in part, from whatever blocks it.
      if (baking_.shadows != Shadows::none)
        baked_model_.style.draws[i] = {.occlusion = occlusion_strength,
                                       .sky_visibility = sky_visibility_of(i)};
      if (baking_.removes_lighting) divide_colours(baked_model_.frame.draws[i], lighting_[i]);
    }
  }

  [[nodiscard]] std::shared_ptr<const SkyVisibility> sky_visibility_of(std::size_t draw) const {
    std::vector<glm::vec2> values(openness_[draw].begin(), openness_[draw].end());
    smooth_over_triangles(*baked_model_.frame.draws[draw].mesh, values);
    return baked_on_cpu(std::move(values));
  }

  static void divide_colours(Draw& draw, const std::vector<glm::vec3>& lighting) {
    auto mesh = std::make_shared<Mesh>(*draw.mesh);
    mesh->colours.resize(lighting.size(), glm::vec4(1));
    // Where a scan was darkest it holds little but noise.
    constexpr float min_divisor = 0.15F;
    for (std::size_t i = 0; i < lighting.size(); ++i)
      mesh->colours[i] /= glm::vec4(glm::max(lighting[i], min_divisor), 1);
    draw.mesh = mesh;
  }

  static constexpr float occlusion_strength = 0.88F;

  const SceneLighting& scene_lighting_;
  Baking baking_;
  /// The model as it was given, before its triangles were subdivided.
  Frame model_;
  BakedModel baked_model_;
  /// These have one list for each draw, with an entry for each of its vertices.
  std::deque<std::vector<float>> openness_;
  std::deque<std::vector<glm::vec3>> lighting_;
};

}  // namespace

BakedModel bake_model(Frame frame, const SceneLighting& scene_lighting, const Baking& baking,
                      Renderer& renderer) {
  return ModelBaker(std::move(frame), scene_lighting, baking).make(renderer);
}

}  // namespace epipole::ar
