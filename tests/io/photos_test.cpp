// These tests cover photos and clips with depth, from their files to their views.

#include <fmt/format.h>

#include "base/json.h"
#include "base/rect.h"
#include "epipole/image_file.h"
#include "io/image/codecs.h"
#include "io/image/mats.h"
#include "io/image/png_chunks.h"
#include "io/photos/depth_edges.h"
#include "io/photos/jpeg_depth.h"
#include "io/photos/relief_mesh.h"
#include "io/photos/stereo_matching.h"
#include "jobs/inputs/file_scene.h"
#include "jobs/inputs/photo_scene.h"
#include "platform/file.h"
#include "render/cpu/slice_renderer.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

constexpr glm::ivec2 photo_size(240, 180);

bool is_on_disc(glm::dvec2 pixel) { return glm::distance(pixel, {120, 90}) < 50; }
bool is_red(Rgba8 pixel) { return pixel.r > pixel.b + 60; }

// A spotted red disc stands before a spotted blue wall. For the right eye, it moves `shift` pixels
// to the left.
Image disc_photo(int shift = 0) {
  Image photo(photo_size);
  for (int y = 0; y < photo.height(); ++y) {
    for (int x = 0; x < photo.width(); ++x) {
      const bool is_disc = is_on_disc({x + shift, y});
      const int own = is_disc ? x + shift : x;
      const auto spot = static_cast<std::uint8_t>(
          60 + 25 * std::sin(0.7 * own + 2 * std::sin(0.13 * own + 0.3 * y)) +
          20 * std::sin(0.5 * y));
      photo.at(x, y) = is_disc ? Rgba8{220, spot, 40} : Rgba8{30, spot, 200};
    }
  }
  return photo;
}

// It has an eighth of the resolution, as a phone's depth has.
Image coarse_disc_depth(Rgba8 near = {230, 230, 230}, Rgba8 far = {30, 30, 30}) {
  Image depth(photo_size);
  for (int i = 0; i < photo_size.x * photo_size.y; ++i)
    depth.pixels()[i] = is_on_disc(glm::ivec2(i % photo_size.x, i / photo_size.x)) ? near : far;
  cv::resize(mat_of(reduced_to(mat_of(depth), 48)), mat_of(depth), {photo_size.x, photo_size.y});
  return depth;
}

Image joined(const Image& first, const Image& second, bool is_stacked = false) {
  cv::Mat both;
  is_stacked ? cv::vconcat(mat_of(first), mat_of(second), both)
             : cv::hconcat(mat_of(first), mat_of(second), both);
  return reduced_to(both, 9999);
}

// Returns how many pixels to the right a part of the first picture lies in the second.
double shift_of(const cv::Rect& part, const Image& first, const Image& second) {
  cv::Mat errors;
  cv::matchTemplate(mat_of(second).rowRange(part.y, part.br().y), mat_of(first)(part), errors,
                    cv::TM_SQDIFF);
  cv::Point best;
  cv::minMaxLoc(errors, nullptr, nullptr, &best);
  return best.x - part.x;
}

class DepthPhotos : public testing::Test {
 protected:
  // Returns the left, the middle and the right view.
  std::vector<Image> views_of(const std::string& arguments, const std::string& size = "240x180") {
    const Outcome outcome = run_program(
        folder,
        fmt::format(
            "render {} --display quilt --grid 3x1 --size {} --depth 1 --separate-views -o v.png",
            arguments, size));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::vector<Image> views;
    for (const char* name : {"v_view00.png", "v_view01.png", "v_view02.png"})
      views.push_back(read_image(folder.path(name)));
    return views;
  }

  // The disc is the subject, so it stays in place, and the wall moves with the eye.
  void expect_disc_before_wall(const std::string& arguments, double min_psnr) {
    SCOPED_TRACE(arguments);
    const std::vector<Image> views = views_of(arguments);
    EXPECT_GT(reference::psnr(views[1], disc_photo()), min_psnr);
    for (const int side : {0, 2}) {
      EXPECT_NEAR(shift_of({100, 70, 40, 40}, views[1], views[side]), 0, 1);
      EXPECT_GT((side - 1) * shift_of({90, 4, 60, 24}, views[1], views[side]), 15);
      // A hole, a halo or a stretched outline would be neither the disc nor the wall.
      int wrong = 0;
      for (int i = 0; i < photo_size.x * photo_size.y; ++i) {
        const double radius = glm::distance(glm::dvec2(glm::ivec2(i % 240, i / 240)), {120, 90});
        const Rgba8 pixel = views[side].pixels()[i];
        wrong +=
            (radius < 47 && !is_red(pixel)) || (radius > 53 && pixel.b < pixel.r + 100) ? 1 : 0;
      }
      EXPECT_LT(wrong, 60);
    }
  }

  std::string saved(const std::string& name, const Image& picture) {
    write_image(folder.path(name), picture);
    return name;
  }

  void ffmpeg(const std::string& words) {
    Process process({"sh", "-c", "ffmpeg -v error -y " + words}, folder.path());
    EXPECT_EQ(process.wait(), 0) << process.err();
  }

  std::string error_for(const std::string& arguments) {
    const Outcome outcome = run_program(folder, "render " + arguments);
    EXPECT_NE(outcome.status, 0);
    return outcome.err;
  }

  Folder folder;
};

TEST_F(DepthPhotos, EachLayoutOfRgbdGivesThePhotoInTheMiddleAndCleanOuterViews) {
  const Image photo = disc_photo();
  const Image depth = coarse_disc_depth();
  expect_disc_before_wall(saved("a_rgbd.png", joined(photo, depth)), 50);
  expect_disc_before_wall(saved("b-RGBD.png", joined(depth, photo)), 50);
  expect_disc_before_wall(saved("c.png", joined(photo, depth, true)) + " --as rgbd", 50);
  expect_disc_before_wall(saved("d_rgbd.jpg", joined(depth, photo, true)), 35);
}

TEST_F(DepthPhotos, TheDepthIsFoundBesideAGreyPhotoAndInAClipThatFadesIn) {
  Image grey = disc_photo();
  for (Rgba8& pixel : grey.pixels()) pixel.r = pixel.b = pixel.g;
  const Image depth = coarse_disc_depth();
  EXPECT_EQ(depth_side_of(joined(grey, depth)), DepthSide::right);
  EXPECT_EQ(depth_side_of(joined(depth, grey)), DepthSide::left);
  EXPECT_EQ(depth_side_of(joined(grey, depth, true)), DepthSide::bottom);
  EXPECT_EQ(depth_side_of(joined(depth, grey, true)), DepthSide::top);
  saved("left.png", joined(depth, disc_photo()));
  ffmpeg("-loop 1 -framerate 4 -i left.png -t 2 -vf fade=in:0:4 -c:v ffv1 fade_rgbd.mkv");
  expect_disc_before_wall("fade_rgbd.mkv --time 1.5", 40);
}

TEST_F(DepthPhotos, SoDoDepthMapsOfEachKind) {
  const std::string photo = saved("a.png", disc_photo()) + " --depth-map ";
  expect_disc_before_wall(photo + saved("white.png", coarse_disc_depth()), 50);
  const Image distances = coarse_disc_depth({20, 20, 20}, {60, 60, 60});
  expect_disc_before_wall(photo + saved("black.png", distances) + " --invert-depth", 50);
  ffmpeg("-i black.png -pix_fmt gray16be camera.png");
  expect_disc_before_wall(photo + "camera.png", 50);
  saved("full.png", coarse_disc_depth({255, 255, 255}, {0, 0, 0}));
  ffmpeg("-i full.png -pix_fmt gray16be guessed.png");
  expect_disc_before_wall(photo + "guessed.png", 50);
  HdrImage metres(photo_size);
  std::ranges::transform(distances.pixels(), metres.row(0), [](Rgba8 p) { return glm::vec3(p.g); });
  write_hdr_image(folder.path("metres.exr"), metres);
  expect_disc_before_wall(photo + "metres.exr", 50);
}

// Returns a JPEG segment of type APP1 or APP2.
std::string segment(char type, const std::string& data) {
  std::string length;
  append_big_endian(length, data.size() + 2);
  return std::string{'\xFF', type} + length.substr(2) + data;
}

std::string mpo_of(const Image& left, const Image& right, std::size_t type = 0x020002) {
  const std::string first = encode_jpeg(left);
  const std::string second = encode_jpeg(right);
  std::string index("MPF\0MM\0\x2A\0\0\0\x08\0\x01\xB0\x02\0\x07", 18);
  for (const std::size_t number : std::initializer_list<std::size_t>{
           32, 26, 0, 0x20020002, 0, 0, 0, type, second.size(), first.size() + 56, 0})
    append_big_endian(index, number);
  return first.substr(0, 2) + segment('\xE2', index) + first.substr(2) + second;
}

TEST_F(DepthPhotos, PairsAreMatchedForManyViewsAndGoToStereoAsTheyAre) {
  const Image left = disc_photo();
  const Image right = disc_photo(9);
  folder.write("a.mpo", mpo_of(left, right));
  folder.write("a.jps", encode_jpeg(joined(right, left)));
  for (const std::string& pair :
       {saved("a_sbs.png", joined(left, right)), std::string("a.mpo"), std::string("a.jps")}) {
    const std::vector<Image> views = views_of(pair);
    EXPECT_GT(reference::psnr(views[1], left), 35) << pair;
    EXPECT_GT(shift_of({90, 4, 60, 24}, views[1], views[2]) -
                  shift_of({100, 70, 40, 40}, views[1], views[2]),
              15)
        << pair;
    ASSERT_EQ(
        run_program(folder, "render " + pair + " --display side-by-side --size 240x180 -o s.png")
            .status,
        0);
    EXPECT_GT(reference::psnr(read_image(folder.path("s.png")), joined(left, right)), 35) << pair;
  }
  // A phone's preview is no second eye.
  folder.write("phone.jpg", mpo_of(left, right, 0x010001));
  EXPECT_THAT(error_for("phone.jpg"), HasSubstr("this photo has no depth"));
}

TEST_F(DepthPhotos, AStereoClipAndItsRecordingGoToStereoAsTheyAre) {
  saved("f1.png", joined(disc_photo(), disc_photo(9)));
  const Image second = joined(disc_photo(20), disc_photo(26));
  saved("f2.png", second);
  ffmpeg("-framerate 2 -i f%d.png -c:v ffv1 a_sbs.mkv");
  ASSERT_EQ(run_program(folder, "record a_sbs.mkv --time 0.5 --frames 1 -o a.eprec").status, 0);
  for (const std::string input : {"a_sbs.mkv --time 0.5", "a.eprec", "a.eprec --renderer gpu"}) {
    ASSERT_EQ(
        run_program(folder, "render " + input + " --display side-by-side --size 240x180 -o s.png")
            .status,
        0);
    EXPECT_GT(reference::psnr(read_image(folder.path("s.png")), second), 50) << input;
  }
}

TEST_F(DepthPhotos, SqueezedHalvesGetTheirWidthBack) {
  const auto aspect_of = [&](const std::string& name, const Image& both, cv::Size size) {
    cv::Mat squeezed;
    cv::resize(mat_of(both), squeezed, size);
    return load_frame({{folder.path(saved(name, reduced_to(squeezed, 9999)))}}, {}).photo_aspect;
  };
  const Image pair = joined(disc_photo(), disc_photo(9));
  EXPECT_DOUBLE_EQ(aspect_of("a_sbs.png", pair, {320, 180}), 16.0 / 9);
  EXPECT_DOUBLE_EQ(aspect_of("a.Half-SBS.png", pair, {240, 180}), 4.0 / 3);
  EXPECT_DOUBLE_EQ(aspect_of("a_sbs.png", pair, {240, 180}), 2.0 / 3);
  EXPECT_DOUBLE_EQ(aspect_of("a_hrgbd.png", joined(disc_photo(), coarse_disc_depth()), {240, 180}),
                   4.0 / 3);
}

TEST_F(DepthPhotos, DynamicDepthIsFoundAmongTheFilesThatFollowThePhoto) {
  const std::string depth = encode_jpeg(coarse_disc_depth({30, 30, 30}, {230, 230, 230}));
  const std::string xmp = std::string("http://ns.adobe.com/xap/1.0/") + '\0' +
                          fmt::format(
                              R"(<Container:Item Item:Length="0" Item:DataURI="primary_image"/>
      <Container:Item Item:Length="5" Item:DataURI="android/original_image"/>
      <Container:Item Item:Length="{}" Item:DataURI="android/depthmap"/>
      <Container:Item Item:Length="3" Item:DataURI="android/confidencemap"/>
      <Camera:DepthMap DepthMap:Format="RangeInverse" DepthMap:DepthURI="android/depthmap"/>)",
                              depth.size());
  std::string jpeg = encode_jpeg(disc_photo());
  const std::size_t length = xmp.size() + 2;
  jpeg.insert(2, std::string("\xFF\xE1") + static_cast<char>(length / 256) +
                     static_cast<char>(length % 256) + xmp);
  folder.write("pixel.jpg", jpeg + "first" + depth + "end");
  expect_disc_before_wall("pixel.jpg", 35);
}

TEST_F(DepthPhotos, ADepthCamerasScaleAndFocalLengthGiveTrueShapeAndSize) {
  // The disc is 2 m away and the wall 5 m, in steps of 0.2 mm.
  std::vector<std::uint16_t> steps(Rect{{0, 0}, photo_size}.area());
  for (int i = 0; i < std::ssize(steps); ++i)
    steps[i] = is_on_disc(glm::ivec2(i % 240, i / 240)) ? 10'000 : 25'000;
  folder.write("depth.raw", {reinterpret_cast<const char*>(steps.data()), 2 * steps.size()});
  ffmpeg("-f rawvideo -pix_fmt gray16le -s 240x180 -i depth.raw depth.png");
  SceneOptions scene{{folder.path(saved("a.png", disc_photo()))}};
  scene.photo = {.depth_map = folder.path("depth.png"), .focal_length = 200, .depth_scale = 0.0002};
  const Frame frame = load_frame(scene, {});
  Box disc;
  Box wall;
  for (const glm::vec3& position : frame.draws[0].mesh->positions) {
    const glm::dvec3 from_eye = glm::dvec3(position) - frame.viewpoint->position;
    (from_eye.z > -3 ? disc : wall).add(from_eye);
  }
  EXPECT_NEAR(disc.centre().z, -2, 0.02);
  EXPECT_NEAR(disc.size().x, 100 * 2.0 / 200, 0.04);
  EXPECT_NEAR(wall.centre().z, -5, 0.05);
  EXPECT_NEAR(wall.size().x, 240 * 5.0 / 200, 0.1);
}

TEST_F(DepthPhotos, AClipGivesTheSameFramesAfterSeekingAsInOrder) {
  saved("f.png", joined(disc_photo(), coarse_disc_depth()));
  ffmpeg(
      "-loop 1 -framerate 30000/1001 -i f.png -frames:v 70 -vf "
      "\"scale=160:60,geq=r='if(lt(X,80),3*N,r(X,Y))':g='g(X,Y)':b='b(X,Y)'\" -c:v libx264rgb -qp "
      "0 a_rgbd.mkv");
  PhotoScene clip({{folder.path("a_rgbd.mkv")}});
  for (const int number : {60, 61, 20, 69, 1}) {
    const Frame frame = clip.at(number * 1001 / 30000.0);
    EXPECT_EQ(frame.draws[0].surface->texture(Slot::colour)->image.at(9, 9).r, 3 * number);
  }
}

TEST_F(DepthPhotos, BadOnesGetClearErrors) {
  saved("flat.jpg", disc_photo());
  EXPECT_THAT(error_for("flat.jpg"),
              testing::AllOf(HasSubstr("flat.jpg"), HasSubstr("--depth-map")));
  EXPECT_THAT(error_for("flat.jpg --as rgbd"), HasSubstr("no half of it is a grey depth"));
  EXPECT_THAT(error_for("flat.jpg demo:shapes"), HasSubstr("shown by itself"));
  EXPECT_THAT(error_for("flat.jpg --depth-map " + saved("square.png", Image({64, 64}))),
              HasSubstr("another shape"));
  EXPECT_THAT(error_for("flat.jpg --depth-map flat.jpg"), HasSubstr("must be grey"));
  const std::string mpo = mpo_of(disc_photo(), disc_photo(9));
  folder.write("short.mpo", mpo.substr(0, mpo.size() - 500));
  EXPECT_THAT(error_for("short.mpo"), HasSubstr("short.mpo: its second picture is cut short"));
  folder.write("bad.heic", std::string("\0\0\0\x18"
                                       "ftypheic",
                                       12) +
                               std::string(99, '\0'));
  EXPECT_THAT(error_for("bad.heic"), HasSubstr("bad.heic: the photo is damaged"));
  std::string huge = encode_jpeg(disc_photo());
  huge.replace(huge.find("\xFF\xC0") + 5, 4, "\xF0\x01\xF0\x01");
  folder.write("huge_rgbd.jpg", huge);
  EXPECT_THAT(error_for("huge_rgbd.jpg"),
              testing::AnyOf(HasSubstr("limit"), HasSubstr("not a readable")));
}

TEST_F(DepthPhotos, AnySizeAndAnyNoiseOfDepthCanBeDrawn) {
  Random random(3);
  for (const glm::ivec2 size : {glm::ivec2(1, 1), {2, 9}, {700, 1}, {13, 7}, {64, 50}}) {
    DepthPhoto photo{Image(size, {9, 200, 9}), {}, Raster<float>(size)};
    for (float& value : photo.nearness.pixels())
      value = random.whole(0, 9) == 0 ? std::nanf("") : static_cast<float>(random.number(0, 1));
    const Image picture = render(ReliefMaker().frame_of(photo),
                                 Display("quilt", {{"grid", "3x1"}, {"size", "41x41"}}));
    EXPECT_THAT(picture.at(61, 20), IsNear(Rgba8{9, 200, 9}, size.x > 10 && size.y > 1 ? 2 : 255));
  }
}

TEST_F(DepthPhotos, AFolderIsConvertedAndItsBadFileIsNamed) {
  std::filesystem::create_directories(folder.path("in"));
  std::filesystem::create_directories(folder.path("out"));
  for (const char* name : {"in/50%d_rgbd.png", "in/z_rgbd.png", "in/z_rgbd.jpg"})
    saved(name, joined(disc_photo(), coarse_disc_depth()));
  folder.write("in/broken.jpg", "no picture");
  EXPECT_THAT(
      error_for("in --size 64x48 -o out/.jpg"),
      testing::AllOf(HasSubstr("in/broken.jpg: not a readable"), HasSubstr("1 of the folder's 4")));
  for (const char* name : {"out/50%d.jpg", "out/z.jpg", "out/z_2.jpg"})
    EXPECT_TRUE(is_red(read_image(folder.path(name)).at(32, 24))) << name;
}

TEST_F(DepthPhotos, AClipKeepsItsRateAndSoundAndItsDepthDoesNotPump) {
  // From the third frame on, the disc is at half of its nearness.
  saved("f1.png", joined(disc_photo(), coarse_disc_depth()));
  saved("f2.png", joined(disc_photo(), coarse_disc_depth()));
  for (const char* name : {"f3.png", "f4.png"})
    saved(name, joined(disc_photo(), coarse_disc_depth({130, 130, 130})));
  ffmpeg("-framerate 4 -i f%d.png -f lavfi -i sine=d=1 -c:v ffv1 -c:a flac clip_rgbd.mkv");
  const std::vector<Image> first = views_of("clip_rgbd.mkv");
  const std::vector<Image> later = views_of("clip_rgbd.mkv --time 0.5");
  const cv::Rect wall(90, 4, 60, 24);
  const double whole = shift_of(wall, first[1], first[2]);
  EXPECT_NEAR(shift_of(wall, later[1], later[2]), whole, 1);
  EXPECT_NEAR(shift_of({100, 70, 40, 40}, later[1], later[2]), whole / 2, 1.5);
  ASSERT_EQ(run_program(folder, "render clip_rgbd.mkv --size 64x48 -o out.mp4").status, 0);
  const VideoFacts facts = probe_video(folder.path("out.mp4"));
  EXPECT_EQ(facts.sound, "aac");
  EXPECT_EQ(facts.rate, 4);
  EXPECT_NEAR(facts.seconds, 1, 0.1);
  std::filesystem::create_directory(folder.path("in"));
  std::filesystem::rename(folder.path("clip_rgbd.mkv"), folder.path("in/clip_rgbd.mkv"));
  ASSERT_EQ(run_program(folder, "render in --size 64x48 --frame-rate 30").status, 0);
  EXPECT_EQ(probe_video(folder.path("clip.mp4")).rate, 30);
}

TEST_F(DepthPhotos, ARecordingAndTheGeneralRenderersShowTheSame) {
  const std::string photo = saved("a_rgbd.png", joined(disc_photo(), coarse_disc_depth()));
  const std::vector<Image> rows = views_of(photo);
  ASSERT_EQ(run_program(folder, "record a_rgbd.png -o a.eprec").status, 0);
  EXPECT_EQ(views_of("a.eprec"), rows);
  for (const char* way : {" --no-sharing", " --renderer gpu"}) {
    const std::vector<Image> general = views_of(photo + way);
    for (const int view : {0, 1, 2})
      EXPECT_GT(reference::psnr(general[view], rows[view]), 30) << way << view;
  }
  // A wider display shows nothing beside the photo.
  const Image wide = views_of(photo, "400x180")[1];
  EXPECT_EQ(wide.at(70, 90), wide.at(0, 0));
}

TEST(PhotoRows, AreTheSameOnEachProcessorAndInARegion) {
  const Frame frame = ReliefMaker().frame_of({disc_photo(), {}, nearness_of(coarse_disc_depth())});
  DisplaySettings settings{{"grid", "3x2"}, {"size", "131x100"}};
  const Image whole = render(frame, Display("quilt", settings));
  for_each_simd_target([&] { EXPECT_EQ(render(frame, Display("quilt", settings)), whole); });
  settings["region"] = "100,60,150,90";
  EXPECT_EQ(render(frame, Display("quilt", settings)),
            reduced_to(mat_of(whole)({100, 60, 150, 90}), 999));
}

TEST(ReliefMeshes, CoverEachPixelOnceAndKeepWithinTheTolerance) {
  Random random(5);
  Raster<float> values({97, 61});
  for (int y = 0; y < values.height(); ++y) {
    for (int x = 0; x < values.width(); ++x)
      values.at(x, y) = static_cast<float>(0.1 * std::sin(x / 9.0) +
                                           (random.whole(0, 60) == 0 || x + y > 99 ? 0.5 : 0));
  }
  const Mesh mesh = relief_mesh(values, 0.005F, 0.05F);
  double area = 0;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const glm::vec3 a = mesh.positions[mesh.indices[i]];
    const glm::vec3 b = mesh.positions[mesh.indices[i + 1]];
    const glm::vec3 c = mesh.positions[mesh.indices[i + 2]];
    const double own = glm::cross(c - a, b - a).z / 2;
    ASSERT_GT(own, 0);
    area += own;
    const glm::vec3 middle = (a + b + c) / 3.0F;
    ASSERT_NEAR(middle.z, values.at(static_cast<int>(middle.x), static_cast<int>(middle.y)), 0.02);
  }
  EXPECT_EQ(area, 97 * 61);
  EXPECT_LT(mesh.indices.size() / 3, 97 * 61);
}

Raster<float> art_disparities(const char* name) {
  Raster<float> pixels =
      nearness_of(read_image(shared_file(std::string("depth-photos/middlebury/") + name)));
  for (float& value : pixels.pixels()) value = value == 0 ? std::nanf("") : std::round(255 * value);
  return pixels;
}

// Moves each pixel by its disparity, with the nearest on top, and fills gaps from the farther side.
Image plainly_warped(const Image& left, const Raster<float>& disparities) {
  Image right(left.size());
  for (int y = 0; y < left.height(); ++y) {
    std::vector<float> nearest(left.width(), -1);
    for (int x = 0; x < left.width(); ++x) {
      const float own = disparities.at(x, y);
      const int to = std::isnan(own) ? -1 : x - static_cast<int>(own);
      if (to < 0 || own < nearest[to]) continue;
      nearest[to] = own;
      right.at(to, y) = left.at(x, y);
    }
    for (int x = 0; x < left.width(); ++x) {
      int before = x;
      int after = x;
      while (before >= 0 && nearest[before] < 0) --before;
      while (after < left.width() && nearest[after] < 0) ++after;
      const bool takes_before =
          after == left.width() || (before >= 0 && nearest[before] < nearest[after]);
      right.at(x, y) = right.at(takes_before ? std::max(before, 0) : after, y);
    }
  }
  return right;
}

TEST(MiddleburyArt, TheRightViewIsADecibelBetterThanAPlainWarp) {
  SKIP_WITHOUT_SHARED_DATA();
  const Image left = read_image(shared_file("depth-photos/middlebury/view1.png"));
  const Image right = read_image(shared_file("depth-photos/middlebury/view5.png"));
  const Raster<float> disparities = art_disparities("disp1.png");
  ReliefMaker maker;
  const Frame frame = maker.frame_of({left, {}, disparities});
  // The slope makes a pixel of each step of disparity, and the plane moves by the subject's own.
  const NearnessRange range = maker.range();
  const double pixel = 2.0 / left.height();
  const double perspective = 1 / frame.viewpoint->position.z;
  const double slope = (range.near - range.far) * pixel / ReliefMaker::whole_parallax;
  const ViewLine line{{.centre = {range.subject * pixel, 0, 0},
                       .aspect = frame.photo_aspect,
                       .perspective = perspective},
                      0,
                      {static_cast<float>(slope - range.subject * pixel * perspective)}};
  ViewImages views(left.size(), 1, ViewImages::Keeps::colour);
  make_slice_renderer()->draw(frame, {left.size(), {line}}, {}, views);
  const double own = reference::psnr(views.colours[0], right);
  const double plain = reference::psnr(plainly_warped(left, disparities), right);
  RecordProperty("decibels", fmt::format("{:.2f} against {:.2f}", own, plain));

  EXPECT_GT(own, plain + 1);
}

TEST(MiddleburyArt, ThePairGivesTheDisparityOfNineTenthsOfWhatBothEyesSee) {
  SKIP_WITHOUT_SHARED_DATA();
  const Image left = read_image(shared_file("depth-photos/middlebury/view1.png"));
  Raster<float> found =
      match_eyes(left, read_image(shared_file("depth-photos/middlebury/view5.png")));
  fill_by_colour(left, found);
  const Raster<float> from_left = art_disparities("disp1.png");
  const Raster<float> from_right = art_disparities("disp5.png");
  glm::dvec2 counts(0);
  for (int y = 0; y < left.height(); ++y) {
    for (int x = 0; x < left.width(); ++x) {
      const float truth = from_left.at(x, y);
      const int there = std::isnan(truth) ? -1 : x - static_cast<int>(truth);
      if (there >= 0 && std::abs(from_right.at(there, y) - truth) <= 1)
        counts += glm::dvec2(std::abs(found.at(x, y) - truth) <= 2, 1);
    }
  }
  RecordProperty("share", fmt::format("{:.3f}", counts.x / counts.y));
  EXPECT_GT(counts.x / counts.y, 0.9);
}

TEST(RealDepthPhotos, HaveTheirNearThingsNear) {
  SKIP_WITHOUT_SHARED_DATA();
  // Each has a place on something near and one on something far, as parts of the picture.
  for (const auto& [name, map, near, far] :
       {std::tuple("pug.heic", "", glm::vec2(0.4, 0.75), glm::vec2(0.7, 0.2)),
        {"pug_rgbd.jpg", "", {0.4, 0.75}, {0.7, 0.2}},
        {"gdepth.jpg", "", {0.3, 0.55}, {0.5, 0.1}},
        {"frozenpond.mpo", "", {0.5, 0.95}, {0.5, 0.1}},
        {"spatial_photo.heic", "", {0.5, 0.8}, {0.6, 0.1}},
        {"tum/TUM_color.png", "tum/TUM_depth.png", {0.5, 0.95}, {0.6, 0.2}},
        {"middlebury/view1.png", "middlebury/disp1.png", {0.4, 0.85}, {0.4, 0.05}}}) {
    const std::string path = shared_file(std::string("depth-photos/") + name);
    PhotoHints hints = hints_in_name(path);
    if (*map != 0) hints.depth_map = shared_file(std::string("depth-photos/") + map);
    DepthPhoto photo = read_depth_photo(path, hints);
    if (!photo.right.empty())
      photo.nearness =
          match_eyes(reduced_to(mat_of(photo.colour), 400), reduced_to(mat_of(photo.right), 400));
    const auto nearness_at = [&](glm::vec2 part) {
      const glm::ivec2 at = part * glm::vec2(photo.nearness.size());
      const cv::Mat1f round = mat_of(photo.nearness)({at.x - 8, at.y - 8, 16, 16}).clone();
      std::vector<float> known;
      std::ranges::copy_if(std::span(round[0], round.total()), std::back_inserter(known),
                           [](float v) { return !std::isnan(v); });
      return known.empty() ? std::nanf("") : quantile(known, 0.5);
    };
    EXPECT_GT(nearness_at(near), nearness_at(far)) << name;
  }
}

}  // namespace
}  // namespace epipole::test
