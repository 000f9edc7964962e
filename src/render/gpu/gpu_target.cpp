#include "display/region.h"
#include "render/gpu/atlas_effects.h"
#include "render/gpu/atlas_packer.h"
#include "render/gpu/gl/owned.h"
#include "render/gpu/gpu.h"
#include "render/gpu/view_drawer.h"

namespace epipole {
namespace {

using namespace gpu;

/// Times the device's work for as long as it lives.
class Timing {
 public:
  explicit Timing(const Object& query) { glBeginQuery(GL_TIME_ELAPSED, query.id()); }
  ~Timing() { glEndQuery(GL_TIME_ELAPSED); }
  Timing(const Timing&) = delete;
  Timing& operator=(const Timing&) = delete;
};

/// Draws a display's picture on the device, and reads it back only if that is needed.
class GpuTarget final : public RenderTarget {
 public:
  GpuTarget(const DisplayModel& display, std::shared_ptr<Context> context, bool double_frustum)
      : display_(display),
        part_(display.drawn_part()),
        double_frustum_(double_frustum),
        parts_(std::move(context), display),
        fits_(std::max(part_.size().x, part_.size().y) <= parts_.context().max_side) {}

  DrawStats draw(const Frame& frame, const Rig& rig, const Style& style, const Effects& effects,
                 const DepthRange& range, bool /*reuse*/) override {
    Context& context = parts_.context();
    const Context::Scope scope(context);
    const Timing timing(parts_->timer);
    DrawStats stats;
    for (std::vector<Rect> tiles{part_}; !tiles.empty();) {
      const Rect tile = tiles.back();
      tiles.pop_back();
      std::optional<Layout> layout = lay_out(rig, effects.widened(crops_of(display_, tile), rig),
                                             style.samples, double_frustum_, context);
      if (!layout || std::max(tile.size().x, tile.size().y) > context.max_side) {
        std::ranges::copy(halves_of(tile), std::back_inserter(tiles));
        continue;
      }
      ViewAtlas& atlas = parts_->atlas;
      atlas.layout = std::move(*layout);
      if (!atlas.layout.cells.empty()) {
        stats += parts_->drawer.draw(frame, rig, style, atlas);
        parts_->effects.apply(effects, rig, style.range, atlas);
      }
      parts_->picture.reserve(fits_ ? part_.size() : tile.size());
      parts_->packer.pack(atlas, rig.lines[0].focal_plane, range, tile, parts_->picture,
                          fits_ ? part_.low : tile.low);
      if (!fits_) read_back(tile);
    }
    context.check();
    is_read_ = !fits_;
    return stats;
  }

  const std::vector<Image>& pictures() override {
    if (is_read_) return pictures_;
    const Context::Scope scope(parts_.context());
    read_back(part_);
    is_read_ = true;
    return pictures_;
  }

  [[nodiscard]] unsigned texture() const override { return fits_ ? parts_->picture.id() : 0; }

  double device_milliseconds() override {
    const Context::Scope scope(parts_.context());
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(parts_->timer.id(), GL_QUERY_RESULT, &nanoseconds);
    return static_cast<double>(nanoseconds) / 1e6;
  }

 private:
  /// Holds the members that need a current context.
  struct Parts {
    Parts(Context& context, const DisplayModel& display)
        : drawer(context), packer(context, display), effects(context) {}
    ViewDrawer drawer;
    AtlasPacker packer;
    AtlasEffects effects;
    ViewAtlas atlas;
    Texture2d picture{GL_RGBA8};
    Framebuffer framebuffer;
    Object timer{Object::Kind::query};
  };

  // Copies a tile into the picture. The tile must lie at the texture's origin.
  void read_back(const Rect& tile) {
    if (pictures_.empty()) pictures_.emplace_back(part_.size());
    const glm::ivec2 at = tile.low - part_.low;
    parts_->framebuffer.source(parts_->picture.id());
    glPixelStorei(GL_PACK_ROW_LENGTH, part_.size().x);
    glReadPixels(0, 0, tile.size().x, tile.size().y, GL_RGBA, GL_UNSIGNED_BYTE,
                 &pictures_[0].at(at.x, at.y));
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    parts_.context().check();
  }

  const DisplayModel& display_;
  Rect part_;
  bool double_frustum_;
  Owned<Parts> parts_;
  /// This is true if one texture can hold the picture.
  bool fits_;
  std::vector<Image> pictures_;
  bool is_read_ = false;
};

}  // namespace

std::unique_ptr<RenderTarget> make_gpu_target(const DisplayModel& display,
                                              std::shared_ptr<gpu::Context> context,
                                              bool double_frustum) {
  if (!AtlasPacker::can_pack(display.packing))
    return make_row_target(display, make_gpu_renderer(std::move(context)));
  return std::make_unique<GpuTarget>(display, std::move(context), double_frustum);
}

}  // namespace epipole
