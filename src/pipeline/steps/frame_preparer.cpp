#include "pipeline/steps/frame_preparer.h"

#include <cassert>

namespace epipole {
namespace {

// Returns the depths of the part of the box that lies well in front of the eyes.
DepthRange range_within(const Box& bounds, const FocalPlane& focal_plane) {
  const Box box = bounds.transformed(focal_plane.focal_from_world());
  const double limit = 0.8 / focal_plane.perspective;
  return {std::min(box.high.z, limit), std::min(box.low.z, limit)};
}

}  // namespace

FramePreparer::FramePreparer(RenderOptions options, std::shared_ptr<Renderer> baker)
    : options_(std::move(options)), baker_(std::move(baker)), backdrops_(options_.backdrop) {}

Frame FramePreparer::drawable(const Frame& frame, int rows) {
  // A photo's layers never lie in one another, and a clip would be searched for each frame.
  // The double frustum has no way to draw balls.
  return solids_.apply(frame.photo_aspect > 0 ? frame : coplanar_faces_.apply(frame), rows,
                       /*with_points=*/options_.double_frustum);
}

void FramePreparer::begin_scene(const Frame& frame, const FittedCamera& camera) {
  applier_.emplace(
      frame, *baker_,
      CueApplier::Options{.accelerations = options_.accelerations,
                          .outliers = camera.outliers(),
                          .stand_in = [this](const auto& mesh) { return solids_.sparse(mesh); },
                          .is_for_gpu = options_.renderer == RendererKind::gpu});
}

glm::vec4 FramePreparer::background() const {
  return options_.background.a > 0 ? glm::vec4(glm::vec3(options_.background), 1) : glm::vec4(0);
}

Style FramePreparer::style_for(const Frame& frame, const FittedCamera& camera,
                               const FocalPlane& focal_plane, double turn) {
  Style style{.samples = options_.anti_aliasing,
              .background = background(),
              .exposure = options_.exposure,
              .tone_mapping = options_.tone_mapping,
              .range = camera.range(),
              .culling = options_.accelerations.culling,
              .sharing = options_.accelerations.sharing};
  lights_.apply(options_.lighting, frame, camera.bounds(), focal_plane, turn, style);
  if (key_radius_ && !frame.draws.empty()) {
    style.lights_stand_for_environment = true;
    style.key = frame.draws.front().lights->front();
    style.key_radius = *key_radius_;
  }
  return style;
}

Frame FramePreparer::with_floors(const Frame& frame, const cues::Plan& plan) {
  return applier_->with_floors(frame, plan, background());
}

PreparedFrame FramePreparer::prepare(Frame frame, const cues::Plan& plan,
                                     const FittedCamera& camera, const Viewing& viewing,
                                     Detail detail) {
  assert(frame.draws.empty() || applier_);
  Style style = style_for(frame, camera, viewing.focal_plane, viewing.turn);
  backdrops_.apply(viewing.rig, viewing.is_tracked, style);
  style.backdrop.fades_at_frame = !viewing.is_tracked;
  if (!frame.draws.empty())
    frame = applier_->apply(std::move(frame), plan, viewing.focal_plane, style);
  const FocalPlane& seen = viewing.rig.lines[0].focal_plane;
  if (detail != Detail::full) {
    // Coarse views share the levels of the display's own, as each level takes long to make.
    levels_.apply(seen, viewing.is_tracked ? viewing.rig.view_size : camera.display().view_size(),
                  detail == Detail::reduced, frame, style);
  }
  if (viewing.is_tracked) style.range = range_within(camera.bounds(), seen);
  const DepthRange range = viewing.is_tracked ? style.range : camera.whole_range();
  return {std::move(frame), std::move(style), effects_of(plan), range};
}

void FramePreparer::add_overlay(const std::vector<Draw>& overlay, int rows,
                                PreparedFrame& prepared) {
  if (overlay.empty()) return;
  for (Draw& draw : overlay_solids_.apply({overlay}, rows, options_.double_frustum).draws)
    prepared.frame.draws.push_back(std::move(draw));
  prepared.style.draws.resize(prepared.frame.draws.size());
}

}  // namespace epipole
