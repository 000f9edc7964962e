// docs/internals/media.md follows a frame through these steps.

#include "render/media/media_job.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/media/media_bands.cpp"
#include <hwy/foreach_target.h>

#include "render/media/band_rows-inl.h"
#include "render/media/splat_lines-inl.h"
#include "render/media/splat_projection-inl.h"
#include "render/media/voxel_lines-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {
namespace {

// Blends the lines of all media, in the order of their parallaxes.
void draw_group(BandViews& band, const MediaMemory& memory, BandMemory& own) {
  std::vector<std::unique_ptr<LineSource>> sources;
  own.rays.resize(band.job.voxels.size());
  sources.reserve(own.rays.size() + 1);
  for (std::size_t i = 0; i < own.rays.size(); ++i)
    sources.push_back(std::make_unique<VoxelLines>(band.job.voxels[i], band, own.rays[i]));
  sources.push_back(std::make_unique<SplatLines>(memory.splats.data(), own.order, band));
  for (;;) {
    LineSource* nearest = nullptr;
    glm::vec2 parallaxes(-no_depth);
    for (const auto& source : sources) {
      const float next = source->next();
      if (next < parallaxes.x) nearest = source.get();
      parallaxes = {std::min(next, parallaxes.x), std::clamp(next, parallaxes.x, parallaxes.y)};
    }
    if (nearest == nullptr) return;
    nearest->draw_line(parallaxes.y);
  }
}

void draw_band(const MediaJob& job, int number, const LineMask& mask, MediaMemory& memory) {
  const int top = number * lane_count;
  const auto is_wanted = [&](const ViewGroup& group) {
    for (int view = group.first; view < group.end; ++view) {
      if (!job.pixel_mask.crop(job.first_view + view, job.size)
               .within({{0, top}, {job.size.x, top + lane_count}})
               .empty())
        return true;
    }
    return false;
  };
  if (std::ranges::none_of(job.groups, is_wanted)) return;
  BandMemory& own = memory.threads.local();
  sort_splats(memory, number, own);
  BandRows rows(job, top, own.rows);
  for (const ViewGroup& group : job.groups) {
    if (!is_wanted(group)) continue;
    BandViews band(job, group, top, own);
    draw_group(band, memory, own);
    rows.take(band);
  }
  rows.deliver(mask);
}

}  // namespace

void draw_bands(const MediaJob& job, MediaMemory& memory) {
  project_splats(job, memory);
  const LineMask mask(job.views, job.first_view, job.size, job.pixel_mask);
  parallel_for((job.size.y + lanes - 1) / lanes,
               [&](std::size_t band) { draw_band(job, static_cast<int>(band), mask, memory); });
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(draw_bands);

}  // namespace epipole::cpu

void epipole::media::draw_media(const MediaJob& job, MediaMemory& memory) {
  using namespace cpu;
  HWY_DYNAMIC_DISPATCH(draw_bands)(job, memory);
}
#endif
