#include "render/cpu/reuse/key_views.h"

#include <algorithm>
#include <numeric>

#include "render/cpu/raster/spans.h"

namespace epipole::cpu {
namespace {

// Returns whether a surface is matt on average. A map may still give it glossy spots.
bool is_matt(const StagedSurface& surface, const MattLimit& limit) {
  const Material& material = surface.source->material;
  if (surface.style.is_floor || material.shading == Shading::unlit) return true;
  // The exponent is converted to an equivalent roughness. Blinn-Phong reflects no environment.
  if (material.shading == Shading::blinn_phong)
    return std::pow(2 / (material.shininess + 2), 0.25F) >= MattLimit{}.roughness;
  if (material.clearcoat > 0 && material.clearcoat_roughness < limit.roughness) return false;
  glm::vec2 mapped(1);
  if (surface.has_gloss_map()) {
    const Rgba8 mean = surface.maps[static_cast<std::size_t>(Slot::metallic_roughness)]->mean();
    mapped = glm::vec2(mean.g, mean.b) / 255.0F;
  }
  return material.roughness * mapped.x >=
         limit.roughness + material.metallic * mapped.y * limit.per_metal;
}

void widen(ParallaxBox& parallax_box, const FocalPlane& focal_plane, glm::ivec2 view_size) {
  if (parallax_box.empty()) return;
  const double pixel = pixel_size(focal_plane, view_size).x;
  const double parallax = std::max(-parallax_box.low.z, parallax_box.high.z);
  const double margin =
      (KeyViews::reach(view_size.x) + 2) * pixel + KeyViews::widest_gap * parallax;
  parallax_box.low.x -= margin;
  parallax_box.high.x += margin;
}

void widen(std::optional<std::vector<ParallaxBox>>& dirty_boxes, const FocalPlane& focal_plane,
           glm::ivec2 view_size) {
  if (!dirty_boxes) return;
  for (ParallaxBox& dirty_box : *dirty_boxes) widen(dirty_box, focal_plane, view_size);
}

}  // namespace

bool may_share(const ViewLine& line, const Style& style) {
  if (!style.sharing || style.linear || style.samples > 2 || line.slopes.size() < 16) return false;
  const auto [least, most] = std::ranges::minmax(line.slopes);
  constexpr float max_slope_range = 1.05F;  // This is a fan of about 55 degrees.
  return most - least <= max_slope_range;
}

KeyViews::KeyViews(const ViewLine& line, const Style& style) {
  if (!may_share(line, style) || style.shades_every_sample) return;
  const std::vector<float>& slopes = line.slopes;
  std::vector<int> views(slopes.size());
  std::iota(views.begin(), views.end(), 0);
  std::ranges::stable_sort(views, {}, [&](int view) { return slopes[view]; });
  for (auto from = views.begin(); views.end() - from > 1;) {
    auto to = from + 1;
    while (to + 1 != views.end() && slopes[to[1]] - slopes[*from] <= widest_gap) ++to;
    gaps_.push_back({{*from, *to}, {from + 1, to}});
    from = to;
  }
  // Reprojection saves little unless it serves at least three views in five.
  if ((gaps_.size() + 1) * 5 > views.size() * 2) gaps_.clear();
}

void KeyViews::find_runs(std::span<const Run> wanted, int view_width,
                         std::vector<Run>& runs) const {
  const auto add_view = [&](int view, int margin, Extent& extent) {
    if (const std::span<const Run> own = runs_of(wanted, view); !own.empty())
      extent.add(
          {std::max(own.front().first - margin, 0), std::min(own.back().end + margin, view_width)});
  };
  const auto add_key_view = [&](int view, Extent extent) {
    add_view(view, 0, extent);
    if (!extent.empty()) runs.push_back({view, extent.first, extent.end});
  };
  runs.clear();
  Extent before;
  for (const Gap& gap : gaps_) {
    Extent after;
    for (const int view : gap.between) add_view(view, reach(view_width), after);
    before.add(after);
    add_key_view(gap.key_views[0], before);
    before = after;
  }
  add_key_view(gaps_.back().key_views[1], before);
}

bool choose_reprojected_surfaces(std::span<const ViewLine> lines, Stage& stage) {
  const Style& style = *stage.style;
  const auto has_gaps = [&](const ViewLine& line) { return !KeyViews(line, style).gaps().empty(); };
  if (std::ranges::none_of(lines, has_gaps)) return false;
  stage.matt_limit = {};
  if (stage.environment != nullptr && stage.environment->has_sun) stage.matt_limit.roughness = 0.6F;
  for (StagedSurface& surface : stage.surfaces) {
    // A surface that needs no position is shaded nearly as quickly as it is reprojected.
    surface.reprojects = surface.pass != Pass::see_through && surface.needs_place &&
                         surface.has_smooth_texels() && is_matt(surface, stage.matt_limit);
  }
  return std::ranges::any_of(stage.surfaces, &StagedSurface::reprojects);
}

std::span<const Run> runs_of(std::span<const Run> runs, int view) {
  return std::ranges::equal_range(runs, view, {}, &Run::view);
}

PixelMask with_reprojected_pixels(PixelMask pixel_mask, const FocalPlane& focal_plane,
                                  glm::ivec2 view_size) {
  widen(pixel_mask.dirty_boxes, focal_plane, view_size);
  return pixel_mask;
}

CullVolume with_key_views(CullVolume cull_volume, const FocalPlane& focal_plane,
                          glm::ivec2 view_size) {
  cull_volume.spread.low.x -= KeyViews::widest_gap;
  cull_volume.spread.high.x += KeyViews::widest_gap;
  widen(cull_volume.frame, focal_plane, view_size);
  widen(cull_volume.dirty_boxes, focal_plane, view_size);
  return cull_volume;
}

}  // namespace epipole::cpu
