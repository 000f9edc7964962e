#include "render/gpu/view_drawer.h"

#include <glm/ext/matrix_transform.hpp>

#include "base/fail.h"
#include "epipole/limits.h"
#include "render/cpu/staging.h"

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

// A submission costs more than some hundreds of triangles that are out of sight.
void bridge_gaps(std::vector<cpu::Range>& ranges) {
  std::size_t last = 0;
  for (const cpu::Range range : ranges) {
    if (range.first > ranges[last].end + 512) ranges[++last] = range;
    ranges[last].end = range.end;
  }
  ranges.resize(last + 1);
}

}  // namespace

glm::vec2 ViewDrawer::depth_range_of(const Frame& frame, const Window& window) {
  const glm::dmat4 matrix = window.window_from_world();
  Box box;
  for (const Draw& draw : frame.draws)
    box.add(cache_.bounds(draw.mesh).transformed(matrix * draw.world_from_mesh));
  const double plane =
      window.perspective > 0 ? (1 - window.near_fraction) / window.perspective : infinity;
  if (box.empty() || box.low.z >= plane) return {0, 1};
  const double far = -window.parallax(box.low.z);
  const double near = -window.parallax(std::min(box.high.z, plane));
  const double margin = 1e-3 * (near - far + 1) + 1e-5 * std::abs(far);
  const double cut = std::isinf(plane) ? infinity : -window.parallax(plane);
  return {far - margin, std::min(near + margin, cut) - far + margin};
}

void ViewDrawer::cull(const Frame& frame, const Style& style, const Group& group) {
  const auto surfaces = cpu::stage_surfaces(frame, group.window, style, cache_, stage_);
  surfaces_.upload_lights(stage_);
  std::vector<ViewLine> views;
  Stencil stencil;
  for (const Layout::Cell& cell : std::span(group.layout.cells).subspan(group.first, group.count)) {
    views.push_back({group.window, group.rig.lines[cell.line].rise, {cell.slope}});
    stencil.crops.push_back({cell.origin, cell.origin + group.layout.cell_size});
  }
  const Sight sight = sight_of(views, 0, group.rig.view_size, stencil);
  const glm::dmat4 window_from_world = group.window.window_from_world();
  parts_.clear();
  cpu::MeshPart part;
  for (std::size_t i = 0; i < frame.draws.size(); ++i) {
    const Draw& draw = frame.draws[i];
    cpu::find_part(draw.mesh, window_from_world * draw.world_from_mesh, group.window,
                   style.culling ? &sight : nullptr, cache_, part);
    if (part.triangles.empty()) continue;
    bridge_gaps(part.triangles);
    parts_.push_back({&draw, i, surfaces[i], part.triangles});
  }
  std::ranges::stable_sort(parts_, {}, &Part::surface);
}

void ViewDrawer::describe(const Group& group, Program& program) const {
  const Layout& layout = group.layout;
  const glm::vec2 view_size = group.rig.view_size;
  layout.describe_to(program);
  program.set("cells", cells_);
  program.set("first_cell", group.first);
  program.set("samples", stage_.style->samples);
  program.set("perspective", group.window.perspective);
  program.set("view_size", view_size);
  program.set("view_scale", view_size / glm::vec2(2 * group.window.aspect, -2));
  program.set("target_size", glm::vec2(layout.rays.x > 0 ? layout.sample_size : layout.size));
  if (layout.rays.x == 0) return;
  const std::vector<ViewLine>& lines = group.rig.lines;
  const glm::vec2 first(lines.front().slopes.front(), lines.front().rise);
  const glm::vec2 last(lines.back().slopes.back(), lines.back().rise);
  program.set("rays", layout.rays);
  program.set("ray_leans", glm::vec4(first, (last - first) / glm::vec2(layout.rays - 1)));
  program.set("first_hogel", glm::vec2(layout.cells[0].origin));
  program.set("depth_range", group.depth_range);
}

void ViewDrawer::submit(const Part& part, const Group& group, Program& program) {
  const Draw& draw = *part.draw;
  const Box& bounds = cache_.bounds(draw.mesh);
  const glm::dmat4 matrix = group.window.window_from_world() * draw.world_from_mesh;
  const bool mirrored = glm::determinant(glm::dmat3(matrix)) < 0;
  uploads_.bind(draw.mesh, bounds.centre(), stage_.style->of_draw(part.number).open_sky);
  program.set("window_from_mesh", glm::mat4(glm::translate(matrix, bounds.centre())));
  program.set("normal_from_mesh", glm::mat3(normal_matrix(matrix)));
  program.set("mirroring", mirrored ? -1.0 : 1.0);
  program.set("bumps_in_unit", bumps_across / glm::length(bounds.size()));
  // Rows count from the top, which turns the winding round.
  glFrontFace(mirrored ? GL_CCW : GL_CW);
  (draw.surface->material.two_sided || stage_.style->all_two_sided ? glDisable
                                                                   : glEnable)(GL_CULL_FACE);

  const bool frusta = group.layout.rays.x > 0;
  const glm::ivec2 places = group.layout.sample_size / glm::max(group.layout.rays, 1);
  for (int half = 0; half < (frusta ? 2 : 1); ++half) {
    program.set("half_space", half == 0 ? -1.0 : 1.0);
    for (const cpu::Range range : part.triangles) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset so.
      const auto* offset = reinterpret_cast<const void*>(range.first * 3 * sizeof(std::uint32_t));
      glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(3 * (range.end - range.first)),
                              GL_UNSIGNED_INT, offset, frusta ? places.x * places.y : group.count);
    }
  }
}

void ViewDrawer::draw_parts(const Group& group, int task, const Plane* behind) {
  const cpu::StagedSurface* in_use = nullptr;
  Program* program = nullptr;
  for (const Part& part : parts_) {
    const cpu::StagedSurface& surface = stage_.surfaces[part.surface];
    if ((surface.pass == cpu::Pass::see_through) != (task >= 0)) continue;
    if (std::exchange(in_use, &surface) != &surface) {
      program = &surfaces_.use(stage_, surface, group.layout.rays.x > 0);
      describe(group, *program);
      program->set("task", task);
      if (behind != nullptr) program->set("behind", *behind);
    }
    submit(part, group, *program);
    submissions_ += task < 0 ? part.triangles.size() : 0;
  }
}

// Depth peeling, from the back: every sample's layers are blended in their own order.
void ViewDrawer::peel(const Group& group) {
  const Rect area{{0, 0}, group.layout.sample_size};
  const Plane* behind = &sample_depths_;
  for (std::size_t layer = 0;; ++layer) {
    Plane& found = layer_depths_[layer % 2];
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

    framebuffer_.target(area, sample_colours_.id(), 0, found.id());
    glDepthFunc(GL_EQUAL);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_SRC1_COLOR, GL_ONE, GL_SRC1_ALPHA);
    draw_parts(group, 1, behind);
    glDisable(GL_BLEND);
    // With two sources named, Mesa refuses two targets even while blending is off.
    glBlendFunc(GL_ONE, GL_ZERO);
    behind = &found;
  }
  framebuffer_.target(area, 0, 0, sample_depths_.id());
  glDepthFunc(GL_GEQUAL);
  draw_parts(group, 2, layer_depths_.data());
}

void ViewDrawer::resolve(int samples, Sheet& sheet) {
  const Layout& layout = sheet.layout;
  sheet.colours.reserve(layout.size);
  sheet.depths.reserve(layout.size);
  framebuffer_.target({{0, 0}, layout.size}, sheet.colours.id(), sheet.depths.id());
  resolver_.use();
  layout.describe_to(resolver_);
  resolver_.set("sample_colours", sample_colours_);
  resolver_.set("sample_depths", sample_depths_);
  resolver_.set("cells", cells_);
  resolver_.set("samples", samples);
  resolver_.set("rays", layout.rays);
  framebuffer_.cover();
}

Effort ViewDrawer::draw(const Frame& frame, const Rig& rig, const Style& style, Sheet& sheet) {
  cache_.sweep();
  uploads_.sweep();
  const Layout& layout = sheet.layout;
  std::vector<Group> groups;
  std::vector<glm::vec4> records;
  for (const Layout::Cell& cell : layout.cells) {
    const ViewLine& line = rig.lines[cell.line];
    if (groups.empty() || groups.back().window != line.window) {
      groups.push_back({rig, layout, line.window, static_cast<int>(records.size() / 2), 0,
                        depth_range_of(frame, line.window)});
    }
    ++groups.back().count;
    records.emplace_back(cell.slope, line.rise, glm::vec2(cell.origin));
    records.emplace_back(groups.back().depth_range, line.window.perspective, 0);
  }
  // The last row of cells may have gaps, which are resolved too.
  records.resize(records.size() + std::size_t{2} * layout.columns, glm::vec4(0));
  cells_.set(std::move(records));
  sample_colours_.reserve(layout.sample_size);
  sample_depths_.reserve(layout.sample_size);

  Effort effort{.pixels = layout.cells.size() * layout.cell_size.x * layout.cell_size.y};
  submissions_ = 0;
  for (const Group& group : groups) {
    const SurfaceState state;
    framebuffer_.target({{0, 0}, layout.sample_size}, sample_colours_.id(), 0, sample_depths_.id());
    glClearColor(style.background.r, style.background.g, style.background.b, style.background.a);
    glClearDepth(0);
    if (group.first == 0) glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDepthFunc(GL_GEQUAL);
    cull(frame, style, group);
    draw_parts(group, -1);
    if (!parts_.empty() && stage_.surfaces[parts_.back().surface].pass == cpu::Pass::see_through)
      peel(group);
    for (const Part& part : parts_) {
      for (const cpu::Range range : part.triangles) effort.triangles += range.end - range.first;
    }
  }
  resolve(style.samples, sheet);
  return effort;
}

}  // namespace epipole::gpu
