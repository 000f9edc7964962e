#include "support/drills.h"

#include "support/support.h"

namespace epipole::test {
namespace {

// run_drill() throws unless the display comes back. How soon it does is the benchmark's matter.
DrillResult survive(Fault fault) {
  const DrillResult result = run_drill(fault);
  EXPECT_GT(result.frames, 5);
  EXPECT_EQ(result.torn_frames, 0);
  // The host makes 2 MB of new meshes a second, so keeping them for a display would show.
  // A sanitizer's own records grow with every allocation, and would hide that.
  if constexpr (EPIPOLE_IS_SANITIZED == 0) {
    EXPECT_LT(result.resident_bytes[1] - result.resident_bytes[0], 8e6);
  }
  return result;
}

TEST(Drills, ADisplayJoinsLate) { survive(Fault::late_join); }

TEST(Drills, TheHostIsKilledAndRestarted) {
  EXPECT_EQ(survive(Fault::host_restart).frames_in_fault, 0);
}

TEST(Drills, ADisplayIsStoppedForTenSeconds) {
  EXPECT_EQ(survive(Fault::stopped_display).frames_in_fault, 0);
}

TEST(Drills, TheNetworkIsPartitioned) {
  if (!can_make_networks()) GTEST_SKIP() << "only root can make network namespaces";
  const DrillResult result = survive(Fault::partition);
  EXPECT_EQ(result.frames_in_fault, 0);
  EXPECT_GT(result.dropped_packets, 0);
}

TEST(Drills, OnePacketInTwentyIsLost) {
  if (!can_make_networks()) GTEST_SKIP() << "only root can make network namespaces";
  const DrillResult result = survive(Fault::packet_loss);
  EXPECT_GT(result.frames_in_fault, 0);
  EXPECT_GT(result.dropped_packets, 10);
}

}  // namespace
}  // namespace epipole::test
