#include <map>

#include "base/geometry.h"
#include "epipole/model.h"
#include "epipole/shapes.h"
#include "scene/geometry/mesh_repair.h"
#include "support/support.h"

namespace epipole::test {
namespace {

TEST(Scene, KeepsCacheAndRenderInstructionsApart) {
  Scene scene;
  const auto cube = scene.cache(shapes::cube());
  EXPECT_THAT(error_of([&] { scene.draw(cube); }), HasSubstr("outside a frame"));
  EXPECT_THAT(error_of([&] { scene.finish(); }), HasSubstr("outside a frame"));
  scene.clear();
  EXPECT_THAT(error_of([&] { scene.cache(Material{}); }), HasSubstr("inside a frame"));
  EXPECT_THAT(error_of([&] { scene.update(cube, shapes::gear()); }), HasSubstr("inside a frame"));
  EXPECT_THAT(error_of([&] { scene.remove(cube); }), HasSubstr("inside a frame"));
  EXPECT_THAT(error_of([&] { scene.clear(); }), HasSubstr("inside a frame"));
  scene.draw(cube);
  EXPECT_EQ(scene.finish().triangle_count(), 12);
}

TEST(Scene, AnErrorIsOneLineWhateverItQuotes) {
  Scene scene;
  EXPECT_THAT(error_of([&] { load_model(scene, "a\r\nb.glb"); }),
              testing::StartsWith("a  b.glb: "));
}

TEST(Scene, FramesAreSnapshotsThatShareResources) {
  Scene scene;
  const auto mesh = scene.cache(shapes::cube());
  const auto describe = [&] {
    scene.clear();
    scene.draw(mesh);
    return scene.finish();
  };
  const Frame first = describe();
  EXPECT_EQ(describe().draws[0].mesh, first.draws[0].mesh);
  scene.update(mesh, shapes::pyramid());
  EXPECT_EQ(describe().triangle_count(), 6);
  scene.remove(mesh);
  EXPECT_EQ(first.triangle_count(), 12);
  EXPECT_THAT(error_of(describe), HasSubstr("mesh is not cached"));
}

TEST(Scene, RefusesAnotherScenesHandle) {
  Scene one;
  Scene other;
  other.cache(Material{});
  const auto material = one.cache(Material{});
  other.clear();
  EXPECT_THAT(error_of([&] { other.bind(material); }), HasSubstr("material is not cached"));
}

TEST(Scene, DrawsTakeTheStateThatTheyMeet) {
  Scene scene;
  const auto mesh = scene.cache(square());
  const auto lamp = scene.cache(Light{});
  const auto texture = scene.cache(plain_texture({}));
  const auto material = scene.cache(Material{.metallic = 1});
  scene.clear();
  scene.activate(lamp);
  scene.bind(material);
  scene.bind(texture);
  scene.draw(mesh);
  scene.deactivate(lamp);
  scene.bind(material);
  scene.draw(mesh);
  const Frame frame = scene.finish();
  EXPECT_EQ(frame.draws[0].lights->size(), 1);
  EXPECT_NE(frame.draws[0].surface->textures[0], nullptr);
  EXPECT_EQ(frame.draws[0].surface->material.metallic, 1);
  EXPECT_EQ(frame.draws[1].lights->size(), 0);
  EXPECT_EQ(frame.draws[1].surface->textures[0], nullptr);
}

TEST(Scene, NamesWhatIsWrongWithAResource) {
  Scene scene;
  Mesh mesh = square();
  mesh.indices[4] = 9;
  EXPECT_EQ(error_of([&] { scene.cache(mesh); }), "index 9 is out of range for 4 vertices");
  mesh = square();
  mesh.normals.resize(3);
  EXPECT_THAT(error_of([&] { scene.cache(mesh); }), HasSubstr("4 positions but 3 normals"));
  EXPECT_THAT(error_of([&] { scene.cache(Material{.roughness = NAN}); }), HasSubstr("roughness"));
  EXPECT_THAT(error_of([&] { scene.cache(Texture{}); }), HasSubstr("no pixels"));
  EXPECT_THAT(error_of([&] {
                scene.cache(Viewpoint{.position = {0, 0, 0}});
              }),
              HasSubstr("own target"));
}

TEST(Meshes, BadTrianglesAreDroppedAndCounted) {
  Mesh mesh = square();
  mesh.uvs[0].clear();
  mesh.positions.insert(mesh.positions.end(), {{NAN, 0, 0}, {INFINITY, 0, 0}, {0, 0, 0}});
  mesh.indices.insert(mesh.indices.end(), {0, 1, 4, 0, 1, 5, 1, 1, 2, 0, 6, 2});
  Scene scene;
  const auto handle = scene.cache(mesh);
  scene.clear();
  scene.draw(handle);
  const Frame frame = scene.finish();
  EXPECT_EQ(scene.dropped_triangles(), 4);
  EXPECT_EQ(frame.triangle_count(), 2);
  EXPECT_EQ(frame.draws[0].mesh->positions.size(), 4);
}

TEST(Meshes, MadeNormalsKeepSharpEdgesAndSmoothTheRest) {
  Mesh cylinder = shapes::prism(48, 1, 2);
  cylinder.uvs[0].clear();
  cylinder.crease_angle = 40;
  weld(cylinder);
  const Frame frame = frame_of({{cylinder}});
  const Mesh& made = *frame.draws[0].mesh;
  EXPECT_EQ(made.positions.size(), 4 * 48);
  for (std::size_t i = 0; i < made.positions.size(); ++i) {
    const glm::vec3 p = made.positions[i];
    const bool on_cap = std::abs(made.normals[i].y) > 0.5F;
    EXPECT_LT(
        glm::distance(made.normals[i], on_cap ? glm::vec3(0, p.y, 0) : glm::vec3(p.x, 0, p.z)),
        1e-4);
  }
}

// By the divergence theorem, so it is right only for a closed mesh that faces outwards.
double volume_of(const Mesh& mesh) {
  double volume = 0;
  std::map<std::array<float, 6>, int> edges;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    glm::dmat3 corners(0);
    for (int k = 0; k < 3; ++k) {
      const glm::vec3 a = mesh.positions[mesh.indices[i + k]];
      const glm::vec3 b = mesh.positions[mesh.indices[i + (k + 1) % 3]];
      corners[k] = a;
      ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
      --edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
    }
    volume += glm::determinant(corners) / 6;
  }
  EXPECT_TRUE(std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; }));
  return volume;
}

TEST(Shapes, AreClosedAndHaveTheirVolumes) {
  EXPECT_NEAR(volume_of(shapes::cube(2)), 8, 1e-6);
  EXPECT_NEAR(volume_of(shapes::prism(6, 1, 2)), 3 * std::sqrt(3), 1e-5);
  EXPECT_NEAR(volume_of(shapes::pyramid(4, 1, 3)), 2, 1e-5);
  EXPECT_NEAR(volume_of(shapes::sphere(1)), 4 * pi / 3, 0.01);
  EXPECT_NEAR(volume_of(shapes::torus(2, 0.5F)), pi * pi, 0.05);
  // Four tenths of each tooth's period is solid, from the root at 0.8 to the tip; the bore is 0.3.
  EXPECT_NEAR(volume_of(shapes::gear(16, 1, 1)), pi * (0.64 + 0.4 * 0.36 - 0.09), 0.03);
  EXPECT_THAT(error_of([] { shapes::prism(2); }), HasSubstr("sides"));
}

}  // namespace
}  // namespace epipole::test
