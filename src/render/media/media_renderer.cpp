#include "render/media/media_renderer.h"

#include "base/derived_cache.h"
#include "render/media/media_staging.h"

namespace epipole {
namespace {

using namespace media;

/// Keeps what another renderer draws of some lines of a rig, for the media to be blended over.
class SurfaceRows final : public ViewSink {
 public:
  /// Makes room for the rows of `part` in the lines from `first` up to `end`.
  void reset(const Rig& rig, std::size_t first, std::size_t end, const Rect& part,
             const ViewSink& receiver) {
    first_ = first;
    width_ = rig.view_size.x;
    wants_colour_ = receiver.wants_colour();
    wants_linear_ = receiver.wants_linear();
    lines_.resize(end - first);
    for (std::size_t i = first; i < end; ++i) {
      Rows& rows = lines_[i - first];
      rows.top = part.low.y;
      rows.view_count = static_cast<int>(rig.lines[i].slopes.size());
      rows.stride = width_;
      const std::size_t count = rows.start(part.high.y, 0);
      rows.colour.resize(wants_colour_ && !wants_linear_ ? count : 0);
      rows.linear.resize(wants_linear_ ? count : 0);
      rows.depth.resize(count, no_depth);
    }
  }

  [[nodiscard]] const Rows& of_line(std::size_t line) const { return lines_[line - first_]; }
  [[nodiscard]] bool wants_depth() const override { return true; }
  [[nodiscard]] bool wants_colour() const override { return wants_colour_; }
  [[nodiscard]] bool wants_linear() const override { return wants_linear_; }

  void take(const ViewRow& row) override {
    Rows& rows = lines_[row.line - first_];
    row.for_each_run(width_, [&](const Run& run) {
      const auto keep = [&](const auto* from, auto& to) {
        if (!to.empty())
          std::copy_n(from + run.view * row.stride + run.first, run.end - run.first,
                      &to[rows.start(row.y, run.view) + run.first]);
      };
      keep(row.colour, rows.colour);
      keep(row.linear, rows.linear);
      keep(row.depth, rows.depth);
    });
  }

 private:
  std::vector<Rows> lines_;
  std::size_t first_ = 0;
  int width_ = 0;
  bool wants_colour_ = true;
  bool wants_linear_ = false;
};

/// Blends a frame's voxels and splats over what another renderer makes of the rest.
class MediaRenderer final : public Renderer {
 public:
  explicit MediaRenderer(std::shared_ptr<Renderer> surfaces) : surfaces_(std::move(surfaces)) {}

  DrawStats draw(const Frame& frame, const Rig& rig, const Style& style, ViewSink& sink,
                 const PixelMask& pixel_mask) override {
    bricks_.sweep();
    tables_.sweep();
    if (!has_media(frame)) return surfaces_->draw(frame, rig, style, sink, pixel_mask);
    Frame rest = frame;
    Style rest_style = style;
    std::erase_if(rest.draws, draws_medium);
    rest_style.draws.clear();
    for (std::size_t i = 0; i < style.draws.size(); ++i) {
      if (!draws_medium(frame.draws[i])) rest_style.draws.push_back(style.draws[i]);
    }
    const bool has_rest = !rest.draws.empty() || (!style.backdrop.empty() && sink.wants_colour());
    const std::vector<int> first_views = rig.first_views();
    DrawStats stats;
    for (std::size_t first = 0, end = 0; first < rig.lines.size(); first = end) {
      // The surfaces of about this many pixels are held at one time.
      constexpr double held_pixels = 32e6;
      do ++end;
      while (end < rig.lines.size() &&
             1.0 * (first_views[end + 1] - first_views[first]) * rig.view_size.x * rig.view_size.y <
                 held_pixels);
      PixelMask own{std::vector<Rect>(rig.view_count())};
      Rect part;
      for (int view = first_views[first]; view < first_views[end]; ++view) {
        own.crops[view] = pixel_mask.crop(view, rig.view_size);
        part = part.with(own.crops[view]);
        stats.pixels += own.crops[view].area();
      }
      if (part.empty()) continue;
      if (has_rest) {
        behind_.reset(rig, first, end, part, sink);
        const bool is_whole = pixel_mask.whole() && end - first == rig.lines.size();
        stats.triangles +=
            surfaces_->draw(rest, rig, rest_style, behind_, is_whole ? pixel_mask : own).triangles;
      }
      for (std::size_t i = first; i < end; ++i) {
        draw_line(frame, {rig.lines[i], static_cast<int>(i), first_views[i], rig.view_size, style,
                          pixel_mask, sink, has_rest ? &behind_.of_line(i) : nullptr});
      }
    }
    return stats;
  }

 private:
  void draw_line(const Frame& frame, MediaJob job) {
    if (job.views.slopes.empty()) return;
    for (const Draw& draw : frame.draws) {
      if (draw.mesh->splats) stage_splats(draw, job);
      if (!draw.mesh->voxels) continue;
      const VoxelTables& tables = tables_.get(draw.mesh->voxels, [&](const Voxels& voxels) {
        return VoxelTables(
            voxels, bricks_.get(voxels.grid, [](const VoxelGrid& grid) { return Bricks(grid); }));
      });
      stage_voxels(draw, tables, job);
    }
    group_views(job);
    try {
      draw_media(job, memory_);
    } catch (...) {
      memory_.threads.clear();  // A thread may hold half a band.
      throw;
    }
  }

  std::shared_ptr<Renderer> surfaces_;
  DerivedCache<VoxelGrid, Bricks> bricks_;
  DerivedCache<Voxels, VoxelTables> tables_;
  SurfaceRows behind_;
  MediaMemory memory_;
};

}  // namespace

std::shared_ptr<Renderer> with_media(std::shared_ptr<Renderer> surfaces) {
  return std::make_shared<MediaRenderer>(std::move(surfaces));
}

}  // namespace epipole
