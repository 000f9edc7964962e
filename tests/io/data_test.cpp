#include <fmt/format.h>

#include "base/geometry.h"
#include "jobs/inputs/file_scene.h"
#include "scene/model/colour_maps.h"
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

TEST_F(Data, FindsTheColourAmongUnnamedColumns) {
  const Rgba8 red{230, 40, 41};
  for (const char* text :
       {"0.5 0 0 230 40 41 240.000\n1 1 1 0 0 0 19.000\n",
        "0.5 0 0 0.7 230 40 41\n1 1 1 0.1 0 0 0\n", "0.5 0 0 230 40 41 255\n1 1 1 0 0 0 255\n",
        "0.5 0 0 230 40 41 900\n1 1 1 0 0 0 7\n",
        "0.5 0 0 230 40 41 3.5 0 0.6 -0.8\n1 1 1 0 0 0 2.5 -1 0 0\n"}) {
    EXPECT_EQ(colour_of(load({{"t.asc", text}}), 0), red) << text;
    EXPECT_EQ(warnings, "") << text;
  }
  const std::string unclear = "0.5 0 0 99 230 40 41\n1 1 1 7 0 0 0\n";
  EXPECT_EQ(colour_of(load({{"t.pts", "2\n" + unclear}}), 0), red);
  EXPECT_EQ(warnings, "");
  table(unclear);
  EXPECT_THAT(warnings, HasSubstr("could begin in column 4 or 5"));
}

TEST_F(Data, BringsLengthsToTheUnitOfX) {
  for (const char* header :
       {"x (m),y (cm),z (mm),radius (dm)", "X [Meters],Y [cm],Z [MM],radius_dm",
        "x_m,y_cm,z_mm,radius_dm", "x/m,y / cm,z in mm,radius dm", "x,y,z,radius\nm,cm,mm,dm",
        "x (mm),y (µm),z (nm),radius (um)"}) {
    const bool is_fine = std::string_view(header).starts_with("x (mm)");
    const Frame frame = table(
        header + std::string(is_fine ? "\n1,2000,3e6,500\n" : "\n1,200,3000,5\n") + "0,0,0,1\n");
    EXPECT_LT(glm::distance(points_of(frame).at(0), {1, 2, 3}), 1e-6) << header;
    EXPECT_FLOAT_EQ(frame.draws[0].mesh->radii.at(0), 0.5F) << header;
    EXPECT_EQ(warnings, "") << header;
  }
  EXPECT_NEAR(points_of(table("lat,lon,alt (ft)\n60,10,1000\n60,11,0\n"))[0].z, 304.8, 1e-3);
  EXPECT_NEAR(points_of(table("x [m],y [m],z [US ft]\n0,0,3937\n"))[0].z, 1200, 1e-3);
  table("x (m),y (m),z (cubits)\n1,2,3\n");
  EXPECT_THAT(warnings, HasSubstr("'cubits' is no unit"));
  table("x,y,z (mm)\n1,2,3\n");
  EXPECT_THAT(warnings, HasSubstr("'x' states no unit"));
}

TEST_F(Data, NamesTheEncodingWhereItMatters) {
  const std::string ansi = "id,x,y,z,T (\xB0K),kind\nZ\xFCrich,0,0,0,1,gr\xFCn\nBern,1,1,1,2,rot\n";
  const std::string utf8 = "id,x,y,z\nZürich,0,0,0\nBern,1,1,1\n";
  const auto graph = [&](const std::string& nodes, const std::string& name) {
    return error_of([&] { load({{"n.csv", nodes}, {"e.csv", "from,to\nBern," + name}}); });
  };
  EXPECT_EQ(table(ansi, {.colour_by = "kind"}).point_count(), 2);
  EXPECT_EQ(graph(ansi, "Z\xFCrich"), "no error");
  for (const std::string& message : {graph(ansi, "Zürich"), graph(utf8, "Z\xFCrich"),
                                     refusal("x (\xB5m),y (\xB5m),z (nm)\n1,2,3\n"), error_of([&] {
                                       table(ansi + "Genf,2,2,2,3,grün\n", {.colour_by = "kind"});
                                     }),
                                     error_of([&] { table(ansi, {.colour_by = "grün"}); })})
    EXPECT_THAT(message,
                testing::AllOf(HasSubstr("Windows-1252"), HasSubstr("save the file as UTF-8")));
  EXPECT_THAT(refusal(std::string("\xFF\xFEx\0,\0y\0", 8)), HasSubstr("UTF-16"));
}

TEST_F(Data, TellsAnElementByItsResidue) {
  std::string stated;
  std::string bare;
  int place = 0;
  for (const std::string_view atom :
       {" CA  ALA  C", "CA   ALA  C", "HG   SER  H", "HG11 VAL  H", "1HG1 VAL  H", "NE   ARG  N",
        "CD   PRO  C", "CA    CA CA", " NA   NA NA", " CL   CL CL", " SOD SOD NA", "Na+  Na+ NA",
        "SG   CYS  S", "SE   MSE SE", "FE   HEM FE", "NA   HEM  N", " CAA HEM  C", "CL1  LIG CL",
        " CO  LIG  C", "HO2' NAG  H", " OW  SOL  O", "CD   HSD  C", " P    DA  P"}) {
    const std::string line = fmt::format(
        "HETATM{0:5} {1} A{0:4}    {0:8}   0.000   0.000  1.00  0.00", ++place, atom.substr(0, 8));
    stated += fmt::format("{:76}{}\n", line, atom.substr(9));
    bare += line + '\n';
  }
  const Frame expected = load({{"a.pdb", stated}});
  const Frame frame = load({{"a.pdb", bare}});
  ASSERT_EQ(frame.point_count(), place);
  EXPECT_EQ(frame.draws[0].mesh->radii, expected.draws[0].mesh->radii);
  EXPECT_EQ(frame.draws[0].mesh->colours, expected.draws[0].mesh->colours);
}

TEST_F(Data, ReadsMoleculesAsArchivesAndChemistsGiveThem) {
  for (const char* text :
       {"2\nwater, less one\nO 0 0 0\nH 1 0 0\n", "2\r\n\r\no 0 0 0\r\nH1 1 0 0 0.4\r\n",
        "2\n-76.4\n8 0 0 0\n1 1 0 0\n", "O 0 0 0\nH 1 0 0\n", "2\n\nOW 0 0 0\nHW1 1.0D+00 0 0\n",
        "2\n\nO 8.0 0 0 0\nH 1.0 1 0 0\n", "2 water\n1 O 0 0 0 6 2\n2 H 1 0 0 7 1\n",
        "2\nProperties=id:I:1:species:S:1:mass:R:1:pos:R:3\n1 O 16 0 0 0\n2 H 1 1 0 0\n"}) {
    const Frame frame = load({{"a.xyz", text}});
    EXPECT_THAT(frame.draws.at(0).mesh->radii, ElementsAre(1.52F, 1.2F)) << text;
    EXPECT_THAT(points_of(frame), ElementsAre(glm::dvec3(0), glm::dvec3(1, 0, 0))) << text;
    EXPECT_EQ(warnings, "");
  }
  for (const char* text :
       {"2\n8 0 0 0\n1 1 0 0\n", "2\n0.5 0 0\n1 1 0\n", "2\nsurvey\nP1 0 0 0\nP2 1 0 0\n"})
    EXPECT_THAT(load({{"a.xyz", text}}).draws.at(0).mesh->radii, testing::IsEmpty()) << text;
  load({{"a.xyz", "1\n\nC 0 0 0\n1\n\nC 1 0 0\n"}}, {.columns = {}, .colour_by = "charge"});
  EXPECT_THAT(warnings, testing::AllOf(HasSubstr("one frame"), HasSubstr("--color-by is unused")));

  const std::string atom =
      "ATOM      1  N   LYS A   1       3.000  10.000  10.500  1.00 15.00           N\n";
  const std::string models =
      "MODEL        1\n" + atom + "ENDMDL\nMODEL        2\n" + atom + "ENDMDL\n";
  EXPECT_EQ(load({{"a.pdb", models}}, {.columns = {"1", "2"}}).point_count(), 1);
  EXPECT_THAT(warnings, HasSubstr("--columns is unused"));
  EXPECT_EQ(load({{"a.pdb1", models}}).point_count(), 2);
  ASSERT_EQ(run_shell(fmt::format("gzip '{}'", folder.path("a.pdb1"))), 0);
  const std::string packed = folder.read("a.pdb1.gz");
  EXPECT_EQ(load({{"b.PDB.gz", packed}}).point_count(), 1);
  EXPECT_THAT(error_of([&] {
                load({{"b.pdb.gz", packed.substr(0, packed.size() - 9)}});
              }),
              HasSubstr("cut short"));
}

TEST_F(Data, AStrayLeavesTheColoursOfTheRestAsTheyWere) {
  Random random(1);
  for (const int count : {40, 3000}) {
    std::string rows;
    for (int i = 0; i < count; ++i)
      rows += fmt::format("{},{},{},{}\n", random.number(0, 9), random.number(0, 9),
                          random.number(95, 105), random.whole(0, 50));
    for (const auto& [header, stray] : {std::pair{"x,z,y,a\n", "1,1,900,1\n"},
                                        {"x,y,z,a\n", "1,1,-9999,1\n"},
                                        {"x,z,y,a\n", "1e39,1,110,1\n"},
                                        {"x,y,z,value\n", "1,1,99,9.96921e36\n"},
                                        {"x,y,z,value\n", "1,1,99,-9999\n1,1,99,1e6\n"}}) {
      const std::vector<glm::vec4> expected = table(header + rows).draws.at(0).mesh->colours;
      EXPECT_EQ(warnings, "");
      std::vector<glm::vec4> colours = table(header + rows + stray).draws.at(0).mesh->colours;
      EXPECT_NE(warnings, "");
      colours.resize(count);
      EXPECT_TRUE(colours == expected) << count << stray;
    }
  }
  // A narrow peak is no stray, and one wild colour does not set the scale of the others.
  std::string peak = "x,y,z,value\n";
  std::string bytes = "x,y,z,r,g,b\n";
  for (int i = 0; i < 500; ++i) {
    peak += fmt::format("{},0,0,{}\n", i, std::exp(-std::pow((i - 250) / 3.0, 2)));
    bytes += fmt::format("{},0,0,{},102,0\n", i, i == 7 ? 9999 : 255);
  }
  EXPECT_EQ(colour_of(table(bytes), 0), (Rgba8{255, 102, 0}));
  table(peak);
  EXPECT_EQ(warnings, "");
}

TEST_F(Data, ReadsRealFiles) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const auto& [name, count] : {std::pair{"pond_points.ply", 70'051},
                                    {"mammoth_points.csv", 50'000},
                                    {"2LYZ.pdb", 1102},
                                    {"autzen-bmx-2023.las", 687}}) {
    const SceneOptions scene{.inputs = {shared_file(std::string("models/") + name)},
                             .data = {.molecule_style = MoleculeStyle::balls}};
    EXPECT_EQ(load_frame(scene, {}).point_count(), count);
  }
}

}  // namespace
}  // namespace epipole::test
