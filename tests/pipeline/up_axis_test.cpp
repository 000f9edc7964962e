// The choice of the upward axis. Models are written with y up, and turned to z up.

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/ranges.h>

#include <assimp/Importer.hpp>
#include <bit>
#include <thread>

#include "base/geometry.h"
#include "base/json.h"
#include "epipole/inputs.h"
#include "epipole/shapes.h"
#include "jobs/inputs/input_source.h"
#include "support/support.h"

namespace epipole::test {
namespace {

// Each three are a triangle.
using Corners = std::vector<glm::vec3>;

void add_corners(Corners& corners, const Mesh& mesh, const glm::dmat4& place) {
  const bool mirrors = glm::determinant(place) < 0;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    for (const int k : {0, mirrors ? 2 : 1, mirrors ? 1 : 2})
      corners.emplace_back(transform_point(place, mesh.positions[mesh.indices[i + k]]));
  }
}

Corners with_z_up(Corners corners) {
  for (glm::vec3& p : corners) p = {p.x, -p.z, p.y};
  return corners;
}

Corners shifted(Corners corners, const glm::vec3& offset) {
  for (glm::vec3& p : corners) p += offset;
  return corners;
}

Corners corners_of(const Mesh& mesh) {
  Corners corners;
  add_corners(corners, mesh, glm::dmat4(1));
  return corners;
}

// Each box is given by its lowest and highest corner. None rests on a plane through the origin.
Corners boxes(const std::vector<Box>& list) {
  Corners corners;
  for (const Box& box : list) {
    glm::dmat4 place = moved(box.centre() + glm::dvec3(3, 5, 7));
    for (int k = 0; k < 3; ++k) place[k][k] = box.size()[k];
    add_corners(corners, shapes::cube(), place);
  }
  return corners;
}

Corners chair() {
  std::vector<Box> parts{{{0, 1, 0}, {1, 1.1, 1}}, {{0, 1.1, -0.1}, {1, 2.2, 0.05}}};
  for (const double x : {0.0, 0.9}) {
    for (const double z : {0.0, 0.9}) parts.push_back({{x, 0, z}, {x + 0.1, 1, z + 0.1}});
  }
  return boxes(parts);
}

Corners hills() {
  const auto at = [](int i, int k) {
    const glm::dvec2 p = glm::dvec2(i, k) / 40.0;
    return glm::vec3(p.x, 0.3 + 0.06 * std::sin(7 * p.x + 1) * std::cos(5 * p.y), -p.y);
  };
  Corners corners;
  for (int i = 0; i < 40; ++i) {
    for (int k = 0; k < 40; ++k) {
      corners.insert(corners.end(), {at(i, k), at(i + 1, k), at(i + 1, k + 1), at(i, k),
                                     at(i + 1, k + 1), at(i, k + 1)});
    }
  }
  return corners;
}

std::string as_stl(const Corners& corners, std::string title = "") {
  std::string bytes = std::move(title);
  bytes.resize(80);
  const auto put = [&](const auto& value) {
    const auto raw = std::bit_cast<std::array<char, sizeof(value)>>(value);
    bytes.append(raw.data(), raw.size());
  };
  put(static_cast<std::uint32_t>(corners.size() / 3));
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    put(std::array{glm::vec3(0), corners[i], corners[i + 1], corners[i + 2]});
    put(std::uint16_t{0});
  }
  return bytes;
}

std::string as_obj(const Corners& corners) {
  std::string text;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    text += fmt::format("v {} {} {}\n{}", corners[i].x, corners[i].y, corners[i].z,
                        i % 3 == 2 ? "f -3 -2 -1\n" : "");
  }
  return text;
}

std::string as_ply_cloud(const Corners& points) {
  std::string text = fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
      "property float z\nend_header\n",
      points.size());
  for (const glm::vec3& p : points) text += fmt::format("{} {} {}\n", p.x, p.y, p.z);
  return text;
}

class UpAxis : public testing::Test {
 protected:
  UpChoice choice_for(const std::string& name, const std::string& bytes,
                      const CameraOptions& camera = {}) {
    return FileScene({.inputs = {folder.write(name, bytes)}}, false, {}, camera).up();
  }

  std::string axis_of(const Corners& corners) { return choice_for("a.stl", as_stl(corners)).axis; }

  std::string picture(const std::string& arguments) {
    const Outcome outcome = run_program(folder, "render --size 48x48 -o a.png " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return folder.read("a.png");
  }

  // Tries the model in both conventions, and adds those that fail to `missed`.
  void try_both(const std::string& name, const Corners& corners) {
    tries += 2;
    if (axis_of(corners) != "y") missed.push_back(name + " with y up");
    if (axis_of(with_z_up(corners)) != "z") missed.push_back(name + " with z up");
  }

  void try_file(const std::string& path, const std::string& up = "y") {
    Corners corners;
    for (const Draw& draw : load_frame({.inputs = {path}, .up = up}, {}).draws) {
      if (draw.mesh->primitive == Primitive::triangles)
        add_corners(corners, *draw.mesh, draw.world_from_mesh);
    }
    try_both(path, corners);
  }

  // Epipole does not read these formats, so assimp does.
  void try_foreign_file(const std::string& path) {
    Assimp::Importer importer;
    const aiScene* const scene =
        importer.ReadFile(path, aiProcess_Triangulate | aiProcess_PreTransformVertices);
    ASSERT_NE(scene, nullptr) << path;
    Corners corners;
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
      for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
        for (unsigned k = 0; k < 3 && face.mNumIndices == 3; ++k) {
          const aiVector3D& p = mesh->mVertices[face.mIndices[k]];
          corners.emplace_back(p.x, p.y, p.z);
        }
      }
    }
    try_both(path, corners);
  }

  Folder folder;
  std::size_t tries = 0;
  std::vector<std::string> missed;
};

TEST_F(UpAxis, IsFoundFromTheShapeAlone) {
  try_both("a chair", chair());
  try_both("a pyramid", corners_of(shapes::pyramid()));
  try_both("hills", hills());
  try_both("a bracket", boxes({{{0, 0, 0}, {2, 0.2, 1}}, {{0, 0.2, 0.2}, {0.2, 1, 0.8}}}));
  Corners with_stray = corners_of(shapes::pyramid(500));
  with_stray.insert(with_stray.end(), {{3, -900, 7}, {3.01, -900, 7}, {3, -900, 7.01}});
  try_both("a cone with a stray facet", with_stray);
  EXPECT_THAT(missed, testing::IsEmpty());
}

TEST_F(UpAxis, IsYAndNoDoubtForAShapeWithNoTop) {
  Corners cards = corners_of(square(1, 0));
  add_corners(cards, square(0.5F, 0.1F), glm::dmat4(1));
  for (const Corners& corners :
       {corners_of(shapes::cube()), corners_of(shapes::sphere()), corners_of(shapes::torus()),
        corners_of(square()), cards, boxes({{{0, 0, 0}, {3, 2, 1}}})}) {
    for (const Corners& turned : {corners, with_z_up(corners)}) {
      const UpChoice choice = choice_for("a.stl", as_stl(turned));
      EXPECT_EQ(choice.axis, "y");
      EXPECT_FALSE(choice.is_doubtful);
    }
  }
}

TEST_F(UpAxis, HeedsTheOriginAndTheExporterWhereTheShapeSaysLittle) {
  try_both("a gear on the bed", shifted(corners_of(shapes::gear(16, 0.5F, 0.2F)), {0, 0.1F, 0}));
  try_both("a washer on the bed", shifted(corners_of(shapes::torus()), {0, 0.2F, 0}));
  EXPECT_THAT(missed, testing::IsEmpty());
  // This looks the same with either axis up.
  const Corners corner = boxes({{{0, 0, 0}, {1, 0.2, 1}}, {{0, 0, 0}, {1, 1, 0.2}}});
  const UpChoice unnamed = choice_for("a.stl", as_stl(corner));
  EXPECT_EQ(unnamed.axis, "y");
  EXPECT_TRUE(unnamed.is_doubtful);
  EXPECT_THAT(unnamed.note, HasSubstr("--up z"));
  const std::string named = as_stl(corner, "OpenSCAD Model");
  EXPECT_EQ(choice_for("a.stl", named).axis, "z");
  EXPECT_THAT(choice_for("a.stl", named).note, HasSubstr("--up y"));
  EXPECT_EQ(choice_for("a.stl", named, {.position = glm::dvec3(9)}).axis, "y");
  EXPECT_EQ(choice_for("a.stl", as_stl(chair(), "OpenSCAD Model")).axis, "y");
}

TEST_F(UpAxis, TurnsAnObjOnlyOnStrongEvidence) {
  EXPECT_EQ(choice_for("a.obj", as_obj(with_z_up(hills()))).axis, "z");
  EXPECT_EQ(choice_for("a.obj", as_obj(hills())).note, "");
  const Corners plaque = boxes({{{0, 0, 0}, {2, 2, 0.1}}, {{0.5, 0.5, 0.1}, {1.5, 1.5, 0.3}}});
  EXPECT_EQ(axis_of(plaque), "z");
  EXPECT_EQ(choice_for("a.obj", as_obj(plaque)).axis, "y");
}

TEST_F(UpAxis, GivesThePictureOfThatAxisByEveryRoute) {
  folder.write("chair.stl", as_stl(with_z_up(chair())));
  folder.write("hills.ply", as_ply_cloud(with_z_up(hills())));
  for (const char* arguments : {"chair.stl", "hills.ply", "hills.ply --camera-position 2,-3,2",
                                "chair.stl --camera-view-up 0.2,0,1"}) {
    const std::string automatic = picture(arguments);
    EXPECT_TRUE(automatic == picture(fmt::format("{} --up z", arguments))) << arguments;
    EXPECT_TRUE(automatic == picture(fmt::format("{} --up auto", arguments))) << arguments;
    EXPECT_FALSE(automatic == picture(fmt::format("{} --up y", arguments))) << arguments;
  }
  EXPECT_TRUE(picture("chair.stl --camera-view-up 0,1,0") == picture("chair.stl --up y"));
  ASSERT_EQ(run_program(folder, "record chair.stl -o a.eprec").status, 0);
  EXPECT_TRUE(picture("a.eprec") == picture("chair.stl --up z"));
  const auto place_in = [&](const std::string& up) {
    return load_still({.inputs = {folder.path("chair.stl")}, .up = up})
        .frame.draws[0]
        .world_from_mesh;
  };
  EXPECT_EQ(place_in("auto"), place_in("z"));
}

TEST_F(UpAxis, IsReportedWithTheCameraInTheModelsCoordinates) {
  folder.write("chair.stl", as_stl(with_z_up(chair())));
  folder.write("a.csv", "x,y,z\n0,0,0\n1,2,3\n");
  const auto report_of = [&](const std::string& arguments) {
    return Json::parse(run_program(folder, arguments + " --size 16x16 --json").out);
  };
  const Json report = report_of("render chair.stl -o none");
  EXPECT_EQ(report["up"], "z");
  EXPECT_GT(report["camera"]["view_up"][2], 0.9);
  EXPECT_EQ(report_of("advise chair.stl")["up"], "z");
  EXPECT_EQ(report_of("render chair.stl -o none --up +X")["up"], "x");
  EXPECT_EQ(report_of("render a.csv -o none")["up"], "z");
  // An input with a convention sets the axis for all.
  EXPECT_EQ(report_of("render chair.stl demo:shapes -o none")["up"], "y");
  EXPECT_EQ(run_program(folder, "render chair.stl --size 16x16 -o a.png").err,
            "z is up, as a guess; if the model lies on its side, add --up y\nwrote a.png\n");
  folder.write("hills.stl", as_stl(with_z_up(hills())));
  EXPECT_EQ(run_program(folder, "render hills.stl --size 16x16 -o a.png").err,
            "z is up, judging by the shape\nwrote a.png\n");
}

TEST_F(UpAxis, IsJudgedForAllInputsTogether) {
  const std::string seat = folder.write("a.stl", as_stl(with_z_up(chair())));
  const std::string cushion =
      folder.write("b.stl", as_stl(with_z_up(boxes({{{0.1, 1.1, 0.1}, {0.9, 1.2, 0.9}}}))));
  EXPECT_EQ(FileScene({.inputs = {cushion}}, false, {}).up().axis, "y");
  EXPECT_EQ(FileScene({.inputs = {cushion, seat}}, false, {}).up().axis, "z");
}

TEST_F(UpAxis, IsJudgedAgainWhenAWatchedFileChanges) {
  InputSource source({.inputs = {folder.write("a.stl", as_stl(chair()))}}, {.watch = true}, {});
  source.start({});
  EXPECT_EQ(source.up().axis, "y");
  folder.write("a.stl", as_stl(with_z_up(hills())));
  for (int i = 0; i < 1000 && !source.advance(0); ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_EQ(source.up().axis, "z");
}

TEST_F(UpAxis, IsRightForNineInTenPublicModels) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const char* name :
       {"AlphaBlendModeTest.glb", "CesiumMilkTruck.glb", "FlightHelmet/FlightHelmet.gltf",
        "Fox.glb", "GlamVelvetSofa.glb", "GlassVaseFlowers.glb", "LittlestTokyo_draco.glb",
        "ThreeGraces_draco.glb", "ToyCar/ToyCar.gltf"})
    try_file(shared_file(fmt::format("models/{}", name)));
  for (const char* name : {"fuze/fuze.obj", "goblet.stl"})
    try_file(shared_file(fmt::format("models/{}", name)), "z");
  for (const char* name : {"IridescenceSuzanne.glb", "lamp.glb", "room.gltf"})
    try_file(shared_file(fmt::format("../cases/picture/{}", name)));
  try_file(bunny);
  for (const char* name : {"OBJ/WusonOBJ.obj", "OBJ/spider.obj",
                           "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"})
    try_file(assimp_models + name);
  for (const char* name :
       {"Collada/COLLADA.dae", "Collada/duck.dae", "Collada/teapots.DAE", "IQM/mrfixit.iqm",
        "MD2/faerie.md2", "MD2/sydney.md2", "MS3D/jeep1.ms3d", "SIB/heffalump.sib"})
    try_foreign_file(assimp_models + name);
  fmt::print("missed {} of {}: {}\n", missed.size(), tries, fmt::join(missed, ", "));
  EXPECT_LE(10 * missed.size(), tries);
}

}  // namespace
}  // namespace epipole::test
