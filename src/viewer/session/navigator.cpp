#include "viewer/session/navigator.h"

#include <glm/ext/matrix_transform.hpp>

#include "epipole/shapes.h"
#include "pipeline/steps/framed_points.h"

namespace epipole::viewer {
namespace {

// These lengths are metres in the room.
constexpr double model_diagonal = 0.6;
constexpr glm::dvec3 eyes_from_model(0, 0.15, 0.55);
constexpr double focal_distance = 0.6;
constexpr double nearest_distance = 0.03;
constexpr double speed = 1.2;  // The speed is in metres a second.

// Returns an upright transform at `position` that faces away from `back`.
glm::dmat4 stance(const glm::dvec3& position, const glm::dvec3& back) {
  return glm::rotate(glm::translate(glm::dmat4(1), position), std::atan2(back.x, back.z),
                     {0, 1, 0});
}

bool holds(const Hand& hand) { return hand.grabs && hand.pose.has_value(); }

// Returns the transform of what the grabbing hands hold. It moves, turns and grows with them.
glm::dmat4 handle_of(const Hands& hands) {
  if (!holds(hands[0]) || !holds(hands[1])) return matrix_of(*hands[holds(hands[0]) ? 0 : 1].pose);
  const glm::dvec3 span = hands[1].pose->position - hands[0].pose->position;
  return glm::scale(stance(hands[0].pose->position + span / 2.0, span),
                    glm::dvec3(std::max(glm::length(span), 0.05)));
}

}  // namespace

glm::dmat4 matrix_of(const Pose& pose) {
  return glm::translate(glm::dmat4(1), pose.position) * glm::mat4_cast(pose.orientation);
}

ViewLine line_of(const Eye& eye, double metre) {
  return view_of(eye, focal_distance * metre, nearest_distance * metre);
}

Pointer::Pointer() {
  Scene scene;
  const auto cone = scene.cache(shapes::pyramid(24, 0.015F, 0.07F));
  scene.clear();
  scene.draw(cone, glm::rotate(glm::dmat4(1), -pi / 2, {1, 0, 0}));
  draw_ = scene.finish().draws.front();
}

Draw Pointer::at(const Pose& hand, double metre) const {
  Draw draw = draw_;
  draw.world_from_mesh = glm::scale(matrix_of(hand), glm::dvec3(metre)) * draw.world_from_mesh;
  return draw;
}

Navigator::Navigator(const Frame& frame, bool true_scale, const Pose& head) {
  const Box bounds = FramedPoints(frame, false).bounds();
  const glm::dvec3 centre = frame.view_volume ? frame.view_volume->centre : bounds.centre();
  const double diagonal = glm::length(frame.view_volume ? frame.view_volume->size : bounds.size());
  first_metre_ = true_scale ? 1 : diagonal / model_diagonal;
  first_view_ = {centre + eyes_from_model * std::max(first_metre_, diagonal / model_diagonal),
                 centre};
  if (true_scale && frame.viewpoint) first_view_ = *frame.viewpoint;
  first_view_.view_angle = 90;
  reset(head);
}

void Navigator::reset(const Pose& head) {
  scene_from_room_ =
      glm::scale(stance(first_view_.position, first_view_.position - first_view_.target),
                 glm::dvec3(first_metre_)) *
      glm::inverse(stance(head.position, head.orientation * glm::dvec3(0, 0, 1)));
}

void Navigator::update(const Hands& hands, const Pose& head, double seconds) {
  const bool same_grip = holds(hands[0]) == holds(last_[0]) && holds(hands[1]) == holds(last_[1]);
  if (same_grip && (holds(hands[0]) || holds(hands[1]))) {
    const glm::dmat4 next = scene_from_room_ * handle_of(last_) * glm::inverse(handle_of(hands));
    if (std::abs(std::log10(glm::length(next[0]) / first_metre_)) < 6) scene_from_room_ = next;
  }
  last_ = hands;
  for (const Hand& hand : hands) {
    if (hand.resets) reset(head);
    // Sticks seldom rest at exactly 0.
    constexpr double dead_zone = 0.15;
    if (glm::length(hand.stick) < dead_zone) continue;
    scene_from_room_ = glm::translate(
        scene_from_room_,
        head.orientation * glm::dvec3(hand.stick.x, 0, -hand.stick.y) * (speed * seconds));
  }
}

Pose Navigator::in_scene(const Pose& pose) const {
  return {
      transform_point(scene_from_room_, pose.position),
      glm::normalize(glm::quat_cast(glm::dmat3(scene_from_room_) / metre()) * pose.orientation)};
}

}  // namespace epipole::viewer
