#include "ar/exhibit.h"

#include <deque>

#include "ar/bake_cache.h"
#include "ar/baker.h"
#include "base/parallel.h"
#include "pipeline/fitting.h"
#include "render/bake/occlusion.h"
#include "render/bake/shadow_map.h"
#include "render/bake/tessellate.h"
#include "vision/mats.h"

namespace epipole::ar {
namespace {

// Vertices times lights. Beyond it, each vertex tries a share of the lights.
constexpr std::size_t most_rays = 24'000'000;

std::vector<MapLight> joined(std::vector<MapLight> lights, const std::vector<MapLight>& more) {
  lights.insert(lights.end(), more.begin(), more.end());
  return lights;
}

// Neighbours, in groups of `step`.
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
  const glm::mat4 map_from_world = map.window.window_from_world();
  const auto texels = static_cast<float>(map.depths.width());
  parallel_rows(side, [&](int y) {
    for (int x = 0; x < side; ++x) {
      const glm::vec3 place =
          map_from_world * glm::vec4(grid.place_of(glm::vec2(x, y) + 0.5F, side), 1);
      const glm::vec2 at = (glm::vec2(place.x, -place.y) + 1.0F) * (texels / 2);
      if (at.x >= 0 && at.y >= 0 && at.x < texels && at.y < texels &&
          map.depths.at(static_cast<int>(at.x), static_cast<int>(at.y)) > place.z)
        lost.at(x, y) = key.colour * static_cast<float>(std::max(-key.direction.y, 0.0));
    }
  });
  return lost;
}

class ExhibitMaker {
 public:
  ExhibitMaker(Frame frame, const Surroundings& surroundings, Baking baking)
      : surroundings_(surroundings), baking_(std::move(baking)), model_(std::move(frame)) {
    if (baking_.is_hasty && baking_.shadows == Shadows::baked) baking_.shadows = Shadows::live;
    exhibit_ = {.frame = model_, .bounds = Subject(model_, false).bounds()};
    exhibit_.style = {.background = glm::vec4(0),
                      .environment = surroundings.environment,
                      .scene_light_scale = 0,
                      .lights = surroundings.lights,
                      .lights_stand_for_environment = true,
                      .key = surroundings.key.value_or(Light{}),
                      .draws = std::vector<DrawStyle>(model_.draws.size())};
    exhibit_.shadow.grid = GroundGrid::under(exhibit_.bounds);
  }

  Exhibit make(Renderer& renderer) {
    if (surroundings_.key && (baking_.shadows == Shadows::live ||
                              (baking_.shadows == Shadows::baked && surroundings_.key_is_hard))) {
      Frame casters;
      std::ranges::copy_if(model_.draws, std::back_inserter(casters.draws), blocks_light);
      exhibit_.style.shadow =
          ShadowMapper().map(casters, exhibit_.bounds, *surroundings_.key, renderer, false, true);
    }
    const int side = baking_.is_hasty ? 384 : 768;
    if (baking_.shadows != Shadows::none)
      exhibit_.shadow.darkness = HdrImage({side, side}, glm::vec3(0));
    if (baking_.is_hasty) {
      bake_ground(Baker(model_, exhibit_.bounds));
    } else {
      bake_whole();
    }
    return std::move(exhibit_);
  }

 private:
  void bake_ground(const Baker& baker) {
    auto& [grid, darkness] = exhibit_.shadow;
    if (darkness.empty()) return;
    const std::vector<MapLight>& others = surroundings_.others;
    if (baking_.is_hasty) {
      add_smoothed(baker.lost_on_ground(merged(others, 12), grid, 64), darkness);
    } else {
      const auto lamps = others.end() - static_cast<std::ptrdiff_t>(surroundings_.lamp_parts);
      add_smoothed(baker.lost_on_ground({others.begin(), lamps}, grid, 256), darkness);
      add_smoothed(baker.lost_on_ground({lamps, others.end()}, grid, 640), darkness);
    }
    if (baking_.shadows == Shadows::baked)
      add_smoothed(baker.lost_on_ground(surroundings_.key_parts, grid,
                                        surroundings_.key_is_hard ? 768 : 384),
                   darkness);
    if (baking_.shadows == Shadows::live && surroundings_.key)
      add_smoothed(lost_by_map(*exhibit_.style.shadow, *surroundings_.key, grid, darkness.width()),
                   darkness);
    // A trace of shadow reaches to the horizon. Without it, far pixels stay as they were.
    constexpr float trace = 0.004F;
    for (glm::vec3& texel : darkness.pixels())
      texel = glm::clamp((texel - trace) / (1 - trace), 0.0F, 1.0F);
  }

  void bake_vertices(const Baker& baker) {
    const std::vector<MapLight> all = joined(surroundings_.others, surroundings_.key_parts);
    const bool key_occludes = !exhibit_.style.shadow && baking_.shadows == Shadows::baked;
    std::size_t rays = 0;
    for (const Draw& draw : exhibit_.frame.draws)
      rays += draw.mesh->positions.size() * all.size() * (draw.surface->material.two_sided ? 2 : 1);
    const std::size_t step = std::min<std::size_t>(rays / most_rays + 1, 32);
    for (std::size_t i = 0; i < model_.draws.size(); ++i) {
      const Draw& draw = exhibit_.frame.draws[i];
      std::ranges::transform(
          baker.light_on(draw, key_occludes ? all : surroundings_.others, exhibit_.shadow, step),
          openness_[i].begin(), &Baker::VertexLight::openness);
      for (int pass = 0; pass < 2; ++pass) smooth_over_triangles(*draw.mesh, openness_[i]);
      if (!baking_.removes_lighting) continue;
      std::ranges::transform(baker.light_on(draw, all, exhibit_.shadow, step), lighting_[i].begin(),
                             &Baker::VertexLight::received);
    }
  }

  [[nodiscard]] BakeCache cache() const {
    BakeCache cache(baking_.cache);
    cache.depend_on<int>(
        std::array{static_cast<int>(baking_.shadows), baking_.removes_lighting ? 1 : 0});
    for (const MapLight& light : joined(surroundings_.others, surroundings_.key_parts))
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
    std::vector<std::span<float>> parts{numbers_of(exhibit_.shadow.darkness.pixels())};
    const double longest = edge_limit(model_.draws, glm::length(exhibit_.bounds.size()) / 2);
    for (Draw& draw : exhibit_.frame.draws) {
      draw.mesh = tessellate(draw, longest);
      parts.emplace_back(openness_.emplace_back(draw.mesh->positions.size()));
      parts.push_back(numbers_of(
          lighting_.emplace_back(baking_.removes_lighting ? draw.mesh->positions.size() : 0)));
    }
    const BakeCache kept = cache();
    exhibit_.was_cached = kept.load(parts);
    if (!exhibit_.was_cached) {
      const Baker baker(model_, exhibit_.bounds);
      bake_ground(baker);
      bake_vertices(baker);
      kept.store(parts);
    }
    for (std::size_t i = 0; i < model_.draws.size(); ++i) {
      // Light that is blocked comes back in part, from whatever blocks it.
      if (baking_.shadows != Shadows::none)
        exhibit_.style.draws[i] = {
            .occlusion = occlusion_strength,
            .open_sky = std::make_shared<std::vector<float>>(std::move(openness_[i]))};
      if (baking_.removes_lighting) divide_colours(exhibit_.frame.draws[i], lighting_[i]);
    }
  }

  static void divide_colours(Draw& draw, const std::vector<glm::vec3>& lighting) {
    auto mesh = std::make_shared<Mesh>(*draw.mesh);
    mesh->colours.resize(lighting.size(), glm::vec4(1));
    // Where a scan was darkest it holds little but noise.
    for (std::size_t i = 0; i < lighting.size(); ++i)
      mesh->colours[i] /= glm::vec4(glm::max(lighting[i], 0.15F), 1);
    draw.mesh = mesh;
  }

  static constexpr float occlusion_strength = 0.88F;

  const Surroundings& surroundings_;
  Baking baking_;
  /// As it came, before its triangles were cut finer.
  Frame model_;
  Exhibit exhibit_;
  /// For each draw's vertices.
  std::deque<std::vector<float>> openness_;
  std::deque<std::vector<glm::vec3>> lighting_;
};

}  // namespace

Exhibit bake_exhibit(Frame frame, const Surroundings& surroundings, const Baking& baking,
                     Renderer& renderer) {
  return ExhibitMaker(std::move(frame), surroundings, baking).make(renderer);
}

}  // namespace epipole::ar
