#pragma once

#include "render/gpu/group.h"
#include "render/gpu/surfaces.h"

namespace epipole::gpu {

/// Draws anything, with vertex and fragment shaders. Each view is an instance.
class Rasteriser {
 public:
  Rasteriser(Uploads& uploads, Surfaces& surfaces) : uploads_(uploads), surfaces_(surfaces) {}

  /// A sheet's first group clears the samples of all.
  void draw(const Group& group);

  [[nodiscard]] const Plane& colours() const { return colours_; }
  [[nodiscard]] const Plane& depths() const { return depths_; }

 private:
  void submit(const Part& part, const Group& group, Program& program);
  /// `task` is surface.frag's for the see-through parts, or -1 for the others.
  void draw_parts(const Group& group, int task, const Plane* behind = nullptr);
  void peel(const Group& group);

  Uploads& uploads_;
  Surfaces& surfaces_;
  Framebuffer framebuffer_;
  Plane colours_{GL_SRGB8_ALPHA8};
  Plane depths_{GL_DEPTH_COMPONENT32F};
  std::array<Plane, 2> layer_depths_{Plane(GL_DEPTH_COMPONENT32F), Plane(GL_DEPTH_COMPONENT32F)};
  Object any_layer_{Object::Kind::query};
};

}  // namespace epipole::gpu
