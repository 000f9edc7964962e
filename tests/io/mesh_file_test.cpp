#include <fmt/core.h>

#include <bit>
#include <regex>

#include "base/file.h"
#include "epipole/image_file.h"
#include "pipeline/file_source.h"
#include "pipeline/fitting.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

const std::array<glm::dvec3, 4> corners{{{0, 0, 0}, {1.25, 0, 0}, {0, 1.5, 0}, {0, 0, 0.75}}};
const std::array<glm::ivec3, 4> faces{{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};

std::string point(std::string_view before, const glm::dvec3& p) {
  return fmt::format("{}{} {} {}\n", before, p.x, p.y, p.z);
}

std::string obj(const glm::dvec3& offset = {}, double scale = 1) {
  std::string text;
  for (const auto& corner : corners) text += point("v ", corner * scale + offset);
  for (const auto& face : faces) text += point("f ", face + 1);
  return text;
}

std::string stl(const glm::dvec3& offset = {}) {
  std::string text = "solid thing\n";
  for (const auto& face : faces) {
    text += "facet normal 0 0 0\n outer loop\n";
    for (int k = 0; k < 3; ++k) text += point("  vertex ", corners[face[k]] + offset);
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
  for (const auto& corner : corners) text += point("", corner + offset);
  for (const auto& face : faces) text += point("3 ", face);
  return text;
}

std::string binary_ply(bool big, const glm::dvec3& offset = {}) {
  std::string bytes = ply_header(big ? "binary_big_endian" : "binary_little_endian");
  const auto put = [&]<class Number>(Number value) {
    auto raw = std::bit_cast<std::array<char, sizeof(Number)>>(value);
    if (big) std::ranges::reverse(raw);
    bytes.append(raw.data(), raw.size());
  };
  for (int i = 0; i < 12; ++i) put(corners[i / 3][i % 3] + offset[i % 3]);
  for (int i = 0; i < 12; ++i) {
    if (i % 3 == 0) put(std::uint8_t{3});
    put(faces[i / 3][i % 3]);
  }
  return bytes;
}

class MeshFiles : public testing::Test {
 protected:
  Frame load(const std::string& name, const std::string& bytes) {
    return frame_of_file(folder.write(name, bytes), &warnings);
  }
  Image picture(const std::string& name, const std::string& bytes) {
    return render(load(name, bytes), Display("monitor", {{"size", "64x64"}}));
  }
  double likeness(const std::string& name, const std::string& bytes) {
    return reference::psnr(picture("plain.obj", obj()), picture(name, bytes));
  }
  std::string refusal(const std::string& name, const std::string& bytes) {
    return error_of([&] { load(name, bytes); });
  }

  Folder folder;
  std::vector<std::string> warnings;
};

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
  for (const char* group : {"g C:\\parts\\ \n", "g a\fv 9 9 9\n"})
    EXPECT_GT(likeness("a.obj", group + obj()), 55) << group;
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
  EXPECT_GT(likeness("a.obj", obj({}, 1e-25)), 50);
  EXPECT_GT(likeness("a.obj", obj({}, 1e25)), 50);
  EXPECT_LT(glm::distance(Subject(load("a.obj", obj(far)), false).bounds().low, far), 1e-6);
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

TEST_F(MeshFiles, AnObjThatLooksUnfinishedIsAWarning) {
  const std::string cloud = "v 0 0 0\nv 1 1 1\np 1 2";
  for (const std::string& whole : {obj() + "f 1 2 3", cloud}) {
    for (const auto& [end, cause] :
         {std::pair<std::string, std::string>{'\n' + std::string(300, '\0'), "300 zero bytes"},
          {std::string(7, '\0') + '\n', "7 zero bytes"},
          {'\n' + std::string(9, '\0') + "\n# end", "9 zero bytes"},
          {" \\", "backslash"},
          {" \\\r\n", "backslash"},
          {'\n' + std::string(1, '\0'), ""},
          {"\n# from C:\\", ""}}) {
      warnings.clear();
      const Frame frame = load("a.obj", whole + end);
      EXPECT_EQ(frame.triangle_count() + frame.point_count(), whole == cloud ? 2 : 5) << cause;
      ASSERT_EQ(warnings.size(), cause.empty() ? 0 : 1) << cause;
      EXPECT_THAT(warnings, testing::Each(HasSubstr(cause)));
    }
  }
}

TEST_F(MeshFiles, DegenerateAndNonFiniteTrianglesAreCounted) {
  EXPECT_EQ(load("a.obj", obj() + "v nan 0 0\nf 1 2 5\nf 1 1 2\n").triangle_count(), 4);
  EXPECT_THAT(warnings,
              testing::ElementsAre(HasSubstr("dropped 2 degenerate or non-finite triangles")));
}

TEST_F(MeshFiles, ObjLinesAndPointsKeepTheirPlacesAndColours) {
  const Frame frame = load("a.obj",
                           "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 1 1 0 0 0 1\nv 0 1 1 1 1 0\nvt 0 0\n"
                           "f 1 2 3\nL 1/1 2/1 \\\n -2/1 4/1 # a path\r\np 2 4\n");
  EXPECT_THAT(warnings, testing::IsEmpty());
  EXPECT_EQ(frame.triangle_count(), 1);
  ASSERT_EQ(frame.line_count(), 3);
  const Mesh& path = *frame.draws.at(1).mesh;
  const std::vector<glm::vec3> places{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 1}};
  const std::vector<glm::vec3> colours{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}};
  for (std::size_t end = 0; end < 6; ++end) {
    EXPECT_EQ(path.positions[path.indices[end]], places[(end + 1) / 2]);
    EXPECT_LT(glm::distance(glm::vec3(path.colours[path.indices[end]]), colours[(end + 1) / 2]),
              1e-6);
  }
  EXPECT_THAT(frame.draws.at(2).mesh->positions, testing::ElementsAre(places[1], places[3]));
  EXPECT_THAT(refusal("a.obj", obj() + "l 1 9\n"), HasSubstr("line 9: index 9 is out of range"));
  EXPECT_THAT(refusal("a.obj", "v 1 1 1\nl -1 -2\n" + obj()),
              HasSubstr("line 2: index -2 is out of range"));
  EXPECT_THAT(refusal("a.obj", obj() + "l 1"), HasSubstr("cut short"));
}

TEST_F(MeshFiles, LinesAndALonePointAreSizedByTheWholeModel) {
  const Frame frame = load("a.obj",
                           "v 0 0 0\nv 0.003 0.004 0\nv 0.0001 0 0\n"
                           "o long\nl 1 2\no short\nl 1 3\no dot\np 3\n");
  EXPECT_FLOAT_EQ(frame.draws.at(0).mesh->radius, 0.003F * 0.005F);
  EXPECT_FLOAT_EQ(frame.draws.at(1).mesh->radius, 0.003F * 0.005F);
  EXPECT_FLOAT_EQ(frame.draws.at(2).mesh->radius, 0.012F * 0.005F);
}

TEST_F(MeshFiles, AnObjOfVerticesIsTheSameCloudAsAPly) {
  const std::string rows = "0 0 0 255 0 0\n1 0 0 0 128 0\n0 1 0.5 0 0 255\n";
  const Image expected =
      picture("a.ply",
              "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
              "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
              "end_header\n" +
                  rows);
  EXPECT_EQ(picture("a.obj", std::regex_replace(rows, std::regex("(.+)\n"), "V $1\r\n")), expected);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("its 3 vertices are drawn as points")));

  const std::string pair = "v 0 0 0\nv 1 0 0\nvn 0 1 0\n";
  EXPECT_EQ(load("a.obj", pair + "vn 0 0 1\n").draws.at(0).mesh->normals.at(1), glm::vec3(0, 0, 1));
  EXPECT_THAT(load("a.obj", pair).draws.at(0).mesh->normals, testing::IsEmpty());
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("1 normals do not pair with its 2")));
  EXPECT_THAT(refusal("a.obj", pair + "cstype bezier\ndeg 1\ncurv 0 1 1 2\nend\n"),
              HasSubstr("free-form"));
  const Frame mixed =
      load("a.obj", obj() + "lod 1 2\ncstype bezier\ncurv 0 1 1 2\nparm u 1 2\nend\n");
  EXPECT_EQ(mixed.draws.size(), 1);
  EXPECT_THAT(warnings.back(), HasSubstr("free-form"));
}

TEST_F(MeshFiles, AnObjCloudHasTheVerticesThatItsPointsNameAndIsColouredByAnAxis) {
  const std::string path = folder.write(
      "a.obj", "v 0 0 0 1 0 0\nv 5 0 0 1 0 0\np -2\nv 0 4 0 1 0 0\nv 9 9 9 1 0 0\np 3\n");
  const Frame frame = load_frame({.inputs = {path}, .data = {.colour_by = "Y", .radius = 0.5}}, {});
  const Draw& draw = frame.draws.at(0);
  ASSERT_EQ(draw.mesh->positions.size(), 2);
  EXPECT_EQ(transform_point(draw.world_from_mesh, draw.mesh->positions[0]), glm::dvec3(0));
  EXPECT_EQ(transform_point(draw.world_from_mesh, draw.mesh->positions[1]), glm::dvec3(0, 4, 0));
  EXPECT_EQ(draw.mesh->radius, 0.5F);
  // The ends of viridis.
  EXPECT_THAT(encoded(draw.mesh->colours[0]), IsNear(Rgba8{68, 1, 84}, 4));
  EXPECT_THAT(encoded(draw.mesh->colours[1]), IsNear(Rgba8{253, 231, 37}, 4));
  EXPECT_THAT(refusal("a.obj", "v 0 0 0\np 1,1\n"), HasSubstr("line 2: '1,1' is not an index"));
}

TEST_F(MeshFiles, AnObjVertexWithoutAColourIsWhiteAndShiftsNoOther) {
  for (const std::string full : {"1", "255"}) {
    const Frame frame =
        load("a.obj", fmt::format("v 0 0 0\nv 1 0 0 {0} 0 0\nv 0 1 0 0 0 {0}\nf 1 2 3\n", full));
    std::vector<Rgba8> colours;
    for (const glm::vec4& colour : frame.draws.at(0).mesh->colours)
      colours.push_back(encoded(colour));
    EXPECT_THAT(colours,
                testing::ElementsAre(Rgba8{255, 255, 255}, Rgba8{255, 0, 0}, Rgba8{0, 0, 255}));
  }
}

TEST_F(MeshFiles, ADarkPartOfAnObjHasTheColourScaleOfTheWholeFile) {
  const Frame frame = load("a.obj",
                           "v 0 0 0 200 0 0\nv 1 0 0 200 0 0\nv 0 1 0 200 0 0\n"
                           "v 0 0 1 1 2 1\nv 1 0 1 1 2 1\nv 0 1 1 1 2 1\n"
                           "o bright\nf 1 2 3\no dark\nf 4 5 6\n");
  EXPECT_EQ(encoded(frame.draws.at(0).mesh->colours.at(0)), (Rgba8{200, 0, 0}));
  EXPECT_EQ(encoded(frame.draws.at(1).mesh->colours.at(0)), (Rgba8{1, 2, 1}));
}

TEST_F(MeshFiles, AnObjFaceMayGoByItsOldKeyword) {
  EXPECT_EQ(load("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nFO 1 2 3\n").triangle_count(), 1);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(MeshFiles, AColourMapThatColoursNothingIsAWarning) {
  const std::string path = folder.write("a.obj", "v 0 0 0 1 0 0\nv 1 1 0 0 1 0\np 1 2\n");
  const auto warnings_with = [&](const DataOptions& data) {
    std::vector<std::string> said;
    load_frame({.inputs = {path}, .data = data},
               [&](const std::string& text) { said.push_back(text); });
    return said;
  };
  const auto unused = testing::ElementsAre(HasSubstr("the colour map and its range are unused"));
  EXPECT_THAT(warnings_with({.colour_map = "magma"}), unused);
  EXPECT_THAT(warnings_with({.colour_by = "None", .colour_range = {{0, 2}}}), unused);
  EXPECT_THAT(warnings_with({.colour_by = "y", .colour_map = "magma"}), testing::IsEmpty());
  EXPECT_THAT(warnings_with({.radius = 0.1}), testing::IsEmpty());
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
  EXPECT_LT(glm::distance(Subject(frame, false).bounds().high, {1, 2, 0}), 0.02);
}

const std::string textured_square =
    "mtllib My Paints.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    "usemtl paint\nf -4/1 -3/2 -2/3 -1/4\n";

TEST_F(MeshFiles, ObjMaterialsAndTexturesAsWindowsWritesThem) {
  Image image({2, 2});
  image.at(0, 0) = {200, 100, 50};
  write_image(folder.path("my map.png"), image);
  folder.write("my paints.MTL",
               "\xEF\xBB\xBFnewmtl paint\r\nKS 0.5 0.5 0.5\r\nNs 80\r\nTr 1\r\nMAP_KD C:\\art\\My "
               "Map.PNG\r\n");
  const Frame frame = load("a.obj", textured_square);
  EXPECT_THAT(warnings, testing::IsEmpty());
  const Material& material = frame.draws[0].surface->material;
  EXPECT_EQ(material.shininess, 80);
  EXPECT_NEAR(material.specular.r, 0.214, 1e-3);
  const Light light{.specular = glm::vec3(0), .direction = {0, 0, -1}};
  EXPECT_EQ(draw_flat(frame, {.tone_mapping = false, .lights = {light}}, 2), image);
}

TEST_F(MeshFiles, AMissingLibraryOrTextureIsAWarning) {
  load("a.obj", textured_square);
  folder.write("My Paints.mtl", "newmtl paint\nKd 1 0 0\nd 0.25\nmap_Kd gone.jpg\n");
  EXPECT_EQ(load("a.obj", textured_square).draws[0].surface->material.colour,
            glm::vec4(1, 0, 0, 0.25F));
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("'My Paints.mtl' are left out"),
                                             HasSubstr("'gone.jpg' is left out")));
}

TEST_F(MeshFiles, MtlShortFormsOptionsAndSeveralLibraries) {
  write_image(folder.path("map.png"), Image({2, 2}));
  folder.write("My", "newmtl other\n");
  folder.write("Paints.mtl",
               "newmtl paint\nKd 0.5 # grey\nd 1\nTr 0.9\nmap_Kd -s 3 2 -o 0.5 map.png # tiles\n");
  const Material material = load("a.obj", textured_square).draws[0].surface->material;
  EXPECT_LT(glm::distance(material.colour, {0.214F, 0.214F, 0.214F, 1}), 1e-3);
  EXPECT_EQ(material.map(Slot::colour).transform, glm::mat3x2(3, 0, 0, 2, 0.5F, -1));
  EXPECT_TRUE(material.map(Slot::colour).texture);

  for (const char* text : {"newmtl wrong\n", "map_Kd map.png\n", "newmtl paint\nKd a b c\n"}) {
    folder.write("My Paints.mtl", text);
    load("a.obj", textured_square);
  }
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("'paint' is in no library"),
                                             HasSubstr("line 1: 'map_kd' comes before"),
                                             HasSubstr("line 2: 'kd' needs")));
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
