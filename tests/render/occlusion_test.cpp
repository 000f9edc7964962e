// Baked ambient occlusion against Embree's rays.

#include "render/bake/occlusion.h"

#include <numbers>

#include "cues/objects.h"
#include "epipole/shapes.h"
#include "pipeline/steps/scene_occlusion.h"
#include "scene/geometry/primitives.h"
#include "scene/solids.h"
#include "support/ray_caster.h"
#include "support/support.h"

namespace epipole::test {
namespace {

// Returns the mean error of baked occlusion against cosine-weighted rays, over points that are
// spread evenly on the surfaces. Points buried in other parts never show, and are left out.
double occlusion_error(const Frame& frame, const std::vector<OccludedMesh>& baked) {
  const Box bounds = cues::find_objects(frame).bounds;
  const reference::RayCaster caster(frame, false);
  const auto area_of = [&](std::size_t draw, std::size_t corner) {
    const auto at = [&](std::size_t k) {
      return transform_point(frame.draws[draw].world_from_mesh,
                             corner_at(*baked[draw].mesh, corner + k));
    };
    return glm::length(area_vector(at(0), at(1), at(2)));
  };
  std::vector<std::pair<std::size_t, std::size_t>> triangles;
  std::vector<double> areas;
  for (std::size_t draw = 0; draw < baked.size(); ++draw) {
    for (std::size_t corner = 0; corner < baked[draw].mesh->indices.size(); corner += 3) {
      triangles.emplace_back(draw, corner);
      areas.push_back(area_of(draw, corner) + (areas.empty() ? 0 : areas.back()));
    }
  }
  Random random(5);
  glm::dvec2 total(0);
  for (int sample = 0; sample < 600; ++sample) {
    const auto [draw, corner] =
        triangles[std::ranges::lower_bound(areas, random.number(0, areas.back())) - areas.begin()];
    const double root = std::sqrt(random.number(0, 1));
    const double share = random.number(0, 1);
    const glm::dvec3 weights(1 - root, root * share, root * (1 - share));
    const Mesh& mesh = *baked[draw].mesh;
    const glm::dmat4& place = frame.draws[draw].world_from_mesh;
    glm::dvec3 point(0);
    glm::dvec3 normal(0);
    double value = 0;
    for (int k = 0; k < 3; ++k) {
      const std::uint32_t vertex = mesh.indices[corner + k];
      point += weights[k] * transform_point(place, mesh.positions[vertex]);
      normal += weights[k] * (normal_matrix(place) * glm::dvec3(mesh.normals[vertex]));
      value += weights[k] * baked[draw].sky_visibility->on_cpu()[vertex].x;
    }
    const glm::dmat3 axes = axes_facing(normal, {0, 1, 0});
    constexpr int rays = 512;
    double open = 0;
    for (int i = 0; i < rays; ++i) {
      const double sine = std::sqrt((i + 0.5) / rays);
      const double angle = 2 * pi * std::numbers::phi * i;
      const glm::dvec3 way = axes * glm::dvec3(sine * std::cos(angle), sine * std::sin(angle),
                                               std::sqrt(1 - sine * sine));
      if (caster.cast({point + axes[2] * (1e-4 * glm::length(bounds.size())), way}).draw < 0)
        open += 1.0 / rays;
    }
    if (open > 0.02) total += glm::dvec2(std::abs(value - open), 1);
  }
  return total.x / total.y;
}

double occlusion_error(const Frame& frame) {
  SkyMaps maps(frame, cues::find_objects(frame).bounds, {});
  maps.draw(*make_slice_renderer());
  return occlusion_error(frame, bake_occlusion(frame.draws, maps));
}

// Bakes as a pipeline does, and checks all draws.
double pipelines_error(const Frame& frame, const SceneOcclusion::StandIn& stand_in = {}) {
  const auto renderer = make_slice_renderer();
  const cues::Objects objects = cues::find_objects(frame);
  SceneOcclusion occlusion(*renderer, objects.bounds, true, stand_in, false);
  std::vector<OccludedMesh> baked;
  for (const OccludedMesh* found : occlusion.find(frame, frame.draws.size(), objects, {}))
    baked.push_back(*found);
  const double error = occlusion_error(frame, baked);
  std::cout << "mean error: " << error << '\n';
  return error;
}

TEST(Occlusion, OfThingsThatMoveIsWithinThreePercentOfRays) {
  Frame frame = frame_of({{shapes::torus()},
                          {shapes::sphere(0.3F, 24), {}, moved({0, 0.25, 0})},
                          {shapes::cube(), {}, box_between({-0.2, -0.6, -1}, {0.2, -0.25, 1})}});
  frame.motion = std::make_shared<Frame>(frame);
  EXPECT_LT(pipelines_error(frame), 0.03);
}

TEST(Occlusion, OfManyLinesIsAsCloseToRaysIfFewStandForAll) {
  Random random(8);
  Mesh lines{.primitive = Primitive::lines};
  for (int i = 0; i < 30'000; ++i) {
    const glm::dvec3 from = random.point(1);
    lines.positions.insert(lines.positions.end(), {from, from + random.point(0.3)});
  }
  Solids solids;
  const Frame given = frame_of({{lines}});
  const Frame frame = solids.apply(given, 1080, false);
  const auto& rods = frame.draws[0].mesh;
  EXPECT_LT(solids.sparse(rods)->indices.size(), rods->indices.size() / 5);
  EXPECT_LT(pipelines_error(frame, [&](const auto& mesh) { return solids.sparse(mesh); }),
            pipelines_error(frame) + 0.005);
}

TEST(Occlusion, IsWithinThreePercentOfRaysOnCoarseFacesAndThinWires) {
  std::vector<Part> parts{{shapes::cube(), {}, box_between({-2, -0.1, -2}, {2, 0, 2})},
                          {shapes::cube(), {}, box_between({-0.05, -0.05, -2}, {0.05, 1.5, 1})},
                          {shapes::cube(), {}, box_between({-1.5, 0.8, -1}, {1, 0.9, 0})},
                          {shapes::gear(), {}, moved({1.2, 0.4, 1})}};
  EXPECT_LT(occlusion_error(frame_of(parts)), 0.03);
  parts.clear();
  Random random(2);
  for (int i = 0; i < 60; ++i)
    parts.push_back({shapes::prism(6, 0.004F, 2),
                     {},
                     moved(random.point(0.4)) * rotated(random.number(0, 180), random.point(1))});
  EXPECT_LT(occlusion_error(frame_of(parts)), 0.03);
}

TEST(Occlusion, IsWithinThreePercentOfRaysOnPublicModels) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const std::string& path :
       {bunny, shared_file("models/goblet.stl"), shared_file("models/CesiumMilkTruck.glb"),
        shared_file("models/GlamVelvetSofa.glb"), shared_file("models/ThreeGraces_draco.glb"),
        assimp_models + "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"}) {
    const double error = occlusion_error(frame_of_file(path));
    std::cout << path << ": " << error << '\n';
    EXPECT_LT(error, 0.03) << path;
  }
}

}  // namespace
}  // namespace epipole::test
