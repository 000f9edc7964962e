#include <fmt/format.h>

#include <bit>
#include <regex>

#include "epipole/image_file.h"
#include "mesh_files.h"
#include "pipeline/steps/framed_points.h"
#include "platform/file.h"

namespace epipole::test {
namespace {

std::string stl(const glm::dvec3& offset = {}) {
  std::string text = "solid thing\n";
  for (const auto& face : tetrahedron_faces) {
    text += "facet normal 0 0 0\n outer loop\n";
    for (int k = 0; k < 3; ++k) text += point_line("  vertex ", tetrahedron[face[k]] + offset);
    text += " endloop\nendfacet\n";
  }
  return text + "endsolid thing\n";
}

std::string ply_header(std::string_view format) {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex 4\nproperty double x\nproperty double y\nproperty double "
      "z\n"
      "element face 4\nproperty list uchar int vertex_indices\nend_header\n",
      format);
}

std::string ply(const glm::dvec3& offset = {}) {
  std::string text = ply_header("ascii");
  for (const auto& corner : tetrahedron) text += point_line("", corner + offset);
  for (const auto& face : tetrahedron_faces) text += point_line("3 ", face);
  return text;
}

std::string binary_ply(bool big, const glm::dvec3& offset = {}) {
  std::string bytes = ply_header(big ? "binary_big_endian" : "binary_little_endian");
  const auto put = [&]<class Number>(Number value) {
    auto raw = std::bit_cast<std::array<char, sizeof(Number)>>(value);
    if (big) std::ranges::reverse(raw);
    bytes.append(raw.data(), raw.size());
  };
  for (int i = 0; i < 12; ++i) put(tetrahedron[i / 3][i % 3] + offset[i % 3]);
  for (int i = 0; i < 12; ++i) {
    if (i % 3 == 0) put(std::uint8_t{3});
    put(tetrahedron_faces[i / 3][i % 3]);
  }
  return bytes;
}

TEST_F(MeshFiles, EveryFormatAndWayOfSavingGivesOnePicture) {
  const auto replaced = [](const std::string& text, const char* from, const char* to) {
    return std::regex_replace(text, std::regex(from), to);
  };
  for (const auto& [name, text] : {std::pair{"a.OBJ", obj()}, {"a.stl", stl()}, {"a.ply", ply()}}) {
    std::string upper = text;
    std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
    for (const std::string& variant :
         {text, upper, "\xEF\xBB\xBF" + text, replaced(text, "\n", "\r\n"),
          replaced(text, "\n", "\r"), replaced(text, "\n", " \n\n  "), replaced(text, " ", "\t"),
          replaced(text, "\\.", ","), text.substr(0, text.size() - 1)}) {
      EXPECT_GT(likeness(name, variant), 55) << variant;
    }
  }
  for (const char* group : {"g C:\\parts\\ \n", "o C:\\parts\\\n", "#\n\xEF\xBB\xBF",
                            "vn -1.#IND00 1.#QNAN 0#\n", "g a\fv 9 9 9\n"})
    EXPECT_GT(likeness("a.obj", group + obj()), 55) << group;
  for (const char end : {'\0', '\x1A'}) EXPECT_GT(likeness("a.stl", stl() + end), 55);
  EXPECT_GT(likeness("a.ply", binary_ply(false) + "\r\n"), 55);
  EXPECT_GT(likeness("a.ply", binary_ply(false)), 55);
  EXPECT_GT(likeness("a.ply", binary_ply(true)), 55);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(MeshFiles, AnyScaleAndMapCoordinatesGiveThatPictureToo) {
  const glm::dvec3 far(512'345.678, 4'123'456.789, -9'876'543.21);
  EXPECT_GT(likeness("a.obj", obj(far)), 50);
  EXPECT_GT(likeness("a.stl", stl(far)), 50);
  EXPECT_GT(likeness("a.ply", ply(far)), 50);
  EXPECT_GT(likeness("a.ply", binary_ply(false, far)), 50);
  EXPECT_GT(likeness("a.obj", obj(far) + "v 0 0 0\n"), 50);
  EXPECT_GT(likeness("a.obj", obj({}, 1e-25)), 50);
  EXPECT_GT(likeness("a.obj", obj({}, 1e25)), 50);
  EXPECT_LT(glm::distance(FramedPoints(load("a.obj", obj(far)), false).bounds().low, far), 1e-6);
}

TEST_F(MeshFiles, FaultsAreNamed) {
  EXPECT_THAT(refusal("a.obj", obj() + "f 1 2 9\n"),
              HasSubstr("a.obj: line 9: index 9 is out of range for 4 vertices"));
  EXPECT_THAT(refusal("a.obj", "v 1 2 x\n" + obj()), HasSubstr("line 1: 'x' is not a number"));
  EXPECT_THAT(refusal("a.obj", std::string("v 1 2 3") + '\0' + "4\n" + obj()),
              HasSubstr("line 1: '3?4' is not a number"));
  EXPECT_THAT(refusal("a.obj", obj() + "f 1 2"), HasSubstr("cut short"));
  EXPECT_THAT(refusal("a.obj", "v 0 0 0\nf 1 1 1\n"), HasSubstr("degenerate"));
  EXPECT_THAT(refusal("a.ply", ply().replace(ply().size() - 2, 1, "7")),
              HasSubstr("face 4 of 4: index 7 is out of range"));
  EXPECT_THAT(refusal("a.ply", "ply\nelement vertex 99999999999\nend_header\n"),
              HasSubstr("past the limit"));
  EXPECT_THAT(refusal("a.stl", std::string(80, '\0') + "\xFF\xFF\xFF\x7F"),
              HasSubstr("past the limit"));
  EXPECT_THAT(refusal("a.ply", "ply\nelement vertex 1\nproperty\u00A0float x\nend_header\n"),
              HasSubstr("stray character"));
  EXPECT_THAT(refusal("a.fbx", ""), HasSubstr("empty"));
  EXPECT_THAT(refusal("a.docx", "text"), HasSubstr("unknown kind of file"));
  EXPECT_THAT(error_of([&] { frame_of_file(folder.path("gone.glb")); }),
              HasSubstr("gone.glb: no such file"));
}

TEST_F(MeshFiles, NoTruncatedFileIsTakenForWhole) {
  std::vector<std::pair<std::string, std::string>> files{
      {"a.ply", ply()}, {"a.ply", binary_ply(false)}, {"a.stl", stl()}};
  for (const char* name : {"STL/Spider_binary.stl", "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb",
                           "glTF2/BoxTextured-glTF-Embedded/BoxTextured.gltf", "FBX/box.fbx"}) {
    files.emplace_back("a" + extension_of(name), read_file(assimp_models + name));
  }
  for (const auto& [name, bytes] : files) {
    for (std::size_t part = 0; part < 40; ++part) {
      const std::size_t size = bytes.size() * part / 45;
      EXPECT_NE(refusal(name, bytes.substr(0, size)), "no error") << name << " at " << size;
    }
  }
}

TEST_F(MeshFiles, DegenerateAndNonFiniteTrianglesAreCounted) {
  EXPECT_EQ(load("a.obj", obj() + "v nan 0 0\nf 1 2 5\nf 1 1 2\n").triangle_count(), 4);
  EXPECT_THAT(warnings,
              testing::ElementsAre(HasSubstr("dropped 2 degenerate or non-finite triangles")));
}

TEST_F(MeshFiles, AFaceOfTooFewCornersIsDegenerateUnlessItEndsAnObj) {
  const std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
      "property float z\nelement face 4\nproperty list uchar int vertex_indices\nend_header\n"
      "0 0 0\n1 0 0\n0 1 0\n2 0 1\n1 2\n0\n3 0 1 2\n";
  const std::string stubs = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2\nf 3\nf 1 2 3\n";
  for (const auto& [name, text] : {std::pair{"a.ply", ply}, {"a.obj", stubs}}) {
    warnings.clear();
    EXPECT_THAT(load(name, text).draws.at(0).mesh->positions,
                testing::ElementsAre(glm::vec3(0), glm::vec3(1, 0, 0), glm::vec3(0, 1, 0)));
    EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("dropped 2 degenerate")));
  }
  for (const char* const end : {"f\nf 1 2 3", "f 1", "f 1 2\r\n\r\n", "f 1 \\\n2\n"})
    EXPECT_THAT(refusal("a.obj", stubs + end), HasSubstr("cut short")) << end;
}

TEST_F(MeshFiles, FbxHasLines) {
  const Frame frame = load("a.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
Objects: {
  Geometry: 1, "Geometry::path", "Line" {
    Points: *9 {
      a: 0,0,0,100,0,0,100,200,0
    }
    PointsIndex: *3 {
      a: 0,1,-3
    }
  }
  Model: 2, "Model::path", "Line" {
    Version: 232
  }
}
Connections: {
  C: "OO",1,2
  C: "OO",2,0
}
)");
  EXPECT_EQ(frame.line_count(), 2);
  EXPECT_LT(glm::distance(FramedPoints(frame, false).bounds().high, {1, 2, 0}), 0.02);
}

TEST_F(MeshFiles, PlyFacesMayCarryColoursAndTextureCoordinates) {
  const Frame frame = load(
      "a.ply",
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float "
      "z\n"
      "element face 1\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"
      "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 0.5 0.25 0 1 0 255 0\n");
  EXPECT_EQ(frame.draws[0].mesh->colours.at(2), glm::vec4(0, 1, 0, 1));
  EXPECT_EQ(frame.draws[0].mesh->uvs[0].at(1), glm::vec2(0.5F, 0.75F));
  EXPECT_THAT(refusal("a.ply", ply() + "3 0 1 2\n"),
              HasSubstr("more lines than its header counts"));
}

TEST_F(MeshFiles, EachFaceOfAPlyHasItsOwnTextureInPlaceOfVertexColours) {
  write_image(folder.path("red.png"), Image({1, 1}, {255, 0, 0}));
  write_image(folder.path("blue.png"), Image({1, 1}, {0, 0, 255}));
  const Frame frame =
      load("a.ply",
           "ply\nformat ascii 1.0\ncomment TextureFile red.png\ncomment TextureFile blue.png\n"
           "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
           "property uchar green\nelement face 4\nproperty list uchar int vertex_indices\n"
           "property list uchar float texcoord\nproperty int texnumber\nend_header\n"
           "-1 -1 0 255\n1 -1 0 255\n1 1 0 255\n-1 1 0 255\n"
           "3 0 1 2 0 1\n3 0 2 3 0 0\n3 0 1 3 0 1\n3 1 2 3 0 -1\n");
  ASSERT_EQ(frame.draws.size(), 3);
  for (const auto& [part, colour] : {std::pair{0, Rgba8{255, 0, 0}}, {1, Rgba8{0, 0, 255}}}) {
    const Draw& draw = frame.draws[part];
    EXPECT_EQ(draw.mesh->indices.size(), 3 * (part + 1));
    EXPECT_EQ(draw.surface->texture(Slot::colour)->image.at(0, 0), colour);
    EXPECT_THAT(draw.mesh->colours, testing::IsEmpty());
  }
  EXPECT_EQ(encoded(frame.draws[2].mesh->colours.at(0)), (Rgba8{0, 255, 0}));
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(MeshFiles, APlyFaceWhoseTextureIsNotListedIsAWarning) {
  write_image(folder.path("red.png"), Image({1, 1}, {255, 0, 0}));
  const Frame frame =
      load("a.ply",
           "ply\nformat ascii 1.0\ncomment TextureFile red.png\n"
           "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
           "element face 1\nproperty list uchar int vertex_indices\n"
           "property list uchar float texcoord\nproperty int texnumber\nend_header\n"
           "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 1 0 0 1 1\n");
  EXPECT_FALSE(frame.draws.at(0).surface->texture(Slot::colour));
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("texnumber 1 are drawn untextured")));
}

TEST_F(MeshFiles, WhatFollowsAllThatAFileCountsOrHasNoKnownKeywordIsAWarning) {
  load("a.ply", binary_ply(false) + std::string(13, '\3'));
  load("a.stl", read_file(assimp_models + "STL/Wuson.stl") + std::string(50, '\3'));
  load("a.obj", obj() + "s off\nf1 2 3\n");
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("13 bytes more"), HasSubstr("50 bytes more"),
                                             HasSubstr("such as 'f1'")));
}

TEST_F(MeshFiles, PlyColoursAreSrgb) {
  const Frame frame = load("a.ply",
                           "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty "
                           "float y\nproperty float z\n"
                           "property uchar diffuse_red\nproperty uchar diffuse_green\nproperty "
                           "uchar diffuse_blue\nelement face 1\n"
                           "property list uchar uint vertex_index\nend_header\n0 0 0 255 188 0\n1 "
                           "0 0 255 188 0\n0 1 0 255 188 0\n3 0 1 2\n");
  EXPECT_LT(
      glm::distance(frame.draws[0].mesh->colours.at(0) * frame.draws[0].surface->material.colour,
                    {1, 0.503F, 0, 1}),
      1e-3);
}

TEST_F(MeshFiles, PlyFacesMayComeBeforeTheirVertices) {
  std::string text =
      "ply\nformat ascii 1.0\nelement face 4\nproperty list uchar int vertex_indices\n"
      "element vertex 4\nproperty float z\nproperty float y\nproperty float x\nend_header\n";
  for (const auto& face : tetrahedron_faces) text += point_line("3 ", face);
  for (const auto& corner : tetrahedron) text += point_line("", {corner.z, corner.y, corner.x});
  EXPECT_EQ(picture("a.ply", text), picture("a.obj", obj()));
}

TEST_F(MeshFiles, StlFacetsHaveTheirColoursInEitherBitOrder) {
  const auto colours_of = [&](std::string bytes, std::array<std::uint16_t, 4> spares) {
    const auto put = [&](const auto& value) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
    };
    bytes.resize(80, ' ');
    put(std::uint32_t{4});
    for (std::size_t i = 0; i < 4; ++i) {
      put(glm::vec3(0));
      for (int k = 0; k < 3; ++k) put(glm::vec3(tetrahedron[tetrahedron_faces[i][k]]));
      put(spares[i]);
    }
    const Mesh mesh = *load("a.stl", bytes).draws.at(0).mesh;
    std::vector<Rgba8> colours;
    for (std::size_t i = 0; i < 12 && !mesh.colours.empty(); i += 3)
      colours.push_back(encoded(mesh.colours[mesh.indices[i]]));
    return colours;
  };
  using testing::ElementsAre;
  const Rgba8 red{255, 0, 0};
  const Rgba8 blue{0, 0, 255};
  const Rgba8 green{0, 82, 0};  // 10 of 31.
  const std::string materialise = "made by COLOR=\x10\x20\x30\xFF";
  EXPECT_THAT(colours_of("VisCAM", {0xFC00, 0x801F, 0x8140, 0x001F}),
              ElementsAre(red, blue, green, Rgba8{153, 153, 153}));
  EXPECT_THAT(colours_of(materialise, {0x001F, 0x7C00, 0x0140, 0x8000}),
              ElementsAre(red, blue, green, Rgba8{16, 32, 48}));
  // As MeshLab writes it.
  EXPECT_THAT(colours_of(materialise, {0x801F, 0xFC00, 0x8140, 0xFFFF}),
              ElementsAre(red, blue, green, Rgba8{255, 255, 255}));
  EXPECT_THAT(colours_of(materialise, {}), testing::IsEmpty());
  EXPECT_THAT(colours_of("solid", {0x2020, 0x2020, 0x2020, 0x2020}), testing::IsEmpty());
}

TEST_F(MeshFiles, FbxLoadsWithItsTextures) {
  EXPECT_EQ(frame_of_file(assimp_models + "FBX/box.fbx").triangle_count(), 12);
  EXPECT_NE(
      frame_of_file(assimp_models + "FBX/embedded_ascii/box.FBX").draws.at(0).surface->textures[0],
      nullptr);
}

TEST(SharedModels, EveryMeshLoadsWholeAndIsSeen) {
  SKIP_WITHOUT_SHARED_DATA();
  // The counts are the publishers', less the degenerate triangles.
  for (const auto& [name, triangles] : {std::pair{"FlightHelmet/FlightHelmet.gltf", 94'722},
                                        {"ToyCar/ToyCar.gltf", 108'936},
                                        {"GlamVelvetSofa.glb", 4196},
                                        {"GlassVaseFlowers.glb", 14'036},
                                        {"AlphaBlendModeTest.glb", 61},
                                        {"CesiumMilkTruck.glb", 3624},
                                        {"Fox.glb", 576},
                                        {"MetalRoughSpheresNoTextures.glb", 1'040'409 - 196},
                                        {"LittlestTokyo_draco.glb", 141'800 - 1},
                                        {"ThreeGraces_draco.glb", 424'622},
                                        {"ThreeGraces.ply", 424'622},
                                        {"fuze/fuze.obj", 1000},
                                        {"goblet.stl", 10'910}}) {
    const Frame frame = frame_of_file(shared_file("models/") + name);
    EXPECT_EQ(frame.triangle_count(), triangles) << name;
    const Image image =
        render(frame, Display("monitor", {{"size", "100x100"}}), {.background = glm::vec4(0)});
    EXPECT_GT(std::ranges::count_if(image.pixels(),
                                    [](Rgba8 p) { return p.a > 0 && p.r + p.g + p.b > 30; }),
              500)
        << name;
  }
}

}  // namespace
}  // namespace epipole::test
