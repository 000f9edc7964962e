#include "render/gpu/rasteriser.h"

#include <algorithm>

#include "base/fail.h"
#include "epipole/limits.h"
#include "scene/geometry/primitives.h"

namespace epipole::gpu {
namespace {

// Holds the state that drawing surfaces needs, and that nothing else expects.
class SurfaceState {
 public:
  SurfaceState() {
    for (const GLenum feature : features) glEnable(feature);
  }
  ~SurfaceState() {
    for (const GLenum feature : features) glDisable(feature);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);
  }
  SurfaceState(const SurfaceState&) = delete;
  SurfaceState& operator=(const SurfaceState&) = delete;

 private:
  static constexpr std::array<GLenum, 7> features{
      GL_DEPTH_TEST,     GL_SCISSOR_TEST,   GL_FRAMEBUFFER_SRGB, GL_CLIP_DISTANCE0,
      GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3};
};

// Each instance is one ball in one view, and a square around it.
void submit_balls(const Part& part, const Group& group, Program& program) {
  const Mesh& mesh = *part.draw->mesh;
  const auto count = static_cast<int>(mesh.positions.size());
  glDisable(GL_CULL_FACE);
  program.set("radius",
              radius_scale(part.focal_from_mesh) * (mesh.radii.empty() ? mesh.radius : 1));
  program.set("has_radii", !mesh.radii.empty());
  program.set("has_normals", !mesh.normals.empty());
  program.set(
      "near_plane",
      std::min((1 - group.focal_plane.near_fraction) / group.focal_plane.perspective, 1e38));
  for (int first = 0, views = 0; first < group.count; first += views) {
    views = std::min(group.count - first, std::numeric_limits<int>::max() / count);
    program.set("ball_views", glm::ivec2(first, views));
    for (GLuint location = 0; location < Uploads::attribute_count; ++location)
      glVertexAttribDivisor(location, views);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count * views);
  }
}

// A rasteriser moves corners by up to 1/512 of a sample. Near the horizon, that is a large step in
// depth.
Route route_of(const Part& part, const Group& group) {
  if (group.layout.rays.x > 0) return Route::double_frusta;
  constexpr double far_magnification = 0.05;
  const double farthest = part.bounds.transformed(part.focal_from_mesh).low.z;
  const bool is_far = farthest < 0 && group.focal_plane.magnification(farthest) < far_magnification;
  return is_far && !part.triangles.empty() ? Route::far_views : Route::views;
}

}  // namespace

void Rasteriser::submit(const Part& part, const Group& group, Program& program) {
  uploads_.bind(part.draw->mesh, part.bounds.centre(), part.sky_visibility);
  part.describe_to(program);
  if (part.triangles.empty()) return submit_balls(part, group, program);
  // Rows count from the top, which turns the winding round.
  glFrontFace(part.mirrored() ? GL_CCW : GL_CW);
  (part.two_sided ? glDisable : glEnable)(GL_CULL_FACE);

  const bool frusta = group.layout.rays.x > 0;
  const glm::ivec2 places = group.layout.sample_size / glm::max(group.layout.rays, 1);
  for (int half = 0; half < (frusta ? 2 : 1); ++half) {
    program.set("half_space", half == 0 ? -1.0 : 1.0);
    for (const staging::Range range : part.triangles) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset so.
      const auto* offset = reinterpret_cast<const void*>(range.first * 3 * sizeof(std::uint32_t));
      glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(3 * (range.end - range.first)),
                              GL_UNSIGNED_INT, offset, frusta ? places.x * places.y : group.count);
    }
  }
}

void Rasteriser::draw_parts(const Group& group, int task, const Texture2d* behind) {
  std::pair<const staging::StagedSurface*, Route> in_use{};
  Program* program = nullptr;
  for (const Part& part : group.parts) {
    const staging::StagedSurface& surface = group.stage.surfaces[part.surface];
    if ((surface.pass == staging::Pass::see_through) != (task >= 0)) continue;
    const std::pair wanted(&surface, route_of(part, group));
    if (std::exchange(in_use, wanted) != wanted) {
      program = &surfaces_.use(group.stage, surface, wanted.second);
      group.describe_to(*program);
      program->set("task", task);
      if (behind != nullptr) program->set("behind", *behind);
    }
    submit(part, group, *program);
  }
}

// Draws the transparent parts by depth peeling from the back, so that every sample's layers are
// blended in their own order.
void Rasteriser::peel(const Group& group) {
  const Rect area{{0, 0}, group.layout.sample_size};
  const Texture2d* behind = &depths_;
  for (std::size_t layer = 0;; ++layer) {
    Texture2d& found = layer_depths_[layer % 2];
    found.reserve(area.size());
    framebuffer_.target(area, 0, 0, found.id());
    glClearDepth(1);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDepthFunc(GL_LESS);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, any_layer_.id());
    draw_parts(group, 0, behind);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    GLint any = 0;
    glGetQueryObjectiv(any_layer_.id(), GL_QUERY_RESULT, &any);
    if (any == 0) break;
    check_limit(layer + 1, limits::gpu_layers, "see-through layers on the GPU");

    framebuffer_.target(area, colours().id(), 0, found.id());
    glDepthFunc(GL_EQUAL);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_SRC1_COLOR, GL_ONE, GL_SRC1_ALPHA);
    draw_parts(group, 1, behind);
    glDisable(GL_BLEND);
    // With two sources named, Mesa refuses two targets even while blending is off.
    glBlendFunc(GL_ONE, GL_ZERO);
    behind = &found;
  }
  framebuffer_.target(area, 0, 0, depths_.id());
  glDepthFunc(GL_GEQUAL);
  draw_parts(group, 2, layer_depths_.data());
}

void Rasteriser::begin(const Group& group, const Slicer* slicer) {
  const Style& style = *group.stage.style;
  const glm::ivec2 size = group.layout.sample_size;
  is_linear_ = style.linear;
  (is_linear_ ? radiances_ : colours_).reserve(size);
  depths_.reserve(size);
  framebuffer_.target({{0, 0}, size}, colours().id(), 0, depths_.id());
  glEnable(GL_FRAMEBUFFER_SRGB);
  glEnable(GL_SCISSOR_TEST);
  glClearColor(style.background.r, style.background.g, style.background.b, style.background.a);
  glClearDepth(0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  if (style.backdrop.empty() && slicer == nullptr) return;
  std::optional<Program>& painter = backdrop_painters_[slicer == nullptr ? 0 : 1];
  if (!painter) {
    painter = Program({"full_screen.vert"}, {"focal_plane.glsl", "backdrop.glsl", "backdrop.frag"},
                      slicer == nullptr ? "#define SLICED 0\n" : "#define SLICED 1\n");
  }
  painter->use();
  group.describe_to(*painter);
  painter->set("rays", group.layout.rays);
  backdrop_.describe_to(*painter);
  if (slicer != nullptr) {
    painter->set("sliced_colours", slicer->colours());
    painter->set("sliced_depths", slicer->depths());
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
  }
  framebuffer_.pass();
}

void Rasteriser::draw(const Group& group) {
  framebuffer_.target({{0, 0}, group.layout.sample_size}, colours().id(), 0, depths_.id());
  const SurfaceState state;
  glDepthFunc(GL_GEQUAL);
  draw_parts(group, -1);
  if (std::ranges::any_of(group.parts, [&](const Part& part) {
        return group.stage.surfaces[part.surface].pass == staging::Pass::see_through;
      }))
    peel(group);
}

}  // namespace epipole::gpu
