#include "render/gpu/view_drawer.h"

#include <fmt/format.h>

#include "render/cpu/staging.h"

namespace epipole::gpu {
namespace {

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

void ViewDrawer::cull(const Frame& frame, const Style& style, Group& group) {
  const auto surfaces = cpu::stage_surfaces(frame, group.window, style, cache_, stage_);
  surfaces_.upload_lights(stage_);
  // Two views, with the least and the most lean, stand for all.
  Rect hull;
  for (const Layout::Cell& cell : group.cells()) {
    group.spread.add(cell.slope, group.rig.lines[cell.line].rise);
    hull = hull.with({cell.origin, cell.origin + group.layout.cell_size});
  }
  const auto view_at = [&](glm::vec2 lean) { return ViewLine{group.window, lean.y, {lean.x}}; };
  const Sight sight = sight_of(std::array{view_at(group.spread.low), view_at(group.spread.high)}, 0,
                               group.rig.view_size, {.crops = {hull, hull}});
  const glm::dmat4 window_from_world = group.window.window_from_world();
  cpu::MeshPart part;
  for (std::size_t i = 0; i < frame.draws.size(); ++i) {
    const Draw& draw = frame.draws[i];
    const glm::dmat4 matrix = window_from_world * draw.world_from_mesh;
    cpu::find_part(draw.mesh, matrix, group.window, style.culling ? &sight : nullptr, cache_, part);
    if (part.vertices.empty()) continue;
    if (!part.triangles.empty()) bridge_gaps(part.triangles);
    group.parts.push_back(
        {&draw, surfaces[i], matrix, cache_.bounds(draw.mesh), style.of_draw(i).open_sky,
         draw.surface->material.two_sided || style.all_two_sided, part.triangles});
  }
  std::ranges::stable_sort(group.parts, {}, &Part::surface);
}

void ViewDrawer::resolve(const Style& style, bool sliced, Sheet& sheet) {
  const Layout& layout = sheet.layout;
  std::optional<Cover>& resolver = resolvers_[sliced ? 1 : 0];
  if (!resolver)
    resolver.emplace(context_, "resolve.glsl", fmt::format("#define SLICED {:d}\n", sliced));
  resolver->use();
  layout.describe_to(*resolver);
  resolver->set("sample_colours", sliced ? slicer_->colours() : rasteriser_.colours());
  resolver->set("sample_depths", sliced ? slicer_->depths() : rasteriser_.depths());
  resolver->set("background", style.background);
  resolver->set("cells", cells_);
  resolver->set("samples", style.samples);
  resolver->set("rays", layout.rays);
  resolver->run({{0, 0}, layout.size}, sheet.colours, &sheet.depths);
}

Effort ViewDrawer::draw(const Frame& frame, const Rig& rig, const Style& style, Sheet& sheet) {
  cache_.sweep();
  uploads_.sweep();
  const Layout& layout = sheet.layout;
  std::vector<Group> groups;
  // The last row of cells may have gaps, which are resolved too.
  std::vector<glm::vec4> records(2 * (layout.cells.size() + layout.columns), glm::vec4(0));
  for (int i = 0; i < std::ssize(layout.cells); ++i) {
    const Layout::Cell& cell = layout.cells[i];
    const ViewLine& line = rig.lines[cell.line];
    if (i == 0 || (cell.line != layout.cells[i - 1].line && groups.back().window != line.window))
      groups.push_back(
          {rig, layout, line.window, stage_, cells_, i, 0, depth_range_of(frame, line.window)});
    ++groups.back().count;
    records[2 * i] = {cell.slope, line.rise, glm::vec2(cell.origin)};
    records[2 * i + 1] = {groups.back().depth_range, line.window.perspective, 0};
  }
  cells_.set(std::move(records));
  sheet.colours.reserve(layout.size);
  sheet.depths.reserve(layout.size);

  const bool sliced = layout.rays.x == 0 && Slicer::suits(frame, rig, style, context_);
  ++(sliced ? context_.counts.sliced_sheets : context_.counts.rasterised_sheets);
  if (sliced && !slicer_) slicer_.emplace(context_, uploads_, surfaces_);
  Effort effort{.pixels = layout.cells.size() * layout.cell_size.x * layout.cell_size.y};
  submissions_ = 0;
  // By value, so that only one group's parts are kept at a time.
  for (Group group : groups) {
    cull(frame, style, group);
    sliced ? slicer_->draw(group, sheet) : rasteriser_.draw(group);
    for (const Part& part : group.parts) {
      submissions_ += sliced || part.triangles.empty() ? 1 : part.triangles.size();
      for (const cpu::Range range : part.triangles) effort.triangles += range.end - range.first;
    }
  }
  if (!sliced || !Slicer::is_direct(style)) resolve(style, sliced, sheet);
  return effort;
}

}  // namespace epipole::gpu
