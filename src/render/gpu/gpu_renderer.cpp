#include "render/gpu/gpu.h"
#include "render/gpu/owned.h"
#include "render/gpu/view_drawer.h"

namespace epipole {
namespace {

using namespace gpu;

class GpuRenderer final : public Renderer {
 public:
  explicit GpuRenderer(std::shared_ptr<Context> context) : parts_(std::move(context)) {}

  Effort draw(const Frame& frame, const Rig& rig, const Style& style, ViewSink& sink,
              const Stencil& stencil) override {
    const Context::Scope scope(parts_.context());
    Effort effort;
    for (std::vector<Rect> tiles{{{0, 0}, rig.view_size}}; !tiles.empty();) {
      const Rect tile = tiles.back();
      tiles.pop_back();
      std::vector<Rect> crops(rig.view_count());
      for (int view = 0; view < std::ssize(crops); ++view)
        crops[view] = stencil.crop(view, rig.view_size).within(tile);
      std::optional<Layout> layout = lay_out(rig, crops, style.samples, false, parts_.context());
      if (!layout) std::ranges::copy(halves_of(tile), std::back_inserter(tiles));
      if (!layout || layout->cells.empty()) continue;
      parts_->sheet.layout = std::move(*layout);
      effort += parts_->drawer.draw(frame, rig, style, parts_->sheet);
      deliver(rig, crops, sink);
    }
    return effort;
  }

 private:
  struct Parts {
    explicit Parts(Context& context) : drawer(context) {}
    ViewDrawer drawer;
    Sheet sheet;
    Framebuffer framebuffer;
  };

  template <class Pixel>
  Raster<Pixel> read(const Plane& plane, GLenum layout, GLenum type) {
    Raster<Pixel> raster(parts_->sheet.layout.size);
    parts_->framebuffer.source(plane.id());
    glReadPixels(0, 0, raster.width(), raster.height(), layout, type, raster.row(0));
    parts_.context().check();
    return raster;
  }

  void deliver(const Rig& rig, const std::vector<Rect>& crops, ViewSink& sink) {
    const Sheet& sheet = parts_->sheet;
    const Image colours = read<Rgba8>(sheet.colours, GL_RGBA, GL_UNSIGNED_BYTE);
    Raster<float> depths =
        sink.wants_depth() ? read<float>(sheet.depths, GL_RED, GL_FLOAT) : Raster<float>();
    std::ranges::replace_if(
        depths.pixels(), [](float z) { return z < -1e38F; }, no_depth);
    const std::vector<int> first_views = rig.first_views();

    std::vector<Rgba8> colour_row(rig.view_size.x);
    std::vector<float> depth_row(rig.view_size.x);
    for (int i = 0; i < std::ssize(sheet.layout.cells); ++i) {
      const Layout::Cell& cell = sheet.layout.cells[i];
      const Rect crop = crops[cell.view];
      const int first = first_views[cell.line];
      const Run run{cell.view - first, crop.low.x, crop.high.x};
      for (int y = crop.low.y; y < crop.high.y; ++y) {
        const glm::ivec2 at = sheet.layout.corner_of(i) - cell.origin + glm::ivec2(run.first, y);
        std::copy_n(&colours.at(at.x, at.y), crop.size().x, &colour_row[run.first]);
        if (!depths.empty())
          std::copy_n(&depths.at(at.x, at.y), crop.size().x, &depth_row[run.first]);
        sink.take({cell.line,
                   first,
                   first_views[cell.line + 1] - first,
                   y,
                   0,
                   colour_row.data(),
                   depths.empty() ? nullptr : depth_row.data(),
                   {&run, 1}});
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
