#include "ar/composite/model_setup.h"

#include <chrono>
#include <glm/ext/matrix_transform.hpp>

#include "base/fail.h"
#include "pipeline/steps/framed_points.h"
#include "scene/compare.h"

namespace epipole::ar {
namespace {

SceneOptions without_map(SceneOptions scene) {
  scene.hdri.clear();
  return scene;
}

}  // namespace

ModelSetup::ModelSetup(const CompositeJob& job, Renderer& renderer, const Warn& warn)
    : job_(job),
      renderer_(renderer),
      retoucher_(job.retouching, warn),
      map_(job.scene.hdri.empty() ? HdrImage() : read_map(job.scene.hdri, warn)),
      source_(without_map(job.scene), {.loop = true}, warn) {
  if (!source_.start(job.should_stop)) fail("stopped before the host's first frame came");
  if (!source_.up().note.empty()) report(job.on_assumption, "{}", source_.up().note);
}

void ModelSetup::settle(glm::dvec2 board, const vision::BoardPose& pose, const vision::Lens& lens,
                        glm::vec3 ground_albedo) {
  board_ = board;
  first_pose_ = pose;
  lens_ = lens;
  // For a camera that looks straight down, the bottom of the picture stands for its side.
  const glm::dvec3 side = glm::inverse(pose.turn) * glm::dvec3(0, 0.3, -1);
  heading_ = 5 * std::round(glm::degrees(std::atan2(side.x, -side.y)) / 5);
  Lamp lamp = job_.lamp.value_or(Lamp{});
  if (map_.empty() && !job_.lamp) {
    report(job_.on_assumption,
           "a room with a soft lamp above and to the left; --hdri gives a map, and "
           "--light-azimuth, --light-elevation and --light-softness move the lamp");
  }
  lamp.azimuth += heading_;
  scene_lighting_ = within(map_.empty() ? "the lamp" : job_.scene.hdri, [&] {
    return scene_lighting_of(
        map_.empty() ? room_with(lamp) : turned(map_, job_.scene.hdri_rotation), ground_albedo,
        job_.lights, job_.reflections);
  });
}

double ModelSetup::fitting_scale(const glm::dvec3& size) const {
  const double whole =
      0.85 * std::sqrt(board_.x * board_.y) / std::max(std::hypot(size.x, size.z), 1.35 * size.y);
  for (int percent = 100; percent >= 60; percent -= 10) {
    const double scale = whole * percent / 100;
    const glm::dvec3 top =
        first_pose_.seen(job_.placement.position + glm::dvec3(0, 0, size.y * scale));
    const glm::dvec2 pixel = lens_.centre + lens_.focal * glm::dvec2(top) / top.z;
    const glm::dvec2 margin = lens_.focal * (0.35 * scale * std::min(size.x, size.z) / top.z);
    if (top.z > 0 && pixel == glm::min(glm::max(pixel, margin), glm::dvec2(lens_.size) - margin))
      return scale;
  }
  return whole;
}

glm::dmat4 ModelSetup::placement_of(const Frame& frame) {
  const Placement& placement = job_.placement;
  const FramedPoints subject(frame, false);
  warn_of_outliers(frame, subject, job_.on_assumption);
  const Box& bounds = subject.bounds();
  const glm::dvec3 size = bounds.size();
  const double longest = std::max({size.x, size.y, size.z});

  const double scale = placement.true_scale ? 1
                       : placement.size     ? *placement.size / longest
                                            : fitting_scale(size);
  length_ = scale * longest;
  if (!std::isfinite(length_) || length_ <= 0)
    fail("the scene is too large or too small to measure");
  // By default the model is turned this far from facing the camera.
  constexpr int degrees_aside = 25;
  const double turn = placement.turn.value_or(heading_ + degrees_aside);
  if (!placement.true_scale && !placement.size)
    report(job_.on_assumption,
           "the model is {:.0f} mm long, to fit the board; --size or --true-scale says otherwise",
           1000 * length_);
  const glm::dmat4 placed =
      glm::translate(glm::dmat4(1), glm::transpose(board_from_world) * placement.position) *
      glm::dmat4(turn_about_y(turn) * scale);
  return glm::translate(placed, -glm::dvec3(bounds.centre().x, bounds.low.y, bounds.centre().z));
}

const BakedModel* ModelSetup::advance() {
  if (shown_ && source_.advance(0) && source_.begins_scene()) world_from_model_.reset();
  const Frame& next = source_.frame();
  if (shown_ && std::ranges::equal(next.draws, shown_->draws, same_draw))
    return baked_model_ ? &*baked_model_ : nullptr;
  shown_ = next;
  baked_model_.reset();
  Frame frame = retoucher_.apply(solids_.apply(next, 500, true));
  if (frame.draws.empty()) return nullptr;

  const auto start = std::chrono::steady_clock::now();
  const bool moves = world_from_model_.has_value();
  if (!moves) world_from_model_ = placement_of(frame);
  for (Draw& draw : frame.draws) draw.world_from_mesh = *world_from_model_ * draw.world_from_mesh;
  triangles_ = frame.triangle_count();
  baked_model_ =
      bake_model(std::move(frame), scene_lighting_,
                 {job_.shadows, job_.retouching.removes_lighting, moves, job_.cache}, renderer_);
  if (!moves)
    baking_seconds_ =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return &*baked_model_;
}

}  // namespace epipole::ar
