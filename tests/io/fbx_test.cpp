// What assimp does not hand on: visibility, levels of detail, and programs' own materials.

#include "base/colour.h"
#include "mesh_files.h"

namespace epipole::test {
namespace {

// Builds a text FBX file.
class Fbx : public MeshFiles {
 protected:
  static std::string property(const std::string& name, const char* type, const std::string& value) {
    return fmt::format("P: \"{}\", \"{}\", \"\", \"A\",{}\n", name, type, value);
  }

  int add(const char* kind, const std::string& name, const char* type, const std::string& body,
          int parent) {
    objects +=
        fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\n{4}}}\n", kind, ++last, name, type, body);
    connections += fmt::format("C: \"OO\",{},{}\n", last, parent);
    return last;
  }

  int node(const std::string& name, int parent, const std::string& properties = "",
           const char* type = "Mesh") {
    return add("Model", name, type, "Version: 232\nProperties70:  {\n" + properties + "}\n",
               parent);
  }

  // A node with so many triangles.
  int mesh(const std::string& name, int triangles, int parent = 0,
           const std::string& properties = "") {
    std::string vertices;
    std::string corners;
    for (int i = 0; i < triangles; ++i) {
      vertices += fmt::format("{1}0,0,{0},1,0,{0},0,1,{0}", i, i > 0 ? "," : "");
      corners += fmt::format("{}{},{},{}", i > 0 ? "," : "", 3 * i, 3 * i + 1, -3 * i - 3);
    }
    const int model = node(name, parent, properties);
    add("Geometry", name, "Mesh",
        fmt::format("Vertices: *{} {{\na: {}\n}}\nPolygonVertexIndex: *{} {{\na: {}\n}}\n"
                    "LayerElementMaterial: 0 {{\nMappingInformationType: \"AllSame\"\n"
                    "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {{\na: 0\n}}\n}}\n"
                    "Layer: 0 {{\nLayerElement:  {{\nType: \"LayerElementMaterial\"\nTypedIndex: "
                    "0\n}}\n}}\n",
                    9 * triangles, vertices, 3 * triangles, corners),
        model);
    return model;
  }

  std::string text(const std::string& creator = "a test") const {
    return fmt::format(
        "; FBX 7.4.0 project file\nFBXHeaderExtension:  {{\nFBXVersion: 7400\nCreator: \"{}\"\n}}\n"
        "Objects:  {{\n{}}}\nConnections:  {{\n{}}}\n",
        creator, objects, connections);
  }

  Material material_of(const std::string& properties, const std::string& creator) {
    objects = connections = "";
    add("Material", "m", "", "ShadingModel: \"unknown\"\nProperties70:  {\n" + properties + "}\n",
        mesh("a", 1));
    return load("a.fbx", text(creator)).draws.at(0).surface->material;
  }

  std::string objects;
  std::string connections;
  int last = 100;
};

TEST_F(Fbx, HiddenNodesAndAllBelowThemStayOut) {
  const int hidden = mesh("hidden", 2, 0, property("Visibility", "Visibility", "0"));
  mesh("child", 4, hidden);
  EXPECT_THAT(refusal("a.fbx", text()), HasSubstr("hidden"));
  mesh("shown", 1);
  mesh("independent", 8, hidden, property("Visibility Inheritance", "Visibility Inheritance", "0"));
  mesh("not shown", 16, 0, property("Show", "bool", "0"));
  EXPECT_EQ(load("a.fbx", text()).triangle_count(), 9);
}

TEST_F(Fbx, OnlyTheFinestLevelOfDetailIsDrawn) {
  const int group = node("group", 0, "", "LodGroup");
  mesh("fine", 2, group, property("Visibility", "Visibility", "0"));
  mesh("coarse", 1, group);
  mesh("rock_LOD1", 4);
  mesh("rock_LOD0", 8);
  mesh("UCX_rock", 16);
  mesh("alone_LOD2", 32);
  EXPECT_EQ(load("a.fbx", text()).triangle_count(), 42);
}

TEST_F(Fbx, ColoursAreLinearWhereTheirProgramsAre) {
  const std::string classic =
      property("DiffuseColor", "Color", "0.25,0.5,1") + property("DiffuseFactor", "Number", "0.5");
  EXPECT_EQ(material_of(classic, "Blender (stable FBX IO)").colour, glm::vec4(0.125, 0.25, 0.5, 1));
  EXPECT_EQ(encoded(material_of(classic, "another").colour), (Rgba8{32, 64, 128}));
  for (const auto& [colour, weight, metallic] :
       {std::array{"Maya|baseColor", "Maya|base", "Maya|metalness"},
        std::array{"Maya|baseColor", "Maya|baseWeight", "Maya|baseMetalness"},
        std::array{"3dsMax|Parameters|base_color", "3dsMax|Parameters|base_weight",
                   "3dsMax|Parameters|metalness"}}) {
    const Material pbr =
        material_of(property(colour, "Vector3D", "0.25,0.5,1") + property(weight, "float", "0.5") +
                        property(metallic, "float", "1"),
                    "another");
    EXPECT_EQ(pbr.colour, glm::vec4(0.125, 0.25, 0.5, 1)) << weight;
    EXPECT_EQ(pbr.metallic, 1);
  }
}

TEST_F(Fbx, MayasOwnFilesComeOutAsInMaya) {
  SKIP_WITHOUT_SHARED_DATA();
  const std::string cases = shared_file("../cases/input/");
  EXPECT_EQ(
      frame_of_file(cases + "fbx-lod-and-hidden/maya_lod_group_7500_binary.fbx").triangle_count(),
      144);
  EXPECT_THAT(error_of([&] {
                frame_of_file(cases + "fbx-lod-and-hidden/maya_cube_hidden_7500_binary.fbx");
              }),
              HasSubstr("hidden"));
  const Frame chart = frame_of_file(cases + "fbx-maya-chart/maya_material_chart_7700_binary.fbx");
  ASSERT_EQ(chart.draws.size(), 12);
  for (const Draw& draw : chart.draws) {
    const auto colour = [&](Slot slot, glm::vec3 factor) {
      const auto& map = draw.surface->texture(slot);
      return map ? factor * SrgbTables::get().decode(map->image.at(0, 0)) : factor;
    };
    const Material& material = draw.surface->material;
    EXPECT_THAT(
        encoded(colour(Slot::colour, material.colour) + colour(Slot::emissive, material.emissive)),
        IsNear(Rgba8{99, 137, 188}, 1));
  }
}

}  // namespace
}  // namespace epipole::test
