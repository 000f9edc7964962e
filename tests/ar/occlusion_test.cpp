// These tests cover what hides the model, and the passes that show it.

#include "ar/compositing.h"
#include "base/colour.h"
#include "support/compare.h"

namespace epipole::test {
namespace {

bool is_blue(Rgba8 pixel) { return pixel.b > pixel.r + 40; }

int blue_pixels(const Image& picture) {
  return static_cast<int>(std::ranges::count_if(picture.pixels(), is_blue));
}

class Hiding : public Compositing {
 protected:
  Hiding() {
    job.scene.colour = {0, 0, 1};
    job.retouching.highlights = false;
    job.placement.size = 0.09;
  }

  // An arm reaches in from the right, with its shadow 70 pixels above it.
  static bool is_under_arm(int frame, int x, int y) {
    const double tip = 520 - 330 * std::sin(std::clamp(frame - 4, 0, 16) * pi / 16);
    return glm::distance(glm::dvec2(x, y), {std::max<double>(x, tip), 178}) < 30;
  }

  void film_arm(const std::vector<Pose>& poses, Rgba8 skin) {
    job.footage = folder.path("clip.mp4");
    set.film(job.footage, poses, 2, [&](int frame, Image& image) {
      for (int y = 0; y < 360; ++y) {
        for (int x = 0; x < 480; ++x) {
          Rgba8& pixel = image.at(x, y);
          if (is_under_arm(frame, x, y + 70))
            pixel = SrgbTables::get().encode(SrgbTables::get().decode(pixel) *
                                             glm::vec3(0.35, 0.38, 0.45));
          if (is_under_arm(frame, x, y)) pixel = skin;
        }
      }
    });
  }

  // Returns the hidden part of the cube's overlap with the part under the arm.
  double overlap() {
    const std::vector<Image> hidden = pictures();
    job.occluders.are_detected = false;
    const std::vector<Image> whole = pictures();
    job.occluders.are_detected = true;
    glm::dvec2 counts(0);
    for (int frame = 0; frame < std::ssize(whole); ++frame) {
      for (int i = 0; i < 480 * 360; ++i) {
        if (!is_blue(whole[frame].pixels()[i])) continue;
        const bool is_hidden = !is_blue(hidden[frame].pixels()[i]);
        const bool is_covered = is_under_arm(frame, i % 480, i / 480);
        counts += glm::dvec2(is_hidden && is_covered, is_hidden || is_covered);
      }
    }
    EXPECT_GT(counts.y, 10'000);
    return counts.x / counts.y;
  }
};

TEST_F(Hiding, AnArmOverTheSheetHidesTheModelAndItsShadowDoesNot) {
  std::vector<Pose> poses(28);
  for (int i = 0; i < 28; ++i) poses[i] = Pose::facing(20 + 0.7 * i, 45, 0.4);
  film_arm(poses, {205, 150, 125});
  EXPECT_GT(overlap(), 0.9);
}

TEST_F(Hiding, UnderAStillCameraItNeedsNoMarkerButWhatStaysBehindHidesNothing) {
  film_arm(std::vector(28, pose), {90, 60, 45});
  job.marker.clear();
  job.pose = {0.4 * std::sin(glm::radians(45.0)), 45};
  EXPECT_GT(overlap(), 0.9);
  job.placement.position = {0, -0.1, 0};
  const std::vector<Image> nearer = pictures();
  EXPECT_NEAR(blue_pixels(nearer[12]), blue_pixels(nearer[0]), 0.02 * blue_pixels(nearer[0]));
}

TEST_F(Hiding, SoDoAMaskADepthMapAndAStandInWhichAlsoCatchesTheShadow) {
  job.lamp = {-120, 35, 1};
  const Image whole = pictures()[0];
  // A wall 12 cm high stands at x = 7 cm, between the camera and a corner of the cube.
  const glm::dvec3 eye = -pose.shift * pose.turn;
  Image mask(photo.size());
  HdrImage depths(photo.size());
  for (int i = 0; i < 480 * 360; ++i) {
    const glm::dvec3 ground(set.place_at(pose, glm::ivec2(i % 480, i / 480)), 0);
    const glm::dvec3 met = glm::mix(eye, ground, (0.07 - eye.x) / (ground.x - eye.x));
    const bool is_wall = ground.x < 0.07 && met.z < 0.12 && std::abs(met.y) < 0.2;
    if (is_wall) mask.pixels()[i] = {255, 255, 255};
    depths.pixels()[i] = glm::vec3((pose.turn * (is_wall ? met : ground) + pose.shift).z);
  }
  write_image(folder.path("mask_1.png"), mask);
  write_hdr_image(folder.path("depth.exr"), depths);
  const std::string wall =
      folder.write("wall.obj", "v .07 0 .2\nv .07 0 -.2\nv .07 .12 -.2\nv .07 .12 .2\nf 1 2 3 4\n");
  for (const ar::Occluders& given : {ar::Occluders{.mask = folder.path("mask_%01d.png")},
                                     {.depth_map = folder.path("depth.exr")},
                                     {.stand_in = wall}}) {
    job.occluders = given;
    const Image picture = pictures()[0];
    int wrong = 0;
    for (std::size_t i = 0; i < photo.pixels().size(); ++i)
      wrong +=
          is_blue(picture.pixels()[i]) != (is_blue(whole.pixels()[i]) && mask.pixels()[i].r == 0)
              ? 1
              : 0;
    EXPECT_LT(wrong, 150);
    EXPECT_LT(blue_pixels(picture), blue_pixels(whole) - 1500);
    // The camera sees the wall's far side from the lamp, where the cube's shadow does not fall.
    EXPECT_THAT(at(picture, {0.07, 0, 0.01}), IsNear(at(photo, {0.07, 0, 0.01}), 6));
    EXPECT_EQ(at(picture, {0.12, 0, 0}), at(whole, {0.12, 0, 0}));
  }
  job.occluders = {
      .stand_in = folder.write(
          "step.obj", "v .05 .03 .2\nv .3 .03 .2\nv .3 .03 -.2\nv .05 .03 -.2\nf 1 2 3 4\n")};
  const Image stepped = pictures()[0];
  // The shadow ends 0.06 / tan(35) beyond the cube on the step, and half as far again on the table.
  EXPECT_LT(at(stepped, {0.12, 0, 0.03}).r, 0.85 * at(photo, {0.12, 0, 0.03}).r);
  EXPECT_GT(at(stepped, {0.145, 0, 0.03}).r, 0.95 * at(photo, {0.145, 0, 0.03}).r);
}

TEST_F(Hiding, FilesThatDoNotFitAreNamed) {
  write_image(folder.path("square.png"), Image({64, 64}));
  job.occluders = {.mask = folder.path("square.png")};
  EXPECT_THAT(error_of([&] { pictures(); }),
              HasSubstr("square.png: it is 64x64, which is another shape"));
  job.occluders = {.depth_map = folder.path("photo.png")};
  EXPECT_THAT(error_of([&] { pictures(); }), HasSubstr("16-bit PNG or an EXR"));
  // Every pixel is 257 * 1 millimetres away.
  write_image(folder.path("near.png"), Image({48, 36}, {1, 1, 1}));
  tool("ffmpeg -i near.png -pix_fmt gray16be near16.png");
  job.occluders = {.depth_map = folder.path("near16.png")};
  EXPECT_EQ(pictures()[0], photo);
  job.occluders.depth_scale = 0.01;
  EXPECT_GT(blue_pixels(pictures()[0]), 5000);
}

TEST_F(Hiding, ThePassesAddUpToTheComposite) {
  job.passes = folder.path("pass.png");
  const Image picture = pictures()[0];
  const Image model = read_image(folder.path("pass_model.png"));
  const Image shadow = read_image(folder.path("pass_shadow.png"));
  const Image matte = read_image(folder.path("pass_matte.png"));
  const SrgbTables& srgb = SrgbTables::get();
  Image sum(photo.size());
  for (std::size_t i = 0; i < sum.pixels().size(); ++i) {
    const float clear = 1 - static_cast<float>(matte.pixels()[i].g) / 255;
    sum.pixels()[i] =
        srgb.encode(srgb.decode(photo.pixels()[i]) * srgb.decode(shadow.pixels()[i]) * clear +
                    srgb.decode(model.pixels()[i]));
  }
  EXPECT_GT(reference::psnr(sum, picture), 50);
  EXPECT_LT(reference::psnr(photo, picture), 30);
}

}  // namespace
}  // namespace epipole::test
