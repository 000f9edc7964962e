#include "ar/composite/model_shadow.h"

#include "ar/composite/bake_cache.h"
#include "base/parallel.h"
#include "io/image/mats.h"
#include "pipeline/steps/framed_points.h"
#include "render/bake/cast_shadows.h"
#include "render/bake/tessellate.h"
#include "scene/geometry/geometry.h"

namespace epipole::ar {
namespace {

/// Holds lights whose shadows are baked together, and says how finely.
struct LightGroup {
  std::vector<DistantLight> lights;
  SkyMaps::Options maps;
  int ground_side;
};

std::vector<DistantLight> distant(const std::vector<MapLight>& parts) {
  std::vector<DistantLight> lights(parts.size());
  std::ranges::transform(parts, lights.begin(), [](const MapLight& part) {
    return DistantLight{part.towards, part.energy / pi};
  });
  return lights;
}

LightGroup group_of(const CutLamp& lamp, bool is_sharp, bool is_hasty) {
  const double radius = is_sharp ? 0 : lamp.whole.radius_degrees;
  // A wider lamp needs more directions, and fewer texels.
  const int count =
      is_sharp ? 1 : static_cast<int>(std::clamp(2 + 1.5 * radius, 3.0, is_hasty ? 5.0 : 9.0));
  const int side = (radius < 2 ? 640 : radius < 6 ? 384 : 256) / (is_hasty ? 2 : 1);
  return {
      distant(lamp.parts),
      {.side = side, .cone = {{lamp.whole.towards, 1.1 * std::tan(glm::radians(radius)), count}}},
      side * (is_hasty ? 6 : 5) / 4};
}

std::vector<LightGroup> groups_of(const SceneLighting& lighting, const Baking& baking) {
  if (baking.shadows == Shadows::none) return {};
  std::vector<LightGroup> groups{
      {distant(lighting.others), {.side = baking.is_hasty ? 48 : 128}, baking.is_hasty ? 64 : 160}};
  for (const CutLamp& lamp : lighting.lamps) {
    const bool is_key = &lamp == lighting.lamps.data();
    if (!is_key || baking.shadows != Shadows::soft)
      groups.push_back(group_of(lamp, is_key && baking.shadows == Shadows::live, baking.is_hasty));
  }
  return groups;
}

HdrImage darkness_of_ground(const Frame& model, const Box& bounds,
                            const std::vector<LightGroup>& groups, Renderer& renderer) {
  const GroundGrid grid = GroundGrid::under(bounds);
  HdrImage darkness(glm::ivec2(std::ranges::max(groups, {}, &LightGroup::ground_side).ground_side),
                    glm::vec3(0));
  for (const LightGroup& group : groups) {
    const int side = group.ground_side;
    Receivers texels{std::vector<glm::vec3>(static_cast<std::size_t>(side) * side)};
    for (int i = 0; i < side * side; ++i)
      texels.places[i] = grid.place_of(glm::vec2(glm::ivec2(i % side, i / side)) + 0.5F, side);
    std::vector<DistantLight> above = group.lights;
    std::erase_if(above, [](const DistantLight& light) { return light.towards.y <= 0; });
    std::vector<glm::vec3> lost = light_lost(model, bounds, above, group.maps, texels, renderer);
    cv::Mat smooth;
    cv::GaussianBlur(cv::Mat(side, side, CV_32FC3, lost.data()), smooth, {5, 5}, 0.8);
    cv::resize(smooth, smooth, {darkness.width(), darkness.height()});
    mat_of(darkness) += smooth;
  }
  // A trace of shadow reaches to the horizon. Without it, far pixels stay as they were.
  constexpr float trace = 0.004F;
  for (glm::vec3& texel : darkness.pixels())
    texel = glm::clamp((texel - trace) / (1 - trace), 0.0F, 1.0F);
  return darkness;
}

BakeCache cache_for(const Frame& model, const SceneLighting& lighting, const Baking& baking) {
  BakeCache cache(baking.cache);
  const auto add = [&](const std::vector<MapLight>& lights) {
    for (const MapLight& light : lights)
      cache.depend_on<glm::dvec3>(std::array{light.towards, light.energy});
  };
  cache.depend_on<Shadows>({&baking.shadows, 1});
  add(lighting.others);
  for (const CutLamp& lamp : lighting.lamps) add(lamp.parts);
  for (const Draw& draw : model.draws) {
    const Material& material = draw.surface->material;
    cache.depend_on<glm::vec3>(draw.mesh->positions);
    cache.depend_on<std::uint32_t>(draw.mesh->indices);
    cache.depend_on<float>(draw.mesh->radii);
    cache.depend_on<glm::dmat4>({&draw.world_from_mesh, 1});
    cache.depend_on<glm::vec3>(
        std::array{transmittance_of(draw),
                   glm::vec3(draw.mesh->radius, material.alpha_cutoff, material.colour.a)});
    if (const Texture* const texture = draw.surface->texture(Slot::colour);
        texture != nullptr && material.alpha_mode != AlphaMode::opaque)
      cache.depend_on<Rgba8>(texture->image.pixels());
  }
  return cache;
}

/// Holds the light on each vertex of a frame, draw after draw, as the radiance of white paint.
struct VertexLight {
  std::vector<glm::vec3> possible;
  std::vector<glm::vec3> lost;
};

// The vertices are lifted by `lift` metres, so that a surface does not hide itself.
VertexLight light_on(const Frame& frame, double lift, const Frame& model,
                     const SceneLighting& lighting, const std::vector<LightGroup>& groups,
                     Renderer& renderer) {
  Receivers vertices;
  for (const Draw& draw : frame.draws) {
    const glm::dmat3 turn = normal_matrix(draw.world_from_mesh);
    for (std::size_t i = 0; i < draw.mesh->positions.size(); ++i) {
      const glm::dvec3 normal = draw.mesh->normals.empty()
                                    ? glm::dvec3(0, 1, 0)
                                    : glm::normalize(turn * glm::dvec3(draw.mesh->normals[i]));
      vertices.normals.emplace_back(normal);
      vertices.places.emplace_back(transform_point(draw.world_from_mesh, draw.mesh->positions[i]) +
                                   normal * lift);
    }
  }
  VertexLight light{std::vector(vertices.places.size(), glm::vec3(0)),
                    std::vector(vertices.places.size(), glm::vec3(0))};
  std::vector<std::pair<glm::vec3, glm::vec3>> all;
  all.reserve(lighting.others.size() + lighting.lamps.size());
  for (const MapLight& part : lighting.others) all.emplace_back(part.towards, part.energy / pi);
  for (const CutLamp& lamp : lighting.lamps)
    all.emplace_back(lamp.whole.towards, lamp.whole.energy / pi);
  parallel_rows(static_cast<int>(vertices.places.size()), [&](int i) {
    glm::vec3 sum(0);
    for (const auto& [towards, colour] : all)
      sum += colour * std::max(glm::dot(towards, vertices.normals[i]), 0.0F);
    light.possible[i] = sum;
  });
  for (const LightGroup& group : groups) {
    std::ranges::transform(light.lost,
                           light_lost(model, FramedPoints(model, false, true).bounds(),
                                      group.lights, group.maps, vertices, renderer),
                           light.lost.begin(), std::plus{});
  }
  return light;
}

Frame tessellated(Frame frame, double longest) {
  longest = edge_limit(frame.draws, longest);
  for (Draw& draw : frame.draws) {
    if (!is_drawn_as_balls(*draw.mesh)) draw.mesh = tessellate(draw, longest);
  }
  return frame;
}

// Calls recolour(colour, i) for each vertex of the frame, numbered as in VertexLight.
template <class Recolour>
Frame recoloured(Frame frame, Recolour recolour) {
  std::size_t i = 0;
  for (Draw& draw : frame.draws) {
    auto mesh = std::make_shared<Mesh>(*draw.mesh);
    mesh->colours.resize(mesh->positions.size(), glm::vec4(1));
    for (glm::vec4& colour : mesh->colours) recolour(colour, i++);
    draw.mesh = mesh;
  }
  return frame;
}

// Only what lies near the model is cut finely, as a stand-in may be a whole room.
Frame finest_near(Frame frame, const Box& model, double finest) {
  for (Draw& draw : frame.draws) {
    while (!is_drawn_as_balls(*draw.mesh) && draw.mesh->indices.size() < 1'500'000) {
      const Mesh& mesh = *draw.mesh;
      std::vector<std::uint8_t> marks(mesh.indices.size());
      for (std::size_t i = 0; i < marks.size(); ++i) {
        const glm::dvec3 from =
            transform_point(draw.world_from_mesh, mesh.positions[mesh.indices[i]]);
        const glm::dvec3 to = transform_point(
            draw.world_from_mesh, mesh.positions[mesh.indices[i % 3 == 2 ? i - 2 : i + 1]]);
        const double away =
            glm::distance((from + to) / 2.0, model.centre()) / glm::length(model.size());
        marks[i] = glm::distance(from, to) > finest * std::max(away * std::sqrt(away), 1.0) ? 1 : 0;
      }
      const auto finer = halve_edges(mesh, std::move(marks));
      if (!finer) break;
      draw.mesh = finer;
    }
  }
  return frame;
}

}  // namespace

ModelShadow bake_shadow(const Frame& model, const Frame& stand_in, const SceneLighting& lighting,
                        const Baking& baking, Renderer& renderer) {
  const Box bounds = FramedPoints(model, false).bounds();
  const std::vector<LightGroup> groups = groups_of(lighting, baking);
  ModelShadow shadow{{GroundGrid::under(bounds)}, {}};
  if (!stand_in.draws.empty()) {
    const Frame fine =
        finest_near(stand_in, bounds, glm::length(bounds.size()) / (baking.is_hasty ? 20 : 60));
    const VertexLight light = light_on(fine, 0, model, lighting, groups, renderer);
    shadow.on_stand_in = recoloured(fine, [&](glm::vec4& colour, std::size_t i) {
      colour = {glm::min(light.lost[i] / glm::max(light.possible[i], 1e-6F), 1.0F), 1};
    });
    const auto plain = std::make_shared<Surface>(
        Surface{{.shading = Shading::unlit, .colour = glm::vec4(1), .two_sided = true}});
    for (Draw& draw : shadow.on_stand_in.draws) draw.surface = plain;
  }
  if (groups.empty()) return shadow;
  HdrImage& darkness = shadow.ground.darkness;
  if (baking.is_hasty || baking.cache.empty()) {
    darkness = darkness_of_ground(model, bounds, groups, renderer);
    return shadow;
  }
  const auto numbers = [&] {
    return std::span(&darkness.at(0, 0).x, 3 * darkness.pixels().size());
  };
  const BakeCache cache = cache_for(model, lighting, baking);
  darkness =
      HdrImage(glm::ivec2(std::ranges::max(groups, {}, &LightGroup::ground_side).ground_side));
  shadow.was_cached = cache.load(numbers());
  if (shadow.was_cached) return shadow;
  darkness = darkness_of_ground(model, bounds, groups, renderer);
  cache.store(numbers());
  return shadow;
}

Frame without_lighting(Frame model, const SceneLighting& lighting, Renderer& renderer) {
  const double diagonal = glm::length(FramedPoints(model, false).bounds().size());
  model = tessellated(std::move(model), diagonal / 56);
  std::vector<LightGroup> groups = groups_of(lighting, {});
  groups[0].maps.side = SkyMaps::Options{}.side;
  const VertexLight light = light_on(model, 0.008 * diagonal, model, lighting, groups, renderer);
  return recoloured(std::move(model), [&](glm::vec4& colour, std::size_t i) {
    // Where a scan was darkest it holds little but noise.
    constexpr float min_divisor = 0.15F;
    colour /= glm::vec4(glm::max(light.possible[i] - light.lost[i], min_divisor), 1);
  });
}

}  // namespace epipole::ar
