#include <regex>

#include "epipole/image_file.h"
#include "jobs/inputs/file_scene.h"
#include "mesh_files.h"

namespace epipole::test {
namespace {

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

TEST_F(MeshFiles, AnObjLineGoesOnAfterABackslashButACommentDoesNot) {
  const std::string text =
      " # from C:\\\nv 0 0 0 # or D:\\\nv 1 \\ \r\n 0 \\\n0\nv 0 1 0\nv 9 9 9\nf 1 2 \\\t\n3\n";
  EXPECT_THAT(load("a.obj", text).draws.at(0).mesh->positions,
              testing::ElementsAre(glm::vec3(0), glm::vec3(1, 0, 0), glm::vec3(0, 1, 0)));
  EXPECT_THAT(refusal("a.obj", text + "f 1 \\\n2 x\n"), HasSubstr("line 10: 'x' is not an index"));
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

TEST_F(MeshFiles, ALibraryFindsItsOwnMapsAndSurvivesAnOddLine) {
  std::filesystem::create_directories(folder.path("Art/Maps"));
  write_image(folder.path("a - b.png"), Image({1, 1}));
  write_image(folder.path("Art/Maps/a - b.png"), Image({2, 2}));
  folder.write("Art/a.mtl",
               "newmtl paint\nd 0.5\nnewmtl paint\nKa spectral a.rfl\nKs\nNs 80\n"
               "map_Kd maps\\a - b.png -bm 0.5 -s 3 3\n");
  const Frame frame = load(
      "a.obj", std::regex_replace(std::regex_replace(textured_square, std::regex("My Paints.mtl"),
                                                     "art\\a.mtl # all"),
                                  std::regex("paint"), "paint # wet"));
  const Surface& surface = *frame.draws.at(0).surface;
  EXPECT_EQ(surface.material.shininess, 80);
  EXPECT_EQ(surface.material.colour.a, 1);
  EXPECT_EQ(surface.material.map(Slot::colour).transform[0][0], 3);
  EXPECT_EQ(surface.texture(Slot::colour)->image.width(), 2);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("the first being line 4: 'ka' needs")));
}

TEST_F(MeshFiles, EachObjectGroupOrMaterialOfAnObjIsAPart) {
  folder.write("a.mtl",
               "newmtl unused\nmap_Kd gone.png\nnewmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
  const std::string face = "f 1 2 3\n";
  const Frame frame =
      load("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n" + face + "usemtl red\n" + face +
                        "usemtl red\n" + face + "o wheel 1\ng rim\n" + face + "g rim\n" + face +
                        face + "o wheel 2\n" + face + "g hub\nusemtl blue\n" + face + face);
  std::vector<std::pair<std::size_t, float>> triangles_and_red;
  triangles_and_red.reserve(frame.draws.size());
  for (const Draw& draw : frame.draws)
    triangles_and_red.emplace_back(draw.mesh->indices.size() / 3, draw.surface->material.colour.r);
  using testing::Pair;
  EXPECT_THAT(triangles_and_red,
              testing::ElementsAre(Pair(1, 0), Pair(2, 1), Pair(3, 1), Pair(1, 1), Pair(2, 0)));
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(MeshFiles, EachCornerOfAnObjKeepsWhatItNames) {
  const Frame frame = load("a.obj",
                           "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25\nvt 0.5 0.25 9\nvn 1 0 0\n"
                           "f 1 2/1 3//1\nf 1/2/1 2/-1 3/1/\n");
  const Mesh& mesh = *frame.draws.at(0).mesh;
  const std::vector<glm::vec2> uvs{{0, 1}, {0.25, 1}, {0, 1}, {0.5, 0.75}, {0.5, 0.75}, {0.25, 1}};
  for (std::size_t i = 0; i < 6; ++i) {
    const std::uint32_t vertex = mesh.indices.at(i);
    EXPECT_EQ(mesh.uvs[0].at(vertex), uvs[i]) << i;
    EXPECT_EQ(mesh.normals.at(vertex), i == 2 || i == 3 ? glm::vec3(1, 0, 0) : glm::vec3(0, 0, 1))
        << i;
  }
}

TEST_F(MeshFiles, ALongObjCountsItsVerticesAndLinesFromItsStart) {
  constexpr int count = 6000;
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += fmt::format("v {0} 0 0 1 0 0\nv {0} 1 0 0 1 0\nvt {0} 0\n\nv {0} 0 1 0 0 1\n", i);
    text += fmt::format("f -3/-1 {}/{} -1/-1\n", 3 * i + 2, i + 1);
  }
  const Mesh mesh = *load("a.obj", text).draws.at(0).mesh;
  ASSERT_EQ(mesh.indices.size(), 3 * count);
  for (int i = 0; i < 3 * count; ++i) {
    const std::uint32_t vertex = mesh.indices[i];
    const int number = i / 3;
    ASSERT_EQ(mesh.positions[vertex], glm::vec3(number, i % 3 == 1, i % 3 == 2));
    ASSERT_EQ(mesh.uvs[0][vertex], glm::vec2(number, 1));
    ASSERT_NEAR(mesh.colours[vertex][i % 3], 1, 1e-6);
  }
  EXPECT_THAT(refusal("a.obj", text + "f 1 2 x\n" + text + "v 1 y 3\n"),
              HasSubstr("line 36001: 'x' is not an index"));
}

}  // namespace
}  // namespace epipole::test
