#include <fmt/format.h>

#include "epipole/ar.h"
#include "epipole/image_file.h"
#include "support/film_set.h"
#include "support/process.h"
#include "support/support.h"
#include "vision/markers/board.h"
#include "vision/markers/lens.h"

namespace epipole::test {
namespace {

using namespace ar;
using Pose = FilmSet::Pose;

CompositeReport track(const std::string& footage, const std::string& marker,
                      const std::string& camera) {
  CompositeJob job;
  job.scene.inputs = {"demo:shapes"};
  std::tie(job.footage, job.marker, job.camera, job.output) =
      std::tuple(footage, marker, camera, "none");
  job.shadows = Shadows::none;
  job.lights = job.imitation.anti_aliasing = 1;
  return run(job);
}

// The corners of a box that stands on the board.
double pixels_between(const FilmSet& set, const Pose& one, const Pose& other, double side) {
  double squares = 0;
  for (int i = 0; i < 8; ++i) {
    const glm::dvec3 point = glm::dvec3(i % 2 - 0.5, (i & 2) / 2.0 - 0.5, (i & 4) / 8.0) * side;
    squares += std::pow(glm::distance(set.pixel_of(one, point), set.pixel_of(other, point)), 2) / 8;
  }
  return std::sqrt(squares);
}

TEST(Poses, AreExactSteadyAtRestAndPromptInMotionEvenHalfCovered) {
  for (const std::string marker : {usual_board, "grid:4x5:0.036:0.012:36h11"}) {
    Folder folder;
    FilmSet set(marker, {640, 480});
    std::vector<Pose> poses(20, Pose::facing(20, 50, 0.5));
    // It creeps at first, which is where a filter would trail.
    for (int i = 1; i <= 24; ++i)
      poses.push_back(Pose::facing(20 + 0.004 * std::pow(i, 3), 50 - 0.02 * i * i, 0.5));
    set.film(folder.path("clip.mkv"), poses, 3, [](int frame, Image& image) {
      for (int y = 0; y < 480 && frame >= 36; ++y)
        std::fill_n(image.row(y), 300, Rgba8{170, 120, 100});
    });
    const CompositeReport report =
        track(folder.path("clip.mkv"), marker, folder.write("camera.yml", set.calibration()));
    ASSERT_EQ(report.frames.size(), 44);
    ASSERT_EQ(report.lost_frames, 0);
    const auto found = [&](int i) { return Pose::from_vectors(*report.frames[i].pose); };
    double jitter = 0;
    double worst = 0;
    for (int i = 0; i < 44; ++i)
      worst = std::max(worst, pixels_between(set, found(i), poses[i], 0.15));
    for (int i = 1; i < 20; ++i)
      jitter += std::pow(pixels_between(set, found(i), found(i - 1), 0.15), 2) / 19;
    RecordProperty(marker.substr(0, 4),
                   fmt::format("worst {:.2f}, jitter {:.3f}", worst, std::sqrt(jitter)));
    EXPECT_LT(worst, 0.5) << marker;
    EXPECT_LT(std::sqrt(jitter), 0.1) << marker;
  }
}

TEST(Poses, OfOneSmallMarkerNeverFlip) {
  Folder folder;
  FilmSet set("apriltag:50mm:36h11:3", {320, 240});
  std::vector<Pose> poses(40);
  for (int i = 0; i < 40; ++i) poses[i] = Pose::facing(3 * i, 55, 0.45);
  set.film(folder.path("clip.mkv"), poses, 5);
  const CompositeReport report =
      track(folder.path("clip.mkv"), "50mm", folder.write("camera.yml", set.calibration()));
  ASSERT_EQ(report.lost_frames, 0);
  for (int i = 0; i < 40; ++i)
    EXPECT_GT(glm::dot(Pose::from_vectors(*report.frames[i].pose).turn[2], poses[i].turn[2]), 0.98)
        << i;
}

TEST(Poses, WithOnlyAMarkersSizeTheLensAndTheLayoutAreFound) {
  Folder folder;
  FilmSet set("grid:3x4:0.045:0.02:6x6_250", {640, 480});
  std::vector<Pose> poses(12);
  for (int i = 0; i < 12; ++i) poses[i] = Pose::facing(12 * i, 40 + 3 * i, 0.42);
  set.film(folder.path("clip.mkv"), poses, 2);
  const CompositeReport report = track(folder.path("clip.mkv"), "45mm", "");
  EXPECT_NEAR(report.camera.focal.x / set.focal(), 1, 0.02);
  EXPECT_NEAR(report.camera.distortion[0], -0.15, 0.05);
  for (int i = 0; i < 12; ++i) {
    const Pose found = Pose::from_vectors(*report.frames[i].pose);
    EXPECT_GT(glm::dot(found.turn[2], poses[i].turn[2]), 0.9998);
    EXPECT_NEAR(glm::length(found.shift), 0.42, 0.012);
  }
}

TEST(Poses, TheTableVideoIsTrackedWithAndWithoutItsCalibration) {
  SKIP_WITHOUT_SHARED_DATA();
  const std::string folder = shared_file("markers/aruco_table_video/");
  const auto reports = std::array{folder + "intrinsics.yml", std::string()};
  std::vector<std::vector<glm::dvec2>> pixels;
  for (const std::string& camera : reports) {
    const CompositeReport report =
        track(folder + "chessboard.avi", folder + "chessboardinfo_meters.yml", camera);
    EXPECT_GE(report.frame_count - report.lost_frames, 144);
    const vision::Lens lens{report.camera.size, report.camera.focal, report.camera.centre,
                            report.camera.distortion};
    const Pose pose = Pose::from_vectors(*report.frames[70].pose);
    // The board's middle, and 10 cm above it.
    pixels.push_back(lens.pixels_of({pose.shift, pose.shift + 0.1 * pose.turn[2]}));
  }
  for (int k = 0; k < 2; ++k) EXPECT_LT(glm::distance(pixels[0][k], pixels[1][k]), 3);
}

TEST(Poses, TheTableVideoIsTrackedFromItsMarkersSizeAlone) {
  SKIP_WITHOUT_SHARED_DATA();
  const CompositeReport report =
      track(shared_file("markers/aruco_table_video/chessboard.avi"), "34mm", "");
  EXPECT_GE(report.frame_count - report.lost_frames, 144);
  EXPECT_NEAR(report.camera.focal.x / 652.9, 1, 0.1);
}

TEST(Calibration, GivesThePublishedFocalLengthAndIsReadBack) {
  SKIP_WITHOUT_SHARED_DATA();
  const Folder folder;
  ASSERT_EQ(run_program(folder, "ar calibrate --marker chessboard:9x6:25mm " +
                                    shared_file("markers/chessboard/*.jpg"))
                .status,
            0);
  const vision::Lens published =
      vision::read_lens(shared_file("markers/chessboard/left_intrinsics.yml"));
  const vision::Lens found = vision::read_lens(folder.path("camera.yml"));
  EXPECT_NEAR(published.focal.x, 535.9, 0.1);
  for (int k = 0; k < 2; ++k) EXPECT_NEAR(found.focal[k] / published.focal[k], 1, 0.01);
  EXPECT_EQ(found.size, published.size);
}

TEST(Calibration, FromAVideoOfTheUsualBoard) {
  const Folder folder;
  FilmSet set(usual_board, {640, 480});
  std::vector<Pose> poses(8);
  for (int i = 0; i < 8; ++i) poses[i] = Pose::facing(45 * i, 45 + 5 * i, 0.36);
  set.film(folder.path("clip.mkv"), poses, 2);
  const CalibrationReport report =
      run(CalibrationJob{{folder.path("clip.mkv")}, usual_board, folder.path("camera.yml")});
  EXPECT_NEAR(report.camera.focal.x / set.focal(), 1, 0.005);
  EXPECT_LT(glm::distance(report.camera.centre, {319.5, 239.5}), 2);
}

TEST(Calibration, FilesAreReadAsOthersWriteThemOrRefused) {
  Folder folder;
  const auto read = [&](const std::string& text) {
    return vision::read_lens(folder.write("camera.yml", text));
  };
  const std::string size = "image_width: 640\nimage_height: 480\n";
  const std::string plain =
      "camera_matrix: [[500, 0, 320], [0, 501, 240], [0, 0, 1]]\ndist_coeff: [[0.1, 0, 0, 0, 0]]\n";
  for (
      const std::string& text :
      {size + plain,
       "\xEF\xBB\xBF# mine\r\n%YAML 1.2\r\n---\r\nImage_Width: 640\r\n\r\nimage_height: 480\r\n" +
           plain,
       size + "camera_matrix:\n  rows: 3\n  cols: 3\n  data: [500, 0, 320, 0, 501, 240, 0, 0, "
              "1]\ndistortion_model: plumb_bob\ndistortion_coefficients:\n  rows: 1\n  cols: 5\n  "
              "data: [0.1, 0, 0, 0, 0]\n",
       std::string(
           R"( {"image_size": [640, 480], "K": [500, 0, 320, 0, 501, 240, 0, 0, 1], "D": [0.1, 0, 0, 0]})")}) {
    const vision::Lens lens = read(text).scaled_to({1280, 960});
    EXPECT_EQ(lens.focal, glm::dvec2(1000, 1002)) << text;
    EXPECT_EQ(lens.centre, glm::dvec2(640.5, 480.5));
    EXPECT_EQ(lens.distortion[0], 0.1);
  }
  EXPECT_THAT(error_of([&] {
                std::ignore = read(size + plain).scaled_to({1280, 720});
              }),
              HasSubstr("is 1280x720, which is another shape"));
  EXPECT_THAT(error_of([&] {
                std::ignore = read(size + plain).scaled_to({480, 640});
              }),
              HasSubstr("the same way up"));
  EXPECT_THAT(error_of([&] {
                std::ignore = read(plain).scaled_to({1280, 960});
              }),
              HasSubstr("gives no picture size"));
  EXPECT_THAT(error_of([&] { read(size + plain + "distortion_model: equidistant\n"); }),
              HasSubstr("fisheye"));
  EXPECT_THAT(error_of([&] { read("camera_matrix: [500,5, 0, 320, 0, 501, 240, 0, 0, 1]\n"); }),
              HasSubstr("3 by 3"));
  EXPECT_THAT(error_of([&] { read("camera_matrix: [500, 0, 0, 0, 501, 0, 320, 240, 1]\n"); }),
              HasSubstr("should read fx, 0, cx"));
  EXPECT_THAT(error_of([&] { read("a: " + std::string(100'000, '[')); }),
              HasSubstr("levels of nesting"));
}

TEST(Boards, DescriptionsTakeUnitsAndOpenCvsNames) {
  const vision::Board board = vision::parse_board("charuco:5x7:0.04:0.02:6x6_250");
  EXPECT_EQ(board.markers.size(), 17);
  for (const char* text :
       {"ChArUco:5X7:40mm:2cm:DICT_6X6_250", "charuco: 5x7 : 40 mm:0.02m:6x6_250"}) {
    EXPECT_EQ(vision::parse_board(text).markers, board.markers);
    EXPECT_EQ(vision::parse_board(text).family, "6x6_250");
  }
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"charuco:5x7:40:20:6x6_250", "needs a unit"},
                                          {"charuco:5x7:0.02:0.04", "comes first"},
                                          {"charuco:5x7", "should read like"},
                                          {"charucco:5x7:0.04:0.02", "did you mean 'charuco'"},
                                          {"0,04", "should be a length"},
                                          {"grid:9x9:0.01:0.01:4x4_50", "has no marker 80"},
                                          {"board.yml", "no such file"}})
    EXPECT_THAT(error_of([&spec = text] { vision::parse_board(spec); }), HasSubstr(cause));
}

TEST(Boards, APdfPrintsAtTrueSizeWhenAnotherProgramDrawsIt) {
  const Folder folder;
  ASSERT_EQ(run_program(folder, "ar marker").status, 0);
  // At 10 pixels a millimetre.
  ASSERT_EQ(
      Process({"pdftoppm", "-r", "254", "-png", "-singlefile", "marker.pdf", "page"}, folder.path())
          .wait(),
      0);
  const Image page = read_image(folder.path("page.png"));
  EXPECT_LE(glm::distance(glm::dvec2(page.size()), {2100, 2970}), 2);
  const auto row = std::span(page.row(200), page.width());
  const auto is_ink = [](Rgba8 pixel) { return pixel.g < 128; };
  EXPECT_NEAR(std::ranges::find_if(row.rbegin(), row.rend(), is_ink).base() -
                  std::ranges::find_if(row, is_ink),
              1750, 2);
  EXPECT_EQ(track(folder.path("page.png"), usual_board, "").lost_frames, 0);
  EXPECT_THAT(run_program(folder, "ar marker charuco:5x7:0.06:0.04:6x6_250").err,
              HasSubstr("300 by 420 mm, which a4 paper cannot hold"));
}

}  // namespace
}  // namespace epipole::test
