// The real program, on Monado's simulated headset.

#include <fmt/format.h>

#include <csignal>

#include "base/json.h"
#include "epipole/image_file.h"
#include "pipeline/frame_pipeline.h"
#include "support/compare.h"
#include "support/drills.h"
#include "support/support.h"
#include "viewer/session/navigator.h"

namespace epipole::test {
namespace {

const std::string program = built_program("epipole");
constexpr const char* with_headset = EPIPOLE_SOURCE_DIR "/scripts/with-headset";

// The first time, this installs it.
bool has_monado() {
  return run_shell(fmt::format("'{}' '{}' --version", with_headset, program)) != 77;
}

Pose pose_of(const Json& pose) {
  const std::array<double, 3> at = pose["position"];
  const std::array<double, 4> turn = pose["orientation"];
  return {{at[0], at[1], at[2]}, {turn[3], turn[0], turn[1], turn[2]}};
}

Eye eye_of(const Json& eye) {
  const std::array<double, 4> angles = eye["angles"];
  return {pose_of(eye), angles[0], angles[1], angles[2], angles[3]};
}

TEST(Headset, EachEyeEqualsTheCpusPictureFromItsPoseWhileAHogelDisplayRunsToo) {
  if (!has_monado()) GTEST_SKIP() << "the simulated headset needs root";
  Peer host("host", "tcp://127.0.0.1:0");
  const Folder folder;
  Process hogels(
      {program, "render", host.address(), "--display", "hogel", "--size", "4x4", "--grid", "40x40",
       "--cues", "none", "--threads", "1", "--frames", "all", "--json"},
      folder.path());
  Process headset({with_headset, program, "view", host.address(), "--display", "headset",
                   "--renderer", "gpu", "--size", "224x252", "--cues", "none", "--no-lod",
                   "--frames", "100", "--json", "-o", "%d.png"},
                  folder.path());
  ASSERT_EQ(headset.wait(), 0) << headset.err();
  hogels.signal(SIGINT);
  ASSERT_EQ(hogels.wait(), 0) << hogels.err();
  const Json report = Json::parse(headset.out());
  const Json& frames = report["frames"];
  ASSERT_EQ(frames.size(), 100);
  EXPECT_EQ(report["renderer"], "gpu");
  EXPECT_NE(frames[0]["eyes"], frames[99]["eyes"]);
  const Json other = Json::parse(hogels.out());
  EXPECT_GT(std::ranges::count_if(other["frames"],
                                  [&](const Json& frame) {
                                    return frame["number"] > frames[0]["number"] &&
                                           frame["number"] < frames[99]["number"];
                                  }),
            3);

  Swarm swarm({});
  FramePipeline cpu(Display("headset", {{"size", "224x252"}}), {.cues = {"none"}}, {});
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const Json& frame = frames[i];
    Rig rig{{224, 252}};
    FrameRequest request{.rig = &rig};
    for (const Json& eye : frame["eyes"])
      rig.lines.push_back(viewer::line_of(eye_of(eye), frame["metre"]));
    for (const Json& hand : frame["hands"])
      request.overlay.push_back(viewer::Pointer().at(pose_of(hand), frame["metre"]));
    Frame scene = swarm.frame(frame["number"]);
    // Only its heading counts, for the light.
    scene.viewpoint = {{0, 0, 9}};
    const Image& expected = cpu.render(scene, request).packed->pictures().front();
    const Image shown = read_image(folder.path(fmt::format("{}.png", i)));
    ASSERT_GE(reference::psnr(expected, shown), 38) << i;
    ASSERT_LT(reference::psnr(Image(shown.size(), shown.at(0, 0)), shown), 30)
        << "it is nearly empty";
    ASSERT_NEAR(glm::distance(eye_of(frame["eyes"][0]).pose.position,
                              eye_of(frame["eyes"][1]).pose.position) /
                    frame["metre"].get<double>(),
                0.063, 0.001);
    ASSERT_EQ(frame["hands"].size(), 2);
  }
}

TEST(Headset, ALostRuntimeEndsTheProgramWithItsCause) {
  if (!has_monado()) GTEST_SKIP() << "the simulated headset needs root";
  const Folder folder;
  Process headset({with_headset, program, "view", "demo:shapes", "--display", "headset", "--size",
                   "64x64", "--cues", "none", "-o", "eyes.png"},
                  folder.path());
  const int runtime = std::stoi(headset.word_after("the runtime is process "));
  wait_until("a frame", [&] { return !folder.read("eyes.png").empty(); });
  kill(runtime, SIGKILL);
  EXPECT_EQ(headset.wait(), 1);
  EXPECT_THAT(headset.err(), HasSubstr("epipole: the connection to the headset was lost\n"));
}

TEST(Headset, SurvivesARuntimeThatLeavesAnOpenGlError) {
  if (!has_monado()) GTEST_SKIP() << "the simulated headset needs root";
  const Folder folder;
  Process headset({"env", "LD_PRELOAD=/program/libepipole-leaky-runtime.so", with_headset, program,
                   "view", "demo:shapes", "--display", "headset", "--size", "64x64", "--cues",
                   "none", "--renderer", "gpu", "--frames", "3", "--json"},
                  folder.path());
  ASSERT_EQ(headset.wait(), 0) << headset.err();
  EXPECT_THAT(headset.err(), HasSubstr("left an OpenGL error"));
  EXPECT_EQ(Json::parse(headset.out())["frames"].size(), 3);
}

TEST(Headset, WithoutARuntimeOneLineSaysWhatToStart) {
  Process view(
      {"env", "XR_RUNTIME_JSON=/dev/null", program, "view", "demo:shapes", "--display", "headset"});
  EXPECT_EQ(view.wait(), 1);
  EXPECT_THAT(view.err(),
              testing::MatchesRegex("epipole: [^\n]*start SteamVR or monado-service[^\n]*\n"));
}

TEST(Headset, WhatItCannotShowIsRefused) {
  for (const std::string option :
       {"--region 8x8+0+0", "--separate-views", "--fullscreen", "--face camera"})
    EXPECT_EQ(run_program(Folder(), "view demo:shapes --display headset " + option).status, 2)
        << option;
}

}  // namespace
}  // namespace epipole::test
