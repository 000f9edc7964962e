#pragma once

// These renderers draw into the caller's own memory or OpenGL texture, with the lighting and the
// depth cues that a Pipeline gives. This header is provisional: it may change in a later release.
// See docs/programming/own-displays.md.

#include "epipole/frame_loop.h"

namespace epipole {

/// Draws the views of any rig, and knows no display. One thread at a time may use it.
///
///     RigRenderer renderer;
///     const Rig rig{{800, 600}, {view_through(wall, head)}};
///     std::vector<Rgba8> pixels(800 * 600);
///     const ViewMemory memory{.colour = pixels.data()};
///     renderer.draw(frame, rig, {&memory, 1});
///
/// Lighting and depth cues are chosen for the first view of the first frame, and are then kept.
class RigRenderer {
 public:
  /// The options' camera is unused. Throws as Pipeline does.
  explicit RigRenderer(const RenderOptions& options = {}, Warn warn = {});

  /// These draw the rig's views, and throw OptionError for a rig that is not valid, or Error.
  /// `views` has one entry for each view of the rig.
  Work draw(const Frame& frame, const Rig& rig, ViewSink& sink);
  Work draw(const Frame& frame, const Rig& rig, std::span<const ViewMemory> views);

  /// Makes the next frame choose its lighting and depth cues afresh.
  void reframe() { is_fitted_ = false; }

 private:
  RenderOptions options_;
  Pipeline pipeline_;
  bool is_fitted_ = false;
};

/// Draws a display's picture into a texture of the caller's OpenGL context, which must be of
/// version 3.3 or later. That context must be current whenever this is made, used or destroyed.
///
/// With the GPU renderer, the picture never leaves the device. The context's state is as before
/// after each call, except for its error flags and its bindings of textures, images and buffers.
class TextureRenderer {
 public:
  /// Throws as Pipeline does, and OptionError for a display that has several pictures.
  explicit TextureRenderer(const Display& display, const RenderOptions& options = {},
                           Warn warn = {});
  ~TextureRenderer();
  TextureRenderer(const TextureRenderer&) = delete;
  TextureRenderer& operator=(const TextureRenderer&) = delete;

  /// `texture` is a GL_TEXTURE_2D of the picture's size, in GL_RGBA8 or GL_SRGB8_ALPHA8. It gets
  /// sRGB bytes, bottom row first as is usual in OpenGL. Throws as draw() does for a Pipeline.
  const DrawnFrame& draw(const Frame& frame, unsigned texture, const FrameRequest& request = {});

  /// Makes the next frame choose its framing and depth cues afresh.
  void reframe();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace epipole
