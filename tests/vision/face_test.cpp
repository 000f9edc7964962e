#include <numbers>
#include "epipole/image_file.h"
#include "io/video/video_reader.h"
#include "support/process.h"
#include "support/support.h"
#include "vision/faces/head.h"

namespace epipole::test {
namespace {

using namespace vision;
using Track = std::vector<std::optional<Face>>;

Track track_of(const std::string& video, FaceTracker& tracker, std::size_t most = 9999) {
  VideoReader reader(shared_file(video), {});
  FaceFilter filter;
  Track track;
  for (Image frame; track.size() < most && reader.read(frame);)
    track.push_back(filter.smooth(tracker.track(frame), 1.0 / 30));
  return track;
}

std::ptrdiff_t found_in(const Track& track) {
  return std::ranges::count_if(track, &std::optional<Face>::has_value);
}

// A head from a real frame, on a grey wall.
class Stage {
 public:
  Stage() { VideoReader(shared_file("video/face_frontal.mp4"), {}).read(photo_); }

  void clear() { frame = Image({640, 360}, {110, 115, 120}); }
  void put_face(glm::dvec2 centre, double scale, bool grey = false) {
    for (int y = 0; y < frame.height(); ++y) {
      for (int x = 0; x < frame.width(); ++x) {
        const glm::dvec2 offset = (glm::dvec2(x, y) - centre) / scale;
        if (glm::length(offset / glm::dvec2(105, 150)) > 1) continue;
        const Rgba8 pixel =
            photo_.at(static_cast<int>(298 + offset.x), static_cast<int>(190 + offset.y));
        const auto dark = static_cast<std::uint8_t>(pixel.g / 2);
        frame.at(x, y) = grey ? Rgba8{dark, dark, dark} : pixel;
      }
    }
  }

  Image frame;

 private:
  Image photo_;
};

TEST(Tracking, TheDefaultTrackerStaysOnAMovingFace) {
  SKIP_WITHOUT_SHARED_DATA();
  const Track track = track_of("video/face_moving.mp4", *make_cascade_tracker());
  ASSERT_EQ(track.size(), 472);
  // The face is the only bright thing, so its middle is near that of the bright pixels.
  VideoReader reader(shared_file("video/face_moving.mp4"), {});
  int on_face = 0;
  Image frame;
  for (const std::optional<Face>& face : track) {
    ASSERT_TRUE(reader.read(frame));
    glm::dvec3 sum(0);
    for (int y = 0; y < 360; y += 4) {
      for (int x = 0; x < 640; x += 4)
        sum += frame.at(x, y).r > 140 ? glm::dvec3(x, y, 1) : glm::dvec3(0);
    }
    on_face += face && glm::distance(face->centre, glm::dvec2(sum) / sum.z) < 60 &&
                       std::abs(face->width - 255) < 70
                   ? 1
                   : 0;
  }
  EXPECT_GE(on_face, 0.95 * 472);
}

TEST(Tracking, TheDefaultTrackerIsSteadyOnAStillFace) {
  SKIP_WITHOUT_SHARED_DATA();
  const Track track = track_of("video/face_frontal.mp4", *make_cascade_tracker());
  ASSERT_EQ(found_in(track), 72);
  double sum = 0;
  for (std::size_t i = 1; i < 72; ++i)
    sum += std::pow(glm::distance(track[i]->centre, track[i - 1]->centre), 2);
  EXPECT_LT(std::sqrt(sum / 71), 1);
}

TEST(Tracking, BothTrackersFollowAKnownPath) {
  SKIP_WITHOUT_SHARED_DATA();
  Stage stage;
  for (const auto& [make, pixels] :
       {std::pair(&make_cascade_tracker, 5.0), {&make_colour_tracker, 8.0}}) {
    const auto tracker = make();
    std::optional<Face> first;
    for (int i = 0; i < 120; ++i) {
      const glm::dvec2 centre(320 + 170 * std::sin(i / 12.0), 180 + 40 * std::sin(i / 7.0));
      const double scale = 0.75 + 0.12 * std::sin(i / 19.0);
      stage.clear();
      stage.put_face(centre, scale);
      const std::optional<Face> face = tracker->track(stage.frame);
      if (!face && i < 2) continue;
      ASSERT_TRUE(face) << i;
      // Each tracker has its own idea of a face's middle and width.
      if (!first) first = {(face->centre - centre) / scale, face->width / scale};
      ASSERT_LT(glm::length(first->centre), 35);
      ASSERT_LT(glm::distance(face->centre, centre + first->centre * scale), pixels) << i;
      ASSERT_NEAR(face->width / scale / first->width, 1, 0.15) << i;
    }
  }
}

// Matplotlib's sample portrait, which Debian packages, slides across the frame.
TEST(Tracking, TheDefaultTrackerFollowsAPortrait) {
  const Image portrait = read_image("/usr/share/matplotlib/mpl-data/sample_data/grace_hopper.jpg");
  const auto tracker = make_cascade_tracker();
  for (int left = 40; left < 340; left += 6) {
    Image frame({640, 360}, {110, 115, 120});
    for (int y = 0; y < portrait.height() / 2; ++y) {
      for (int x = 0; x < portrait.width() / 2; ++x)
        frame.at(left + x, 30 + y) = portrait.at(2 * x, 2 * y);
    }
    const std::optional<Face> face = tracker->track(frame);
    ASSERT_TRUE(face) << left;
    // The nose is at about (265, 225) in the portrait.
    ASSERT_LT(glm::distance(face->centre, {left + 132, 30 + 112}), 15) << left;
  }
  EXPECT_FALSE(make_cascade_tracker()->track(Image({640, 360}, {110, 115, 120})));
}

TEST(Tracking, BothReportNoneInFootageWithout) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const auto make : {&make_cascade_tracker, &make_colour_tracker})
    EXPECT_EQ(found_in(track_of("markers/aruco_handheld/video.avi", *make())), 0);
  EXPECT_EQ(found_in(track_of("video/static_table.mp4", *make_cascade_tracker())), 0);
  // Later a hand comes in, which colour cannot tell from a face.
  EXPECT_EQ(found_in(track_of("video/static_table.mp4", *make_colour_tracker(), 150)), 0);
}

TEST(Tracking, BothStayWithOneViewerAndNoticeWhenThatLeaves) {
  SKIP_WITHOUT_SHARED_DATA();
  Stage stage;
  for (const auto make : {&make_cascade_tracker, &make_colour_tracker}) {
    const auto tracker = make();
    for (int i = 0; i < 60; ++i) {
      stage.clear();
      stage.put_face({150, 180}, 0.6);
      if (i >= 5) stage.put_face({450, 180}, 1);
      const std::optional<Face> face = tracker->track(stage.frame);
      if (!face && i < 2) continue;
      ASSERT_NEAR(face.value_or(Face{}).centre.x, 150, 20) << i;
    }
    stage.clear();
    EXPECT_FALSE(tracker->track(stage.frame));
  }
}

TEST(Tracking, TheDefaultTrackerNeedsNoColour) {
  SKIP_WITHOUT_SHARED_DATA();
  Stage stage;
  stage.clear();
  stage.put_face({300, 180}, 0.8, true);
  EXPECT_NEAR(make_cascade_tracker()->track(stage.frame).value_or(Face{}).centre.x, 300, 15);
  const auto by_colour = make_colour_tracker();
  for (int i = 0; i < 5; ++i) EXPECT_FALSE(by_colour->track(stage.frame));
}

TEST(Tracking, FramesOfAnySizeAreSafe) {
  Random random(3);
  for (const auto make : {&make_cascade_tracker, &make_colour_tracker}) {
    const auto tracker = make();
    for (const glm::ivec2 size :
         {glm::ivec2(1, 1), {2, 16}, {9, 9}, {640, 1}, {31, 200}, {64, 48}}) {
      const auto level = static_cast<std::uint8_t>(random.whole(0, 255));
      EXPECT_FALSE(tracker->track(Image(size, {level, level, level})));
    }
  }
}

TEST(Smoothing, SteadiesNoiseAndLagsLittleInMotion) {
  Random random(2);
  FaceFilter filter;
  double squares = 0;
  for (int i = 0; i < 300; ++i)
    squares += std::pow(
        filter.smooth(Face{{i == 0 ? 0 : random.number(-1, 1), 0}, 100}, 1.0 / 30)->centre.x, 2);
  const double noise = std::numbers::inv_sqrt3;
  EXPECT_LT(std::sqrt(squares / 300), noise / 2);
  // At its cut-off for rest it would lag by 80 pixels.
  double lag = 0;
  for (int i = 0; i < 30; ++i)
    lag = 10 * i - filter.smooth(Face{{10 * i, 0}, 100}, 1.0 / 30)->centre.x;
  EXPECT_LT(lag, 5);
}

TEST(Head, GoesAgainstTheCamerasPictureNeverJumpsAndEasesBack) {
  HeadFollower follower;
  Head head;
  const auto run = [&](const std::optional<Face>& face, int frames, double max_step) {
    for (int i = 0; i < frames; ++i) {
      const Head next = follower.follow(face, {640, 360}, 1.0 / 30);
      EXPECT_LT(glm::distance(next.lean, head.lean), max_step);
      head = next;
    }
  };
  run(Face{{0, 200}, 100}, 90, 0.07);
  EXPECT_NEAR(head.lean.x, tan_of_half(60), 1e-3);
  EXPECT_NEAR(head.lean.y, 0, 1e-3);
  run(Face{{0, 168}, 50}, 120, 0.07);
  EXPECT_NEAR(head.lean.y, tan_of_half(60) / 10, 1e-3);
  EXPECT_NEAR(head.distance, 2, 0.01);
  const Head last = head;
  run(std::nullopt, 10, 1e-9);
  EXPECT_EQ(head, last);
  run(std::nullopt, 90, 0.07);
  EXPECT_EQ(head, Head{});
  follower.recentre();
  run(Face{{500, 20}, 70}, 30, 1e-9);
}

TEST(Video, GivesEveryFrameWhateverItsNameAndItsPixelsShape) {
  const Folder folder;
  const std::string path = folder.path("-http: a'b %d.mkv");
  Process encoder({"ffmpeg", "-f", "lavfi", "-i",
                   "color=0x4080c0:size=800x800:rate=10:duration=0.7,format=rgb24,setsar=2", "-c:v",
                   "ffv1", "file:" + path});
  ASSERT_EQ(encoder.wait(), 0) << encoder.err();
  VideoReader reader(path, {});
  int count = 0;
  for (Image frame; reader.read(frame); ++count) {
    ASSERT_EQ(frame.size(), glm::ivec2(640, 320));
    EXPECT_THAT(frame.at(9, 9), IsNear(Rgba8{0x40, 0x80, 0xC0}, 2));
  }
  EXPECT_EQ(count, 7);
}

}  // namespace
}  // namespace epipole::test
