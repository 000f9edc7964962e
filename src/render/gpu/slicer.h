#pragma once

#include "render/gpu/group.h"
#include "render/gpu/surfaces.h"

namespace epipole::gpu {

/// Draws opaque triangles with compute shaders, as the CPU's slice renderer does: each is cut into
/// rows once for several views of a line, and only the samples that show are shaded.
class Slicer {
 public:
  /// Returns whether the slicer can and should draw the frame. Tiles and culling do not affect
  /// that.
  static bool suits(const Frame& frame, const Rig& rig, const Style& style, const Context& context);

  Slicer(const Context& context, Uploads& uploads, Surfaces& surfaces);

  /// Returns whether draw() fills the view atlas itself, and leaves no samples to resolve.
  static bool is_direct(const Style& style) { return style.samples == 1 && style.backdrop.empty(); }

  /// Draws a group. The atlas's textures must already have their size.
  void draw(const Group& group, const ViewAtlas& atlas);

  /// The colours are packed sRGB, and the depths are the bits of floats. Both are 0 for the
  /// background.
  [[nodiscard]] const Texture2d& colours() const { return owners_; }
  [[nodiscard]] const Texture2d& depths() const { return depths_; }

 private:
  /// Uploads the group's runs of cells, and returns how many there are.
  int find_runs(const Group& group);
  void use(Program& program, const Group& group, int pass) const;
  void bind(const Part& part, int first_number, Program& program);
  /// `pass` is that of spans.glsl.
  void slice(const Group& group, int runs, int pass);
  void shade(const Group& group);

  Uploads& uploads_;
  Surfaces& surfaces_;
  int max_bands_;
  Program clearer_{{"focal_plane.glsl", "spans.glsl", "direct.glsl", "clear.comp"}, ""};
  Program triangle_drawer_{
      {"focal_plane.glsl", "corner.glsl", "mesh.glsl", "spans.glsl", "triangles.comp"}, ""};
  Program band_drawer_{{"focal_plane.glsl", "spans.glsl", "bands.comp"}, ""};
  BufferTexture runs_;
  Object queue_{Object::Kind::buffer};
  Texture2d depths_{GL_R32UI};
  /// This holds each sample's triangle number, until shading puts its colour there.
  Texture2d owners_{GL_R32UI};
};

}  // namespace epipole::gpu
