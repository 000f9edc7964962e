#include "render/gpu/view_drawer.h"

#include <fmt/format.h>

#include <cassert>
#include "render/common/depth_view.h"
#include "render/common/staging.h"

namespace epipole::gpu {
namespace {

// Joins ranges that lie close together, as a submission costs more than some hundreds of unseen
// triangles.
void bridge_gaps(std::vector<staging::Range>& ranges) {
  constexpr int max_gap = 512;
  std::size_t last = 0;
  for (const staging::Range range : ranges) {
    if (range.first > ranges[last].end + max_gap) ranges[++last] = range;
    ranges[last].end = range.end;
  }
  ranges.resize(last + 1);
}

}  // namespace

glm::vec2 ViewDrawer::depth_range_of(const Frame& frame, const FocalPlane& focal_plane) {
  const glm::dmat4 matrix = focal_plane.focal_from_world();
  Box box;
  for (const Draw& draw : frame.draws)
    box.add(cache_.bounds(draw.mesh).transformed(matrix * draw.world_from_mesh));
  const double plane = focal_plane.perspective > 0
                           ? (1 - focal_plane.near_fraction) / focal_plane.perspective
                           : infinity;
  if (box.empty() || box.low.z >= plane) return {0, 1};
  const double far = -focal_plane.parallax(box.low.z);
  const double near = -focal_plane.parallax(std::min(box.high.z, plane));
  const double margin = 1e-3 * (near - far + 1) + 1e-5 * std::abs(far);
  const double cut = std::isinf(plane) ? infinity : -focal_plane.parallax(plane);
  return {far - margin, std::min(near + margin, cut) - far + margin};
}

void ViewDrawer::cull(const Frame& frame, const Style& style, Group& group) {
  const auto surfaces =
      staging::stage_surfaces(frame, group.focal_plane, style, true, cache_, stage_);
  surfaces_.upload_lights(stage_);
  // The two views with the smallest and the largest lean stand for all.
  Rect hull;
  for (const Layout::Cell& cell : group.cells()) {
    group.spread.add(cell.slope, group.rig.lines[cell.line].rise);
    hull = hull.with({cell.origin, cell.origin + group.layout.cell_size});
  }
  const auto view_at = [&](glm::vec2 lean) {
    return ViewLine{group.focal_plane, lean.y, {lean.x}};
  };
  const CullVolume cull_volume =
      cull_volume_of(std::array{view_at(group.spread.low), view_at(group.spread.high)}, 0,
                     group.rig.view_size, {.crops = {hull, hull}});
  const glm::dmat4 focal_from_world = group.focal_plane.focal_from_world();
  staging::MeshPart part;
  for (std::size_t i = 0; i < frame.draws.size(); ++i) {
    const Draw& draw = frame.draws[i];
    const glm::dmat4 matrix = focal_from_world * draw.world_from_mesh;
    staging::find_part(draw.mesh, matrix, group.focal_plane, style.culling ? &cull_volume : nullptr,
                       cache_, part);
    if (part.vertices.empty()) continue;
    if (!part.triangles.empty()) bridge_gaps(part.triangles);
    group.parts.push_back(
        {&draw, surfaces[i], matrix, cache_.bounds(draw.mesh), style.of_draw(i).sky_visibility,
         draw.surface->material.two_sided || style.all_two_sided, part.triangles});
  }
  std::ranges::stable_sort(group.parts, {}, &Part::surface);
}

void ViewDrawer::resolve(const Style& style, bool sliced, ViewAtlas& atlas) {
  const Layout& layout = atlas.layout;
  std::optional<FullScreenPass>& resolver = resolvers_[{sliced, style.linear}];
  if (!resolver)
    resolver.emplace(
        context_, "resolve.glsl",
        fmt::format("#define SLICED {:d}\n#define LINEAR {:d}\n", sliced, style.linear),
        "backdrop.glsl");
  resolver->use();
  layout.describe_to(*resolver);
  resolver->set("sample_colours", sliced ? slicer_->colours() : rasteriser_.colours());
  resolver->set("sample_depths", sliced ? slicer_->depths() : rasteriser_.depths());
  backdrop_.describe_to(*resolver);
  resolver->set("cells", cells_);
  resolver->set("samples", style.samples);
  resolver->set("rays", layout.rays);
  resolver->run({{0, 0}, layout.size}, style.linear ? atlas.radiances : atlas.colours,
                &atlas.depths);
}

void ViewDrawer::draw_shadow_map(const std::shared_ptr<const DepthView>& view) {
  if (shadow_view_.lock() == view) return;
  shadow_view_.reset();
  // The map is drawn whole, whatever limits the context sets on the tiles of a picture.
  const glm::ivec2 size = view->rig.view_size;
  shadow_map_.layout = {.cells = {{}}, .cell_size = size, .size = size, .sample_size = size};
  draw_atlas(view->frame, view->rig, view->style, shadow_map_);
  shadow_view_ = view;
}

DrawStats ViewDrawer::draw(const Frame& frame, const Rig& rig, const Style& style,
                           ViewAtlas& atlas) {
  cache_.sweep();
  uploads_.sweep();
  if (style.shadow && style.shadow->deferred) draw_shadow_map(style.shadow->deferred);
  const auto [stats, sliced] = draw_atlas(frame, rig, style, atlas);
  ++(sliced ? context_.counts.sliced_atlases : context_.counts.rasterised_atlases);
  return stats;
}

ViewDrawer::Drawn ViewDrawer::draw_atlas(const Frame& frame, const Rig& rig, const Style& style,
                                         ViewAtlas& atlas) {
  const Layout& layout = atlas.layout;
  assert(!layout.cells.empty());
  std::vector<Group> groups;
  // The last row of cells may have gaps, which are resolved too.
  std::vector<glm::vec4> records(2 * (layout.cells.size() + layout.columns), glm::vec4(0));
  for (int i = 0; i < std::ssize(layout.cells); ++i) {
    const Layout::Cell& cell = layout.cells[i];
    const ViewLine& line = rig.lines[cell.line];
    if (i == 0 ||
        (cell.line != layout.cells[i - 1].line && groups.back().focal_plane != line.focal_plane))
      groups.push_back({rig, layout, line.focal_plane, stage_, cells_, i, 0,
                        depth_range_of(frame, line.focal_plane)});
    ++groups.back().count;
    records[2 * i] = {cell.slope, line.rise, glm::vec2(cell.origin)};
    records[2 * i + 1] = {groups.back().depth_range, line.focal_plane.perspective, 0};
  }
  cells_.set(std::move(records));
  backdrop_.begin(style, rig, layout);
  (style.linear ? atlas.radiances : atlas.colours).reserve(layout.size);
  atlas.depths.reserve(layout.size);

  const bool sliced = layout.rays.x == 0 && Slicer::suits(frame, rig, style, context_);
  if (sliced && !slicer_) slicer_.emplace(context_, uploads_, surfaces_);
  DrawStats stats{.pixels = layout.cells.size() * layout.cell_size.x * layout.cell_size.y};
  submissions_ = 0;
  // Each group is copied, so that only one group's parts are kept at a time.
  for (Group group : groups) {
    cull(frame, style, group);
    sliced ? slicer_->draw(group, atlas) : rasteriser_.draw(group);
    for (const Part& part : group.parts) {
      submissions_ += sliced || part.triangles.empty() ? 1 : part.triangles.size();
      for (const staging::Range range : part.triangles) stats.triangles += range.end - range.first;
    }
  }
  if (!sliced || !Slicer::is_direct(style)) resolve(style, sliced, atlas);
  return {stats, sliced};
}

}  // namespace epipole::gpu
