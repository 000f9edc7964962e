#include "ar/composite/placed_source.h"

#include <chrono>
#include <glm/ext/matrix_transform.hpp>

#include "base/fail.h"
#include "io/media_file.h"
#include "pipeline/steps/framed_points.h"
#include "render/cpu/slice_renderer.h"
#include "scene/compare.h"

namespace epipole::ar {
namespace {

// Lines are made a pixel wide for a model that is about this many pixels high.
constexpr int rows_of_model = 500;

// The footage takes the place of the environment map and of a capture's surroundings.
SceneOptions without_surroundings(SceneOptions scene) {
  scene.hdri.clear();
  if (scene.data.media.crop.empty() && std::ranges::any_of(scene.inputs, names_splats))
    scene.data.media.crop = {-0.15, 1.15, -0.15, 1.15, -0.15, 1.15};
  return scene;
}

}  // namespace

double heading_of(const vision::BoardPose& pose) {
  // For a camera that looks straight down, the bottom of the picture stands for its side.
  const glm::dvec3 side = glm::inverse(pose.turn) * glm::dvec3(0, 0.3, -1);
  return 5 * std::round(glm::degrees(std::atan2(side.x, -side.y)) / 5);
}

PlacedSource::PlacedSource(const CompositeJob& job, bool animates, const Warn& warn)
    : job_(job),
      baker_(make_slice_renderer()),
      retoucher_(job.retouching, warn),
      source_(without_surroundings(job.scene),
              {.loop = true, .animates = animates && !job.scene.time}, warn) {
  if (!source_.start(job.should_stop)) fail("stopped before the host's first frame came");
  if (!source_.up().note.empty()) report(job.on_assumption, "{}", source_.up().note);
  if (!job.occluders.stand_in.empty())
    stand_in_ = Solids().apply(load_frame({.inputs = {job.occluders.stand_in}, .up = "y"}, warn),
                               rows_of_model, false);
  if (const double length =
          stand_in_.draws.empty() ? 0 : glm::length(FramedPoints(stand_in_, false).bounds().size());
      length > 30)
    report(warn, "{} is {:.0f} m across; a stand-in must be in metres", job.occluders.stand_in,
           length);
}

void PlacedSource::settle(glm::dvec2 board, const vision::BoardPose& pose, const vision::Lens& lens,
                          SceneLighting lighting) {
  board_ = board;
  first_pose_ = pose;
  lens_ = lens;
  lighting_ = std::move(lighting);
  lights_ = std::make_shared<std::vector<Light>>(lighting_.lights);
}

double PlacedSource::fitting_scale(const glm::dvec3& size) const {
  const double whole =
      0.85 * std::sqrt(board_.x * board_.y) / std::max(std::hypot(size.x, size.z), 1.35 * size.y);
  for (int percent = 100; percent >= 40; percent -= 10) {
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

glm::dmat4 PlacedSource::placement_of(const Frame& frame) {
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
  const double turn = placement.turn.value_or(heading_of(first_pose_) + degrees_aside);
  if (!placement.true_scale && !placement.size)
    report(job_.on_assumption,
           "the model is {:.0f} mm long, to fit the board; --size or --true-scale says otherwise",
           1000 * length_);
  const glm::dmat4 placed =
      glm::translate(glm::dmat4(1), glm::transpose(board_from_world) * placement.position) *
      glm::dmat4(turn_about_y(turn) * scale);
  return glm::translate(placed, -glm::dvec3(bounds.centre().x, bounds.low.y, bounds.centre().z));
}

Frame PlacedSource::placed(Frame frame) const {
  for (Draw& draw : frame.draws) {
    draw.world_from_mesh = *world_from_model_ * draw.world_from_mesh;
    draw.lights = lights_;
  }
  return {.draws = std::move(frame.draws), .environment = lighting_.environment};
}

void PlacedSource::take(const Frame& next) {
  const Frame frame = retoucher_.apply(solids_.apply(next, rows_of_model, false));
  const bool begins = !world_from_model_;
  std::shared_ptr<const Frame> motion = begins ? nullptr : frame_.motion;
  // The pipeline bakes a scene coarsely only if it is known to move, which a host does not say.
  if (!begins && !motion && !frame_.draws.empty()) motion = std::make_shared<Frame>(frame_);
  frame_ = {};
  bounds_ = {};
  shadow_ = {};
  if (frame.draws.empty()) return;
  const auto start = std::chrono::steady_clock::now();
  if (begins) world_from_model_ = placement_of(next.motion ? *next.motion : frame);
  if (begins && next.motion) motion = std::make_shared<Frame>(placed(*next.motion));
  frame_ = placed(frame);
  triangles_ = frame.triangle_count();
  bounds_ = FramedPoints(frame_, false).bounds();
  shadow_ = bake_shadow(frame_, stand_in_, lighting_, {job_.shadows, motion != nullptr, job_.cache},
                        *baker_);
  if (job_.retouching.removes_lighting && !motion)
    frame_ = without_lighting(std::move(frame_), lighting_, *baker_);
  frame_.motion = motion;
  if (!begins) return;
  baking_seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  was_cached_ = shadow_.was_cached;
}

SourceFrame PlacedSource::frame_at(double seconds) {
  if (!lights_) return {nullptr, false};
  source_.seek(seconds);
  // A recording's first frame has not been shown yet, but an animation may be further on.
  const bool advances = given_ || source_.animation_seconds() > 0;
  if (advances && source_.advance(0) && source_.begins_scene()) world_from_model_.reset();
  const Frame& next = source_.frame();
  if (given_ && std::ranges::equal(next.draws, given_->draws, same_draw)) return {&frame_, false};
  given_ = next;
  const bool begins = !world_from_model_;
  take(next);
  return {&frame_, true, begins};
}

void PlacedSource::describe_to(CompositeReport& report) const {
  report.triangles = triangles_;
  report.baking_seconds = baking_seconds_;
  report.baking_was_cached = was_cached_;
}

}  // namespace epipole::ar
