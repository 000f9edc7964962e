// Brackets, probes and noise.

#include "ar/capture/exposure_times.h"
#include "ar/capture/noise.h"
#include "ar/capture/probe.h"
#include "ar/composite/retoucher.h"
#include "base/geometry.h"
#include "epipole/image_file.h"
#include "io/image/photo.h"
#include "platform/file.h"
#include "support/support.h"

namespace epipole::test {
namespace {

using namespace ar;

// Over twelve stops.
double radiance_at(glm::dvec2 at) {
  return std::exp2(3 * std::sin(at.x / 23) * std::cos(at.y / 17) +
                   2 * std::sin((at.x + 2 * at.y) / 61) + at.x / 120 - 3);
}

// By a camera whose curve is not sRGB's, and which is turned and shifted.
Image photo_of(double seconds, double radians, glm::dvec2 shift) {
  Image image({320, 240});
  const glm::dmat2 turn(std::cos(radians), std::sin(radians), -std::sin(radians),
                        std::cos(radians));
  for (int y = 0; y < 240; ++y) {
    for (int x = 0; x < 320; ++x) {
      const double light = std::min(radiance_at(turn * glm::dvec2(x, y) + shift) * seconds, 1.0);
      const auto value =
          static_cast<std::uint8_t>(std::lround(255 * std::pow(1.6 * light / (light + 0.6), 0.7)));
      image.at(x, y) = {value, value, value};
    }
  }
  return image;
}

// In stops, apart from a factor that is the same everywhere.
double error_of_merged(const HdrImage& merged) {
  glm::dvec3 sums(0);
  for (int y = 0; y < 240; ++y) {
    for (int x = 0; x < 320; ++x) {
      const double stops = std::log2(merged.at(x, y).g / radiance_at({x, y}) + 1e-9);
      if (std::min({x, y, 319 - x, 239 - y}) > 12) sums += glm::dvec3(1, stops, stops * stops);
    }
  }
  return std::sqrt(sums.z / sums.x - std::pow(sums.y / sums.x, 2));
}

TEST(Brackets, HandHeldPicturesWithAnyCurveGiveTheTrueRadiance) {
  const Folder folder;
  for (int i = 0; i < 5; ++i)
    write_image(folder.path(std::to_string(i) + ".png"),
                photo_of(std::pow(4, 2 - i), 0.006 * (i - 2), glm::dvec2(3, -2) * (i - 2.0)));
  const std::string command = "ar merge 0.png 1.png 2.png 3.png 4.png ";
  ASSERT_EQ(run_program(folder, command + "--times 16,4,1,1/4,1/16 -o a.exr").status, 0);
  EXPECT_LT(error_of_merged(read_hdr_image(folder.path("a.exr"))), 0.05);
  ASSERT_EQ(run_program(folder, command + "--times 16,4,1,1/4,1/16 --no-align -o b.hdr").status, 0);
  EXPECT_GT(error_of_merged(read_hdr_image(folder.path("b.hdr"))), 0.1);
  EXPECT_THAT(run_program(folder, command).err,
              HasSubstr("0.png: it has no exposure time in its EXIF"));
  EXPECT_THAT(run_program(folder, command + "--times 1,2,4,8,16").err,
              HasSubstr("though its exposure is longer"));
  EXPECT_THAT(run_program(folder, command + "--times 1,2").err,
              HasSubstr("2 times for 5 pictures"));
}

TEST(Brackets, ExifGivesTheTimesThatTheirAuthorListed) {
  SKIP_WITHOUT_SHARED_DATA();
  for (int i = 0; i < 7; ++i) {
    const std::string path =
        shared_file("brackets/room/stack_room_exp_" + std::to_string(i) + ".jpg");
    EXPECT_NEAR(*read_photo(path).seconds /
                    exposure_times(shared_file("brackets/room/times.txt"), {path})[0],
                1, 1e-5);
  }
}

TEST(Brackets, TimesAreReadAsPeopleWriteThem) {
  Folder folder;
  for (const char* text : {"a1.jpg 2\nba1.jpg 0.25\n", "\uFEFF2\r\n\r\n1/4\r\n",
                           "My bracket\nfile;seconds\nBA1.JPG;0,25\nA1.JPG;2\n",
                           "# times\n\"a1.jpg\",\"2\"\n\"ba1.jpg\",\"0,25\"\n",
                           "2s\tshots/a1.jpg\r1/4 s\tshots/ba1.jpg\r", "time,\n2,\n0.25,\n",
                           "C:\\shots\\a1.jpg = 2\"\nother.jpg 9\nba1.jpg: 2.5e-1 # dark\n"})
    EXPECT_THAT(exposure_times(folder.write("times.txt", text), {"x/a1.jpg", "ba1.jpg"}),
                testing::ElementsAre(2, 0.25))
        << text;
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"a1.jpg 2\n", "no time for ba1.jpg"},
                                          {"a1.jpg 2\na1.jpg 1\n", "two times"},
                                          {"a1.jpg 2 4.5\n", "one time"},
                                          {"a1.jpg,2,200\nba1.jpg,1,200\n", "one time"},
                                          {"2\n1\n4\n", "3 times for 2"},
                                          {"a1.jpg 0\n", "one time"}})
    EXPECT_THAT(error_of([&, &bytes = text] {
                  exposure_times(folder.write("times.txt", bytes), {"a1.jpg", "ba1.jpg"});
                }),
                HasSubstr(cause));
}

// Gives a JPEG file an EXIF block with only an orientation.
std::string tagged(std::string jpeg, char orientation) {
  std::string block(
      "\xFF\xE1\0\x22"
      "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\0\0\0\0\0\0\0\0",
      36);
  block[28] = orientation;
  return jpeg.insert(2, block);
}

TEST(Photos, CalibrateTheSameHoweverTheCameraWasHeld) {
  SKIP_WITHOUT_SHARED_DATA();
  Folder folder;
  CalibrationJob plain{.marker = "chessboard:9x6:25mm", .output = folder.path("camera.yml")};
  CalibrationJob mixed = plain;
  for (int i = 1; i <= 8; ++i) {
    const std::string bytes = read_file(plain.inputs.emplace_back(
        shared_file("markers/chessboard/left0" + std::to_string(i) + ".jpg")));
    mixed.inputs.push_back(folder.write(std::to_string(i) + ".jpg",
                                        tagged(bytes, std::array<char, 4>{1, 3, 6, 8}[i % 4])));
  }
  const CameraParameters expected = run(plain).camera;
  const CameraParameters found = run(mixed).camera;
  EXPECT_EQ(found.size, expected.size);
  EXPECT_LT(
      glm::distance(found.centre, expected.centre) + glm::distance(found.focal, expected.focal),
      0.4);
}

TEST(Photos, AreTurnedAsTheirExifSays) {
  Folder folder;
  Image stored({32, 16});
  for (int i = 0; i < 64; ++i) stored.at(i % 8, i / 8) = {255, 255, 255};
  write_image(folder.path("a.jpg"), stored);
  // Where the stored top left corner is shown, by the EXIF standard's table.
  const std::array<glm::ivec2, 8> corners{
      {{0, 0}, {31, 0}, {31, 15}, {0, 15}, {0, 0}, {15, 0}, {15, 31}, {0, 31}}};
  for (char orientation = 1; orientation <= 8; ++orientation) {
    const Image shown =
        read_photo(folder.write("b.jpg", tagged(folder.read("a.jpg"), orientation))).image;
    ASSERT_EQ(shown.width(), orientation < 5 ? 32 : 16);
    EXPECT_GT(shown.at(corners[orientation - 1].x, corners[orientation - 1].y).g, 200)
        << int{orientation};
  }
}

TEST(Probes, EachDirectionLandsInItsPlaceInTheMap) {
  for (const Probe probe : {Probe::mirror_ball, Probe::fisheye}) {
    // Each pixel holds the direction that it sees.
    HdrImage picture({300, 256}, glm::vec3(0));
    for (int y = 0; y < 256; ++y) {
      for (int x = 0; x < 300; ++x) {
        const glm::dvec2 at = glm::dvec2(x - 149.5, 127.5 - y) / 128.0;
        const double radius = std::min(glm::length(at), 1.0);
        const glm::dvec2 side = glm::normalize(at) * std::sin(radius * pi / 2);
        picture.at(x, y) =
            1.0 + (probe == Probe::fisheye
                       ? glm::dvec3(side.x, std::cos(radius * pi / 2), side.y)
                       : glm::reflect(glm::dvec3(0, 0, -1),
                                      glm::dvec3(at, std::sqrt(1 - radius * radius))));
      }
    }
    const HdrImage map = unwrap(picture, {.probe = probe});
    ASSERT_EQ(map.size(), glm::ivec2(512, 256));
    for (const auto& [texel, direction] :
         {std::pair(glm::ivec2(384, 64), glm::vec3(0.707, 0.707, 0)),
          {{0, 64}, {0, 0.707, 0.707}},
          {{256, 32}, {0, 0.924, -0.383}},
          {{128, 120}, {-0.995, 0.098, 0}}})
      EXPECT_LT(glm::distance(map.at(texel.x, texel.y) - 1.0F, direction), 0.02) << texel.x;
  }
}

const glm::dmat3 factor(2, 1.2, 0.8, 0, 1.5, -0.6, 0, 0, 1.8);

double difference(const glm::dmat3& matrix, const glm::dmat3& wanted) {
  double most = 0;
  for (int i = 0; i < 9; ++i)
    most = std::max(most, std::abs(matrix[i % 3][i / 3] - wanted[i % 3][i / 3]) /
                              std::sqrt(wanted[i % 3][i % 3] * wanted[i / 3][i / 3]));
  return most;
}

TEST(Noise, IsMeasuredByBrightnessWhileSomethingMoves) {
  std::mt19937 engine(5);
  std::normal_distribution<double> normal;
  std::vector<Image> frames(30, Image({256, 128}));
  for (int i = 0; i < 30; ++i) {
    for (int y = 0; y < 128; ++y) {
      for (int x = 0; x < 256; ++x) {
        const bool is_covered = std::abs(x - 8 * i) < 20 && y > 40;
        const glm::u8vec3 value =
            glm::round(glm::dvec3(is_covered ? 110 + x % 7 * 9
                                  : y < 64   ? 50
                                             : 180) +
                       factor * glm::dvec3{normal(engine), normal(engine), normal(engine)} *
                           (y < 64 ? 2.0 : 1.0));
        frames[i].at(x, y) = {value.r, value.g, value.b};
      }
    }
  }
  const NoiseModel model = measure_noise(frames);
  ASSERT_EQ(model.size(), 2);
  const glm::dmat3 rounding(1.0 / 12);
  EXPECT_LT(difference(model[0].covariance, factor * glm::transpose(factor) * 4.0 + rounding),
            0.02);
  EXPECT_LT(difference(model[1].covariance, factor * glm::transpose(factor) + rounding), 0.02);
  EXPECT_NEAR(model[1].brightness, 180, 0.5);
}

TEST(Noise, WhatIsMadeHasTheCovarianceThatWasMeasured) {
  SKIP_WITHOUT_SHARED_DATA();
  const Folder folder;
  for (const char* clip : {"video/static_table.mp4", "video/static_webcam_person.mkv"}) {
    run(NoiseJob{shared_file(clip), 50, folder.path("noise.json")});
    const NoiseModel model = read_noise(folder.path("noise.json"));
    ASSERT_GT(model.size(), 4);
    for (const NoiseLevel& level : model) {
      const Grain grain(model);
      std::mt19937 engine(1);
      const auto grey = static_cast<std::uint8_t>(std::lround(level.brightness));
      glm::dmat3 made(0);
      for (int i = 0; i < 90'000; ++i) {
        const glm::dvec3 step = grain.noise_for({grey, grey, grey}, engine());
        made += glm::outerProduct(step, step) / 90'000.0;
      }
      EXPECT_LT(difference(made, level.covariance), 0.05) << clip << " " << level.brightness;
    }
  }
  EXPECT_THAT(error_of([&] {
                run(NoiseJob{shared_file("markers/aruco_table_video/chessboard.avi"), 50,
                             folder.path("x.json")});
              }),
              HasSubstr("the camera moves"));
}

TEST(Noise, AFileThatHoldsNoCovarianceIsRefused) {
  Folder folder;
  for (const char* matrix : {"[[1,2,0],[2,1,0],[0,0,1]]", "[[1,0,0],[0,-1,0],[0,0,1]]",
                             "[[1,0.5,0],[0,1,0],[0,0,1]]", "[[1]]"}) {
    const std::string text =
        std::string(R"({"levels": [{"brightness": 9, "covariance": )") + matrix + "}]}";
    EXPECT_THAT(error_of([&] { read_noise(folder.write("noise.json", text)); }),
                HasSubstr("covariance"))
        << matrix;
  }
}

TEST(Matching, GivesATextureTheReferencesHuesInTheirOrderRoundRed) {
  Image texture({2, 1});
  texture.at(0, 0) = {20, 100, 30};
  texture.at(1, 0) = {40, 160, 120, 200};
  Image reference({3, 1});
  reference.at(0, 0) = {120, 10, 40};
  reference.at(1, 0) = {220, 90, 60};
  reference.at(2, 0) = {0, 0, 255, 0};
  match_histograms(texture, reference);
  EXPECT_THAT(texture.at(0, 0), IsNear(Rgba8{120, 10, 40}, 3));
  EXPECT_THAT(texture.at(1, 0), IsNear(Rgba8{220, 90, 60, 200}, 3));
}

}  // namespace
}  // namespace epipole::test
