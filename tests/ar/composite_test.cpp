#include <fmt/format.h>

#include "ar/compositing.h"
#include "ar/observe/exposure.h"
#include "base/text.h"
#include "epipole/ar.h"
#include "epipole/image_file.h"
#include "io/image/mats.h"
#include "io/video/video_reader.h"
#include "support/compare.h"
#include "support/drills.h"
#include "support/film_set.h"
#include "support/support.h"
#include "support/virtual_screen.h"
#include "vision/markers/lens.h"

namespace epipole::test {
namespace {

using namespace ar;

TEST_F(Compositing, TheModelCoversJustThePixelsThatTheDistortedCameraWouldSeeItIn) {
  job.placement.position = {0.13, 0.1, 0};
  job.shadows = Shadows::none;
  job.scene.colour = {0, 0, 1};
  job.imitation.blur = 0;
  const Image picture = pictures()[0];
  const glm::dvec3 eye = -pose.shift * pose.turn;
  // Whether a pixel's ray meets the cube, by slabs.
  const auto meets = [&](int x, int y, double half) {
    const glm::dvec3 way = glm::dvec3(set.place_at(pose, {x, y}), 0) - eye;
    const glm::dvec3 one = (glm::dvec3(0.13, 0.1, 0.03) - half - eye) / way;
    const glm::dvec3 other = (glm::dvec3(0.13, 0.1, 0.03) + half - eye) / way;
    const glm::dvec3 enters = glm::min(one, other);
    const glm::dvec3 leaves = glm::max(one, other);
    return std::max({enters.x, enters.y, enters.z}) < std::min({leaves.x, leaves.y, leaves.z});
  };
  int covered = 0;
  for (int y = 0; y < 360; ++y) {
    for (int x = 0; x < 480; ++x) {
      // A pixel is about a millimetre there.
      ASSERT_TRUE(meets(x, y, 0.032) || picture.at(x, y) == photo.at(x, y)) << x << " " << y;
      ASSERT_TRUE(!meets(x, y, 0.0288) || picture.at(x, y).b > picture.at(x, y).r + 20)
          << x << " " << y;
      covered += meets(x, y, 0.03) ? 1 : 0;
    }
  }
  EXPECT_GT(covered, 3000);
}

TEST_F(Compositing, PaintLikeThePaperLooksLikeThePaperInAnyLight) {
  job.scene.colour = glm::vec3(0.82F);
  job.retouching.highlights = false;
  for (const glm::vec3 paper : {glm::vec3(0.6, 0.45, 0.25), glm::vec3(0.12, 0.15, 0.2)}) {
    set.paper = paper;
    write_image(job.footage, set.shoot(pose));
    EXPECT_THAT(at(pictures()[0], {0, 0, 0.06}), IsNear(encoded(paper), 8));
  }
  set.paper = glm::vec3(1.6F);
  write_image(job.footage, set.shoot(pose));
  std::string assumed;
  job.on_assumption = [&](const std::string& text) { assumed += text; };
  EXPECT_GT(at(pictures()[0], {0, 0, 0.06}).g, 235);
  EXPECT_THAT(assumed, HasSubstr("the whole frame, as the paper is clipped"));
}

TEST_F(Compositing, TheShadowFallsAwayFromTheLampAndHidingTheMarkerLeavesBlankPaper) {
  job.paints_marker_out = true;
  // The camera is 30 degrees round already, so this is from +x.
  job.lamp = {60, 45, 1};
  const Image picture = pictures()[0];
  EXPECT_LT(at(picture, {-0.08, -0.01, 0}).g, encoded(set.paper).g - 40);
  for (int step = -16; step < 18; ++step)
    EXPECT_THAT(at(picture, {0.005 * step, -0.11, 0}), IsNear(encoded(set.paper), 3));
}

TEST_F(Compositing, InLosslessVideoOnlyVirtualPixelsGetNoiseWhichIsNewInEachFrame) {
  job.footage = folder.path("clip.mkv");
  set.film(job.footage, std::vector(5, pose), 0, [](int frame, Image& image) {
    if (frame == 0) image = Image(image.size(), {9, 99, 9});
  });
  job.locks_pose = true;
  const std::vector<Image> clean = pictures();
  job.imitation.noise = folder.write(
      "noise.json", R"({"levels": [{"brightness": 99, "covariance": [[9,6,0],[6,9,0],[0,0,4]]}]})");
  job.output = folder.path("out.mkv");
  pictures();
  const std::vector<Image> before = frames_of(job.footage);
  const std::vector<Image> after = frames_of(job.output);
  ASSERT_EQ(after.size(), 5);
  EXPECT_EQ(after[0], before[0]);
  EXPECT_EQ(report.lost_frames, 1);
  EXPECT_THAT(warnings, HasSubstr("not seen in 1 of 5 frames"));
  glm::dvec4 sums(0);
  for (int y = 0; y < 360; ++y) {
    for (int x = 0; x < 480; ++x) {
      const double away = glm::length(set.place_at(pose, {x, y}));
      ASSERT_TRUE(away < 0.3 || after[4].at(x, y) == before[4].at(x, y));
      ASSERT_TRUE(away < 0.14 || after[4].at(x, y) == clean[4].at(x, y));
      if (glm::distance(set.pixel_of(pose, {0, 0, 0.03}), {x, y}) > 28) continue;
      for (int i = 1; i < 5; ++i) {
        const glm::dvec2 step(after[i].at(x, y).r - clean[i].at(x, y).r,
                              after[i].at(x, y).g - clean[i].at(x, y).g);
        sums += glm::dvec4(1, step.x * step.x, step.x * step.y,
                           step.x * (after[i - 1].at(x, y).r - clean[i - 1].at(x, y).r));
      }
    }
  }
  EXPECT_NEAR(sums.y / sums.x, 9, 0.45);
  EXPECT_NEAR(sums.z / sums.x, 6, 0.3);
  EXPECT_NEAR(sums.w / sums.x, 0, 0.3);
}

// Pixels along a row through the cube that are neither blue nor as they were.
int mixed_pixels(const Image& picture, const Image& footage, int y) {
  int count = 0;
  for (int x = 160; x < 320; ++x)
    count += picture.at(x, y).r > 70 && picture.at(x, y).r < footage.at(x, y).r - 8 ? 1 : 0;
  return count;
}

TEST_F(Compositing, EdgesAreBlurredByTheLensAndByMotion) {
  job.scene.colour = {0, 0, 1};
  job.retouching.highlights = false;
  job.shadows = Shadows::none;
  job.placement.position = {0, 0, 0};
  job.paints_marker_out = true;
  const Image blank({480, 360}, encoded(set.paper));
  const auto softness = [&](std::size_t frame = 0) {
    return mixed_pixels(pictures()[frame], blank, 160);
  };
  job.imitation.anti_aliasing = 1;
  const int hard = softness();
  job.imitation.anti_aliasing = 3;
  const int smooth = softness();
  EXPECT_GT(smooth, hard);
  tool("ffmpeg -i photo.png -vf gblur=sigma=1.5:steps=4 soft.png");
  job.footage = folder.path("soft.png");
  const int measured = softness();
  job.imitation.blur = 0;
  EXPECT_GE(measured, 2 * softness());

  Pose earlier = pose;
  earlier.shift.x -= 0.04;
  job.footage = folder.path("clip.mkv");
  set.film(job.footage, {earlier, pose}, 0);
  job.imitation.shutter = 0.5;
  const int swept = softness(1);
  job.imitation.shutter = 0;
  // Half of 45 pixels, at both edges, less their faint ends.
  EXPECT_NEAR(swept - softness(1), 38, 7);
}

TEST_F(Compositing, TheShutterIsMeasuredOnTheMarkersEdges) {
  for (const double shutter : {0.0, 0.6}) {
    vision::MarkerFinder finder("5x5_100");
    ExposureMeter meter;
    double measured = 0;
    for (int frame = 0; frame < 8; ++frame) {
      // Five pixels a frame.
      const cv::Matx23d shift(1, 0, 5 * frame, 0, 1, 0);
      cv::Mat picture;
      cv::warpAffine(mat_of(photo), picture, shift, {480, 360});
      Image image(photo.size());
      cv::blur(picture, mat_of(image), {std::max(static_cast<int>(5 * shutter), 1), 1});
      measured = meter.measure(image, finder.find(grey_of(image))).shutter;
    }
    EXPECT_NEAR(measured, shutter, 0.2);
  }
}

TEST_F(Compositing, EachFactorOfThePaperChangesThePicture) {
  job.scene.inputs = {bunny};
  job.scene.roughness = 0.2F;
  job.placement.size = 0.12;
  job.lamp = {-40, 40, 2};
  const Image usual = pictures()[0];
  const CompositeJob first = job;
  for (const auto& change : std::vector<std::function<void()>>{
           [&] { job.imitation.noise = "auto"; }, [&] { job.imitation.anti_aliasing = 1; },
           [&] { job.lights = 2; }, [&] { job.reflections = false; },
           [&] { job.retouching.highlights = false; }, [&] { job.retouching.triangles = 461; }}) {
    job = first;
    change();
    const double likeness = reference::psnr(usual, pictures()[0]);
    EXPECT_LT(likeness, 55);
    EXPECT_GT(likeness, 24);
  }
  EXPECT_NEAR(report.triangles, 461, 30);
}

// Copies stored.mp4 to phone.mp4, which says to turn it counter-clockwise. ffmpeg 6 changed the
// option.
std::string rotating_command(int degrees) {
  return run_shell("ffmpeg -v quiet -h full | grep -q -e '^-display_rotation'") == 0
             ? fmt::format("ffmpeg -y -display_rotation {} -i stored.mp4 -c copy phone.mp4",
                           degrees)
             : fmt::format("ffmpeg -y -i stored.mp4 -c copy -metadata:s:v rotate={} phone.mp4",
                           degrees);
}

TEST_F(Compositing, PhoneFootageKeepsItsRotationRateAndSound) {
  tool(
      "ffmpeg -loop 1 -r 24000/1001 -i photo.png -f lavfi -i sine -t 0.5 -vf transpose=1 -pix_fmt "
      "yuv420p -crf 12 stored.mp4");
  tool(rotating_command(90));
  job.footage = folder.path("phone.mp4");
  job.output = folder.path("out.mp4");
  const std::vector<Image> made = pictures();
  const VideoFacts facts = probe_video(job.output);
  EXPECT_EQ(facts.rate_text, "24000/1001");
  const auto sound_of = [&](const char* name) {
    return tool(fmt::format("ffmpeg -i {} -vn -c copy -f md5 -", name));
  };
  EXPECT_EQ(sound_of("out.mp4"), sound_of("phone.mp4"));
  const std::vector<Image> written = frames_of(job.output);
  ASSERT_EQ(written.size(), 12);
  EXPECT_GT(reference::psnr(written[5], made[5]), 35);
  job.frames = 6;
  pictures();
  EXPECT_NEAR(probe_video(job.output).seconds, 0.25, 0.05);
  EXPECT_THAT(at(written[5], {0.17, 0, 0}), IsNear(at(photo, {0.17, 0, 0}), 6));
}

TEST_F(Compositing, ACalibrationTurnsWithFootageThatIsStoredOnItsSide) {
  const vision::Lens lens{{480, 360}, {400, 410}, {250, 170}, {-0.1, 0.02, 0.01, -0.02, 0}};
  vision::write_lens(job.camera, lens, 0);
  const glm::dvec2 stored = lens.pixels_of({{0.3, 0.2, 1}})[0];
  tool("ffmpeg -loop 1 -i photo.png -frames 2 -pix_fmt yuv420p stored.mp4");
  job.footage = folder.path("phone.mp4");
  for (const int degrees : {90, 270}) {
    tool(rotating_command(degrees));
    pictures();
    // The board's own x, which points to the right in the stored frames, shows which way they were
    // turned.
    const bool went_up = Pose::from_vectors(*report.frames[0].pose).turn[0].y < 0;
    const auto& [size, focal, centre, distortion] = report.camera;
    const glm::dvec2 upright = vision::Lens{size, focal, centre, distortion}.pixels_of(
        {went_up ? glm::dvec3(0.2, -0.3, 1) : glm::dvec3(-0.2, 0.3, 1)})[0];
    EXPECT_LT(glm::distance(upright, went_up ? glm::dvec2(stored.y, 479 - stored.x)
                                             : glm::dvec2(359 - stored.y, stored.x)),
              1e-6);
  }
}

TEST_F(Compositing, AModelOutOfSightIsPointedOut) {
  job.placement.position = {1.5, 0, 0};
  pictures();
  EXPECT_THAT(warnings, HasSubstr("0.06 m long and covers no pixel"));
}

TEST_F(Compositing, HdrVideoKeepsNaturalColours) {
  write_image(folder.path("photo.png"), set.shoot(pose));
  for (const char* curve : {"arib-std-b67", "smpte2084"}) {
    tool(
        fmt::format("ffmpeg -y -i photo.png -vf "
                    "format=gbrp,zscale=tin=iec61966-2-1:pin=bt709:t={0}:p=bt2020:m=bt2020nc:r=tv:"
                    "npl=203,format=yuv420p10le "
                    "-color_trc {0} -color_primaries bt2020 -colorspace bt2020nc -crf 4 hdr.mp4",
                    curve));
    job.footage = folder.path("hdr.mp4");
    const Image picture = pictures()[0];
    EXPECT_THAT(at(picture, {0.17, -0.05, 0}),
                IsNear(encoded(set.paper * glm::vec3(0.4, 0.25, 0.12)), 4))
        << curve;
    EXPECT_THAT(at(picture, {0.097, -0.1, 0}), IsNear(encoded(set.paper), 4)) << curve;
  }
}

TEST_F(Compositing, AGivenPoseNeedsNoMarkerAndTheSceneMayComeFromAHost) {
  Peer host("host", "tcp://127.0.0.1:0");
  job.scene.inputs = {host.address()};
  job.marker.clear();
  job.pose = {0.4 * std::sin(glm::radians(45.0)), 45};
  job.placement.size = 0.2;
  job.footage = folder.path("clip.mkv");
  set.film(job.footage, std::vector(6, pose), 0, [](int, Image& image) {
    image = Image(image.size(), {120, 120, 120});
  });
  const std::vector<Image> made = pictures();
  EXPECT_NE(made[0], made[5]);
  const Pose given = Pose::from_vectors(*report.frames[0].pose);
  EXPECT_LT(glm::distance(set.pixel_of(given, {0.1, 0.05, 0.1}),
                          set.pixel_of(Pose::facing(0, 45, 0.4), {0.1, 0.05, 0.1})),
            1e-6);
}

TEST_F(Compositing, ShowsInAWindowWhatItWrites) {
  const VirtualScreen screen({480, 360});
  const auto program = screen.start(
      "epipole ar composite cube.obj --footage photo.png --marker 26mm --no-cache --window -o "
      "out.png",
      folder.path());
  program->word_after("wrote ");
  wait_until("the picture", [&] {
    return screen.fitted({{0, 0}, {480, 360}}) == read_image(folder.path("out.png"));
  });
  EXPECT_THAT(program->err(), HasSubstr("assumed: the markers are of the family 5x5_1000"));
  screen.run("xdotool mousemove 9 9 key q");
  EXPECT_EQ(program->wait(), 0);
}

TEST_F(Compositing, BadInputIsNamedAndNothingIsWritten) {
  write_image(folder.path("empty.png"), Image({320, 240}, {99, 99, 99}));
  write_image(folder.path("map.png"), Image({64, 32}));
  folder.write("broken.mp4", "nonsense");
  const std::vector<std::string> before = folder.names();
  for (const auto& [options, status, cause] :
       std::vector<std::tuple<std::string, int, std::string>>{
           {"--footage photo.png --marker charuco:5x7:0.04:0.02:6x6_250", 1,
            "it shows the family 5x5_1000, ids "},
           {"--footage photo.png --marker charuco:7x5:0.035:0.026:5x5_100", 1,
            "check its counts across and down"},
           {"--footage empty.png --marker 40mm", 1, "it shows no marker of any family"},
           {"--footage map.png --marker 40mm --camera camera.yml", 1,
            "camera.yml: it is for pictures of 480x360, but the footage is 64x32"},
           {"--footage photo.png --marker 26mm --hdri map.png", 1, "an ordinary one"},
           {"--footage broken.mp4 --marker 26mm", 1, "broken.mp4: ffmpeg cannot read video"},
           {"--footage /dev/video987 --marker 26mm", 1, "no such camera"},
           {"--footage photo.png --marker 26mm -o photo.png", 2, "both an input and the output"},
           {"--footage photo.png", 2, "give either --marker"},
           {"--footage photo.png --marker 26", 2, "needs a unit"},
           {"--footage photo.png --marker 26mm --shadow live", 2, "did you mean '--shadows'"}}) {
    const Outcome outcome = run_program(folder, "ar composite cube.obj --no-cache " + options);
    EXPECT_EQ(outcome.status, status) << options;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }
  EXPECT_EQ(folder.names(), before);
}

}  // namespace
}  // namespace epipole::test
