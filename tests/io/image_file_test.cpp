#include "epipole/image_file.h"

#include "platform/file.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

TEST(ImageFiles, PngKeepsEveryByte) {
  const Folder folder;
  Random random(3);
  for (const int min_alpha : {255, 0}) {
    // Large enough for several chunks.
    Image image({801, 603});
    for (Rgba8& pixel : image.pixels()) {
      const auto byte = [&](int least) {
        return static_cast<std::uint8_t>(random.whole(least, 255));
      };
      pixel = {byte(0), byte(0), byte(0), byte(min_alpha)};
    }
    write_image(folder.path("a.PNG"), image);
    EXPECT_EQ(read_image(folder.path("a.PNG")), image);
  }
  EXPECT_THAT(folder.names(), testing::ElementsAre("a.PNG"));
}

TEST(ImageFiles, JpegIsClose) {
  const Folder folder;
  const Image image =
      render(frame_of_file("demo:shapes"), Display("anaglyph", {{"size", "300x200"}}));
  write_image(folder.path("a.jpeg"), image);
  EXPECT_GT(reference::psnr(read_image(folder.path("a.jpeg")), image), 38);
}

TEST(ImageFiles, AFailedWriteLeavesNothing) {
  const Folder folder;
  std::filesystem::create_directory(folder.path("taken.png"));
  EXPECT_THAT(error_of([&] {
                write_image(folder.path("taken.png"), Image({2, 2}));
              }),
              HasSubstr("taken.png: cannot write"));
  EXPECT_THAT(folder.names(), testing::ElementsAre("taken.png"));
}

TEST(HdrFiles, RadianceIsReadAndATruncatedOneRefused) {
  Folder folder;
  const std::string bytes =
      "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x40\x20\x81\x80\x80\x80\x91";
  const HdrImage map = read_hdr_image(folder.write("a.hdr", bytes));
  EXPECT_EQ(map.at(0, 0), glm::vec3(1, 0.5F, 0.25F));
  EXPECT_EQ(map.at(1, 0), glm::vec3(65'536));
  EXPECT_THAT(
      error_of([&] { read_hdr_image(folder.write("a.hdr", bytes.substr(0, bytes.size() - 3))); }),
      HasSubstr("cut short"));
}

TEST(HdrFiles, RealMapsKeepTheirPeaks) {
  SKIP_WITHOUT_SHARED_DATA();
  Folder folder;
  for (const auto& [name, expected] :
       {std::pair{"hdr/rooitou_park_1k.hdr", 69'120.0F}, {"hdr/StageEnvLatLong.exr", 4096.0F}}) {
    const HdrImage map = read_hdr_image(shared_file(name));
    float peak = 0;
    for (const glm::vec3 texel : map.pixels()) peak = std::max({peak, texel.r, texel.g, texel.b});
    EXPECT_NEAR(peak / expected, 1, 0.02);
    const std::string half = folder.write("half", read_file(shared_file(name)).substr(0, 700'000));
    EXPECT_THAT(error_of([&] { read_hdr_image(half); }), HasSubstr("cut short"));
  }
}

}  // namespace
}  // namespace epipole::test
