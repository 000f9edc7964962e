#pragma once

#include <optional>
#include "render/gpu/atlas_backdrop.h"
#include "render/gpu/group.h"
#include "render/gpu/slicer.h"
#include "render/gpu/surfaces.h"

namespace epipole::gpu {

/// Draws anything, with vertex and fragment shaders. Each view is an instance.
class Rasteriser {
 public:
  Rasteriser(Uploads& uploads, Surfaces& surfaces, const AtlasBackdrop& backdrop)
      : uploads_(uploads), surfaces_(surfaces), backdrop_(backdrop) {}

  /// Sets the samples of all of a view atlas's groups to the backdrop, with what `slicer` has drawn
  /// in front of it. `slicer` may be null.
  void begin(const Group& group, const Slicer* slicer);
  void draw(const Group& group);

  [[nodiscard]] const Texture2d& colours() const { return is_linear_ ? radiances_ : colours_; }
  [[nodiscard]] const Texture2d& depths() const { return depths_; }

 private:
  void submit(const Part& part, const Group& group, Program& program);
  /// `task` is passed to surface.frag for the transparent parts. A task of -1 draws the other
  /// parts.
  void draw_parts(const Group& group, int task, const Texture2d* behind = nullptr);
  void peel(const Group& group);

  Uploads& uploads_;
  Surfaces& surfaces_;
  const AtlasBackdrop& backdrop_;
  /// The second also paints sliced samples.
  std::array<std::optional<Program>, 2> backdrop_painters_;
  Framebuffer framebuffer_;
  Texture2d colours_{GL_SRGB8_ALPHA8};
  Texture2d radiances_{GL_RGBA16F};
  bool is_linear_ = false;
  Texture2d depths_{GL_DEPTH_COMPONENT32F};
  std::array<Texture2d, 2> layer_depths_{Texture2d(GL_DEPTH_COMPONENT32F),
                                         Texture2d(GL_DEPTH_COMPONENT32F)};
  Object any_layer_{Object::Kind::query};
};

}  // namespace epipole::gpu
