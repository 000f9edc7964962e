#pragma once

#include <map>

#include "pipeline/steps/frame_preparer.h"
#include "render/effects/post_processor.h"
#include "render/gpu/gpu.h"

namespace epipole {

/// Returns whether RenderOptions::double_frustum applies to the display.
bool takes_double_frusta(const Display& display);

/// Draws views and packs them, which are the last two steps of the pipeline. It makes each of a
/// display's render targets when that is first needed. A window has several, for coarser pictures
/// and for the picture without depth cues.
class RenderTargets {
 public:
  /// Pairs a render target with the display that it draws for.
  struct Entry {
    /// If the entry is coarse, this has smaller views than the real display.
    DisplayModel display;
    std::unique_ptr<RenderTarget> target;
  };

  /// `context` is a window's, or null. With one, pictures stay on the GPU until they are asked for.
  /// Throws OptionError, or Error if the GPU renderer finds no usable OpenGL.
  RenderTargets(Display display, const RenderOptions& options, std::shared_ptr<Renderer> cpu,
                std::shared_ptr<gpu::Context> context);

  [[nodiscard]] const Display& display() const { return display_; }
  /// These two free the earlier targets. With `part`, only that much of the picture is drawn.
  void set_display(Display display);
  void restrict_to(const Rect& part);

  /// Returns the entry whose views' sides are halved `halvings` times, as far as the display
  /// allows. With `needs_rows`, as for media and text, the CPU packs. Throws Error for a picture
  /// past the limits.
  Entry& get(int halvings, bool is_plain, bool needs_rows);

  /// Draws and packs. With `reuse`, it may draw only what has changed since the entry's last frame.
  DrawStats draw(const PreparedFrame& prepared, const Rig& rig, Entry& entry, bool reuse) const;
  /// Draws views for a sink of the caller's. If the display has a region, and the rig is its own,
  /// only the pixels for that region are drawn.
  DrawStats draw_views(PreparedFrame prepared, const Viewing& viewing, ViewSink& sink);

 private:
  Display display_;
  std::optional<Rect> part_;
  std::shared_ptr<Renderer> cpu_;
  /// This is null unless the GPU draws.
  std::shared_ptr<gpu::Context> context_;
  bool reads_back_;
  bool double_frustum_;
  std::map<std::tuple<int, bool, bool>, Entry> entries_;
  /// These two serve draw_views().
  std::shared_ptr<Renderer> view_renderer_;
  PostProcessor post_processor_;
};

}  // namespace epipole
