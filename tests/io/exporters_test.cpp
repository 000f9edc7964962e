// Normals and colours as careless or unusual exporters write them.

#include <regex>

#include "epipole/image_file.h"
#include "jobs/inputs/file_scene.h"
#include "mesh_files.h"

namespace epipole::test {
namespace {

// The most degrees between a corner's normal and its face's.
double worst_lean(const Frame& frame) {
  const Mesh& mesh = *frame.draws.at(0).mesh;
  double least = 1;
  for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
    const auto corner = [&](std::size_t k) { return mesh.positions[mesh.indices[i - i % 3 + k]]; };
    const glm::vec3 face = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
    least = std::min<double>(least, glm::dot(face, mesh.normals[mesh.indices[i]]));
  }
  return glm::degrees(std::acos(least));
}

std::string ply_of(const std::string& properties, const std::string& values, bool has_face) {
  return fmt::format(
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
      "property float z\n{0}element face {1}\nproperty list uchar int vertex_indices\nend_header\n"
      "0 0 0 {2}\n1 0 0 {2}\n0 1 0 {2}\n{3}",
      properties, has_face ? 1 : 0, values, has_face ? "3 0 1 2\n" : "");
}

std::string channels_of(const std::string& type) {
  return fmt::format("property {0} red\nproperty {0} green\nproperty {0} blue\n", type);
}

TEST_F(MeshFiles, NormalsThatSayNothingAreMade) {
  const std::string named =
      std::regex_replace(obj(), std::regex(R"(f (\d) (\d) (\d))"), "f $1//1 $2//1 $3//1");
  for (const char* normal : {"nan nan nan", "-1.#IND00 0 0", "0 0 0", "0 0 1"})
    EXPECT_LT(worst_lean(load("a.obj", fmt::format("vn {}\n{}", normal, named))), 0.1) << normal;
  // Each face is a part, which is flat. The last is degenerate.
  const std::string parts =
      std::regex_replace(named + "f 1//1 2//1 2//1\n", std::regex("f (.*)"), "g $1\nf $1");
  EXPECT_LT(worst_lean(load("a.obj", "vn 0 1 0\n" + parts)), 0.1);
  // Only one face has any.
  EXPECT_LT(worst_lean(load("a.obj", obj() + "v -1 0 0\nv 0 -1 0\nvn 0 0 1\nf 1//1 5//1 6//1\n")),
            0.1);
  EXPECT_NEAR(worst_lean(load("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 1 1\nf 1//1 2//1 3//1\n")),
              45, 0.1);
}

TEST_F(MeshFiles, TheCreaseAngleDecidesWhichFoldsAreSmooth) {
  const auto load_with = [&](const std::string& input, std::optional<float> angle) {
    return load_frame({.inputs = {input}, .data = {.crease_angle = angle}},
                      [&](const std::string& text) { warnings.push_back(text); });
  };
  // Two faces that fold by 30 degrees, and are alike about their common edge.
  const std::string fold = "v 0 -1 0\nv 0 1 0\nv -1 0 0\nv 0.866025 0 -0.5\nvn 0 0 1\nvn 0 1 1\n";
  const std::string bare = folder.write("a.obj", fold + "f 1 2 3\nf 2 1 4\n");
  EXPECT_NEAR(worst_lean(load_with(bare, {})), 15, 0.1);
  EXPECT_NEAR(worst_lean(load_with(bare, 31)), 15, 0.1);
  EXPECT_LT(worst_lean(load_with(bare, 29)), 0.1);
  const std::string given = folder.write("b.obj", fold + "f 1//1 2//1 3//2\nf 2//1 1//1 4//1\n");
  EXPECT_LT(worst_lean(load_with(given, 0)), 0.1);
  const std::string grouped = folder.write("c.obj", fold + "g a\nf 1 2 3\ng b\nf 2 1 4\n");
  EXPECT_NEAR(worst_lean(load_with(grouped, {})), 15, 0.1);
  EXPECT_LT(worst_lean(load_with(grouped, 29)), 0.1);
  EXPECT_THAT(warnings, testing::IsEmpty());
  load_with("demo:shapes", 0);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("crease angle is unused")));
  EXPECT_THAT(error_of([&] { load_with(bare, 181); }), HasSubstr("from 0 to 180"));
}

TEST_F(MeshFiles, AnMtlMayHaveBytesOrBePhysicallyBased) {
  const auto material_of = [&](const std::string& lines) {
    std::ignore = folder.write("a.mtl", "newmtl a\n" + lines);
    return load("a.obj", "mtllib a.mtl\nusemtl a\n" + obj()).draws.at(0).surface->material;
  };
  const Material bytes = material_of("Kd 255 128 0\nKs 51 51 51\nNs 9\n");
  EXPECT_EQ(encoded(bytes.colour), (Rgba8{255, 128, 0}));
  EXPECT_EQ(encoded(bytes.specular), (Rgba8{51, 51, 51}));
  const Material dark = material_of("Kd 2 2 2\nKe 10 10 10\nnewmtl b\nKs 128 128 128\n");
  EXPECT_EQ(encoded(dark.colour), (Rgba8{2, 2, 2}));
  EXPECT_EQ(encoded(dark.emissive), (Rgba8{10, 10, 10}));
  const Material lamp = material_of("Kd 2.1 2.1 2.1\nKs 3 3 3\nKe 40 40 40\nNs 9\n");
  EXPECT_GT(std::min({lamp.colour.r, lamp.specular.r, lamp.emissive.r}), 1);

  const Material metal = material_of("Kd 1 1 0\nPm 1\nPr 0.25\n");
  EXPECT_EQ(std::tuple(metal.shading, metal.metallic, metal.roughness),
            std::tuple(Shading::metallic_roughness, 1.0F, 0.25F));
  EXPECT_THAT(warnings, testing::IsEmpty());
  material_of("map_Pr rough.png\n");
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("only from glTF")));
}

TEST_F(MeshFiles, AnMtlMeansWhatItsExporterMeant) {
  write_image(folder.path("map.png"), Image({1, 1}, {255, 0, 0}));
  const auto material_of = [&](const std::string& text) {
    std::ignore = folder.write("a.mtl", text);
    return load("a.obj", "mtllib a.mtl\nusemtl a\n" + obj()).draws.at(0).surface->material;
  };
  for (const std::string first :
       {"# Blender 4.2.0 MTL File: 'None'", "# Blender MTL File: 'a.blend'"}) {
    const Material blender = material_of(first + "\nnewmtl a\nNs 250\nKd 0.8 0.25 0.03\n");
    EXPECT_EQ(blender.colour, glm::vec4(0.8F, 0.25F, 0.03F, 1));
    EXPECT_EQ(blender.roughness, 0.5F);
  }
  for (const char* grey : {"0", "0.4", "0.588", "0.8"})
    EXPECT_EQ(material_of(fmt::format("newmtl a\nKd {}\nmap_Kd map.png\n", grey)).colour,
              glm::vec4(1));
  EXPECT_EQ(material_of("newmtl a\nKd 1 0 1\nmap_Kd map.png\n").colour, glm::vec4(1, 0, 1, 1));
  EXPECT_EQ(material_of("newmtl a\nKs 0.4 0.4 0.4\nNs 1\n").specular, glm::vec3(0));
  EXPECT_THAT(warnings, testing::IsEmpty());
  material_of("newmtl a\nmap_Kd gr\xFCn.png\n");
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("Windows-1252")));
}

TEST_F(MeshFiles, WhatHasNoOpacityIsLeftOutUnlessThatIsAll) {
  std::ignore = folder.write("a.mtl", "newmtl solid\nTr 1\nnewmtl gone\nd 0\n");
  const std::string hidden = "mtllib a.mtl\nusemtl gone\n" + obj();
  EXPECT_EQ(load("a.obj", hidden + "usemtl solid\nf 1 2 3\n").triangle_count(), 1);
  EXPECT_THAT(warnings, testing::IsEmpty());
  EXPECT_EQ(load("a.obj", hidden).triangle_count(), 4);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("drawn opaque")));
}

TEST_F(MeshFiles, APlyGivesOneOrangeInManyWays) {
  const auto colour_of = [&](const std::string& text) {
    return encoded(load("a.ply", text).draws.at(0).mesh->colours.at(0));
  };
  const Rgba8 orange{255, 128, 0};
  for (const bool has_face : {false, true}) {
    for (const char* values : {"255 128 0", "65535 32896 0"})
      EXPECT_EQ(colour_of(ply_of(channels_of("ushort"), values, has_face)), orange) << values;
    for (const char* values : {"255 128 0", "1 0.502 0", "1.2 0.502 0"})
      EXPECT_EQ(colour_of(ply_of(channels_of("float"), values, has_face)), orange) << values;
  }
  for (const bool has_face : {false, true}) {
    EXPECT_EQ(colour_of(ply_of("property uint rgb\n", "16744448", has_face)), orange);
    // The float whose bits are 0x00FF8000.
    for (const char* value : {"2.34639692e-38", "16744448"})
      EXPECT_EQ(colour_of(ply_of("property float rgb\n", value, has_face)), orange) << value;
  }
  // With an opaque alpha, those bits spell a signalling NaN.
  const std::string binary =
      "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty float x\nproperty float y\n"
      "property float z\nproperty float rgb\nend_header\n" +
      std::string(12, '\0');
  EXPECT_EQ(colour_of(binary + "\x01\x02\x90\xFF"), (Rgba8{0x90, 2, 1}));
  EXPECT_EQ(colour_of(ply_of(std::string("property uint rgb") + '\0' + "\r\n", "16744448", false)),
            orange);
  EXPECT_EQ(colour_of(ply_of("property int rgba\n", "-32768", false)), orange);
  EXPECT_EQ(
      colour_of(ply_of("property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n",
                       "1.7725 0.007 -1.7725", false)),
      orange);
  EXPECT_THAT(warnings, testing::IsEmpty());

  load("a.ply", ply_of(channels_of("float"), "300 128 0", false));
  load("a.ply", ply_of(channels_of("ushort"), "4095 128 0", true));
  load("a.ply", ply_of("", "255 128 0", true));
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("reach 300,"), HasSubstr("reach 4095,"),
                                             HasSubstr("more numbers")));
}

TEST_F(MeshFiles, ABinaryStlThatCountsNothingGivesTheFacetsThatItHolds) {
  const std::array<float, 12> facet{0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0};
  std::string bytes(84 + 50, '\0');
  std::memcpy(&bytes[84], facet.data(), sizeof facet);
  EXPECT_EQ(load("a.stl", bytes).triangle_count(), 1);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("may be missing")));
  EXPECT_THAT(refusal("a.stl", bytes + "cut"), HasSubstr("counts no triangles"));
}

}  // namespace
}  // namespace epipole::test
