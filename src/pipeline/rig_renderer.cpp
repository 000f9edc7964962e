#include "display/rig_check.h"
#include "epipole/renderer.h"
#include "pipeline/frame_pipeline.h"
#include "pipeline/steps/framed_points.h"

namespace epipole {
namespace {

// Returns a camera that stands at a line's first eye, and looks through the middle of its focal
// plane. If the scene lies elsewhere, it looks at that, so that a first glance away does not leave
// the scene lit from behind.
CameraOptions camera_at(const ViewLine& line, const Box& scene) {
  const FocalPlane& plane = line.focal_plane;
  const double slope = plane.perspective > 0 ? plane.perspective : tan_of_half(30);
  const glm::dvec3 to_eye = plane.axes * glm::dvec3(line.slopes[0], line.rise, 1);
  const glm::dvec3 eye = plane.centre + to_eye * (plane.half_height / slope);
  CameraOptions camera{.position = eye,
                       .target = plane.centre,
                       .up = plane.axes[1],
                       .view_angle = std::clamp(glm::degrees(2 * std::atan(slope)), 0.1, 170.0),
                       .orthographic = plane.perspective == 0,
                       .frames_outliers = true};
  if (scene.empty() || scene.contains(eye) || camera.orthographic) return camera;
  const glm::dvec3 from_scene = glm::normalize(eye - scene.centre());
  if (glm::dot(from_scene, glm::normalize(to_eye)) < std::cos(glm::radians(45.0))) {
    camera.target = scene.centre();
    if (std::abs(glm::dot(from_scene, plane.axes[1])) > 0.99) camera.up = plane.axes[2];
  }
  return camera;
}

// Returns a display with one view like the rig's, by which cues are chosen and lines get their
// thickness.
Display display_like(const Rig& rig) {
  return Display(DisplayDescription{.view_size = rig.view_size,
                                    .aspect = rig.lines[0].focal_plane.aspect,
                                    .picture_size = rig.view_size,
                                    .packing = TilePacking{{{0, 0}}}});
}

}  // namespace

RigRenderer::RigRenderer(const RenderOptions& options, Warn warn)
    : options_(options), pipeline_(Display(), options, std::move(warn)) {}

Work RigRenderer::draw(const Frame& frame, const Rig& rig, ViewSink& sink) {
  FramePipeline& steps = pipeline_.steps_for(frame);
  if (!is_fitted_) {
    validate(rig);
    const FramedPoints scene(frame, /*turning=*/false, /*holds_outliers=*/true);
    steps.configure(display_like(rig), options_.cues, camera_at(rig.lines[0], scene.bounds()), {});
  }
  const Work work = steps.render(frame, {.rig = &rig, .views = &sink}).work;
  is_fitted_ = steps.has_scene();
  return work;
}

Work RigRenderer::draw(const Frame& frame, const Rig& rig, std::span<const ViewMemory> views) {
  MemorySink sink(views);
  return draw(frame, rig, sink);
}

}  // namespace epipole
