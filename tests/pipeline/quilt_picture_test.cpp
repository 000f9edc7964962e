#include "jobs/inputs/quilt_picture.h"

#include "display/packing/panel_simulator.h"
#include "epipole/image_file.h"
#include "support/support.h"

namespace epipole::test {
namespace {

PackedPicture read_as(const std::string& name, const Image& picture = Image({82, 61})) {
  const Folder folder;
  write_image(folder.path(name), picture);
  return read_quilt(folder.path(name));
}

TEST(QuiltPictures, NamesAsWritersAndUsersMakeThemGiveTheSameLayout) {
  for (const char* name :
       {"a_qs8x6a0.75.png", "A_QS8X6A0.75.PNG", "a_qs8x6a0,75.png", "a_qs8x6a.75.jpg",
        "a_qs8x6a0.75 (1).png", "a_qs8x6a0.75 - Copy.png", "a_qs5x9a1.6_qs8x6a0.750.png",
        "a_qs8x6a0.75_0001.png", "a_qs8x6a0.75.jpg.png", "a_qs8x6_a0.75.png"}) {
    const DisplayModel quilt = read_as(name).display;
    EXPECT_EQ(quilt.name_suffix, "_qs8x6a0.75") << name;
    // Spare pixels lie at the right and at the top.
    EXPECT_EQ(quilt.view_size, glm::ivec2(10, 10));
    EXPECT_EQ(std::get<TilePacking>(quilt.packing).corners[0], glm::ivec2(0, 51));
  }
  EXPECT_EQ(read_as("vtk_qs4x6.png").display.aspect, 2);
}

TEST(QuiltPictures, ANameThatGivesNoLayoutIsRefused) {
  for (const char* name :
       {"cat.png", "cat_qs8.png", "cat_qs8x6a.png", "cat_qs8x6a0.7.5.png", "cat_qs8x6a1e2.png"})
    EXPECT_THAT(error_of([&] { read_as(name); }), HasSubstr("as in cat_qs8x6a0.75.png")) << name;
  EXPECT_THAT(error_of([] { read_as("a_qs0x6.png"); }), HasSubstr("cannot hold 0x6 views"));
  EXPECT_THAT(error_of([] { read_as("a_qs100x6.png"); }), HasSubstr("82x61 pixels cannot hold"));
  for (const char* name :
       {"a_qs8x6a075.png", "a_qs8x6a0_75.png", "a_qs8x6a1_78.png", "a_qs8x6a1-6.png"})
    EXPECT_THAT(error_of([&] { read_as(name); }), HasSubstr("aspect")) << name;
}

TEST(QuiltPictures, OnAPanelOfAnotherShapeAndCountTheViewsKeepTheirShapeAndOrder) {
  Image picture({120, 40});
  for (int y = 0; y < 40; ++y) {
    for (int x = 0; x < 120; ++x)
      picture.at(x, y) = {static_cast<std::uint8_t>(x / 40 * 100 + 50), 200, 200};
  }
  const PackedPicture packed = repacked_for(Display("lenticular-9", {{"panel", "400x200"}}).model(),
                                            read_as("a_qs3x1a1.png", picture));
  for (int view = 0; view < 9; ++view) {
    const Image seen =
        simulate(packed.display, packed.picture, simulated_eye_of(packed.display, view));
    EXPECT_EQ(seen.at(56, 50).r, view / 3 * 100 + 50);
    EXPECT_EQ(seen.at(44, 50), Rgba8{});
  }
}

}  // namespace
}  // namespace epipole::test
