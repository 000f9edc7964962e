#include <fmt/format.h>

#include "support/support.h"

namespace epipole::test {
namespace {

Image cut(const Image& whole, glm::ivec2 corner, glm::ivec2 size) {
  Image part(size);
  for (int y = 0; y < size.y; ++y)
    std::copy_n(&whole.at(corner.x, corner.y + y), size.x, part.row(y));
  return part;
}

TEST(Region, EqualsThatPartOfTheWholePicture) {
  const Frame frame = frame_of_file("demo:shapes");
  Random random(12);
  for (auto [name, settings] : std::vector<std::pair<std::string, DisplaySettings>>{
           {"monitor", {{"size", "300x220"}}},
           {"anaglyph", {{"size", "120x90"}}},
           {"interleaved", {{"size", "120x90"}}},
           {"side-by-side", {{"size", "120x90"}, {"separate", "true"}}},
           {"rgbd", {{"size", "120x90"}}},
           {"lkg-portrait", {{"size", "42x56"}}},
           {"lenticular-9", {{"size", "100x60"}}},
           {"hogel", {{"size", "5x3"}, {"grid", "50x40"}}}}) {
    for (const char* cues : {"none,shadow", "none,boundary-enhancement,halos,depth-of-field"}) {
      const RenderOptions options{.cues = {cues}};
      settings.erase("region");
      Pipeline all(Display(name, settings), options);
      const Image& whole = all.render(frame).back();
      for (int round = 0; round < 3; ++round) {
        const glm::ivec2 size(random.whole(1, whole.width() / 2),
                              random.whole(1, whole.height() / 2));
        const glm::ivec2 corner(random.whole(0, whole.width() - size.x),
                                random.whole(0, whole.height() - size.y));
        settings["region"] = fmt::format("{}x{}+{}+{}", size.x, size.y, corner.x, corner.y);
        Pipeline part(Display(name, settings), options);
        EXPECT_TRUE(part.render(frame).back() == cut(whole, corner, size))
            << name << ' ' << cues << ' ' << settings["region"];
        EXPECT_LT(part.work().pixels, all.work().pixels);
      }
    }
  }
}

TEST(Region, MayBePartOfAPictureTooLargeToHold) {
  DisplaySettings settings{{"size", "64x64"}, {"grid", "1000x1000"}};
  EXPECT_THAT(error_of([&] { Display("hogel", settings); }), HasSubstr("past the limit"));
  settings["region"] = "256x128+32000+32000";
  Pipeline pipeline(Display("hogel", settings), {.cues = {"none"}});
  EXPECT_EQ(pipeline.render(frame_of_file("demo:shapes")).front().size(), glm::ivec2(256, 128));
  EXPECT_EQ(pipeline.work().pixels, 256 * 128);
}

TEST(Region, IsReadAsPeopleWriteItOrRefused) {
  const auto open = [](const std::string& text) {
    return Display("monitor", {{"size", "100x80"}, {"region", text}});
  };
  for (const char* text : {"30x20+70+5", " 30 X 20 + 70 + 5", "70,5,30,20", "[70, 5, 30, 20]"})
    EXPECT_EQ(open(text).picture_size(), glm::ivec2(30, 20)) << text;
  for (const char* text : {"30x20", "0,0,0.5,1", "30x20-1+0", "1,2,3", "", "30,20+1+1"})
    EXPECT_THAT(error_of([&] { open(text); }), HasSubstr("WIDTHxHEIGHT+LEFT+TOP")) << text;
  EXPECT_THAT(error_of([&] { open("31x20+70+5"); }),
              HasSubstr("not all within the picture of 100x80"));
}

}  // namespace
}  // namespace epipole::test
