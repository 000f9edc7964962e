#include <cassert>
#include "render/gpu/gl/owned.h"
#include "render/gpu/gpu.h"
#include "render/gpu/view_drawer.h"

namespace epipole {
namespace {

using namespace gpu;

/// Draws views on the device, in as many tiles as it needs, and reads them back for a sink.
class GpuRenderer final : public Renderer {
 public:
  explicit GpuRenderer(std::shared_ptr<Context> context) : parts_(std::move(context)) {}

  DrawStats draw(const Frame& frame, const Rig& rig, const Style& style, ViewSink& sink,
                 const PixelMask& pixel_mask) override {
    assert(style.linear == sink.wants_linear() && !(style.linear && style.tone_mapping));
    assert(style.draws.empty() || style.draws.size() == frame.draws.size());
    assert(pixel_mask.crops.empty() || std::ssize(pixel_mask.crops) == rig.view_count());
    const Context::Scope scope(parts_.context());
    DrawStats stats;
    for (std::vector<Rect> tiles{{{0, 0}, rig.view_size}}; !tiles.empty();) {
      const Rect tile = tiles.back();
      tiles.pop_back();
      std::vector<Rect> crops(rig.view_count());
      for (int view = 0; view < std::ssize(crops); ++view)
        crops[view] = pixel_mask.crop(view, rig.view_size).within(tile);
      std::optional<Layout> layout = lay_out(rig, crops, style.samples, false, parts_.context());
      if (!layout) std::ranges::copy(halves_of(tile), std::back_inserter(tiles));
      if (!layout || layout->cells.empty()) continue;
      parts_->atlas.layout = std::move(*layout);
      stats += parts_->drawer.draw(frame, rig, style, parts_->atlas);
      deliver(rig, crops, sink);
    }
    return stats;
  }

 private:
  /// Holds the members that need a current context.
  struct Parts {
    explicit Parts(Context& context) : drawer(context) {}
    ViewDrawer drawer;
    ViewAtlas atlas;
    Framebuffer framebuffer;
  };

  template <class Pixel>
  Raster<Pixel> read(const Texture2d& plane, GLenum layout, GLenum type) {
    Raster<Pixel> raster(parts_->atlas.layout.size);
    parts_->framebuffer.source(plane.id());
    glReadPixels(0, 0, raster.width(), raster.height(), layout, type, raster.row(0));
    parts_.context().check();
    return raster;
  }

  void deliver(const Rig& rig, const std::vector<Rect>& crops, ViewSink& sink) {
    const ViewAtlas& atlas = parts_->atlas;
    const bool is_linear = sink.wants_linear();
    const Image colours =
        is_linear ? Image() : read<Rgba8>(atlas.colours, GL_RGBA, GL_UNSIGNED_BYTE);
    const Raster<glm::vec4> radiances =
        is_linear ? read<glm::vec4>(atlas.radiances, GL_RGBA, GL_FLOAT) : Raster<glm::vec4>();
    Raster<float> depths =
        sink.wants_depth() ? read<float>(atlas.depths, GL_RED, GL_FLOAT) : Raster<float>();
    std::ranges::replace_if(
        depths.pixels(), [](float z) { return z < -1e38F; }, no_depth);
    const std::vector<int> first_views = rig.first_views();

    std::vector<Rgba8> colour_row(rig.view_size.x);
    std::vector<glm::vec4> radiance_row(rig.view_size.x);
    std::vector<float> depth_row(rig.view_size.x);
    for (int i = 0; i < std::ssize(atlas.layout.cells); ++i) {
      const Layout::Cell& cell = atlas.layout.cells[i];
      const Rect crop = crops[cell.view];
      const int first = first_views[cell.line];
      const Run run{cell.view - first, crop.low.x, crop.high.x};
      for (int y = crop.low.y; y < crop.high.y; ++y) {
        const glm::ivec2 at = atlas.layout.corner_of(i) - cell.origin + glm::ivec2(run.first, y);
        const auto row_of = [&](const auto& raster, auto& row) {
          if (!raster.empty()) std::copy_n(&raster.at(at.x, at.y), crop.size().x, &row[run.first]);
          return raster.empty() ? nullptr : row.data();
        };
        sink.take({.line = cell.line,
                   .first_view = first,
                   .view_count = first_views[cell.line + 1] - first,
                   .y = y,
                   .colour = row_of(colours, colour_row),
                   .depth = row_of(depths, depth_row),
                   .runs = {&run, 1},
                   .linear = row_of(radiances, radiance_row)});
      }
    }
  }

  Owned<Parts> parts_;
};

}  // namespace

std::unique_ptr<Renderer> make_gpu_renderer(std::shared_ptr<gpu::Context> context) {
  return std::make_unique<GpuRenderer>(std::move(context));
}

}  // namespace epipole
