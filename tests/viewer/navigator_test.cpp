#include "viewer/session/navigator.h"

#include "base/geometry.h"
#include "epipole/shapes.h"
#include "support/support.h"

namespace epipole::test {
namespace {

using namespace viewer;

Pose any_pose(Random& random) {
  return {random.point(1), glm::angleAxis(random.number(0, 6), glm::normalize(random.point(1)))};
}

// The oracle is the projection matrix of the OpenXR examples, applied to the inverse of the pose.
TEST(Eyes, SeeAPointWhereTheRuntimesProjectionPutsIt) {
  Random random(3);
  for (int round = 0; round < 200; ++round) {
    const Eye eye{any_pose(random), random.number(-60, 5), random.number(20, 60),
                  random.number(-60, -20), random.number(10, 55)};
    const glm::dvec3 local(random.number(-1, 1), random.number(-1, 1), random.number(-5, -0.2));
    const glm::dvec4 t = glm::tan(glm::radians(glm::dvec4(eye.left, eye.right, eye.down, eye.up)));
    const glm::dvec2 expected = glm::dvec2((2 * local.x + (t.y + t.x) * local.z) / (t.y - t.x),
                                           (2 * local.y + (t.w + t.z) * local.z) / (t.w - t.z)) /
                                -local.z;
    const ViewLine line = line_of(eye, random.number(0.1, 10));
    const FocalPlane& focal_plane = line.focal_plane;
    const glm::dvec3 point =
        transform_point(focal_plane.focal_from_world() * matrix_of(eye.pose), local);
    const glm::dvec2 seen = glm::dvec2(point) * focal_plane.magnification(point.z) +
                            glm::dvec2(line.slopes[0], line.rise) * focal_plane.parallax(point.z);
    ASSERT_LT(glm::distance(seen / glm::dvec2(focal_plane.aspect, 1), expected), 1e-4);
  }
}

class Navigation : public testing::Test {
 protected:
  [[nodiscard]] glm::dvec3 in_room(const glm::dvec3& point) const {
    return transform_point(glm::inverse(navigator.scene_from_room()), point);
  }

  glm::dvec3 centre{100, 20, -30};
  Frame frame = frame_of({{shapes::cube(40), {}, moved(centre)}});
  // It faces -x, and is tilted.
  Pose head{{1, 1.6, 2}, glm::quat_cast(rotated(90, {0, 1, 0}) * rotated(20, {1, 0, 0}))};
  Navigator navigator{frame, false, head};
};

TEST_F(Navigation, AModelBeginsUprightAndWithinReach) {
  EXPECT_LT(glm::distance(in_room(centre), {0.45, 1.45, 2}), 1e-9);
  EXPECT_NEAR(glm::distance(in_room(centre - 20.0), in_room(centre + 20.0)), 0.6, 1e-9);
  EXPECT_NEAR(glm::normalize(in_room(centre + glm::dvec3(0, 1, 0)) - in_room(centre)).y, 1, 1e-9);
}

TEST_F(Navigation, AtTrueScaleTheWearerStandsAtTheViewpoint) {
  frame.viewpoint = {{5, 6, 7}, {5, 6, 20}};
  navigator = Navigator(frame, true, head);
  EXPECT_LT(glm::distance(in_room({5, 6, 9}), {-1, 1.6, 2}), 1e-9);
}

TEST_F(Navigation, WhatAHandGrabsStaysInIt) {
  Random random(5);
  Hands hands{Hand{any_pose(random)}, Hand{any_pose(random), true}};
  navigator.update(hands, head, 0.01);
  const Pose held = navigator.in_scene(*hands[1].pose);
  for (int i = 0; i < 20; ++i) {
    for (Hand& hand : hands) hand.pose = any_pose(random);
    navigator.update(hands, head, 0.01);
    ASSERT_LT(glm::distance(navigator.in_scene(*hands[1].pose).position, held.position), 1e-6);
    ASSERT_NEAR(
        std::abs(glm::dot(navigator.in_scene(*hands[1].pose).orientation, held.orientation)), 1,
        1e-9);
  }
  const glm::dvec3 left_at = in_room(centre);
  hands[1] = {any_pose(random)};
  navigator.update(hands, head, 0.01);
  EXPECT_EQ(in_room(centre), left_at);
}

TEST_F(Navigation, TwoHandsScaleAStickMovesAndAButtonResets) {
  const double metre = navigator.metre();
  const glm::dvec3 start = in_room(centre);
  for (const double reach : {0.1, 0.3})
    navigator.update({Hand{Pose{start - reach}, true}, Hand{Pose{start + reach}, true}}, head,
                     0.01);
  EXPECT_NEAR(metre / navigator.metre(), 3, 1e-9);
  EXPECT_LT(glm::distance(in_room(centre), start), 1e-9);

  navigator.update({Hand{.stick = {0, 1}}}, head, 0.1);
  EXPECT_LT(glm::distance(in_room(centre), start + head.orientation * glm::dvec3(0, 0, 0.12)),
            1e-9);
  navigator.update({Hand{.resets = true}}, head, 0.1);
  EXPECT_LT(glm::distance(in_room(centre), start), 1e-9);
}

}  // namespace
}  // namespace epipole::test
