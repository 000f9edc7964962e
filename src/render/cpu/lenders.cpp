#include "render/cpu/lenders.h"

#include <algorithm>
#include <numeric>

#include "render/cpu/spans.h"

namespace epipole::cpu {
namespace {

// On the whole; a map may still have glossy spots.
bool is_matt(const StagedSurface& surface, const MattLimit& limit) {
  const Material& material = surface.source->material;
  if (surface.style.backdrop || material.shading == Shading::unlit) return true;
  // Its exponent spreads a highlight as this roughness does, and it reflects no environment.
  if (material.shading == Shading::blinn_phong)
    return std::pow(2 / (material.shininess + 2), 0.25F) >= MattLimit{}.roughness;
  if (material.clearcoat > 0 && material.clearcoat_roughness < limit.roughness) return false;
  glm::vec2 mapped(1);
  if (surface.has_gloss_map()) {
    const auto mean = std::bit_cast<Rgba8>(
        surface.atlases[static_cast<std::size_t>(Slot::metallic_roughness)]->mean());
    mapped = glm::vec2(mean.g, mean.b) / 255.0F;
  }
  return material.roughness * mapped.x >=
         limit.roughness + material.metallic * mapped.y * limit.per_metal;
}

void widen(Footprint& footprint, const Window& window, glm::ivec2 view_size) {
  if (footprint.empty()) return;
  const double pixel = pixel_size(window, view_size).x;
  const double parallax = std::max(-footprint.low.z, footprint.high.z);
  const double margin = (Lenders::reach(view_size.x) + 2) * pixel + Lenders::widest_gap * parallax;
  footprint.low.x -= margin;
  footprint.high.x += margin;
}

void widen(std::optional<std::vector<Footprint>>& blots, const Window& window,
           glm::ivec2 view_size) {
  if (!blots) return;
  for (Footprint& blot : *blots) widen(blot, window, view_size);
}

}  // namespace

bool may_share(const ViewLine& line, const Style& style) {
  if (!style.sharing || style.samples > 2 || line.slopes.size() < 16) return false;
  const auto [least, most] = std::ranges::minmax(line.slopes);
  return most - least <= 1.05F;
}

Lenders::Lenders(const ViewLine& line, const Style& style) {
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
  // Unless three views in five borrow, it saves little.
  if ((gaps_.size() + 1) * 5 > views.size() * 2) gaps_.clear();
}

void Lenders::find_runs(std::span<const Run> wanted, int view_width, std::vector<Run>& runs) const {
  const auto add_view = [&](int view, int margin, Extent& extent) {
    if (const std::span<const Run> own = runs_of(wanted, view); !own.empty())
      extent.add(
          {std::max(own.front().first - margin, 0), std::min(own.back().end + margin, view_width)});
  };
  const auto add_lender = [&](int view, Extent extent) {
    add_view(view, 0, extent);
    if (!extent.empty()) runs.push_back({view, extent.first, extent.end});
  };
  runs.clear();
  Extent before;
  for (const Gap& gap : gaps_) {
    Extent after;
    for (const int view : gap.borrowers) add_view(view, reach(view_width), after);
    before.add(after);
    add_lender(gap.lenders[0], before);
    before = after;
  }
  add_lender(gaps_.back().lenders[1], before);
}

bool choose_lending_surfaces(std::span<const ViewLine> lines, Stage& stage) {
  const Style& style = *stage.style;
  const auto has_gaps = [&](const ViewLine& line) { return !Lenders(line, style).gaps().empty(); };
  if (std::ranges::none_of(lines, has_gaps)) return false;
  stage.matt_limit = {};
  if (stage.environment != nullptr && stage.environment->has_sun) stage.matt_limit.roughness = 0.6F;
  for (StagedSurface& surface : stage.surfaces) {
    // One that needs no place is shaded nearly as quickly as it would borrow.
    surface.lends = surface.pass <= Pass::masked && surface.needs_place &&
                    surface.has_smooth_texels() && is_matt(surface, stage.matt_limit);
  }
  return std::ranges::any_of(stage.surfaces, &StagedSurface::lends);
}

std::span<const Run> runs_of(std::span<const Run> runs, int view) {
  return std::ranges::equal_range(runs, view, {}, &Run::view);
}

Stencil with_borrowers(Stencil stencil, const Window& window, glm::ivec2 view_size) {
  widen(stencil.blots, window, view_size);
  return stencil;
}

Sight with_lenders(Sight sight, const Window& window, glm::ivec2 view_size) {
  sight.spread.low.x -= Lenders::widest_gap;
  sight.spread.high.x += Lenders::widest_gap;
  widen(sight.frame, window, view_size);
  widen(sight.blots, window, view_size);
  return sight;
}

}  // namespace epipole::cpu
