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

bool has_moving_sky(const DrawStyle& look) {
  return dynamic_cast<const MovingSky*>(look.sky_visibility.get()) != nullptr;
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

Group ViewDrawer::culled(const Frame& frame, const Style& style, Group group,
                         const std::function<bool(const Draw&)>& is_wanted) {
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
    if (!is_wanted(draw)) continue;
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
  return group;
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

DrawDepths ViewDrawer::depth_drawer() {
  return [this](const DepthView& view, int columns, ViewAtlas& atlas) {
    atlas.layout = lay_out_whole(view.rig, columns);
    draw_atlas(view.frame, view.rig, view.style, atlas);
  };
}

DrawStats ViewDrawer::draw(const Frame& frame, const Rig& rig, const Style& style,
                           ViewAtlas& atlas) {
  cache_.sweep();
  uploads_.sweep();
  shadows_.bake(style);
  if (context_.computes && !skies_ && std::ranges::any_of(style.draws, has_moving_sky))
    skies_.emplace(context_, uploads_, cache_, depth_drawer());
  if (skies_) skies_->bake(style);
  const auto [stats, share] = draw_atlas(frame, rig, style, atlas);
  context_.counts.sliced_atlases += share == Slicer::Share::none ? 0 : 1;
  context_.counts.rasterised_atlases += share == Slicer::Share::all ? 0 : 1;
  return stats;
}

std::vector<Group> ViewDrawer::groups_of(const Frame& frame, const Rig& rig, const Layout& layout) {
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
  return groups;
}

ViewDrawer::Drawn ViewDrawer::draw_atlas(const Frame& frame, const Rig& rig, const Style& style,
                                         ViewAtlas& atlas) {
  using enum Slicer::Share;
  const Layout& layout = atlas.layout;
  assert(!layout.cells.empty());
  const std::vector<Group> groups = groups_of(frame, rig, layout);
  backdrop_.begin(style, rig, layout);
  (style.linear ? atlas.radiances : atlas.colours).reserve(layout.size);
  atlas.depths.reserve(layout.size);

  const Slicer::Share share =
      layout.rays.x > 0 ? none : Slicer::share_of(frame, rig, style, context_, cache_);
  const bool is_direct = share == all && style.samples == 1 && style.backdrop.empty();
  DrawStats stats{.pixels = layout.cells.size() * layout.cell_size.x * layout.cell_size.y};
  submissions_ = 0;
  // Only one group's parts are kept at a time.
  const auto with_parts = [&](const Group& empty, bool sliced) {
    Group group = culled(frame, style, empty, [&](const Draw& draw) {
      return sliced == (share != none && Slicer::takes(draw, context_));
    });
    for (const Part& part : group.parts) {
      submissions_ += sliced || part.triangles.empty() ? 1 : part.triangles.size();
      for (const staging::Range range : part.triangles) stats.triangles += range.end - range.first;
    }
    return group;
  };
  if (share != none) {
    if (!slicer_) slicer_.emplace(context_, uploads_, surfaces_);
    for (const Group& group : groups) slicer_->draw(with_parts(group, true), atlas, is_direct);
  }
  for (std::size_t i = 0; share != all && i < groups.size(); ++i) {
    const Group group = with_parts(groups[i], false);
    if (i == 0) rasteriser_.begin(group, share == none ? nullptr : &*slicer_);
    rasteriser_.draw(group);
  }
  if (!is_direct) resolve(style, share == all, atlas);
  return {stats, share};
}

}  // namespace epipole::gpu
