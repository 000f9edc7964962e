#include "base/geometry.h"
#include "pipeline/file_source.h"
#include "scene/colour_maps.h"
#include "support/support.h"

namespace epipole::test {
namespace {

using testing::ElementsAre;

class Data : public testing::Test {
 protected:
  Frame load(const std::vector<std::pair<std::string, std::string>>& files,
             const DataOptions& data = {}) {
    SceneOptions options;
    options.up = "y";
    options.data = data;
    for (const auto& [name, text] : files) options.inputs.push_back(folder.write(name, text));
    warnings.clear();
    return load_frame(options, [&](const std::string& text) { warnings += text; });
  }
  Frame table(const std::string& text, const DataOptions& data = {}) {
    return load({{"t.csv", text}}, data);
  }
  std::string refusal(const std::string& text) {
    return error_of([&] { table(text); });
  }

  Folder folder;
  std::string warnings;
};

std::vector<glm::dvec3> points_of(const Frame& frame) {
  std::vector<glm::dvec3> points;
  const Draw& draw = frame.draws.at(0);
  for (const glm::vec3& position : draw.mesh->positions)
    points.push_back(transform_point(draw.world_from_mesh, position));
  return points;
}

Rgba8 colour_of(const Frame& frame, std::size_t point) {
  return encoded(frame.draws.at(0).mesh->colours.at(point));
}

TEST_F(Data, GivesTheSamePointsHoweverATableIsSaved) {
  const Frame clean = table("x,y,z\n1.5,2,3\n4,-5.25,6\n7,8,9.5\n");
  EXPECT_THAT(points_of(clean),
              ElementsAre(glm::dvec3(1.5, 2, 3), glm::dvec3(4, -5.25, 6), glm::dvec3(7, 8, 9.5)));
  for (const char* text :
       {"\xEF\xBB\xBFX;Y;Z\r\n1,5;2;3\r\n4;-5,25;6\r\n;;\r\n7;8;9,5\r\n",
        "1.5 2 3\n4 -5.25 6\n7 8 9.5", "1,5\t2\t3\n4\t-5,25\t6\n7\t8\t9,5",
        // NOLINTNEXTLINE(readability-redundant-parentheses): they show that no comma is missing.
        ("Scan of 3 May, 2026\n\n\"Z (m)\",note,\"x\",\"y\"\n"
         "3,\"a, b\",1.5,2\n6,,4,-5.25\n9.5,c,7,8\n"),
        "# made by a script\n# x y z\n1.5,2,3\n// half way\n4,-5.25,6\n7,8,9.5\n",
        "\"x\" \"y\" \"z\"\n\"1\" 1.5 2 3\n\"5\" 4 -5.25 6\n\"9\" 7 8 9.5\n",
        "\"x\",\"y\",\"z\"\r\n\"a\",1.5,2,3\r\n\"b\",4,-5.25,6\r\n\"c\",7,8,9.5\r\n",
        "3\ncomment\nC 1.5 2 3\nH 4 -5.25 6\nO 7 8 9.5\n",
        ",0,1,2\n0,1.5,2,3\n1,4,-5.25,6\n2,7,8,9.5\n", "0,1,2\n1.5,2,3\n4,-5.25,6\n7,8,9.5\n",
        "a,b,c\n1.5,2,3\n4,-5.25,6\n7,8,9.5\n",
        "id,x,y,z,age\n1,1.5,2,3,40\n2,4,-5.25,6,50\n3,7,8,9.5,60\n",
        "30,1.5,2,3\n10,4,-5.25,6\n21,7,8,9.5\n",
        "id,x,y,z\na,1.5,2,3\nb,4,-5.25,6\nc,7,8,9.5\nTotal,12.5,4.75,18.5\n",
        "1,1.5,2,3\n2,4,-5.25,6\n3,7,8,9.5\n"}) {
    const Frame frame = table(text);
    EXPECT_EQ(points_of(frame), points_of(clean)) << text;
    EXPECT_EQ(frame.draws[0].mesh->colours, clean.draws[0].mesh->colours) << text;
  }
}

TEST_F(Data, CountsRowsThatItCannotReadAndNamesWhatIsInDoubt) {
  EXPECT_EQ(table("x,y,z\n1,2,3\n4,5,6\n7,oops,9\n1,1,1\n2,2\n3,3,3\n").point_count(), 4);
  EXPECT_THAT(warnings, HasSubstr("2 of 6 rows cannot be read and are left out; the first is line "
                                  "4: 'oops' is not a number"));
  EXPECT_THAT(refusal("x,y,z\n1,5,2,5,3,5\n4,5,5,5,6,5\n"), HasSubstr("decimal commas"));
  EXPECT_THAT(refusal("1,5,2,525,3,5\n4,5,5,575,6,5\n"), HasSubstr("cells or decimals"));
  EXPECT_THAT(refusal("a,b,c,d\n1,2,3,4\n5,6,7,8\n"), HasSubstr("--columns"));
  EXPECT_THAT(refusal("x,y,z,X\n1,2,3,4\n"), HasSubstr("both named 'x'"));
  EXPECT_THAT(refusal("x\ty\tz\n1,234\t2\t3\n"), HasSubstr("line 2: '1,234' could be"));
  EXPECT_THAT(points_of(table("a,b,c,d\n1,2,3,4\n", {.columns = {"D", "2", "a"}})),
              ElementsAre(glm::dvec3(4, 2, 1)));
}

TEST_F(Data, KeepsMillimetresAtMapCoordinates) {
  const std::string rows =
      "500000.001 5400000.002 30.003\n500020.004 5400010.005 31\n500010 5400020 32\n";
  const std::string header =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty "
      "double z\nend_header\n";
  for (const Frame& frame : {table(rows + "0 0 0\n"), load({{"t.ply", header + rows}})})
    EXPECT_LT(glm::distance(points_of(frame)[0], {500'000.001, 5'400'000.002, 30.003}), 1e-5);
  const std::vector<glm::dvec3> metres =
      points_of(table("lat,lon,alt\n60,10,0\n60.001,10.002,5\n"));
  EXPECT_LT(glm::distance(metres[1] - metres[0], {111.2, 111.2, 5}), 0.1);
}

TEST_F(Data, TakesColoursInTheirUsualForms) {
  for (const char* text :
       {"x,y,z,r,g,b\n0,0,0,255,102,0\n1,1,1,0,0,0\n",
        "x,y,z,Red,Green,Blue\n0,0,0,1,0.4,0\n1,1,1,0,0,0\n", "0.5 0 0 255 102 0\n1 1 1 0 0 0\n",
        "0.5 0 0 -700 255 102 0\n1 1 1 -20 0 0 0\n", "x,y,z,colour\n0,0,0,#ff6600\n1,1,1,black\n"})
    EXPECT_THAT(colour_of(table(text), 0), IsNear(Rgba8{255, 102, 0}, 0)) << text;
  const Frame valued = table("x,y,z,value,kind\n0,0,0,7,a\n1,0,0,3,b\n2,0,0,NA,a\n");
  EXPECT_THAT(colour_of(valued, 0), IsNear(Rgba8{0xFD, 0xE7, 0x25}, 1));
  EXPECT_THAT(colour_of(valued, 1), IsNear(Rgba8{0x44, 0x01, 0x54}, 1));
  EXPECT_EQ(colour_of(valued, 2).r, colour_of(valued, 2).b);
  const Frame sorted =
      table("x,y,z,value,kind\n0,0,0,7,a\n1,0,0,3,b\n2,0,0,NA,a\n", {.colour_by = "kind"});
  EXPECT_EQ(colour_of(sorted, 0), colour_of(sorted, 2));
  EXPECT_NE(colour_of(sorted, 0), colour_of(sorted, 1));
}

TEST_F(Data, JoinsNodesByTheirEdges) {
  const std::pair<std::string, std::string> nodes{"nodes.csv",
                                                  "Id,x,y,z\nb,0,0,0\n7,1,0,0\n\"c, d\",0,1,0\n"};
  const std::pair<std::string, std::string> edges{"edges.csv",
                                                  "Weight;Source;Target\n1;7.0;b\n2;c, d;7\n"};
  for (const Frame& frame : {load({nodes, edges}), load({edges, nodes})})
    EXPECT_THAT(frame.draws.at(1).mesh->indices, ElementsAre(1, 0, 2, 1));
  EXPECT_THAT(error_of([&] {
                load({nodes, {"edges.csv", "from,to\nb,7\nb,e\n"}});
              }),
              HasSubstr("edges.csv: line 3: there is no node 'e'"));
  EXPECT_THAT(error_of([&] { load({edges}); }), HasSubstr("name the table of their nodes"));
}

TEST_F(Data, SaysWhatItHasAssumed) {
  table("x,y,z,value\n1,2,3,0.25 mg\n4,5,6,1 mg\n");
  EXPECT_THAT(warnings, HasSubstr("'value' is left unused"));
  table("10,0,0,0,0,0\n9,53,3,03,0,46\n");
  EXPECT_THAT(warnings, HasSubstr("cells or decimals"));
  const std::pair<std::string, std::string> nodes{"n.csv", "nr,x,y,z\n1,0,0,0\n0,1,0,0\n2,,1,0\n"};
  for (const char* edges : {"u,v,weight\n0,1,0.5\n", "1,0,0.5\n"}) {
    load({nodes, {"e.csv", edges}});
    EXPECT_THAT(warnings, HasSubstr("e.csv: it is drawn as points"));
  }
  EXPECT_THROW(load({nodes, {"e.csv", "from,to\n0,2\n"}}), Error);
  EXPECT_THAT(warnings, HasSubstr("line 4: column 2 is empty"));
  EXPECT_THAT(warnings, HasSubstr("by their rows"));
}

TEST_F(Data, ShowsAtomsByTheirElement) {
  const std::string pdb =
      "ATOM      1  N   LYS A   1       3.000  10.000  10.500  1.00 15.00           N\n"
      "ATOM      2  O  ALYS A   1       2.000  10.000   9.000  0.50 15.00           O\n"
      "ATOM      3  O  BLYS A   1       2.200  10.000   9.000  0.50 15.00           O\n";
  const std::string cif =
      "data_t\nloop_\n_atom_site.group_PDB\n_atom_site.id\n_atom_site.type_symbol\n_atom_site."
      "label_atom_id\n"
      "_atom_site.label_alt_id\n_atom_site.label_comp_id\n_atom_site.label_asym_id\n_atom_site."
      "label_seq_id\n_atom_site.Cartn_x\n"
      "_atom_site.Cartn_y\n_atom_site.Cartn_z\n_atom_site.occupancy\n_atom_site.B_iso_or_equiv\n_"
      "atom_site.auth_seq_id\n"
      "ATOM 1 N N . LYS A 1 3 10 10.5 1 15 1\nATOM 2 O O . LYS A 1 2 10 9 1 15 1\n";
  const std::string old =
      "ATOM      1  N   LYS A   1       3.000  10.000  10.500  1.00 15.00      2LYZ 101\r"
      "ATOM      2  O   LYS A   1       2.000  10.000   9.000  1.00 15.00      2LYZ 102\r";
  EXPECT_THAT(error_of([&] { load({{"m.pdb", pdb + " " + pdb}}); }), HasSubstr("line 4"));
  for (const Frame& frame :
       {load({{"m.pdb", pdb}}), load({{"m.cif", cif}}), load({{"m.pdb", old}})}) {
    EXPECT_THAT(points_of(frame), ElementsAre(glm::dvec3(3, 10, 10.5), glm::dvec3(2, 10, 9)));
    // Bondi's radii.
    EXPECT_THAT(frame.draws[0].mesh->radii, ElementsAre(1.55F, 1.52F));
    EXPECT_GT(colour_of(frame, 0).b, 2 * colour_of(frame, 0).r);
    EXPECT_GT(colour_of(frame, 1).r, 2 * colour_of(frame, 1).b);
  }
  EXPECT_THAT(error_of([&] {
                load({{"m.pdb", "ATOM 1 N LYS A 1 3.0 10.0 10.5 1.00 15.00 N and so on and on\n"}});
              }),
              HasSubstr("line 1"));
}

TEST_F(Data, ReadsRealFiles) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const auto& [name, count] :
       {std::pair{"pond_points.ply", 70'051}, {"mammoth_points.csv", 50'000}, {"2LYZ.pdb", 1102}})
    EXPECT_EQ(frame_of_file(shared_file(std::string("models/") + name)).point_count(), count);
}

}  // namespace
}  // namespace epipole::test
