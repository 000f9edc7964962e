#include <fmt/format.h>

#include <numbers>
#include "base/json.h"
#include "epipole/image_file.h"
#include "epipole/job.h"
#include "jobs/inputs/file_scene.h"
#include "pipeline/steps/framed_points.h"
#include "platform/file.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

// Builds a glTF file, starting from an unlit square from -1 to 1.
class Gltf : public testing::Test {
 protected:
  Gltf() {
    primitive()["attributes"]["POSITION"] =
        accessor<float>({-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}, "VEC3", 5126, 4);
    primitive()["indices"] = accessor<std::uint16_t>({0, 1, 2, 0, 2, 3}, "SCALAR", 5123, 6);
  }

  Json& primitive() { return json["meshes"][0]["primitives"][0]; }

  template <class Number>
  int view(const std::vector<Number>& numbers) {
    json["bufferViews"].push_back({{"buffer", 0},
                                   {"byteOffset", bytes.size()},
                                   {"byteLength", numbers.size() * sizeof(Number)}});
    bytes.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
    bytes.resize((bytes.size() + 3) / 4 * 4);
    return static_cast<int>(json["bufferViews"].size() - 1);
  }

  template <class Number>
  int accessor(const std::vector<Number>& numbers, const char* type, int component, int count) {
    json["accessors"].push_back({{"bufferView", view(numbers)},
                                 {"type", type},
                                 {"componentType", component},
                                 {"count", count}});
    return static_cast<int>(json["accessors"].size() - 1);
  }

  void add_texture(const std::string& uri) {
    primitive()["attributes"]["TEXCOORD_0"] =
        accessor<float>({0, 1, 1, 1, 1, 0, 0, 0}, "VEC2", 5126, 4);
    json["images"] = {{{"uri", uri}}};
    json["textures"] = {{{"source", 0}}};
    json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
  }

  Frame load() {
    json["buffers"] = {{{"uri", "a+b%20c.bin"}, {"byteLength", bytes.size()}}};
    folder.write("a+b c.bin", bytes);
    return frame_of_file(folder.write("model.gltf", json.dump()), &warnings);
  }

  Box bounds() {
    const Frame frame = load();
    return FramedPoints(frame, false).bounds();
  }

  void animate(const char* path, const char* interpolation, const std::vector<float>& values,
               int width, int node = 0) {
    const int times = accessor<float>({1, 3}, "SCALAR", 5126, 2);
    const int output = accessor(values,
                                width == 1   ? "SCALAR"
                                : width == 3 ? "VEC3"
                                             : "VEC4",
                                5126, static_cast<int>(values.size()) / width);
    json["animations"] = {
        {{"channels", {{{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}}}},
         {"samplers", {{{"input", times}, {"output", output}, {"interpolation", interpolation}}}}}};
  }

  // Where the corner (1, -1, 0) is at that time.
  glm::dvec3 corner_at(double seconds) {
    load();
    Scene scene;
    Model model = load_model(scene, folder.path("model.gltf"));
    model.pose(scene, {0}, seconds);
    scene.clear();
    model.draw(scene);
    const Draw draw = scene.finish().draws.at(0);
    return transform_point(draw.world_from_mesh, draw.mesh->positions.at(1));
  }

  std::string refusal() {
    return error_of([&] { load(); });
  }

  Folder folder;
  std::string bytes;
  std::vector<std::string> warnings;
  Json json = Json::parse(
      R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"material": 0}]}], "materials": [{"extensions": {"KHR_materials_unlit": {}}}]})");
};

const Rgba8 white{255, 255, 255};

TEST_F(Gltf, PointersMoveShowAndHideNodes) {
  const auto point_at = [&](const char* pointer) {
    json["animations"][0]["channels"][0]["target"] = {
        {"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", pointer}}}}}};
  };
  json["extensionsRequired"] = {"KHR_animation_pointer", "KHR_node_visibility"};
  animate("", "LINEAR", {0, 0, 0, 4, 0, 0}, 3);
  point_at("/nodes/0/translation");
  EXPECT_EQ(corner_at(2), glm::dvec3(3, -1, 0));
  primitive()["targets"] = {{{"POSITION", accessor(std::vector(12, 1.0F), "VEC3", 5126, 4)}}};
  animate("", "LINEAR", {0, 1}, 1);
  point_at("/nodes/0/weights/0");
  EXPECT_EQ(corner_at(2), glm::dvec3(1.5, -0.5, 0.5));

  json["scenes"][0]["nodes"] = {0, 1};
  json["nodes"] = Json::parse(R"([{"mesh": 0},
      {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
      {"mesh": 0, "translation": [9, 0, 0], "extensions": {"KHR_node_visibility": {"visible": true}}}])");
  EXPECT_EQ(bounds().high.x, 1);
  animate("", "STEP", {0, 1}, 1);
  point_at("/nodes/1/extensions/KHR_node_visibility/visible");
  EXPECT_EQ(load().draws.size(), 1);
  for (const auto& [time, count] : {std::pair{2.0, 1}, std::pair{3.0, 2}})
    EXPECT_EQ(load_frame({.inputs = {folder.path("model.gltf")}, .time = time}, {}).draws.size(),
              count);
  EXPECT_THAT(warnings, testing::IsEmpty());
  point_at("/materials/0/emissiveFactor");
  load();
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("only nodes are animated")));
  json["asset"]["minVersion"] = "2.1";
  EXPECT_THAT(refusal(), HasSubstr("2.1"));
}

// gltfpack 1.3 packed one generated ripple twice, with -cz and with -cc. meshoptimizer itself
// decodes the second.
TEST_F(Gltf, BothVersionsOfMeshoptGiveOneMesh) {
  const std::string samples = EPIPOLE_SOURCE_DIR "/tests/samples/";
  const Frame newer = frame_of_file(samples + "ripple-khr-meshopt.glb", &warnings);
  const Frame older = frame_of_file(samples + "ripple-ext-meshopt.glb", &warnings);
  const Mesh& mesh = *newer.draws.at(0).mesh;
  const Mesh& expected = *older.draws.at(0).mesh;
  EXPECT_EQ(mesh.positions, expected.positions);
  EXPECT_EQ(mesh.normals, expected.normals);
  ASSERT_EQ(mesh.colours.size(), 400);
  for (std::size_t i = 0; i < 400; ++i)
    ASSERT_LT(glm::distance(mesh.colours[i], expected.colours.at(i)), 0.015);
  EXPECT_THAT(warnings, testing::IsEmpty());

  // Damage is refused or decodes to other numbers, but is never read out of bounds.
  const std::string whole = read_file(samples + "ripple-khr-meshopt.glb");
  Random random(1);
  int refusals = 0;
  for (int round = 0; round < 100; ++round) {
    std::string damaged = whole;
    damaged[whole.size() - random.whole(1, 3000)] = static_cast<char>(random.whole(0, 255));
    refusals +=
        error_of([&] { frame_of_file(folder.write("a.glb", damaged)); }) != "no error" ? 1 : 0;
  }
  EXPECT_GT(refusals, 0);
}

TEST_F(Gltf, HierarchiesComposeAndNodesOutsideTheSceneStayOut) {
  json["nodes"] = Json::parse(
      R"([{"translation": [10, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678], "children": [1]},
      {"matrix": [2,0,0,0, 0,1,0,0, 0,0,1,0, 3,0,5,1], "mesh": 0}, {"mesh": 0}])");
  const Box box = bounds();
  EXPECT_LT(glm::distance(box.low, {9, 1, 5}) + glm::distance(box.high, {11, 5, 5}), 1e-6);
}

TEST_F(Gltf, AMirroredNodeKeepsItsFront) {
  json["nodes"][0]["scale"] = {-1, 1, 1};
  EXPECT_EQ(draw_flat(load()).at(9, 9), white);
}

TEST_F(Gltf, InterleavedQuantizedAndSparseAccessors) {
  // Each vertex is three normalised shorts, padding, and a colour as four normalised bytes.
  const int positions =
      accessor<std::int16_t>({-32768, -32767, 0, 0, 0xFF, 0, 32767,  -32767, 0, 0, 0xFF, 0,
                              0,      0,      0, 0, 0xFF, 0, -32767, 32767,  0, 0, 0xFF, 0},
                             "VEC3", 5122, 4);
  json["bufferViews"].back()["byteStride"] = 12;
  json["accessors"][positions]["normalized"] = true;
  Json colours = json["accessors"][positions];
  colours.update({{"byteOffset", 8}, {"componentType", 5121}, {"type", "VEC4"}});
  json["accessors"].push_back(colours);
  json["accessors"][positions]["sparse"] = {
      {"count", 1},
      {"indices", {{"bufferView", view<std::uint8_t>({2})}, {"componentType", 5121}}},
      {"values", {{"bufferView", view<std::int16_t>({32767, 32767, 0})}}}};
  primitive()["attributes"] = {{"POSITION", positions}, {"COLOR_0", positions + 1}};
  json["extensionsRequired"] = {"KHR_mesh_quantization"};
  EXPECT_EQ(draw_flat(load()), Image({32, 32}, {255, 0, 0}));
}

TEST_F(Gltf, StripsAndFans) {
  for (const auto& [mode, indices] :
       {std::pair{5, std::vector<std::uint8_t>{0, 1, 3, 2}}, {6, {0, 1, 2, 3}}}) {
    primitive()["mode"] = mode;
    primitive()["indices"] = accessor(indices, "SCALAR", 5121, 4);
    EXPECT_EQ(draw_flat(load()), Image({32, 32}, white));
  }
}

TEST_F(Gltf, AnIndexMayBeWrittenAsADecimal) {
  primitive()["material"] = 0.0;
  EXPECT_EQ(draw_flat(load()).at(9, 9), white);
  json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = {1, 0, 0};
  EXPECT_THAT(refusal(), HasSubstr("baseColorFactor needs 4 numbers"));
}

TEST_F(Gltf, Instancing) {
  json["nodes"][0]["scale"] = {2, 2, 2};
  json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", accessor<float>({0, 0, 0, 10, 0, 0}, "VEC3", 5126, 2)},
      {"SCALE", accessor<float>({1, 1, 1, 3, 3, 3}, "VEC3", 5126, 2)}};
  EXPECT_EQ(load().triangle_count(), 4);
  EXPECT_EQ(bounds().high, glm::dvec3(26, 6, 0));
}

TEST_F(Gltf, DefaultMorphWeightsAndTheRestPoseApply) {
  primitive()["targets"] = {
      {{"POSITION", accessor<float>({0, 0, 4, 0, 0, 4, 0, 0, 4, 0, 0, 4}, "VEC3", 5126, 4)}}};
  json["meshes"][0]["weights"] = {0.5};
  primitive()["attributes"]["JOINTS_0"] =
      accessor(std::vector<std::uint8_t>(16, 0), "VEC4", 5121, 4);
  primitive()["attributes"]["WEIGHTS_0"] = accessor(std::vector<float>(16, 0.25F), "VEC4", 5126, 4);
  json["nodes"] = Json::parse(
      R"([{"mesh": 0, "skin": 0, "translation": [99, 0, 0]}, {"translation": [0, 7, 0]}])");
  json["skins"] = Json::parse(R"([{"joints": [1]}])");
  EXPECT_EQ(bounds().high, glm::dvec3(1, 8, 2));
}

// The example in the extension's text: it shows the picture's lower left quarter, turned.
TEST_F(Gltf, TextureTransform) {
  Image image({4, 4});
  for (int i = 0; i < 16; ++i) image.pixels()[i].r = static_cast<std::uint8_t>(10 * i);
  write_image(folder.path("map.png"), image);
  add_texture("map.png");
  json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]
      ["KHR_texture_transform"] = {
          {"offset", {0, 1}}, {"rotation", 1.57079632679}, {"scale", {0.5, 0.5}}};
  const Image drawn = draw_flat(load(), {}, 2);
  EXPECT_EQ(drawn.at(0, 0), image.at(0, 3));
  EXPECT_EQ(drawn.at(1, 0), image.at(0, 2));
  EXPECT_EQ(drawn.at(0, 1), image.at(1, 3));
}

TEST_F(Gltf, PunctualLights) {
  json["extensions"]["KHR_lights_punctual"]["lights"] = {
      {{"type", "spot"}, {"intensity", std::numbers::pi}, {"spot", {{"outerConeAngle", 0.5}}}}};
  json["nodes"][0].update(
      {{"translation", {1, 2, 3}}, {"extensions", {{"KHR_lights_punctual", {{"light", 0}}}}}});
  const Light light = load().draws[0].lights->at(0);
  EXPECT_EQ(light.kind, LightKind::spot);
  EXPECT_EQ(light.position, glm::dvec3(1, 2, 3));
  EXPECT_EQ(light.direction, glm::dvec3(0, 0, -1));
  EXPECT_NEAR(light.intensity, 1, 1e-5);
  EXPECT_NEAR(light.outer_angle, 28.648, 1e-3);
}

TEST_F(Gltf, MissingTexturesAndOptionalExtensionsAreWarnings) {
  add_texture("gone.png");
  json["extensionsUsed"] = {"VENDOR_sparkle"};
  EXPECT_EQ(draw_flat(load()).at(9, 9), white);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("VENDOR_sparkle"),
                                             HasSubstr("'gone.png' is left out")));
}

TEST_F(Gltf, AnUnknownMaterialExtensionIsOnlyAWarning) {
  json["extensionsUsed"] = json["extensionsRequired"] = {"KHR_materials_dispersion"};
  EXPECT_EQ(load().draws.size(), 1);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("KHR_materials_dispersion")));
}

TEST_F(Gltf, ReadsVolumeIridescenceAndAnisotropy) {
  json["materials"][0]["extensions"] = Json::parse(R"({
    "KHR_materials_transmission": {"transmissionFactor": 1},
    "KHR_materials_volume": {"thicknessFactor": 2, "attenuationDistance": 3, "attenuationColor": [0.5, 0.25, 1]},
    "KHR_materials_iridescence": {"iridescenceFactor": 0.5, "iridescenceIor": 1.75, "iridescenceThicknessMaximum": 500},
    "KHR_materials_anisotropy": {"anisotropyStrength": 0.75, "anisotropyRotation": 1.5707963}})");
  const Material material = load().draws[0].surface->material;
  EXPECT_EQ(glm::vec2(material.thickness, material.attenuation_distance), glm::vec2(2, 3));
  EXPECT_EQ(material.attenuation_colour, glm::vec3(0.5, 0.25, 1));
  EXPECT_EQ(glm::vec2(material.iridescence, material.film_refractive_index), glm::vec2(0.5, 1.75));
  EXPECT_EQ(material.film_thickness, glm::vec2(100, 500));
  EXPECT_EQ(material.anisotropy, 0.75);
  EXPECT_NEAR(material.anisotropy_angle, 90, 1e-3);
}

TEST_F(Gltf, AVariantIsChosenByNameOrNumber) {
  json["extensions"]["KHR_materials_variants"]["variants"] = {{{"name", "Plain"}},
                                                              {{"name", "Sea Green"}}};
  json["materials"][1]["pbrMetallicRoughness"]["baseColorFactor"] = {0, 1, 0, 1};
  primitive()["extensions"]["KHR_materials_variants"]["mappings"] = {
      {{"material", 1}, {"variants", {1}}}};
  const glm::vec4 usual = load().draws[0].surface->material.colour;
  const auto colour_of = [&](const std::string& variant) {
    SceneOptions scene{.inputs = {folder.path("model.gltf")}};
    scene.data.variant = variant;
    return load_frame(scene, {}).draws[0].surface->material.colour;
  };
  EXPECT_NE(usual, glm::vec4(0, 1, 0, 1));
  EXPECT_EQ(colour_of("Plain"), usual);
  EXPECT_EQ(colour_of("sea green"), glm::vec4(0, 1, 0, 1));
  EXPECT_EQ(colour_of("1"), glm::vec4(0, 1, 0, 1));
  EXPECT_THAT(error_of([&] { colour_of("Red"); }), HasSubstr("Sea Green"));
}

TEST_F(Gltf, FaultsAreNamed) {
  const Json sound = json;
  const auto with = [&](const char* pointer, const Json& value) {
    json = sound;
    json[Json::json_pointer(pointer)] = value;
    return refusal();
  };
  EXPECT_THAT(with("/extensionsRequired/0", "KHR_texture_basisu"),
              HasSubstr("gltf-transform ktxdecompress"));
  EXPECT_THAT(with("/accessors/0/count", 3),
              HasSubstr("mesh 0: index 3 is out of range for 3 vertices"));
  EXPECT_THAT(with("/accessors/0/count", 5), HasSubstr("accessor 0: its 5 elements run past"));
  EXPECT_THAT(with("/accessors/0/count", 1'000'000'000'000), HasSubstr("past the limit"));
  EXPECT_THAT(with("/bufferViews/0/byteOffset", 4000), HasSubstr("runs past its end"));
  EXPECT_THAT(with("/nodes/0/children/0", 0), HasSubstr("own ancestors"));
  EXPECT_THAT(with("/nodes/0/mesh", 4), HasSubstr("mesh 4 is out of range"));
  EXPECT_THAT(with("/meshes/0/primitives/0/material", 4), HasSubstr("material 4 is out of range"));
  EXPECT_THAT(with("/meshes/0/primitives/0/mode", 9), HasSubstr("not a primitive mode"));
  EXPECT_THAT(with("/asset/version", "1.0"), HasSubstr("only version 2"));
}

const Display small("monitor", {{"size", "120x120"}});

TEST_F(Gltf, FaultsGoByTheFilesOwnNumbers) {
  json["materials"].push_back({{"alphaMode", "MASK"}, {"alphaCutoff", 1e30}});
  primitive()["material"] = 1;
  EXPECT_THAT(refusal(), HasSubstr("material 1: a material's alpha cutoff"));
  primitive()["material"] = 0;
  json["extensions"]["KHR_lights_punctual"]["lights"] = {{{"type", "point"}},
                                                         {{"type", "point"}, {"intensity", -1}}};
  json["nodes"][0]["extensions"]["KHR_lights_punctual"]["light"] = 1;
  EXPECT_THAT(refusal(), HasSubstr("light 1: a light's intensity"));
}

TEST(GltfFiles, BinaryEmbeddedAndSpecularGlossinessCopiesAgree) {
  const std::string stem = assimp_models + "glTF2/BoxTextured-glTF";
  const Image plain = render(frame_of_file(stem + "-Binary/BoxTextured.glb"), small);
  EXPECT_EQ(plain, render(frame_of_file(stem + "-Embedded/BoxTextured.gltf"), small));
  EXPECT_GT(
      reference::psnr(
          plain, render(frame_of_file(stem + "-pbrSpecularGlossiness/BoxTextured.gltf"), small)),
      25);
}

TEST(GltfFiles, CompressedCopiesLookLikeTheirOriginals) {
  const std::string engine =
      assimp_models + "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb";
  const Image original = render(frame_of_file(engine), small);
  EXPECT_GT(reference::psnr(
                original,
                render(frame_of_file(assimp_models + "glTF2/draco/2CylinderEngine.gltf"), small)),
            30);

  const Folder folder;
  for (const std::string& source :
       {engine, assimp_models + "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb"}) {
    for (const char* flags : {"", "-c", "-cc -mi"}) {
      const std::string packed = folder.path("packed.glb");
      ASSERT_EQ(run_shell(fmt::format("gltfpack -i '{}' -o '{}' {}", source, packed, flags)), 0);
      EXPECT_GT(reference::psnr(render(frame_of_file(source), small),
                                render(frame_of_file(packed), small)),
                35)
          << source << flags;
    }
  }
}

TEST_F(Gltf, HasPointsAndLines) {
  for (const auto& [mode, points, lines] : {std::tuple{0, 6, 0}, {1, 0, 3}, {2, 0, 6}, {3, 0, 5}}) {
    primitive()["mode"] = mode;
    EXPECT_EQ(load().point_count(), points);
    EXPECT_EQ(load().line_count(), lines);
  }
}

TEST_F(Gltf, SaysThatPointsAreNotBlended) {
  json["materials"][0]["alphaMode"] = "BLEND";
  load();
  EXPECT_THAT(warnings, testing::IsEmpty());
  primitive()["mode"] = 0;
  load();
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("points are drawn opaque")));
}

TEST_F(Gltf, MovesNodesByAllThreeInterpolations) {
  animate("translation", "LINEAR", {0, 0, 0, 8, 0, 0}, 3);
  EXPECT_EQ(corner_at(0).x, 1);
  EXPECT_EQ(corner_at(1.5).x, 3);
  EXPECT_EQ(corner_at(7).x, 9);
  animate("scale", "STEP", {2, 1, 1, 5, 1, 1}, 3);
  EXPECT_EQ(corner_at(2.99).x, 2);
  EXPECT_EQ(corner_at(3).x, 5);
  // The spline with these values and slopes is t^3.
  animate("translation", "CUBICSPLINE", {9, 9, 9, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 9, 9, 9},
          3);
  EXPECT_NEAR(corner_at(1.5).z, 3.375, 1e-9);
  // A quarter turn about z, whose second quaternion is written the long way round.
  const float half = std::sqrt(0.5F);
  animate("rotation", "LINEAR", {0, 0, 0, 1, 0, 0, -half, -half}, 4);
  EXPECT_NEAR(glm::degrees(std::atan2(corner_at(1.5).y, corner_at(1.5).x)), -45 + 22.5, 1e-5);
}

TEST_F(Gltf, MorphsAndThenSkins) {
  primitive()["targets"] = {
      {{"POSITION", accessor<float>({0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0}, "VEC3", 5126, 4)}}};
  animate("weights", "LINEAR", {0, 1}, 1);
  EXPECT_EQ(corner_at(2), glm::dvec3(1, -1, 2));

  json["nodes"] =
      Json::parse(R"([{"mesh": 0, "skin": 0, "weights": [1], "translation": [99, 0, 0]}, {}, {}])");
  json["skins"] = Json::parse(R"([{"joints": [1, 2]}])");
  std::vector<std::uint8_t> joints(16);
  std::vector<float> weights(16);
  for (std::size_t i = 0; i < 16; i += 4)
    std::tie(joints[i + 1], weights[i], weights[i + 1]) = std::tuple(1, 0.75F, 0.25F);
  primitive()["attributes"]["JOINTS_0"] = accessor(joints, "VEC4", 5121, 4);
  primitive()["attributes"]["WEIGHTS_0"] = accessor(weights, "VEC4", 5126, 4);
  animate("scale", "LINEAR", {1, 1, 1, 9, 9, 9}, 3, 2);
  EXPECT_EQ(corner_at(2), glm::dvec3(2, -2, 8));
}

TEST_F(Gltf, LightsMoveWithTheirNodes) {
  json["extensions"]["KHR_lights_punctual"]["lights"] = {{{"type", "point"}}};
  json["nodes"].push_back({{"children", {2}}});
  json["nodes"].push_back(
      {{"translation", {0, 0, 2}}, {"extensions", {{"KHR_lights_punctual", {{"light", 0}}}}}});
  json["scenes"][0]["nodes"].push_back(1);
  // Half a turn about y, from the first second to the third.
  animate("rotation", "LINEAR", {0, 0, 0, 1, 0, 1, 0, 0}, 4, 1);
  load();
  const Frame frame = FileScene({.inputs = {folder.path("model.gltf")}}, true, {}).at(2);
  const Light light = frame.draws.at(0).lights->at(0);
  EXPECT_LT(glm::distance(light.position, {2, 0, 0}), 1e-6);
  EXPECT_LT(glm::distance(light.direction, {-1, 0, 0}), 1e-6);
  EXPECT_EQ(frame.motion->draws.size(), 1);
}

TEST_F(Gltf, StandsStillIfItsAnimationIsBroken) {
  animate("translation", "LINEAR", {0, 0, 0}, 3);
  EXPECT_EQ(load().triangle_count(), 2);
  EXPECT_THAT(warnings, testing::Contains(
                            HasSubstr("animation 0 is left out: 3 numbers do not fit 2 times")));
}

TEST_F(Gltf, IsFramedOnceForItsWholeMotion) {
  animate("translation", "LINEAR", {-9, 0, 0, 9, 0, 0}, 3);
  load();
  RenderJob job;
  job.scene.inputs = {folder.path("model.gltf")};
  job.display = Display("monitor", {{"size", "200x100"}});
  job.options.cues.methods = "none";
  job.output = "none";
  job.frames = 7;
  job.frame_rate = 2;
  std::vector<double> middles;
  job.on_pictures = [&](const std::vector<Image>& pictures) {
    Box lit;
    for (int i = 0; i < 200 * 100; ++i) {
      if (pictures[0].pixels()[i].r > 200) lit.add(glm::dvec3(i % 200));
    }
    EXPECT_TRUE(lit.low.x > 0 && lit.high.x < 199);
    middles.push_back(lit.centre().x);
  };
  run(job);
  EXPECT_TRUE(std::ranges::is_sorted(middles));
  EXPECT_GT(middles.back() - middles.front(), 150);
}

}  // namespace
}  // namespace epipole::test
