#include "epipole/recording.h"

#include "support/support.h"
#include "support/swarm.h"

namespace epipole::test {
namespace {

// Returns the file's length after each frame.
std::vector<std::size_t> record(const Folder& folder, int frames) {
  Recorder recorder(folder.path("a.eprec"));
  std::vector<std::size_t> lengths;
  for (int step = 0; step < frames; ++step) {
    if (step == 2) recorder.reframe();
    recorder.add(rich_frame(step), step * 0.25);
    lengths.push_back(folder.read("a.eprec").size());
  }
  return lengths;
}

void expect_frames_of_record(Recording& recording, bool is_as_released = false) {
  ASSERT_EQ(recording.frame_count(), 4);
  for (const int step : {3, 0, 2, 1}) {
    const StreamFrame read = recording.read(step);
    EXPECT_TRUE(same_content(read.frame, rich_frame(step, is_as_released)));
    EXPECT_EQ(read.stamp.time, step * 0.25);
    EXPECT_EQ(read.stamp.key_frame, step < 2 ? 1 : 3);
  }
}

TEST(Recording, PlaysBackExactlyInAnyOrder) {
  const Folder folder;
  const std::vector<std::size_t> lengths = record(folder, 4);
  Recording recording(folder.path("a.eprec"), [](const std::string& text) { FAIL() << text; });
  expect_frames_of_record(recording);
  EXPECT_LT(lengths[3] - lengths[2], lengths[0] / 3) << "resources are saved once";
}

TEST(Recording, AFileOfVersionOneOpens) {
  Recording recording(EPIPOLE_SOURCE_DIR "/tests/net/version-1.eprec");
  expect_frames_of_record(recording, true);
}

TEST(Recording, CutAnywhereItPlaysUpToItsLastWholeFrame) {
  Folder folder;
  const std::vector<std::size_t> lengths = record(folder, 3);
  const std::string bytes = folder.read("a.eprec");
  for (std::size_t length = 0; length < bytes.size(); length += length < lengths[0] - 40 ? 37 : 1) {
    const std::string path = folder.write("cut.eprec", bytes.substr(0, length));
    const auto whole = std::ranges::upper_bound(lengths, length) - lengths.begin();
    if (whole == 0) {
      ASSERT_THROW(Recording{path}, Error) << length;
      continue;
    }
    std::string warning;
    Recording recording(path, [&](const std::string& text) { warning = text; });
    ASSERT_EQ(recording.frame_count(), whole) << length;
    ASSERT_THAT(warning, HasSubstr("cut short"));
    ASSERT_TRUE(same_content(recording.read(whole - 1).frame, rich_frame(whole - 1)));
  }
}

TEST(Recording, DamageNeverGivesAWrongFrame) {
  Folder folder;
  record(folder, 2);
  const std::string bytes = folder.read("a.eprec");
  Random random(9);
  for (int round = 0; round < 300; ++round) {
    std::string damaged = bytes;
    damaged[random.whole(0, static_cast<int>(bytes.size()) - 33)] ^= 1 << random.whole(0, 7);
    bool told = false;
    const std::string error = error_of([&] {
      Recording recording(folder.write("b.eprec", damaged), [&](const auto&) { told = true; });
      for (int i = 0; std::cmp_less(i, recording.frame_count()); ++i) {
        const StreamFrame read = recording.read(i);
        EXPECT_TRUE(same_content(read.frame, rich_frame(static_cast<int>(read.stamp.number) - 1)));
      }
    });
    EXPECT_TRUE(told || error != "no error") << round;
  }
}

TEST(Recording, AFrameThatIsMarkedAsAResourceIsNoticed) {
  Folder folder;
  record(folder, 3);
  std::string bytes = folder.read("a.eprec");
  // The identifier follows a record's header and a buffer's first offset.
  ASSERT_EQ(std::exchange(bytes[bytes.rfind("EPIP") - 36], 1), 2);
  std::string warning;
  const Recording recording(folder.write("a.eprec", bytes),
                            [&](const auto& text) { warning = text; });
  EXPECT_THAT(warning, HasSubstr("damaged"));
}

TEST(Recording, AnOldFileStaysUntilThereIsAFrame) {
  Folder folder;
  { const Recorder recorder(folder.write("a.eprec", "old")); }
  EXPECT_EQ(folder.read("a.eprec"), "old");
  EXPECT_THAT(folder.names(), testing::ElementsAre("a.eprec"));
}

}  // namespace
}  // namespace epipole::test
