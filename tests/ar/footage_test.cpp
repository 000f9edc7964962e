// These tests cover what is taken from the footage: its light, its look, and the pose without
// markers.

#include "ar/capture/light_card.h"
#include "ar/capture/noise.h"
#include "ar/compositing.h"
#include "base/colour.h"
#include "epipole/shapes.h"
#include "io/image/mats.h"
#include "support/compare.h"
#include "support/ray_caster.h"

namespace epipole::test {
namespace {

double degrees_apart(const glm::dvec3& one, const glm::dvec3& other) {
  return glm::degrees(
      std::acos(std::min(glm::dot(glm::normalize(one), glm::normalize(other)), 1.0)));
}

// Films the card that `ar marker` prints. A ray caster adds the post and its shadow.
Image card_in_light(const FilmSet::Pose& pose, const glm::dvec3& towards, double radius,
                    float share) {
  FilmSet card(ar::light_card_name, {480, 360});
  Image picture = card.shoot(pose, 2);
  // The card's middle is 33 mm above where a board's would be.
  const reference::RayCaster post(
      frame_of({{shapes::cube(), {}, glm::scale(moved({0, 0.033, 0.012}), {0.014, 0.014, 0.024})}}),
      false);
  const glm::dvec3 eye = -pose.shift * pose.turn;
  const glm::dmat3 axes = axes_facing(towards, {0, 1, 0});
  Random random(1);
  for (int i = 0; i < 480 * 360; ++i) {
    const glm::dvec3 place(card.place_at(pose, glm::ivec2(i % 480, i / 480)), 1e-5);
    if (glm::length(place) > 0.12) continue;
    float light = 1;
    for (int k = 0; k < 16; ++k) {
      const double angle = random.number(0, 2 * pi);
      const double aside = std::tan(glm::radians(radius)) * std::sqrt((k + 0.5) / 16);
      if (post.cast({place, axes * glm::dvec3(aside * std::cos(angle), aside * std::sin(angle), 1)})
              .draw >= 0)
        light -= share / 16;
    }
    if (post.cast({place, eye - place}).draw >= 0) light = 0.04F;
    picture.pixels()[i] =
        SrgbTables::get().encode(SrgbTables::get().decode(picture.pixels()[i]) * light);
  }
  return picture;
}

TEST_F(Compositing, ThePostsShadowGivesTheLampsDirectionSoftnessAndStrength) {
  const vision::Lens lens = vision::read_lens(job.camera);
  // The board lies somewhere else, and is turned a quarter against the card.
  const glm::dmat3 card_from_board(0, 1, 0, -1, 0, 0, 0, 0, 1);
  const vision::BoardPose board{glm::quat_cast(pose.turn * card_from_board),
                                pose.shift + pose.turn * glm::dvec3(0.2, 0, 0)};
  for (const auto& [towards, radius] :
       {std::pair{glm::dvec3(1, 0.3, 0.8), 0.3}, {{-0.6, 0.7, 1.4}, 10}, {{-1, -0.9, 1}, 4}}) {
    const ar::CardReading reading =
        ar::read_light_card({{card_in_light(pose, towards, radius, 0.6F), board}}, lens);
    ASSERT_EQ(reading.outcome, ar::CardReading::Outcome::measured);
    EXPECT_LT(degrees_apart(card_from_board * reading.lamp.towards, towards), 2);
    EXPECT_NEAR(reading.lamp.softness, radius, 2.5);
    EXPECT_NEAR(reading.lamp.share.value().g, 0.6, 0.06);
  }
  using enum ar::CardReading::Outcome;
  EXPECT_EQ(ar::read_light_card({{card_in_light(pose, {0, 1, 1}, 1, 0), board}}, lens).outcome,
            no_shadow);
  EXPECT_EQ(ar::read_light_card({{card_in_light(pose, {1, 0, 0.2}, 1, 0.6F), board}}, lens).outcome,
            too_long);
  EXPECT_EQ(
      ar::read_light_card({{FilmSet(ar::light_card_name, {480, 360}).shoot(pose), board}}, lens)
          .outcome,
      no_post);
  EXPECT_EQ(ar::read_light_card({{photo, board}}, lens).outcome, no_card);
}

TEST_F(Compositing, SoDoesATipWithItsShadowAndItsFootOrHeight) {
  const glm::dvec3 tip(0.05, 0.08, 0.07);
  const glm::dvec3 shadow(-0.04, 0.02, 0);
  job.tip = {set.pixel_of(pose, tip), set.pixel_of(pose, shadow),
             set.pixel_of(pose, {0.05, 0.08, 0})};
  const Image measured = pictures()[0];
  EXPECT_LT(degrees_apart(report.towards_lamp, tip - shadow), 0.5);
  job.tip.height = 0.07;
  EXPECT_THAT(error_of([&] { pictures(); }), HasSubstr("either --tip-foot or --tip-height"));
  job.tip.foot.reset();
  pictures();
  EXPECT_LT(degrees_apart(report.towards_lamp, tip - shadow), 0.5);
  job.tip = {};
  job.lamp = report.lamp;
  EXPECT_GT(reference::psnr(pictures()[0], measured), 45);
  const glm::dvec3 shaded(-0.062, -0.045, 0);
  EXPECT_LT(at(measured, shaded).g, at(photo, shaded).g * 0.85);
}

// Returns the mean change from frame to frame in a square of pixels.
double flicker_of(const std::vector<Image>& frames, glm::ivec2 middle, int reach) {
  const cv::Rect square(middle.x - reach, middle.y - reach, 2 * reach, 2 * reach);
  double sum = 0;
  for (std::size_t i = 2; i < frames.size(); ++i)
    sum += cv::norm(mat_of(frames[i])(square), mat_of(frames[i - 1])(square), cv::NORM_L1);
  return sum / (3.0 * square.area() * static_cast<double>(frames.size() - 2));
}

TEST_F(Compositing, OnCompressedFootageTheModelFlickersLikeItsSurroundingsAndFollowsTheExposure) {
  const auto gain_at = [](int frame) {
    return frame < 30 ? 1 : 1 - 0.04F * static_cast<float>(frame - 30);
  };
  std::mt19937 engine(1);
  std::normal_distribution<float> normal(0, 0.006F);
  set.film(folder.path("raw.mkv"), std::vector(40, pose), 0, [&](int frame, Image& image) {
    for (int i = 0; i < 480 * 360; ++i) {
      const bool is_passer_by = std::abs(i % 480 - 12 * frame) < 50 && i / 480 < 80;
      const auto level =
          is_passer_by ? 0.02F : 0.25F + 0.05F * static_cast<float>(std::sin(i % 480 / 30.0));
      image.pixels()[i] = SrgbTables::get().encode(
          (glm::vec3(1, 0.9, 0.7) * level + normal(engine)) * gain_at(frame));
    }
  });
  tool("ffmpeg -i raw.mkv -pix_fmt yuv420p -crf 21 clip.mp4");
  job.footage = folder.path("clip.mp4");
  job.marker.clear();
  job.pose = {0.28, 45};
  job.placement.size = 0.1;
  write_hdr_image(job.scene.hdri = folder.path("sky.exr"), HdrImage({64, 32}, glm::vec3(1)));
  // Neither the drift nor the passer-by adds to the noise.
  const ar::NoiseLevel darkest =
      run(ar::NoiseJob{folder.path("raw.mkv"), 50, folder.path("noise.json")}).at(0);
  const float light = linear_from_srgb(static_cast<float>(darkest.brightness / 255));
  EXPECT_NEAR(std::sqrt(darkest.covariance[1][1]), 0.006 * 112.1 * std::pow(light, 1 / 2.4 - 1),
              0.15);
  for (const std::string& noise : {std::string("auto"), folder.path("noise.json")}) {
    job.imitation.noise = noise;
    std::vector<Image> made = pictures();
    const auto light_on_model = [&](int frame) {
      const double level = cv::mean(mat_of(made[frame])({225, 140, 30, 30}))[1];
      return linear_from_srgb(static_cast<float>(level / 255));
    };
    EXPECT_NEAR(light_on_model(39) / light_on_model(0), gain_at(39), 0.03) << noise;
    made.resize(30);
    double around = 0;
    for (const glm::ivec2 middle : {glm::ivec2(120, 170), {360, 170}, {240, 280}})
      around += flicker_of(made, middle, 30) / 3;
    const double ratio = flicker_of(made, {240, 155}, 30) / around;
    EXPECT_LT(std::max(ratio, 1 / ratio), 1.5) << noise << " " << ratio;
  }
}

TEST_F(Compositing, GreyFootageGetsAGreyModelAndAllItsTagsAreFound) {
  SKIP_WITHOUT_SHARED_DATA();
  job.scene.colour = {1, 0, 0};
  job.camera.clear();
  job.footage = shared_file("../cases/ar/grey_tags.png");
  job.marker = "apriltag:53mm";
  job.imitation.noise = "auto";
  std::string assumed;
  job.on_assumption = [&](const std::string& text) { assumed += text; };
  const Image picture = pictures()[0];
  EXPECT_THAT(assumed, HasSubstr("12 markers lie on one plane"));
  EXPECT_NE(picture, read_image(job.footage));
  EXPECT_TRUE(
      std::ranges::all_of(picture.pixels(), [](Rgba8 p) { return p.r == p.g && p.b == p.g; }));
}

TEST_F(Compositing, AMirroredPictureIsNamedAsSuchAndNoChanceMatchIsBelieved) {
  tool("ffmpeg -i photo.png -vf hflip mirrored.png");
  job.footage = folder.path("mirrored.png");
  for (const char* marker : {ar::usual_board, "26mm"}) {
    job.marker = marker;
    EXPECT_THAT(error_of([&] { pictures(); }), HasSubstr("as the picture is mirrored"));
  }
}

TEST_F(Compositing, WithoutMarkersThePoseFollowsTheTableUntilThatIsLostAndThenFades) {
  std::vector<Pose> poses(34);
  for (int i = 0; i < 34; ++i) poses[i] = Pose::facing(20 + 0.6 * i, 50, 0.5);
  job.footage = folder.path("clip.mkv");
  set.film(job.footage, poses, 1, [&](int frame, Image& image) {
    for (int i = 0; i < 480 * 360; ++i) {
      const glm::dvec2 place = set.place_at(poses[frame], glm::ivec2(i % 480, i / 480));
      const double spots =
          std::sin(170 * place.x + 3 * std::sin(40 * place.y)) * std::sin(150 * place.y);
      // The table is spotted. The sheet is covered from frame 6 on, and all goes dark at frame 22.
      if (std::abs(place.x) > 0.105 || std::abs(place.y) > 0.15 || frame >= 6)
        image.pixels()[i] = SrgbTables::get().encode(
            glm::vec3(0.3, 0.2, 0.1) * static_cast<float>(frame < 22 ? 1 + 0.6 * spots : 0));
    }
  });
  job.occluders.are_detected = false;
  const std::vector<Image> made = pictures();
  const Pose held = Pose::from_vectors(report.frames[21].pose.value());
  EXPECT_TRUE(report.frames[21].is_held && !report.frames[5].is_held);
  EXPECT_LT(glm::distance(set.pixel_of(held, {0.03, 0.03, 0.06}),
                          set.pixel_of(poses[21], {0.03, 0.03, 0.06})),
            1.5);
  const auto top = [&](int frame) { return made[frame].at(240, 160).g; };
  EXPECT_TRUE(top(22) > top(25) && top(25) > top(28) && top(28) > 0);
  EXPECT_EQ(top(30), 0);
  EXPECT_EQ(report.lost_frames, 5);
}

TEST_F(Compositing, AnimationsPlayAndTheGpuDrawsPointsAndLinesAlike) {
  job.scene.inputs = {EPIPOLE_SOURCE_DIR "/tests/samples/waving.gltf"};
  job.footage = folder.path("clip.mkv");
  set.film(job.footage, std::vector(9, pose), 0);
  const std::vector<Image> waving = pictures();
  EXPECT_LT(reference::psnr(waving[0], waving[8]), 45);
  job.scene.animation = "none";
  const std::vector<Image> resting = pictures();
  EXPECT_GT(reference::psnr(resting[0], resting[8]), 55);

  job.footage = folder.path("photo.png");
  job.placement.size = 0.15;
  job.scene.inputs = {"demo:shapes", EPIPOLE_SOURCE_DIR "/tests/samples/methanol.pdb",
                      folder.write("line.obj", "v 0 0 0\nv 2 3 0\nl 1 2\n")};
  const Image on_cpu = pictures()[0];
  job.renderer = RendererKind::gpu;
  EXPECT_GT(reference::psnr(pictures()[0], on_cpu), reference::psnr(photo, on_cpu) + 20);
}

TEST_F(Compositing, ASimplifiedModelKeepsItsColours) {
  SKIP_WITHOUT_SHARED_DATA();
  job.scene.inputs = {shared_file("models/FlightHelmet/FlightHelmet.gltf")};
  job.placement.size = 0.14;
  const auto blurred = [&] {
    Image picture = pictures()[0];
    cv::blur(mat_of(picture), mat_of(picture), {5, 5});
    return picture;
  };
  const Image whole = blurred();
  job.retouching.triangles = 1028;
  EXPECT_GT(reference::psnr(blurred(), whole), 32);
  EXPECT_NEAR(report.triangles, 1028, 51);
}

}  // namespace
}  // namespace epipole::test
